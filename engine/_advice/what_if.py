"""Which ◇ defaults decided who goes out, found by playing the round again the other way."""

from collections.abc import Iterator
from dataclasses import replace

from .._model.phrasing import listed
from .._model.play import Play
from .._model.rulebook import Cause
from .._model.rules import DEFAULT, Rules
from .._model.verdict import RoundResult, Verdict
from .._play.ranking import decided_by_arrival
from .._play.replay import play_behind
from .._play.round import play_round
from .._powers import POWERS
from .trial import exit_difference


def with_what_ifs(verdict: Verdict) -> Verdict:
    return replace(verdict, rounds=tuple(_with_what_ifs(verdict, result) for result in verdict.rounds))


def _with_what_ifs(verdict: Verdict, result: RoundResult) -> RoundResult:
    """A switch that the rulebook settles is not tried: nobody would change it."""
    play = play_behind(verdict, result)
    what_ifs = []
    for setting, current in play.rules.values.items():
        if not setting.what_if or not play.rules.is_default(setting):
            continue
        changes: dict[str, list[str]] = {}
        for value in setting.choices:
            if value != current and (change := _change(play, result, play.rules.changed(setting, value))):
                changes.setdefault(change, []).append(f"「{setting.shown(value)}」")
        today = f"「{setting.name}」现为「{setting.shown(current)}」"
        what_ifs += [f"{today}；若改为{'或'.join(others)}，{change}。" for change, others in changes.items()]
    noted = tuple(f"{DEFAULT} 规则未写明：{sentence}" for sentence in (*_fixed_defaults(play, result), *what_ifs))
    return replace(result, defaults=noted, what_ifs=tuple(what_ifs))


def _change(play: Play, result: RoundResult, rules: Rules) -> str:
    other = play_round(replace(play, game=replace(play.game, rules=rules), findings=[]))
    return exit_difference(result.exits, other.exits)


def _fixed_defaults(play: Play, result: RoundResult) -> Iterator[str]:
    """The defaults that are no switch, but that a ruling can overrule."""
    is_default = play.rules.is_default
    landed = [post.post for post in result.posts if post.kills]
    victims = {post.target for post in landed if post.target != post.author}
    posted = [post.author for post in landed if post.author in victims]
    if posted and is_default("同时生效"):
        yield f"各帖同时生效，{listed(posted)}虽然被贴，出的帖仍然算数；可用「杀帖无效」改判。"
    for power in POWERS:
        yield from power.defaults_used(play.game, result)
    if count := result.count:
        if is_default("后到的算法") and decided_by_arrival(play, count.tally, count.cut):
            how = f"「{play.rules.ties.removesuffix('先出')}」按各人最后一张有效票（含半票）的时间、楼层、票面次序来比"
            yield f"{how}；可用「平票先出」改判。"
        voted_out = {exit.player for exit in result.exits if exit.cause is Cause.VOTED}
        if only_halves := [line.player for line in count.tally if line.player in voted_out and not line.full]:
            yield f"{listed(only_halves)}只得了半票，也算得票；可用「复活」改判。"
