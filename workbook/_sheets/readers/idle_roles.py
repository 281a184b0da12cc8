"""Roles that could never use their power. It is asked of the sheets, since no round is played before the draw."""

from collections.abc import Iterator

from ....engine._model.columns import Heading, OwnHeading
from ....engine._model.findings import Finding, warning
from ....engine._model.records import Game
from ....engine._model.role import Role
from ....engine._model.rulebook import ASSASSINS, EITHER, KILLERS
from ....templates import template

_DEFINING = tuple(map(OwnHeading, ("出帖", "帖效", "烟花轮数")))  # without these a ready-made role is not itself


def ready_made(role: Role) -> str:
    """The ready-made role whose name it bears, if any."""
    names = (name for name, ready in template("ready_roles").items() if role.name in (name, ready["row"]["别称"]))
    return next(names, "")


def idle_roles(game: Game, dealt: bool) -> Iterator[Finding]:
    seated = {player.role.name for player in game.players.values()}
    for role in game.roles:
        in_play = role.name in seated if dealt else role.count
        if in_play and role.source and (lack := _lack(game, role)):
            heading, why, remedy = lack
            problem = f"{role.name}{why}，整局都用不上他的本领。"
            yield warning("idle-role", role.source.at(heading), problem, remedy)


def _lack(game: Game, role: Role) -> tuple[Heading, str, str] | None:
    """The cell to mend, what is wrong, and the remedy."""
    name = ready_made(role)
    usual = template("ready_roles")[name]["row"] if name else {}
    for heading in _DEFINING:
        if heading in usual and heading not in role.terms:
            return heading, f"没有「{heading}」", f"请补上，通常是「{usual[heading]}」。"
    if not role.quota:
        needs_posts = role.verb or role.posts_left(0) is not None
        return ("出帖", "没有「出帖」", "请写上他用「进程」表的哪一列名额。") if needs_posts else None
    usable = {role.quota}
    if role.quota in (KILLERS, ASSASSINS):
        usable |= {EITHER, KILLERS, ASSASSINS} if game.rules.quotas_inherited else {EITHER}
    if any(round.quotas.get(quota) for round in game.rounds for quota in usable):
        return None
    return "出帖", f"出的是{role.quota}，可哪一轮都没有这个名额", f"请在「进程」表的「{role.quota}」一列填上名额。"
