"""The commands that get a game ready, up to the draw."""

from datetime import datetime
from functools import partial
from pathlib import Path

import click

from ...workbook import _actions
from .options import command, file_argument, now_option, yes_option
from .running import run_action


@command()
@file_argument
@click.argument("names", metavar="马甲...", nargs=-1, required=True)
@yes_option
@now_option
def join(file: Path, names: tuple[str, ...], yes: bool, now: datetime | None) -> int:
    """添玩家；已经抽过签的，会重新抽签。"""
    return run_action(file, partial(_actions.add_players, text="\n".join(names)), now, yes=yes)


@command()
@file_argument
@click.argument("names", metavar="[马甲...]", nargs=-1)
@yes_option
@now_option
def drop(file: Path, names: tuple[str, ...], yes: bool, now: datetime | None) -> int:
    """抽签之前从名单上去掉玩家；不写马甲则去掉没报道的。"""
    return run_action(file, partial(_actions.drop_players, names=names), now, yes=yes)


@command()
@file_argument
@click.argument("name", metavar="身份")
@yes_option
@now_option
def role(file: Path, name: str, yes: bool, now: datetime | None) -> int:
    """添一个现成的身份（医、警、狙击、黑蛋），连同名额。"""
    return run_action(file, partial(_actions.add_role, name=name), now, yes=yes)


@command()
@file_argument
@yes_option
@now_option
def postpone(file: Path, yes: bool, now: datetime | None) -> int:
    """开局之前把各轮都推迟一天。"""
    return run_action(file, _actions.postpone, now, yes=yes)


@command()
@file_argument
@click.option("--seed", metavar="种子", help="秘密的种子；不写则随机生成。")
@click.option("--again", is_flag=True, help="已经分过身份的，重新抽签。")
@yes_option
@now_option
def draw(file: Path, seed: str | None, again: bool, yes: bool, now: datetime | None) -> int:
    """抽签分配身份和代号。"""
    return run_action(file, partial(_actions.redraw if again else _actions.draw, seed=seed), now, yes=yes)
