"""Running an action on a book. Nothing else writes a game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from .._errors import UnusableError
from .._journal.side_file import side_file
from .._pages.all_pages import all_pages
from .._pages.tabs import tabs_needed
from .._sheets.archiving import read_journal
from .._sheets.grid import Sheets, edited
from .._situation.record_findings import lacks_archive
from .._situation.remarks import Question
from .._situation.situation import Situation, read_situation, situation_of
from .._storage.beside import Beside
from .._storage.book import Book
from .._storage.file_book import FileBook
from .keeping import Keeper
from .outcome import Action, Asking, Outcome, recording

Confirm = Callable[[Question], bool]  # shows a question and gives the referee's answer


def perform(
    book: Book, action: Action, confirm: Confirm, now: datetime | None = None, *, shows_refusals: bool = False
) -> Outcome:
    """A refusal leaves the book untouched, unless 首页 is where the referee will read it."""
    result = action(read_situation(book, now))
    while isinstance(result := advance(book, result, now), Asking):
        result = result.answered(confirm(result.question))
    if shows_refusals and not (result.done or result.edits):
        _write(book, result)
    return result


def advance(book: Book, result: Outcome | Asking, now: datetime | None) -> Outcome | Asking:
    """Write the outcome and whatever follows from it, as far as the next question."""
    while isinstance(result, Outcome) and (result.done or result.edits):
        written = _write(book, result)
        following = result.then and result.then(situation_of(written, book.path, now))
        if not following:
            break
        result = following
    return result


def _write(book: Book, outcome: Outcome) -> Sheets:
    """The edits, what the journal is owed and all the output sheets go into the book at once."""
    after = outcome.situation
    owed = recording(after, after.entries_due)
    pages = (*all_pages(after, outcome.text), *outcome.pages)
    keeper = Keeper(book, after.origin or after)
    keeper.keep_found()
    book.write((*outcome.edits, *owed), pages, {outcome.place.sheet, *tabs_needed(after)})
    written = edited(after.sheets, owed)
    with suppress(UnusableError):  # the action is done, and the next one keeps this state as it finds it
        keeper.keep_written(after, written)
    if side_file(book.path).exists():
        _clear_side_file(Beside(book.path))
    return written


def _clear_side_file(beside: Beside) -> None:
    """An entry stops waiting once the file on disk has it. Excel may not have saved it yet."""
    with suppress(UnusableError):
        beside.keep(on_sheet=read_journal(FileBook(beside.path).read()).on_sheet)


def follow(book: Book, now: datetime | None = None) -> Situation:
    """For a front end that follows the file without writing it: what the journal is owed is kept beside it."""
    situation = read_situation(book, now)
    if lacks_archive(situation):  # the sheet may yet come back, with a truer record
        return situation
    owed = [entry.note(situation.now) for entry in situation.entries_due]
    failures = situation.beside.keep(owed, situation.reading.journal.on_sheet)
    return replace(situation, findings=(*situation.findings, *failures)) if failures else situation
