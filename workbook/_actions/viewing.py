"""The actions that decide nothing: they only bring the output up to date."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from .._pages.all_pages import all_pages
from .._render.page import Page
from .._sheets.assessment import Assessment, assess
from .._sheets.grid import Sheets
from .._sheets.schema import CHECKS, HOME, RESULTS
from .._storage.beside import Beside
from .._storage.book import Book
from .importing import pasted_page
from .outcome import Outcome, assess_book, finish, summary
from .saved_as import missing_record, newer_copy, word_of_the_record
from .unimported import minding_the_paste


def check(book: Book, now: datetime | None = None) -> Outcome:
    assessment = assess_book(book, now)
    return finish(book, assessment, _message(assessment), CHECKS)


def recompute(book: Book, now: datetime | None = None) -> Outcome:
    assessment = assess_book(book, now)
    worrying = assessment.errors or assessment.critical
    return finish(
        book, assessment, _message(assessment), CHECKS if worrying else RESULTS if assessment.verdict.rounds else HOME
    )


def _message(assessment: Assessment) -> str:
    return f"各表已更新。{summary(assessment)}"


def preview(book: Book, now: datetime | None = None) -> tuple[Page, ...]:
    """The output of a book that may not be written."""
    assessment = look(book, now)
    message = summary(assessment)
    if copy := newer_copy(assessment):
        message = f"旁边的「{copy.name}」也是这一局，而且保存得更晚；这一页显示的仍是「{book.path.name}」。{message}"
    return (*all_pages(assessment, message, watched=True), pasted_page(assessment))


def look(book: Book, now: datetime | None = None) -> Assessment:
    """Assess a book without writing it. What the archive should gain is kept beside it."""
    assessment, beside = assess_book(book, now), Beside(book.path)
    failures = []
    if recovered := missing_record(assessment):
        failures = beside.keep(recovered)
        assessment = assess(assessment.sheets, beside, now)
    assessment = minding_the_paste(assessment)
    if notes := assessment.notes_due():
        failures = beside.keep(notes)
    return replace(assessment, findings=(*assessment.findings, *word_of_the_record(assessment), *failures))


def pages_of(sheets: Sheets, path: Path) -> tuple[Page, ...]:
    """The output for a file that is about to be made."""
    from .._pages.import_page import import_page

    assessment = assess(sheets, Beside(path))
    return (*all_pages(assessment, _message(assessment)), import_page(None))
