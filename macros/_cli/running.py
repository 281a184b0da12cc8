"""Running an action on a file, and printing what came of it."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ...workbook._actions import Action, Outcome, perform
from ...workbook._results import result_of
from ...workbook._storage.file_book import FileBook
from .options import DONE, HAS_ERRORS, UNUSABLE
from .terminal import ask, complain, finding_line, say


def run_action(file: Path, action: Action, now: datetime | None, *, yes: bool = False, as_json: bool = False) -> int:
    outcome = perform(FileBook(file), action, lambda question: yes or ask(question), now)
    situation = outcome.obstacle or outcome.situation
    if as_json:
        say(result_of(situation).to_json())
    elif outcome.done:
        say(replace(outcome, message=outcome.report or outcome.message).text)
    if not outcome.done:
        complain(outcome.text)
    if not as_json:
        for finding in situation.alarms:
            say(finding_line(finding))
    return exit_code(outcome)


def exit_code(outcome: Outcome) -> int:
    if (outcome.obstacle or outcome.situation).errors:
        return HAS_ERRORS
    return DONE if outcome.done else UNUSABLE
