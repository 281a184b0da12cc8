"""The command that merges a co-referee's copy."""

from datetime import datetime
from functools import partial
from pathlib import Path

import click

from ...workbook import _actions
from ...workbook._situation.remarks import Question
from ...workbook._situation.situation import read_situation
from ...workbook._storage.file_book import FileBook
from .options import DONE, HAS_ERRORS, PATH, UNUSABLE, command, file_argument, now_option, yes_option
from .running import run_action
from .terminal import ask, finding_line, say


@command()
@file_argument
@click.argument("other", type=PATH, metavar="另一份")
@yes_option
@click.option("--dry-run", is_flag=True, help="只比较，不改动文件。")
@now_option
def merge(file: Path, other: Path, yes: bool, dry_run: bool, now: datetime | None) -> int:
    """与另一位哨子的那一份比较，添入只有对方有的行和已发记录。"""
    situation = read_situation(FileBook(file), now)
    comparison = _actions.compare(situation, other)
    say(f"{comparison.text}\n")
    if comparison.gains and not dry_run and (yes or ask(Question(comparison.question))):
        return run_action(file, partial(_actions.merge, other_path=other), now, yes=True)
    say("文件没有改动。")
    for error in situation.errors:
        say(finding_line(error))
    if situation.errors:
        return HAS_ERRORS
    return DONE if dry_run or not comparison.gains else UNUSABLE
