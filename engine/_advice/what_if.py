"""Which defaults and switches decided who goes out, found by playing the round again the other way."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .._model.phrasing import listed
from .._model.play import Play
from .._model.rulebook import DEFAULT, Cause, Counting, HalfVotes, Repeat, Weight
from .._model.verdict import RoundResult
from .._play.ranking import decided_by_arrival
from .._play.round import play_round

_ON_OFF = (True, False)
# The setting's name, its field of Rules, and its values.
_SWITCHES: tuple[tuple[str, str, tuple[Any, ...]], ...] = (
    ("被贴者票权", "victim_vote", tuple(Weight)),
    ("烟花出帖人票权", "firework_author_vote", tuple(Weight)),
    ("重复投票", "repeat", tuple(Repeat)),
    ("半票算法", "half_votes", tuple(HalfVotes)),
    ("版面票作废", "board_ballots_void", _ON_OFF),
    ("编辑票作废", "edited_ballots_void", _ON_OFF),
    ("卡点的托票有效", "proxies_end_inclusive", _ON_OFF),
    ("卡点的举报有效", "complaints_end_inclusive", _ON_OFF),
    ("字数算法", "counting", tuple(Counting)),
    ("决胜轮允许白条", "iou_in_final", _ON_OFF),
    ("复活后烟花失效", "revival_disarms", _ON_OFF),
)


def with_alternatives(play: Play, result: RoundResult, *, every_switch: bool) -> RoundResult:
    """Add the ◇ defaults that mattered and, with `every_switch`, the other switches that would."""
    defaults, what_ifs = list(_fixed_defaults(play, result)), []
    for name, field, values in _SWITCHES:
        is_default, current = play.rules.is_default(name), getattr(play.rules, field)
        changes: dict[str, list[str]] = {}
        for value in values if is_default or every_switch else ():
            if value != current and (change := _change(play, result, field, value)):
                changes.setdefault(change, []).append(f"「{_word(value)}」")
        for change, others in changes.items():
            what_ifs.append(f"「{name}」现为「{_word(current)}」；若改为{'或'.join(others)}，{change}。")
            if is_default:
                defaults.append(f"{DEFAULT} 规则未写明：{what_ifs[-1]}")
    return replace(result, defaults=tuple(defaults), what_ifs=tuple(what_ifs))


def _word(value: object) -> str:
    return ("是" if value else "否") if isinstance(value, bool) else str(value)


def _change(play: Play, result: RoundResult, field: str, value: Any) -> str:
    game = replace(play.game, rules=replace(play.rules, **{field: value}))
    other = [exit.player for exit in play_round(replace(play, game=game, findings=[])).exits]
    actual = [exit.player for exit in result.exits]
    saved, lost = [name for name in actual if name not in other], [name for name in other if name not in actual]
    return "，".join(f"{listed(names)}{fate}" for names, fate in ((saved, "不出局"), (lost, "会出局")) if names)


def _fixed_defaults(play: Play, result: RoundResult) -> Iterator[str]:
    """The defaults that are no switch, but that a ruling can overrule."""
    is_default = play.rules.is_default
    landed = [post.post for post in result.posts if post.lands]
    victims = {post.target for post in landed if post.target != post.author}
    if is_default("同时生效") and (posted := [post.author for post in landed if post.author in victims]):
        yield f"{DEFAULT} 规则未写明：各帖同时生效，{listed(posted)}虽然被贴，出的帖仍然算数；可用「杀帖无效」改判。"
    if any(exit.cause is Cause.TAKEN for exit in result.exits):
        for exit in result.exits:
            if exit.player in result.before.revived and play.game.players[exit.player].role.revenge_rounds:
                yield f"{DEFAULT} 规则未写明：{exit.player}复活过，失效的只是烟花，仍能带走领票人；可用「复活」改判。"
    if count := result.count:
        if is_default("后到的算法") and decided_by_arrival(play, count.tally, count.cut):
            how = "「后到」按各人最后一张有效票（含半票）的时间、楼层、票面次序来比"
            yield f"{DEFAULT} 规则未写明：{how}；可用「平票先出」改判。"
        voted_out = {exit.player for exit in result.exits if exit.cause is Cause.VOTED}
        if only_halves := [line.player for line in count.tally if line.player in voted_out and not line.full]:
            yield f"{DEFAULT} 规则未写明：{listed(only_halves)}只得了半票，也算得票；可用「复活」改判。"
