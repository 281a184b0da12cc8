"""The next step until play begins."""

from collections.abc import Sequence

from ...engine._model.findings import Place
from ...engine._model.phrasing import listed, when
from ...engine._model.rules import Rules
from ...engine._play.draw import roster_changes
from .._posts.outbox import Item
from .._sheets.adding_roles import ready_role_edits
from .._sheets.assessment import Assessment
from .._sheets.readers.idle_roles import ready_made
from .._sheets.schema import BALLOTS, POSTS, ROLES, ROSTER
from .._sheets.table import open_table
from .step import Do, Step, send_step

_NEARLY_FULL = 0.75  # of the seats; with fewer players, more are awaited until the first round opens


def seat_count(game: Assessment) -> int:
    return sum(role.count for role in game.verdict.game.roles)


def absentees(game: Assessment) -> list[str]:
    """Nobody is absent from a game that has no sign-ups at all."""
    signed_up = {entry.player for entry in game.verdict.game.sign_ups}
    return [name for name in game.reading.roster.players if signed_up and name not in signed_up]


def has_begun(game: Assessment) -> bool:
    """It is asked of the sheets, since an error leaves the verdict with no rounds."""
    has_entries = any(list(open_table(game.sheets, sheet, []) or ()) for sheet in (POSTS, BALLOTS))
    return has_entries or any(round.closed for round in game.reading.schedule.rounds)


def unfinished_role(game: Assessment) -> str:
    """The ready-made role, if any, that stands on 身份 without all that it needs."""
    idle = {finding.place for finding in game.findings if finding.code == "idle-role"}
    for role in game.verdict.game.roles:
        is_idle = role.source and not idle.isdisjoint(map(role.source.at, ROLES.headings))
        if is_idle and (name := ready_made(role)) and ready_role_edits(game.sheets, name):
            return name
    return ""


def before_the_draw(game: Assessment, due: Sequence[Item]) -> Step:
    setup, roster, rounds = game.verdict.game, game.reading.roster, game.reading.schedule.rounds
    heads, seats, absent = len(roster.players), seat_count(game), absentees(game)
    if due and heads < seats:
        return send_step(due)
    if name := unfinished_role(game):
        return Step(
            Do.ROLE, f"{name}的设置不全，整局都用不上他的本领。可以照现成的配好。", Place(ROLES.name), f"配好{name}"
        )
    time_is_up = bool(heads and rounds) and game.verdict.now >= rounds[0].opens
    if heads - len(absent) < seats * _NEARLY_FULL and not time_is_up:
        count = f"{heads - len(absent)} 人报了道" if setup.sign_ups else f"名单上 {heads} 人"
        until = f"，报道到 {when(rounds[0].opens)} 截止" if rounds else ""
        way = "点「导入报道」，程序自己去读报道楼" if setup.rules.sign_up_thread else "到报道楼全选、复制，再导入"
        text = f"{count}，满员 {seats} 人{until}。玩家报道后，{way}；也可以手填名单。"
        return Step(Do.ROSTER, text, Place(ROSTER.name), "导入报道")
    if absent:
        text = f"{listed(absent)}还没有报道。报道了的，请再导入一次；不来的，请从名单上去掉，或改成顶替的人。"
        return Step(Do.ABSENT, text, roster.players[absent[0]].source.at("马甲"), "去掉没报道的")
    hidden = listed(role.name for role in setup.roles if role.disguise and role.count)
    if hidden and setup.rules.hidden_bomb_floor is None:
        text = f"抽签之前，先定下「暗蛋楼层」：从那一楼起，第一个报道有效的普通玩家就是{hidden}。请保密。"
        return Step(Do.SET_UP, text, setup.rules.place(Rules.hidden_bomb_floor), "填写…")
    count = "人到齐了。" if heads >= seats else f"满员是 {seats} 人；还有人要来的，请先导入报道，不等了就"
    return Step(Do.DRAW, f"{count}给这 {heads} 人抽签。", Place(ROSTER.name), "抽签")


def after_a_change_of_players(game: Assessment) -> Step | None:
    """A latecomer's blank role is an error, but to fill it in would be the mistake."""
    alarms = [finding for finding in game.alarms if finding.code in ("roster-differs", "missing-value")]
    if not alarms or any(error.place.sheet != ROSTER.name for error in game.errors) or has_begun(game):
        return None
    come, gone = roster_changes(game.verdict.game)
    if not game.reading.roster.dealt or not (come or gone):
        return None
    changes = "，".join(f"{verb}了{listed(names)}" for verb, names in (("多", come), ("少", gone)) if names)
    text = f"分过身份以后，名单上{changes}，要重新抽签。是误改的，请改回去；是有人顶替的，请改回去再记「换人」。"
    return Step(Do.REDRAW, text, alarms[0].place, "重新抽签")
