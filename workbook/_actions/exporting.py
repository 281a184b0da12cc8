"""Exporting 复盘 as a file that holds that page and nothing else."""

from datetime import datetime
from pathlib import Path

from .._errors import UnusableError
from .._pages.review_page import review_page
from .._sheets.schema import REVIEW
from .._storage.book import Book, free_name
from .outcome import Outcome, assess_book, finish, refuse


def export_review(book: Book, now: datetime | None = None, out: Path | None = None) -> Outcome:
    from .._render.web_page import web_page
    from .._storage.build.new_workbook import page_workbook
    from .._storage.file_book import create_file

    assessment = assess_book(book, now)
    if not assessment.verdict.ending:
        return refuse(book, assessment, "游戏还没有结束，不能导出复盘：里面有所有人的身份。")
    out = out or free_name(book.path.with_name(f"{book.path.stem}-{REVIEW}.xlsx"))
    page = review_page(assessment.verdict)
    if out.suffix.lower() == ".xlsx":
        create_file(out, page_workbook([page]))
    elif out.suffix.lower() in (".html", ".htm"):
        create_file(out, web_page(f"{assessment.verdict.game.rules.edition} 复盘", [page], live=False).encode())
    else:
        raise UnusableError("复盘只能导出成 .xlsx 或 .html 文件，请改一下文件名。")
    return finish(book, assessment, f"复盘已导出，可以分享：{out}")
