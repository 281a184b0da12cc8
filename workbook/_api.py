"""The actions on a file, for scripts."""

from datetime import datetime
from os import PathLike
from pathlib import Path

from . import _actions
from ._actions.outcome import assess_book
from ._errors import UnusableError
from ._results import Result, result_of
from ._storage.file_book import FileBook


def check(path: str | PathLike[str], *, now: datetime | None = None) -> Result:
    """Replay the game and write nothing. A `now` with no zone is the board's wall clock."""
    return result_of(assess_book(FileBook(Path(path)), now))


def recompute(
    path: str | PathLike[str], out: str | PathLike[str] | None = None, *, now: datetime | None = None
) -> Result:
    """Replay the game and refill the output sheets, in place or in a copy at `out`."""
    book = FileBook(Path(path), None if out is None else Path(out))
    return result_of(_actions.recompute(book, now).assessment)


def resolve(path: str | PathLike[str], *, now: datetime | None = None) -> Result:
    """Close the open round without asking. Raises UnusableError, leaving the file untouched, if that is refused."""
    book = _actions.HeldBook(FileBook(Path(path)))
    outcome = _actions.resolve(book, lambda _: True, now)
    if not outcome.done:
        raise UnusableError(outcome.message)
    book.release()
    return result_of(outcome.assessment)
