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
    """The output of a book that may not be written. What the archive should gain is kept beside it."""
    assessment = assess_book(book, now)
    if notes := assessment.notes_due():
        assessment = replace(assessment, findings=(*assessment.findings, *Beside(book.path).keep(notes)))
    return (*all_pages(assessment, summary(assessment), watched=True), pasted_page(assessment))


def pages_of(sheets: Sheets, path: Path) -> tuple[Page, ...]:
    """The output for a file that is about to be made."""
    from .._pages.import_page import import_page

    assessment = assess(sheets, Beside(path))
    return (*all_pages(assessment, _message(assessment)), import_page(None))
