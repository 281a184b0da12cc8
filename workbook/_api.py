"""The actions on a file, for scripts."""

from datetime import datetime
from os import PathLike
from pathlib import Path

from . import _actions
from ._errors import UnusableError
from ._results import Result, result_of
from ._situation.situation import read_situation
from ._storage.file_book import FileBook


def check(path: str | PathLike[str], *, now: datetime | None = None) -> Result:
    """Replay the game and write nothing. A `now` with no zone is the board's wall clock."""
    return result_of(read_situation(FileBook(Path(path)), now))


def recompute(
    path: str | PathLike[str], out: str | PathLike[str] | None = None, *, now: datetime | None = None
) -> Result:
    """Replay the game and refill the output sheets, in place or in a copy at `out`."""
    book = FileBook(Path(path), None if out is None else Path(out))
    return result_of(_actions.perform(book, _actions.recompute, lambda _: True, now).situation)


def resolve(path: str | PathLike[str], *, now: datetime | None = None) -> Result:
    """Close the open round offline, without asking. A refusal raises UnusableError and leaves the file untouched."""
    outcome = _actions.perform(FileBook(Path(path)), _actions.resolve, lambda _: True, now)
    if not outcome.done:
        raise UnusableError(outcome.message)
    return result_of(outcome.situation)
