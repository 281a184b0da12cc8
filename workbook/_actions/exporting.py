"""Exporting 复盘 as a file that holds that page and nothing else."""

from datetime import datetime
from pathlib import Path

from .._assessment import assess
from .._book import Book, UnusableError, free_name
from .._pages.review import review_page
from .._schema import REVIEW
from .outcome import Outcome, finish, refuse


def export_review(book: Book, now: datetime | None = None, out: Path | None = None) -> Outcome:
    from .._books.build import page_workbook
    from .._books.file import create_file
    from .._web import web_page

    assessment = assess(book.read(), book.path, now)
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
