"""The tally: who ranks above whom, where the cut falls, and why."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .._model.arrival import FloorTimes, doubt_about, lacks_seconds
from .._model.names import in_name_order
from .._model.phrasing import listed, score, when
from .._model.play import Play
from .._model.records import Ballot, RulingKind
from .._model.rulebook import HalfVotes, Ties
from .._model.rules import Rules
from .._model.verdict import Count, TallyLine, Vote
from .ballots import judge_ballots
from .kill_posts import Opening


class _Measure(NamedTuple):
    """One way to tell two players apart. The higher value goes out first."""

    value: Callable[[TallyLine], tuple[int, ...]]
    explain: Callable[[TallyLine, TallyLine], str]


def count_votes(play: Play, opening: Opening) -> Count:
    ballots = judge_ballots(play, opening)
    votes: dict[str, list[Vote]] = {}
    for arrival, result in enumerate(ballots):
        for position, name in enumerate(result.names):
            votes.setdefault(name, []).append(Vote(result.ballot, result.weight, (arrival, position)))
    measures = _measures(play)
    tally = [TallyLine(name, tuple(cast)) for name, cast in votes.items()]
    tally.sort(key=lambda line: [measure.value(line) for measure in measures], reverse=True)
    for n, (line, below) in enumerate(pairwise(tuple(tally))):
        if (measure := _deciding(measures, line, below)) is not measures[0]:
            tally[n] = line._replace(tie_break=measure.explain(line, below))
    cut = min(play.round.places, len(tally))
    tied = [] if play.rules.ties.by_arrival else _level_across(play, tally, cut)
    if tied:
        cut = tied[-1] + 1 if play.rules.ties is Ties.ALL_OUT else tied[0]
        shared = _shared_fate(play, [tally[n] for n in tied])
        for n in tied:
            tally[n] = tally[n]._replace(tie_break=shared)
    _check_cut(play, tally, cut)
    present = {result.ballot.voter for result in ballots if result.present}
    absent = in_name_order(name for name in opening.alive if name not in present)
    reason = f"本轮原定票出 {play.round.places} 人。{shared}" if tied else _cut_reason(play, tally, cut)
    return Count(ballots, tuple(tally), cut, reason, absent, play.rules.absentees_go_out, shares_fate=bool(tied))


def _shared_fate(play: Play, tied: Sequence[TallyLine]) -> str:
    rules, names = play.rules, listed(line.player for line in tied)
    return f"{names}同为 {score_of(rules.half_votes, tied[0])}，在出局线上平票，{rules.ties}{rules.cite(Rules.ties)}。"


def score_of(half_votes: HalfVotes, line: TallyLine) -> str:
    return score(line.full + line.half / 2) if half_votes is HalfVotes.ADD_UP else score(line.full, line.half)


def _measures(play: Play) -> list[_Measure]:
    """The tie-breaks in order. The last, the order of arrival, tells any two apart."""
    cite, method, rule = play.rules.cite, play.rules.half_votes, play.rules.ties
    direction = -1 if rule is Ties.EARLIER_OUT else 1
    ruled = [ruling.player for ruling in play.ruled(RulingKind.FIRST_OUT)]

    def level(a: TallyLine, b: TallyLine) -> str:
        return f"{a.player}与{b.player}同为 {score_of(method, a)}"

    def by_halves(a: TallyLine, b: TallyLine) -> str:
        halves = f"{a.player}的半票多（{a.half} 比 {b.half}）"
        return f"{a.player}与{b.player}同为 {a.full} 票，{halves}，排在前面{cite(Rules.half_votes)}。"

    def by_ruling(a: TallyLine, b: TallyLine) -> str:
        return f"{level(a, b)}，哨子裁定{a.player}先出{cite('裁定')}。"

    def by_arrival(a: TallyLine, b: TallyLine) -> str:
        if rule is Ties.LATER_OUT:
            return f"{level(a, b)}，{_later(a, b)}，{rule}，{a.player}排在前面{cite('后到先出')}。"
        if rule is Ties.EARLIER_OUT:
            return f"{level(a, b)}，{_later(b, a)}，{rule}，{a.player}排在前面{cite(Rules.ties)}。"
        return ""  # it only sets the order of the list

    ties = [
        _Measure(lambda line: (line.player in ruled,), by_ruling),
        _Measure(lambda line: tuple(direction * step for step in line.votes[-1].order), by_arrival),
    ]
    if method is HalfVotes.ADD_UP:
        return [_Measure(lambda line: (2 * line.full + line.half,), level), *ties]
    return [_Measure(lambda line: (line.full,), level), _Measure(lambda line: (line.half,), by_halves), *ties]


def _deciding(measures: Sequence[_Measure], a: TallyLine, b: TallyLine) -> _Measure:
    return next(measure for measure in measures if measure.value(a) != measure.value(b))


def _later(a: TallyLine, b: TallyLine) -> str:
    late, early = a.votes[-1].ballot, b.votes[-1].ballot
    if late is early:
        return f"两人的最后一票同出自{late.voter}的一张票，{a.player}写在后面"
    if late.time and early.time and late.time != early.time:
        same_day = late.time.date() == early.time.date()
        shown = [f"{t:%H:%M:%S}" if same_day else when(t, seconds=True) for t in (late.time, early.time)]
        return f"{a.player}的最后一票在 {shown[0]}，晚于{b.player}的 {shown[1]}"
    if late.floor and early.floor and late.floor != early.floor:
        return f"{a.player}的最后一票在 {late.floor} 楼，晚于{b.player}的 {early.floor} 楼"
    return f"{a.player}的最后一票（{late.voter}所投）记在{b.player}的（{early.voter}所投）之后"


def _cut_reason(play: Play, tally: Sequence[TallyLine], cut: int) -> str:
    places, method = play.round.places, play.rules.half_votes
    if not places:
        return "本轮不票出。"
    if not tally:
        return "没有有效票，无人被票出。"
    if cut == len(tally):
        voted = f"只有 {cut} 人，没得票的人不出局" if cut < places else f"正好 {cut} 人"
        return f"本轮票出 {places} 人，得票的{voted}{play.rules.cite('票杀')}。"
    last, safe = tally[cut - 1], tally[cut]
    margin = f"第 {cut} 名{last.player} {score_of(method, last)}，多于{safe.player}的 {score_of(method, safe)}。"
    if not last.tie_break:
        return f"本轮票出 {places} 人。{margin}"
    level = _measures(play)[0].value
    others = listed(line.player for line in tally if line not in (last, safe) and level(line) == level(last))
    return f"本轮票出 {places} 人。{last.tie_break}" + (f"同票的还有{others}，也照此排先后。" if others else "")


def _level_across(play: Play, tally: Sequence[TallyLine], cut: int) -> list[int]:
    """The positions of those on both sides of the cut whom only the order of arrival tells apart."""
    if not 0 < cut < len(tally):
        return []
    earlier = _measures(play)[:-1]
    values = [[measure.value(line) for measure in earlier] for line in tally]
    if values[cut - 1] != values[cut]:
        return []
    return [n for n, value in enumerate(values) if value == values[cut]]


def decided_by_arrival(play: Play, tally: Sequence[TallyLine], cut: int) -> list[tuple[TallyLine, TallyLine]]:
    """The pairs, one out and one safe, whose fates rest on the order of arrival."""
    level = _level_across(play, tally, cut)
    return [(tally[out], tally[safe]) for out in level if out < cut for safe in level if safe >= cut]


def _check_cut(play: Play, tally: Sequence[TallyLine], cut: int) -> None:
    for out, safe in decided_by_arrival(play, tally, cut):
        tie = f"{out.player}与{safe.player}在出局线上平票"
        earlier, later = sorted((out, safe), key=lambda line: line.votes[-1].order)
        early, late = earlier.votes[-1].ballot, later.votes[-1].ballot
        if unsure := _unsettled(later, earlier, play.floors):
            problem = f"{tie}，要比票的先后，而这张票没有时间，楼层也排不出先后。"
            report = play.fail if play.closed else play.doubt_count
            report("unsettled-tie", unsure.source.at("时间"), problem, "请补上时间或楼层，或裁定「平票先出」。")
        elif late is early:
            continue
        elif rough := lacks_seconds(early, late):
            problem = f"{tie}，两人的最后一票在同一分钟，而这张票没有写秒。"
            play.doubt_count("no-seconds", rough.source.at("时间"), problem, "请核对并补上秒数，或裁定「平票先出」。")
        elif late.time == early.time and not (late.floor and early.floor and late.floor != early.floor):
            problem = f"{tie}，两人的最后一票凭时间和楼层分不出先后，现在按表里的次序算。"
            play.doubt_count("tie-by-row", late.source.at("楼层"), problem, "请补上楼层，或裁定「平票先出」。")


def _unsettled(later: TallyLine, earlier: TallyLine, floors: FloorTimes) -> Ballot | None:
    """A ballot whose missing time could turn the two round; None if one of `later`'s votes is surely the last."""
    unsure = None
    for vote in reversed(later.votes):
        if vote.order < earlier.votes[-1].order:
            break
        doubts = (doubt_about(other.ballot, vote.ballot, floors) for other in earlier.votes)
        if not (doubt := next(filter(None, doubts), None)):
            return None
        unsure = unsure or doubt
    return unsure
