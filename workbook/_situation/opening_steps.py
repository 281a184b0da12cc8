"""The next step while nobody has a role."""

from collections.abc import Sequence

from ...engine._model.findings import Place
from ...engine._model.phrasing import listed
from ...engine._model.rules import Rules
from .._posts.outbox import Item
from .._sheets.assessment import Assessment
from .._sheets.schema import ROSTER
from .step import Do, Step, send_step

_NEARLY_FULL = 0.75  # of the seats; with fewer players, more are awaited until the first round opens


def before_the_draw(game: Assessment, due: Sequence[Item]) -> Step:
    setup, roster, rounds = game.verdict.game, game.reading.roster, game.reading.schedule.rounds
    heads, seats = len(roster.players), sum(role.count for role in setup.roles)
    if due and heads < seats:
        return send_step(due)
    signed_up = {entry.player for entry in setup.sign_ups}
    if signed_up and (absent := [name for name in roster.players if name not in signed_up]):
        text = f"{listed(absent)}还没有报道。报道了的，请再导入一次；不来的，请从名单上去掉，或改成顶替的人。"
        return Step(Do.ABSENT, text, roster.players[absent[0]].source.at("马甲"), "改名单…")
    time_is_up = bool(heads and rounds) and game.verdict.now >= rounds[0].opens
    if heads < seats * _NEARLY_FULL and not time_is_up:
        text = f"名单上 {heads} 人，满员 {seats} 人。玩家报道后，到报道楼全选、复制，再导入；也可以手填名单。"
        return Step(Do.ROSTER, text, Place(ROSTER.name), "导入报道")
    hidden = listed(role.name for role in setup.roles if role.disguise and role.count)
    if hidden and setup.rules.hidden_bomb_floor is None:
        text = f"抽签之前，先定下「暗蛋楼层」：从那一楼起，第一个报道有效的普通玩家就是{hidden}。请保密。"
        return Step(Do.SET_UP, text, setup.rules.place(Rules.hidden_bomb_floor), "填写…")
    count = "人到齐了。" if heads >= seats else f"满员是 {seats} 人；还有人要来的，请先导入报道，不等了就"
    return Step(Do.DRAW, f"{count}给这 {heads} 人抽签。", Place(ROSTER.name), "抽签")
