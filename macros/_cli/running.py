"""Running an action on a file, and printing what came of it."""

from collections.abc import Callable
from pathlib import Path

from ...workbook import _actions
from ...workbook._results import result_of
from ...workbook._storage.book import Book
from ...workbook._storage.file_book import FileBook
from . import terminal
from .options import DONE, HAS_ERRORS, UNUSABLE
from .terminal import complain, say


def run_action(file: Path, action: Callable[[Book], _actions.Outcome], as_json: bool = False) -> int:
    """Write the file only if the action goes through."""
    book = _actions.HeldBook(FileBook(file))
    outcome = action(book)
    if outcome.done:
        book.release()
    if as_json:
        say(result_of(outcome.assessment).to_json())
    elif outcome.done:
        say(outcome.details or outcome.message)
    if not outcome.done:
        complain(outcome.message)
    if not as_json:
        for finding in (*outcome.assessment.errors, *outcome.assessment.critical):
            say(terminal.finding_line(finding))
    return HAS_ERRORS if outcome.assessment.errors else DONE if outcome.done else UNUSABLE
