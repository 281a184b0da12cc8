"""The commands that get a game ready, up to the draw."""

from functools import partial

import click

from ...workbook import _actions
from ...workbook._actions import Action
from .running import action_command


@action_command
@click.argument("names", metavar="马甲...", nargs=-1, required=True)
def join(names: tuple[str, ...]) -> Action:
    """添玩家；已经抽过签的，会重新抽签。"""
    return partial(_actions.add_players, text="\n".join(names))


@action_command
@click.argument("names", metavar="[马甲...]", nargs=-1)
def drop(names: tuple[str, ...]) -> Action:
    """抽签之前从名单上去掉玩家；不写马甲则去掉没报道的。"""
    return partial(_actions.drop_players, names=names)


@action_command
@click.argument("name", metavar="身份")
def role(name: str) -> Action:
    """添一个现成的身份（医、警、狙击、黑蛋），连同名额。"""
    return partial(_actions.add_role, name=name)


@action_command
def postpone() -> Action:
    """开局之前把各轮都推迟一天。"""
    return _actions.postpone


@action_command
@click.option("--seed", metavar="种子", help="秘密的种子；不写则随机生成。")
@click.option("--again", is_flag=True, help="已经分过身份的，重新抽签。")
def draw(seed: str | None, again: bool) -> Action:
    """抽签分配身份和代号。"""
    return partial(_actions.redraw if again else _actions.draw, seed=seed)
