"""What the referee is shown before the draw. Nothing in it depends on who gets which role."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from ...engine._model.phrasing import listed, when
from ...engine._model.rulebook import Side
from .._sheets.assessment import Assessment
from .opening_steps import absentees, seat_count
from .remarks import Remark, alarm, caution, urgent

_MOST_CONVERSATIONS = 25  # with more in one day, a Discuz! board refuses every private message until that has passed
_DAY = timedelta(days=1)


def on_the_draw(before: Assessment, after: Assessment) -> Iterator[Remark]:
    yield from _sides(after)
    rounds = after.reading.schedule.rounds
    yield Remark(f"共 {len(rounds)} 轮：第1轮 {when(rounds[0].deadline)} 截止，最后一轮 {when(rounds[-1].deadline)}。")
    if rounds[0].deadline <= after.verdict.now:
        yield urgent("第1轮的截止时间已经过了。不是补录旧局的，请先推迟进程。")
    if absent := absentees(before):
        yield caution(f"{listed(absent)}还没有报道，也会分到身份。")
    game = before.verdict.game
    if game.rules.hidden_bomb_floor is None and any(role.disguise and role.count for role in game.roles):
        yield caution("「暗蛋楼层」还没有定。")
    yield from (caution(finding.message) for finding in before.findings if finding.code == "idle-role")
    yield from map(alarm, before.critical)
    if len(game.players) > _MOST_CONVERSATIONS and after.verdict.now < rounds[0].deadline:
        yield _daily_limit(after)


def _sides(after: Assessment) -> Iterator[Remark]:
    game = after.verdict.game
    dealt = Counter(player.role.disguise or player.role.name for player in game.players.values())
    sides = Counter(player.role.side for player in game.players.values())
    for side in Side:
        own = [role for role in game.roles if role.side is side]
        roles = listed(f"{role.name} {dealt[role.name]}" for role in own if dealt[role.name])
        hidden = (
            f"；{role.disguise}里有 {role.count} 人会成为{role.name}" for role in own if role.disguise and role.count
        )
        yield Remark(f"{side}方 {sides[side]} 人：{roles}{''.join(hidden)}。")
    heads, seats = len(game.players), seat_count(after)
    if heads == seats:
        return
    usual = sides[Side.BLACK] * heads / seats
    excess = abs(usual - sides[Side.BLACK])
    difference = f"满员是 {seats} 人，现在{'少' if heads < seats else '多'}了 {abs(seats - heads)} 人。"
    if excess >= 1:
        difference += f"照满员时的比例，黑方该是 {round(usual)} 人；要改，请先到「身份」表改人数。"
    yield urgent(difference) if excess >= 2 else caution(difference)


def _daily_limit(after: Assessment) -> Remark:
    free_again, later_rounds = after.verdict.now + _DAY, after.reading.schedule.rounds[1:]
    limit = (
        f"论坛通常一天只许和 {_MOST_CONVERSATIONS} 人私信：现在发完身份通知，"
        f"到 {free_again.month}月{free_again.day}日 {free_again.hour} 点以后，这个账号才能再发私信"
    )
    blocked = [round for round in later_rounds if round.opens < free_again and any(round.quotas.values())]
    remedies = "和另一位哨子分着发，或者请管理员放宽每天的私信上限。"
    if not blocked:
        return Remark(f"{limit}，其间回复不了玩家，但不耽误第2轮的约帖。要避开，可以{remedies}")
    requests = listed(f"第{round.number}轮的约帖（{when(round.opens)}）" for round in blocked)
    return caution(f"{limit}，回复玩家和{requests}都会发不出去。可以提早一天抽签，即把进程推迟一天；也可以{remedies}")
