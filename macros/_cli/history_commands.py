"""The commands that go back."""

import json
from datetime import datetime
from functools import partial
from pathlib import Path

import click

from ...workbook._actions import Action, going_back
from ...workbook._actions.looking_back import offers
from ...workbook._situation.situation import read_situation
from ...workbook._storage.file_book import FileBook
from .options import DONE, command, file_argument, json_option, now_option
from .running import action_command
from .terminal import say


@command()
@file_argument
@json_option
@now_option
def history(file: Path, as_json: bool, now: datetime | None) -> int:
    """列出以前的样子，以及恢复到那时会改动什么。"""
    found = list(offers(read_situation(FileBook(file), now)))
    if as_json:
        states = [{"id": state.id, "time": state.label.time, "title": state.label.title} for state, _ in found]
        say(json.dumps(states, ensure_ascii=False))
    else:
        entries = ("\n　　".join((f"{state.id}　{state.name}", *changes)) for state, changes in found)
        say("\n".join(entries) or "还没有和现在不同的记录。")
    return DONE


@action_command
def undo() -> Action:
    """撤销上一步；再运行一次，就再往前撤销一步。"""
    return going_back.undo


@action_command
@click.argument("id", metavar="编号")
@click.option("--merge", is_flag=True, help="不恢复，只添入那时有、现在没有的行和已发记录。")
def restore(id: str, merge: bool) -> Action:
    """恢复到 history 列出的某一条。恢复本身也可以撤销。"""
    return partial(going_back.merge_state if merge else going_back.restore, id=id)
