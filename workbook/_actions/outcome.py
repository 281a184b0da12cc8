"""How every action ends: its edits, the archive and all the output sheets go into the book in one write."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ...engine._model.findings import Level
from .._pages.all_pages import all_pages
from .._pages.tabs import tabs_needed
from .._render.page import Page
from .._sheets.archive import archive_edits
from .._sheets.assessment import Assessment, assess
from .._sheets.grid import Edit, Sheets, edited
from .._sheets.schema import CHECKS, HOME
from .._storage.beside import Beside
from .._storage.book import Book

Confirm = Callable[[str], bool]  # shows a question and gives the referee's answer


@dataclass(frozen=True)
class Outcome:
    message: str  # for the referee; 首页 shows it too
    done: bool  # False if the action was refused or declined
    sheet: str  # the one to bring to the front
    assessment: Assessment
    details: str = ""  # for a terminal, which has no sheet to look at
    imported_to: str = ""  # the sheet that an import was for


def assess_book(book: Book, now: datetime | None = None) -> Assessment:
    return assess(book.read(), Beside(book.path), now)


def applied(before: Assessment, edits: Sequence[Edit]) -> Assessment:
    return assess(edited(before.sheets, edits), before.around, before.verdict.now) if edits else before


def finish(
    book: Book,
    after: Assessment,
    message: str,
    sheet: str = HOME,
    *,
    edits: Sequence[Edit] = (),
    pages: Sequence[Page] = (),
    done: bool = True,
    voting: bool = False,
) -> Outcome:
    """`after` already reflects the edits."""
    notes = (*after.reading.archive.waiting, *after.notes_due(voting=voting))
    edits = (*edits, *archive_edits(after.sheets, notes))
    book.write(edits, (*all_pages(after, message), *pages), {sheet, *tabs_needed(after)})
    return Outcome(message, done, sheet, after)


def refuse(book: Book, assessment: Assessment, message: str) -> Outcome:
    return finish(book, assessment, message, CHECKS if assessment.errors else HOME, done=False)


def summary(assessment: Assessment) -> str:
    if assessment.errors:
        return f"有 {len(assessment.errors)} 处错误，请看「检查」表。"
    if assessment.critical:
        return critical_summary(assessment)
    fresh = sum(f.level is Level.WARNING and not assessment.is_settled(f) for f in assessment.findings)
    return f"没有错误，有 {fresh} 条提醒，见「检查」表。" if fresh else "没有错误。"


def critical_summary(assessment: Assessment) -> str:
    if assessment.drift:
        return "注意：已发布的结果被改动了，请看「检查」表。"
    return f"注意：有 {len(assessment.critical)} 处像是填错了，请看「检查」表。"


@dataclass
class HeldBook:
    """A book whose write waits for `release`, so that a refusal, or a mere look, leaves the file untouched."""

    book: Book
    edits: Sequence[Edit] = field(default=(), init=False)
    pages: Sequence[Page] = field(default=(), init=False)
    show: Collection[str] = field(default=(), init=False)

    @property
    def path(self) -> Path:
        return self.book.path

    def read(self) -> Sheets:
        return self.book.read()

    def write(self, edits: Sequence[Edit], pages: Sequence[Page], show: Collection[str] = ()) -> None:
        self.edits, self.pages, self.show = edits, pages, show

    def release(self) -> None:
        self.book.write(self.edits, self.pages, self.show)
