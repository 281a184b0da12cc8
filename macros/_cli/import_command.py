"""The commands that import ballots and sign-ups."""

import re
from datetime import datetime
from functools import partial
from pathlib import Path

import click

from ...engine._model.records import Channel
from ...workbook import _actions
from ...workbook._sheets.values import as_round
from ...workbook._storage import clipboard
from .._attendants import InTerminal
from .options import command, file_argument, now_option, yes_option
from .running import run_action
from .terminal import say

_ADDRESS = re.compile(r"[A-Za-z]{2,}://")  # one letter is a drive


@command("import")
@file_argument
@click.argument("sources", metavar="[文件或网址...]", nargs=-1)
@click.option("--clipboard", "copied", is_flag=True, help="读剪贴板里复制好的页面。")
@click.option("--round", type=as_round, metavar="轮次", help="导入到第几轮；不写则是当前这一轮。")
@click.option("--source", "channel", type=click.Choice(["投票机", "版面"]), help="来源是谁的记录；不写则自动判断。")
@click.option("--last-floor", type=int, metavar="楼层", help="页面没有确切时间时，截止前的最后一楼。")
@click.option("--sign-ups", is_flag=True, help="导入的是报道楼，不是投票。")
@click.option("--inbox", is_flag=True, help="读的是私信：论坛上的，或者存下来的对话。")
@yes_option
@now_option
def import_(
    file: Path,
    sources: tuple[str, ...],
    copied: bool,
    round: int | None,
    channel: str | None,
    last_floor: int | None,
    sign_ups: bool,
    inbox: bool,
    yes: bool,
    now: datetime | None,
) -> int:
    """导入投票、报道或私信；不给来源则读「粘贴」表或「投票楼」的网址。"""
    origins: list[Path | str | clipboard.Copied] = [each if _ADDRESS.match(each) else Path(each) for each in sources]
    if copied:
        origins.append(clipboard.read_clipboard())
    if inbox:
        return run_action(file, partial(_actions.read_inbox, sources=origins, attendant=InTerminal()), now, yes=yes)
    if sign_ups:
        return run_action(file, partial(_actions.import_sign_ups, sources=origins), now)
    how = Channel(channel) if channel else None
    action = partial(_actions.import_ballots, sources=origins, round=round, channel=how, last_floor=last_floor)
    return run_action(file, action, now)


@command()
@click.option("--copy", is_flag=True, help="放进剪贴板，不显示。")
def bookmarklet(copy: bool) -> None:
    """给出「复制全楼」书签的网址；论坛要登录时用。"""
    from ...workbook import _importing

    if copy:
        clipboard.copy_text(_importing.bookmarklet())
        say("已复制。请在浏览器里新建一个书签，把它贴到「网址」一栏。")
    else:
        say(_importing.bookmarklet())
