"""The commands for the outbox."""

import json
from datetime import datetime
from functools import partial
from pathlib import Path

import click

from ...workbook import _actions
from ...workbook._errors import UnusableError
from ...workbook._posts.outbox import outbox
from ...workbook._situation.reminders import awaited, reasons_to_stop, reminders
from ...workbook._situation.situation import read_situation
from ...workbook._storage.file_book import FileBook
from .options import DONE, HAS_ERRORS, command, file_argument, now_option
from .running import exit_code, run_action
from .terminal import ask, complain, say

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
    situation = read_situation(FileBook(file), now)
    mail, due = situation.mail, situation.due
    items = outbox(mail) if everything else due
    for reason in reasons_to_stop(mail, *due):
        complain(f"先别发！{reason.text}")
    if as_json:
        say(json.dumps([{key: getattr(item, key) for key in _JSON_KEYS} for item in items], ensure_ascii=False))
    else:
        for item in items:
            notes = "".join(f"（{each.text}）\n" for each in reminders(mail, item) if not item.sent)
            say(f"── 编号 {item.id}　{item.state}　{item.where} ──\n{notes}{item.text}\n")
        say((f"共有 {len(due)} 帖该发。" if due else "现在没有该发的帖子。") + awaited(mail))
    return HAS_ERRORS if situation.errors else DONE


def _copy_next(file: Path, now: datetime | None) -> int:
    outcome = _actions.perform(FileBook(file), partial(_actions.copy_next_post, together=False), ask, now)
    (say if outcome.done else complain)(outcome.text)
    return exit_code(outcome)


@command()
@file_argument
@click.argument("id", metavar="编号")
@click.option("--undo", is_flag=True, help="改回没发。")
@now_option
def sent(file: Path, id: str, undo: bool, now: datetime | None) -> int:
    """把一帖记为已发；编号见 fengyun posts。"""
    return run_action(file, lambda situation: _actions.mark_sent(situation, id, undo=undo), now)
