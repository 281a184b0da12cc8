"""Exporting 复盘 as a file that holds that page and nothing else."""

from pathlib import Path

from .._errors import UnusableError
from .._pages.review_page import review_page
from .._sheets.schema import CHECKS, REVIEW
from .._situation.situation import Situation
from .._storage.book import free_name
from .outcome import Outcome, refuse


def export_review(situation: Situation, out: Path | None = None) -> Outcome:
    from .._render.web_page import web_page
    from .._storage.build.new_workbook import page_workbook
    from .._storage.file_book import create_file

    if not situation.verdict.ending:
        return refuse(situation, "游戏还没有结束，不能导出复盘：里面有所有人的身份。")
    page, title = review_page(situation.verdict), f"{situation.verdict.game.rules.edition} 复盘"
    usual = (situation.path.with_name(f"{situation.path.stem}-{REVIEW}{suffix}") for suffix in (".xlsx", ".html"))
    files = [out] if out else [free_name(file) for file in usual]
    for file in files:
        if file.suffix.lower() == ".xlsx":
            create_file(file, page_workbook([page]))
        elif file.suffix.lower() in (".html", ".htm"):
            create_file(file, web_page(title, [page], live=False).encode())
        else:
            raise UnusableError("复盘只能导出成 .xlsx 或 .html 文件，请改一下文件名。")
    where = str(files[0]) + "".join(f"；适合手机看的是 {file}" for file in files[1:])
    if situation.drift:
        return Outcome(situation).saying(f"复盘已导出，但先别分享！{situation.drift[0].problem}文件是 {where}", CHECKS)
    return Outcome(situation, f"复盘已导出，可以分享：{where}")
