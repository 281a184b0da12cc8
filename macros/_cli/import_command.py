"""The command that imports ballots and sign-ups."""

from datetime import datetime
from pathlib import Path

import click

from ...engine._model.records import Channel
from ...workbook import _actions
from ...workbook._sheets.values import as_round
from .options import PATH, command, file_argument, now_option
from .running import run_action


@command("import")
@file_argument
@click.argument("sources", type=PATH, metavar="[来源...]", nargs=-1)
@click.option("--round", type=as_round, metavar="轮次", help="导入到第几轮；不写则是当前这一轮。")
@click.option("--source", "channel", type=click.Choice(["投票机", "版面"]), help="来源是谁的记录；不写则自动判断。")
@click.option("--last-floor", type=int, metavar="楼层", help="页面没有确切时间时，截止前的最后一楼。")
@click.option("--sign-ups", is_flag=True, help="导入的是报道楼，不是投票。")
@now_option
def import_(
    file: Path,
    sources: tuple[Path, ...],
    round: int | None,
    channel: str | None,
    last_floor: int | None,
    sign_ups: bool,
    now: datetime | None,
) -> int:
    """导入投票或报道；不给来源则读「粘贴」表。"""
    if sign_ups:
        return run_action(file, lambda book: _actions.import_sign_ups(book, now, sources))
    how = Channel(channel) if channel else None
    return run_action(
        file, lambda book: _actions.import_ballots(book, now, sources, round=round, channel=how, last_floor=last_floor)
    )
