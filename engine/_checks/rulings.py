"""Rulings that contradict each other, or that changed nothing."""

from collections import Counter
from itertools import pairwise

from .._model.play import Play
from .._model.records import Ruling, RulingKind
from .._model.rulebook import Cause
from .._model.verdict import RoundResult


def check_rulings(play: Play, result: RoundResult, unspent: Counter[str]) -> None:
    """`unspent` counts each player's 复活 rulings that found no exit to cancel."""
    for kinds in ((RulingKind.DEFEAT, RulingKind.DRAW), (RulingKind.LEADER,)):
        for first, other in pairwise(play.ruled(*kinds)):
            if (other.side, other.player) != (first.side, first.player):
                problem = f"这条裁定与第 {first.source.row} 行的互相矛盾。"
                play.fail("conflicting-rulings", other.source.at("对象"), problem, "请删掉其中一条。")
    for ruling in play.rulings:
        if doubt := _doubt(play, result, ruling, unspent):
            play.warn("idle-ruling", ruling.source.at("对象"), *doubt)


def _doubt(play: Play, result: RoundResult, ruling: Ruling, unspent: Counter[str]) -> tuple[str, str] | None:
    name, check = ruling.player, "请核对轮次和对象。"
    if ruling.kind is RulingKind.REVIVE:
        if any(exit.player == name for exit in result.exits):
            return f"{name}经裁定复活后，本轮又出局了。", "一条「复活」只取消一次出局；这次也要取消的话，请再加一条。"
        if unspent[name] and any(revival.player == name for revival in result.revivals):
            problem = f"{name}本来就已复活，这条裁定会再免去他本轮的票杀或自杀。"
            return problem, "如果只是要公告复活，请删掉它，改在「杀帖」表的「确认复活」下选「是」。"
        return (f"{name}没有出局，这条「复活」没有起作用。", check) if unspent[name] and play.closed else None
    if name and name not in play.before.alive and ruling.kind is not RulingKind.CAUTION:
        return f"{name}此前已经出局，这条「{ruling.kind}」没有起作用。", check
    if ruling.kind is RulingKind.LEADER and play.closed and all(e.cause is not Cause.TAKEN for e in result.exits):
        return "本轮没有人被带走，这条「领票人」没有起作用。", check
    return None
