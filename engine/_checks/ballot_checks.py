"""Ballots that do not fit among the others: by their time, their voter or their round."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from math import inf

from .._advice.trial import Trial
from .._model.findings import Finding, critical
from .._model.phrasing import listed, when
from .._model.records import Ballot, Channel, Game
from .._model.verdict import Count, RoundResult, Verdict
from .misread_times import misread, other_readings, spelt_out

_CLOCKS_DIFFER = timedelta(minutes=1)  # the machine's and the board's may, and a time may lack its seconds
_HALF_A_DAY_OFF = timedelta(hours=10)  # as when 9:01 is typed for 21:01


def future_ballots(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        number, future = result.round.number, [b for b in result.ballots if b.time and b.time > verdict.now]
        if future and result.round.opens <= verdict.now:
            problem = f"第{number}轮有 {len(future)} 张票的时间还没有到，是不是把上一轮的记录导入进来了？"
            yield critical("future-ballot", future[0].source.at("时间"), problem, "请核对轮次和日期。", number)


def _longest_rising(times: Sequence[datetime]) -> list[int]:
    """The positions of as many times as can stay in order. Of two that clash, it keeps the earlier time."""
    ends: list[int] = []  # the last position of the best run of each length
    previous: dict[int, int | None] = {}
    for n, moment in enumerate(times):
        length = bisect_right(ends, moment, key=times.__getitem__)
        previous[n] = ends[length - 1] if length else None
        ends[length : length + 1] = [n]
    run, at = [], ends[-1] if ends else None
    while at is not None:
        run.append(at)
        at = previous[at]
    return run[::-1]


def _out_of_step(ballots: Sequence[Ballot]) -> Iterator[tuple[Ballot, datetime, datetime, Ballot]]:
    """Each ballot whose time breaks the order, that time, where its neighbours put it, and the one it clashes with."""
    times = [ballot.time or datetime.min for ballot in ballots]
    run = _longest_rising(times)
    if len(run) > 1 and run[-1] == len(times) - 1 and times[run[-1] - 1] - times[run[-1]] > _HALF_A_DAY_OFF:
        run.pop()  # a last time that is half a day behind is the wrong one
    for n in sorted(set(range(len(times))).difference(run)):
        at = bisect_left(run, n)
        below, above = run[at - 1] if at else None, run[at] if at < len(run) else None
        other = below if below is not None and times[n] < times[below] else above
        if other is None or abs(times[n] - times[other]) <= _CLOCKS_DIFFER:
            continue
        first = times[below] if below is not None else times[other] - _HALF_A_DAY_OFF
        last = times[above] if above is not None else times[other] + _HALF_A_DAY_OFF
        an_hour_off = (times[n] + timedelta(hours=step) for step in (-1, 1))
        fits = [*other_readings(times[n], (first, last)), *(each for each in an_hour_off if first <= each <= last)]
        yield ballots[n], times[n], fits[0] if fits else times[other], ballots[other]


def times_against_floors(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        round, trial = result.round, Trial(verdict, result)
        posted = sorted((b for b in result.ballots if b.floor and b.time), key=lambda b: (b.floor, b.time))
        for ballot, typed, meant, other in _out_of_step(posted):
            clash = f"{other.floor} 楼却是 {when(other.time or meant)}"
            problem = f"{ballot.voter}的票在 {ballot.floor} 楼，时间是 {spelt_out(typed, round)}，{clash}。"
            place = ballot.source.at("时间")
            if stakes := trial.if_entry(ballot, replace(ballot, time=meant)):
                yield replace(misread(place, problem, meant, round.number, stakes), code="floor-order")
            elif abs(typed - meant) > _HALF_A_DAY_OFF:
                yield critical("floor-order", place, problem, "请核对楼层、日期和上下午。", round.number)


def times_against_rows(verdict: Verdict) -> Iterator[Finding]:
    """Ballots typed with no floors are mostly in order too, which shows a time that is a day or half a day early."""
    for result in verdict.rounds:
        own = [ballot for ballot in result.ballots if ballot.time and ballot.channel is not Channel.PROXY]
        strays = list(_out_of_step(sorted(own, key=lambda ballot: ballot.source.row)))
        mostly_in_order = len(strays) * 8 < len(own)
        if not mostly_in_order:
            continue
        for ballot, typed, meant, _ in strays:
            is_misread = meant - typed in (timedelta(hours=12), timedelta(days=1))
            within_round = meant < result.round.deadline + timedelta(hours=1)
            if ballot.floor or ballot.imported or not (is_misread and within_round):
                continue
            if stakes := Trial(verdict, result).if_entry(ballot, replace(ballot, time=meant)):
                problem = f"{ballot.voter}的票填的是 {when(typed)}，比上一行早得多，"
                yield misread(ballot.source.at("时间"), problem, meant, ballot.round, stakes)


def _spare_ballots(game: Game, result: RoundResult, count: Count) -> Iterator[tuple[Ballot, str]]:
    """The ballots typed by hand that their voter did not need, each with why."""
    rows: dict[str, list[Ballot]] = {}
    for judged in count.ballots:
        ballot = judged.ballot
        if ballot.voter not in result.before.alive:
            if not ballot.imported and game.players.name_in(ballot.round, ballot.voter) == ballot.voter:
                yield ballot, f"{ballot.voter}此前已经出局，却有一张票"
        elif judged.valid or ballot.voter not in result.weights:
            rows.setdefault(ballot.voter, []).append(ballot)
    for voter, ballots in rows.items():
        for above, below in pairwise(sorted(ballots, key=lambda ballot: ballot.source.row)):
            channels, alike = {above.channel, below.channel}, above.names == below.names
            if (channels == {Channel.PROXY} and not alike) or (channels == {Channel.MACHINE, Channel.BOARD} and alike):
                continue  # a proxy was changed, or one ballot was seen in two places
            copied = below.source.row == above.source.row + 1 and alike
            suspects = (below,) if copied else (below, above)
            for ballot in suspects:
                if not ballot.imported:
                    yield ballot, f"{voter}有两张票（第 {above.source.row} 行和第 {below.source.row} 行）"


def wrong_voters(verdict: Verdict) -> Iterator[Finding]:
    """One voter twice while another is absent: a row was copied, or the wrong name picked."""
    for result in verdict.rounds:
        absent, trial = result.unexcused, Trial(verdict, result)
        if not result.count or not absent or not (trial.vote_is_over or len(absent) == 1):
            continue
        for ballot, why in _spare_ballots(verdict.game, result, result.count):
            problem = f"{why}，而{listed(absent[:5])}{'等人' * (len(absent) > 5)}没有票。这张是不是写错了投票人？"
            meant = absent[0] if len(absent) == 1 else None
            if not meant and result.count.compulsory:
                stakes = "那样的话，真正投票的人不算自杀。"
            else:
                stakes = trial.if_entry(ballot, replace(ballot, voter=absent[0]))
            if not stakes and not result.count.compulsory:
                continue
            finding = critical("wrong-voter", ballot.source.at("投票人"), problem, "请对照原帖。", ballot.round, stakes)
            yield replace(finding, suggestion=meant)


def earlier_round(verdict: Verdict) -> Iterator[Finding]:
    """A ballot typed under the round before, whose voter now seems not to have voted."""
    for earlier, result in pairwise(verdict.rounds):
        round, trial, absent = result.round, Trial(verdict, result), set(result.unexcused)
        first_row = min((ballot.source.row for ballot in result.ballots), default=inf)
        cast = Counter(ballot.voter for ballot in earlier.ballots)
        for ballot in (ballot for ballot in earlier.ballots if ballot.voter in absent):
            dated_tonight = ballot.time and ballot.time > round.opens + timedelta(hours=1)
            if dated_tonight or (cast[ballot.voter] > 1 and ballot.source.row >= first_row - 1 and trial.vote_is_over):
                stakes = trial.if_entry(None, replace(ballot, round=round.number))
                problem = f"{ballot.voter}第{round.number}轮没有票，而这张记在第{ballot.round}轮下。是不是写错了轮次？"
                finding = critical("wrong-round", ballot.source.at("轮次"), problem, "请核对。", round.number, stakes)
                yield replace(finding, suggestion=str(round.number))
