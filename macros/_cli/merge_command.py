"""The command that merges a co-referee's copy."""

from datetime import datetime
from pathlib import Path

import click

from ...workbook import _actions
from ...workbook._actions.outcome import assess_book
from ...workbook._storage.file_book import FileBook
from .options import DONE, HAS_ERRORS, PATH, command, file_argument, now_option, yes_option
from .running import run_action
from .terminal import ask, finding_line, say


@command()
@file_argument
@click.argument("other", type=PATH, metavar="另一份")
@yes_option
@click.option("--dry-run", is_flag=True, help="只比较，不改动文件。")
@now_option
def merge(file: Path, other: Path, yes: bool, dry_run: bool, now: datetime | None) -> int:
    """与另一位哨子的那一份比较，添入只有对方有的行。"""
    comparison = _actions.compare(FileBook(file), other, now)
    say(f"{comparison.text}\n")
    if comparison.new and not dry_run:
        return run_action(
            file, lambda book: _actions.merge(book, other, lambda _: yes or ask(comparison.question), now)
        )
    say("文件没有改动。")
    errors = assess_book(FileBook(file), now).errors
    for error in errors:
        say(finding_line(error))
    return HAS_ERRORS if errors else DONE
