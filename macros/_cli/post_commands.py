"""The commands for the outbox."""

import json
from datetime import datetime
from pathlib import Path

import click

from ...workbook import _actions
from ...workbook._actions.outcome import assess_book
from ...workbook._errors import UnusableError
from ...workbook._posts.mail import Mail
from ...workbook._posts.outbox import awaited, cautions, due_posts, outbox
from ...workbook._storage.file_book import FileBook
from .options import DONE, HAS_ERRORS, UNUSABLE, command, file_argument, now_option
from .running import run_action
from .terminal import complain, say

_JSON_KEYS = ("id", "title", "to", "text", "bbcode", "sent")


@command()
@file_argument
@click.option("--all", "everything", is_flag=True, help="连已发的一起列出。")
@click.option("--json", "as_json", is_flag=True, help="输出 JSON。")
@click.option("--copy", is_flag=True, help="把下一帖复制到剪贴板，并记为已发。")
@now_option
def posts(file: Path, everything: bool, as_json: bool, copy: bool, now: datetime | None) -> int:
    """按先后列出现在该发的帖子和私信。"""
    if copy:
        if everything or as_json:
            raise UnusableError("--copy 不能与 --all 或 --json 同用。")
        return _copy_next(file, now)
    assessment = assess_book(FileBook(file), now)
    items = outbox(assessment) if everything else due_posts(assessment)
    due = [item for item in items if not item.sent]
    for caution in cautions(assessment, *due):
        complain(f"先别发！{caution}")
    if as_json:
        say(json.dumps([{key: getattr(item, key) for key in _JSON_KEYS} for item in items], ensure_ascii=False))
    else:
        for item in items:
            say(f"── 编号 {item.id}　{item.state}　{item.where} ──\n{item.text}\n")
        say((f"共有 {len(due)} 帖该发。" if due else "现在没有该发的帖子。") + awaited(Mail(assessment)))
    return HAS_ERRORS if assessment.errors else DONE


def _copy_next(file: Path, now: datetime | None) -> int:
    """The file is written before the clipboard is, so a file that cannot be written copies nothing."""
    book = FileBook(file)
    is_due = due_posts(assess_book(book, now))
    outcome = _actions.copy_next_post(book if is_due else _actions.HeldBook(book), now)
    (say if outcome.done else complain)(outcome.message)
    return HAS_ERRORS if outcome.assessment.errors else DONE if outcome.done else UNUSABLE


@command()
@file_argument
@click.argument("id", metavar="编号")
@click.option("--undo", is_flag=True, help="改回没发。")
@now_option
def sent(file: Path, id: str, undo: bool, now: datetime | None) -> int:
    """把一帖记为已发；编号见 fengyun posts。"""
    return run_action(file, lambda book: _actions.mark_sent(book, id, now, undo=undo))
