"""Running an action on a file, and printing what came of it."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import wraps
from pathlib import Path

import click

from ...workbook._actions import Action, Outcome, perform
from ...workbook._results import result_of
from ...workbook._storage.file_book import FileBook
from .options import DONE, HAS_ERRORS, UNUSABLE, command, file_argument, now_option, yes_option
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


def action_command(choose: Callable[..., Action]) -> click.Command:
    """A command that takes a file, -y and --now, and runs the action that `choose` gives for its other parameters."""

    @command()
    @file_argument
    @wraps(choose)
    def run(file: Path, yes: bool, now: datetime | None, **others: object) -> int:
        return run_action(file, choose(**others), now, yes=yes)

    made: click.Command = yes_option(run)  # these two come last in the help
    return now_option(made)


def exit_code(outcome: Outcome) -> int:
    if (outcome.obstacle or outcome.situation).errors:
        return HAS_ERRORS
    return DONE if outcome.done else UNUSABLE
