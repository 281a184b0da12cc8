"""The actions that decide nothing: they only bring the output up to date."""

from pathlib import Path

from ...engine._model.findings import Place
from .._pages.all_pages import all_pages
from .._pages.history_page import history_page
from .._render.page import Page
from .._sheets.grid import Sheets
from .._sheets.schema import CHECKS, HOME, RESULTS
from .._situation.saved_as import newer_copy
from .._situation.situation import Situation, situation_of
from .importing import pasted_page
from .outcome import Outcome, summary


def check(situation: Situation) -> Outcome:
    return Outcome(situation, _message(situation), Place(CHECKS))


def recompute(situation: Situation) -> Outcome:
    calm = RESULTS if situation.verdict.rounds else HOME
    return Outcome(situation, _message(situation), Place(CHECKS if situation.alarms else calm))


def _message(situation: Situation) -> str:
    return f"各表已更新。{summary(situation)}"


def preview(situation: Situation) -> tuple[Page, ...]:
    """The output of a book that may not be written."""
    message = summary(situation)
    if copy := newer_copy(situation):
        shown = f"这一页显示的仍是「{situation.path.name}」"
        message = f"旁边的「{copy.name}」也是这一局，而且保存得更晚；{shown}。{message}"
    return (*all_pages(situation, message, watched=True), pasted_page(situation))


def pages_of(sheets: Sheets, path: Path) -> tuple[Page, ...]:
    """The output for a file that is about to be made."""
    from .._pages.import_page import import_page

    situation = situation_of(sheets, path)
    return (*all_pages(situation, _message(situation)), import_page(None), history_page())
