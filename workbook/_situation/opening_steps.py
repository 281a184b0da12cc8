"""The next step until play begins."""

from collections.abc import Sequence

from ...engine._model.findings import Place
from ...engine._model.phrasing import listed, when
from ...engine._model.rules import Rules
from ...engine._model.verdict import Verdict
from ...engine._play.draw import roster_changes
from .._posts.draft import Genre, Key
from .._posts.mail import Mail
from .._posts.outbox import Item
from .._sheets.adding_roles import ready_role_edits
from .._sheets.assessment import Assessment
from .._sheets.readers.idle_roles import ready_made
from .._sheets.schema import BALLOTS, POSTS, ROLES, ROSTER, SIGN_UPS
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


def before_the_draw(mail: Mail, due: Sequence[Item]) -> Step:
    game = mail.assessment
    setup, roster, rounds = game.verdict.game, game.reading.roster, game.reading.schedule.rounds
    heads, seats, absent = len(roster.players), seat_count(game), absentees(game)
    time_is_up = bool(heads and rounds) and game.verdict.now >= rounds[0].opens
    if due and (heads < seats or not (setup.sign_ups or time_is_up)):
        return send_step(due)
    if name := unfinished_role(game):
        return Step(
            Do.ROLE, f"{name}的设置不全，整局都用不上他的本领。可以照现成的配好。", Place(ROLES.name), f"配好{name}"
        )
    until = f"（报道到 {when(rounds[0].opens)} 截止）" if rounds else ""
    thread_is_unread = mail.log.has(Key(1, Genre.SIGN_UP)) and not setup.sign_ups
    if thread_is_unread or (heads - len(absent) < seats * _NEARLY_FULL and not time_is_up):
        count = f"{heads - len(absent)} 人报了道" if setup.sign_ups else f"名单上 {heads} 人"
        or_else = "不等报道的，可以直接点「抽签」" if heads else "也可以手填名单"
        text = f"{count}，满员 {seats} 人{until}。玩家报道后，{_way_to_import(setup.rules)}；{or_else}。"
        return Step(Do.ROSTER, text, Place(ROSTER.name), "导入报道")
    if absent:
        text = f"{listed(absent)}还没有报道{until}。报道了的，请再导入一次；不来的，请从名单上去掉，或改成顶替的人。"
        return Step(Do.ABSENT, text, roster.players[absent[0]].source.at("马甲"), "去掉没报道的")
    hidden = listed(role.name for role in setup.roles if role.disguise and role.count)
    if hidden and setup.rules.hidden_bomb_floor is None:
        text = f"抽签之前，先定下「暗蛋楼层」：从那一楼起，第一个报道有效的普通玩家就是{hidden}。请保密。"
        return Step(Do.SET_UP, text, setup.rules.place(Rules.hidden_bomb_floor), "填写…")
    count = "人到齐了。" if heads >= seats else f"满员是 {seats} 人；还有人要来的，请先导入报道，不等了就"
    return Step(Do.DRAW, f"{count}给这 {heads} 人抽签。", Place(ROSTER.name), "抽签")


def _way_to_import(rules: Rules) -> str:
    return "点「导入报道」，程序自己去读报道楼" if rules.sign_up_thread else "到报道楼全选、复制，再导入"


def after_an_early_draw(verdict: Verdict) -> Step | None:
    """A hidden role is still to be seated, by sign-ups that have not been imported."""
    game = verdict.game
    held = {player.role.name for player in game.players.values()}
    vacant = listed(role.name for role in game.roles if role.disguise and role.count and role.name not in held)
    is_time = not verdict.closed_rounds and verdict.now >= game.rounds[0].opens
    if not (vacant and is_time and game.rules.hidden_bomb_floor) or game.sign_ups:
        return None
    text = f"还没有{vacant}：他由报道的楼层决定。请{_way_to_import(game.rules)}。"
    return Step(Do.ROSTER, text, Place(SIGN_UPS.name), "导入报道")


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
