"""The actions on a file, for scripts."""

from datetime import datetime
from os import PathLike
from pathlib import Path

from . import _actions
from ._errors import UnusableError
from ._results import Result, result_of
from ._sheets.assessment import assess
from ._storage.file_book import FileBook


def check(path: str | PathLike[str], *, now: datetime | None = None) -> Result:
    """Replay the game and write nothing. `now` is the board's wall clock, and matters only to an open round."""
    book = FileBook(Path(path))
    return result_of(assess(book.read(), book.path, _wall_clock(now)))


def recompute(
    path: str | PathLike[str], out: str | PathLike[str] | None = None, *, now: datetime | None = None
) -> Result:
    """Replay the game and refill the output sheets, in place or in a copy at `out`."""
    book = FileBook(Path(path), None if out is None else Path(out))
    return result_of(_actions.recompute(book, _wall_clock(now)).assessment)


def resolve(path: str | PathLike[str], *, now: datetime | None = None) -> Result:
    """Close the open round without asking. Raises UnusableError, leaving the file untouched, if that is refused."""
    book = _actions.HeldBook(FileBook(Path(path)))
    outcome = _actions.resolve(book, lambda _: True, _wall_clock(now))
    if not outcome.done:
        raise UnusableError(outcome.message)
    book.release()
    return result_of(outcome.assessment)


def _wall_clock(now: datetime | None) -> datetime | None:
    return now and now.replace(tzinfo=None, microsecond=0)
