"""Times that were probably meant otherwise: 12 hours off, or with the wrong day, month or year."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import islice, pairwise
from typing import Any

from .._advice.trial import Trial, latest_trial
from .._model.columns import PostTime
from .._model.findings import Finding, Place, critical
from .._model.phrasing import when
from .._model.records import Channel, Game, KillPost, Round
from .._model.rules import Rules
from .._model.setting import Setting, ValueType
from .._model.verdict import RoundResult, Verdict
from .._play.debts import rewrite_due

_HALF_DAY, _DAY = timedelta(hours=12), timedelta(days=1)
_NEAR = timedelta(hours=3)  # things are handed in shortly before their limit, or shortly after it

_SMALL_HOURS = range(1, 7)
_RECHECK = "请核对；没有填错的，请确认这条提醒。"

Window = tuple[datetime, datetime]


def misread(place: Place, problem: str, meant: datetime, round: int, stakes: str) -> Finding:
    question = f"{problem}是不是 {when(meant)}？"
    return replace(critical("misread-time", place, question, _RECHECK, round, stakes), suggestion=meant)


def spelt_out(moment: datetime, round: Round) -> str:
    return f"{moment.year}年{when(moment)}" if moment.year != round.deadline.year else when(moment)


def other_readings(typed: datetime, window: Window, limits: Sequence[datetime] = ()) -> Iterator[datetime]:
    """The likelier moments within the window, if the typed one is implausible or could as well be in the evening."""
    first, last = window
    outside = not first <= typed <= last
    clocks = [typed.time()] if outside else []
    if outside or 0 < typed.hour < 12:
        clocks.append((typed + _HALF_DAY).time())
    for clock in clocks:
        for day in (last.date(), last.date() - _DAY):
            if first <= (other := datetime.combine(day, clock)) <= last:
                distances = [min((abs(each - limit) for limit in limits), default=_DAY) for each in (other, typed)]
                if outside or typed.hour in _SMALL_HOURS or distances[0] < min(_NEAR, distances[1]):
                    yield other


def _hours(round: Round, *hours: time | None) -> list[datetime]:
    return [round.at(hour) for hour in hours if hour]


def _post_readings(game: Game, round: Round, post: KillPost) -> Iterator[tuple[PostTime, datetime, datetime, KillPost]]:
    """Each doubtful time's heading, the time, another reading, and the post as it would then be."""
    rules, window = game.rules, (round.opens, round.deadline)
    if post.submitted and (due := game.targets_due(round)):
        for other in other_readings(post.submitted, (round.opens - _NEAR, round.deadline), [due]):
            yield "提交时间", post.submitted, other, replace(post, submitted=other)
    if post.complained:
        limits = _hours(round, rules.early_complaints_end, rules.complaints_end)
        for other in other_readings(post.complained, window, limits):
            yield "举报时间", post.complained, other, replace(post, complained=other)
    rewrite_limits = [rewrite_due(rules, round, post.complained)] if post.complained else []
    if typed := post.makeup.time:
        for other in other_readings(typed, window, _hours(round, rules.iou_due) if post.iou else rewrite_limits):
            yield "补帖时间", typed, other, replace(post, makeup=replace(post.makeup, time=other))
    if typed := post.rewrite.time:
        after_complaint = post.complained if post.complained and window[0] < post.complained < window[1] else window[0]
        for other in other_readings(typed, (after_complaint, round.deadline), rewrite_limits):
            yield "重写时间", typed, other, replace(post, rewrite=replace(post.rewrite, time=other))


def post_times(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        round, trial = result.round, Trial(verdict, result)
        for post in (judged.post for judged in result.posts):
            raised = set()
            for heading, typed, other, meant in _post_readings(verdict.game, round, post):
                if heading not in raised and (stakes := trial.if_entry(post, meant)):
                    raised.add(heading)
                    problem = f"{post.author}的{heading}填的是 {spelt_out(typed, round)}，"
                    yield misread(post.source.at(heading), problem, other, round.number, stakes)


def ballot_times(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        round, trial = result.round, Trial(verdict, result)
        if _usual_deadline(verdict, result):
            continue  # one wrong deadline would make every ballot look wrong
        for ballot in result.ballots:
            if not ballot.time:
                continue
            if ballot.channel is Channel.PROXY:
                limits = _hours(round, verdict.game.rules.proxies_end)
                # A plausible time is doubted only if the other reading would be too late.
                plausible = round.opens <= ballot.time <= round.deadline
                readings = other_readings(ballot.time, (round.opens, round.deadline), limits)
                others = [each for each in readings if not plausible or each >= min(limits, default=round.deadline)]
            elif ballot.time > round.deadline + _NEAR / 3 and not ballot.imported:
                others = list(other_readings(ballot.time, (round.opens, round.deadline)))
            else:
                continue
            for other in others:
                if stakes := trial.if_entry(ballot, replace(ballot, time=other)):
                    problem = f"{ballot.voter}的票填的是 {spelt_out(ballot.time, round)}，"
                    yield misread(ballot.source.at("时间"), problem, other, round.number, stakes)
                    break


def _if_posted(verdict: Verdict, result: RoundResult, earlier: Round, moment: datetime) -> str:
    """What is at stake in `result` if the earlier round's result went out at that moment."""
    rounds = (replace(each, result_posted=moment) if each is earlier else each for each in verdict.game.rounds)
    return Trial(verdict, result).if_game(rounds=tuple(rounds))


def result_times(verdict: Verdict) -> Iterator[Finding]:
    """The limit for the next round's targets runs from 结果帖时间."""
    if verdict.game.rules.target_window is None:
        return
    for earlier, result in pairwise(verdict.rounds):
        round, typed = earlier.round, earlier.round.result_posted
        handed_in = [judged.post.submitted for judged in result.posts if judged.post.submitted]
        if not typed:
            continue
        targets_followed = any(typed <= each <= typed + _NEAR for each in handed_in)
        if typed >= round.deadline and targets_followed:
            continue
        closed = verdict.game.history.closed_at.get(round.number)
        if closed and round.deadline <= closed <= typed <= closed + _NEAR:  # however late the round was closed
            continue
        for other in islice(other_readings(typed, (round.deadline, round.deadline + _NEAR)), 1):
            stakes = _if_posted(verdict, result, round, other) or "交贴杀人选的时限由它起算。"
            problem = f"第{round.number}轮的结果帖时间填的是 {spelt_out(typed, round)}，"
            yield misread(round.source.at("结果帖时间"), problem, other, result.round.number, stakes)


def result_times_a_row_down(verdict: Verdict) -> Iterator[Finding]:
    """With no 结果帖时间 on the round before, no target is ever late."""
    for earlier, result in pairwise(verdict.rounds):
        round, typed = earlier.round, result.round.result_posted
        is_its_own = typed and result.round.closed and result.round.deadline <= typed <= verdict.now
        if typed and not (round.result_posted or is_its_own):
            if stakes := _if_posted(verdict, result, round, datetime.combine(round.deadline.date(), typed.time())):
                problem = f"第{round.number}轮没有结果帖时间，第{result.round.number}轮却有。是不是填低了一行？"
                place = result.round.source.at("结果帖时间")
                yield critical("wrong-round", place, problem, _RECHECK, result.round.number, stakes)


def _usual_deadline(verdict: Verdict, result: RoundResult) -> datetime | None:
    """Where the neighbouring rounds put a deadline that keeps step with neither, if that is the likelier."""
    round, rounds, length = result.round, verdict.game.rounds, verdict.game.rules.round_length
    expected = [each.deadline + length for each in rounds[round.number - 2 : round.number - 1] if round.number > 1]
    expected += [each.deadline - length for each in rounds[round.number : round.number + 1]]
    if not expected or round.deadline in expected:
        return None
    if len(expected) > len(set(expected)) and not (round.deadline - expected[0]) % _HALF_DAY:
        return expected[0]  # both neighbours agree, and this is an ordinary misreading of what they say
    times = [ballot.time for ballot in result.ballots if ballot.time]
    in_time = [sum(moment < deadline for moment in times) for deadline in (expected[0], round.deadline)]
    if expected[0] - round.deadline >= _DAY and in_time[1] >= len(times) * 0.8:
        return None  # the vote was held as typed, and the later rounds were put off
    # A few stragglers speak for the earlier deadline too; most of the ballots do not.
    return expected[0] if times and in_time[0] >= in_time[1] * 0.8 else None


def deadlines(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        round = result.round
        if usual := _usual_deadline(verdict, result):
            stakes = Trial(verdict, result).stakes(round=replace(round, deadline=usual))
            if stakes or abs(round.deadline - usual) == _HALF_DAY:
                problem = f"第{round.number}轮的截止时间填的是 {spelt_out(round.deadline, round)}，与前后各轮接不上，"
                yield misread(round.source.at("截止时间"), problem, usual, round.number, stakes)


def _odd_hours(rules: Rules, round: Round) -> list[Setting[Any]]:
    """Each setting once for every way in which its hour is odd."""
    at = {s: round.at(hour) for s, hour in rules.values.items() if s.type is ValueType.CLOCK and isinstance(hour, time)}
    odd = [setting for setting, moment in at.items() if moment > round.deadline]
    if round.deadline.hour >= 12:
        odd += [setting for setting, moment in at.items() if moment.hour < _SMALL_HOURS.stop]
    if Rules.proxies_end in at and round.deadline - at[Rules.proxies_end] > _HALF_DAY / 2:
        odd.append(Rules.proxies_end)
    for first, then in (
        (Rules.early_complaints_end, Rules.early_rewrite_due),
        (Rules.early_complaints_end, Rules.complaints_end),
        (Rules.complaints_end, Rules.rewrite_due),
    ):
        if first in at and then in at and at[first] > at[then]:
            odd += (first, then)
    return odd


def setting_hours(verdict: Verdict) -> Iterator[Finding]:
    if not (trial := latest_trial(verdict)):
        return
    rules, round = verdict.game.rules, trial.play.round
    odd = _odd_hours(rules, round)
    for setting in dict.fromkeys(odd):
        hour, place = rules[setting], rules.place(setting)
        other = hour.replace(hour=(hour.hour + 12) % 24)
        mended, problem = rules.changed(setting, other), f"「{setting.name}」填的是 {setting.shown(hour)}，"
        if setting not in _odd_hours(mended, round):
            question = f"{problem}是不是 {setting.shown(other)}？"
            finding = critical("misread-hour", place, question, _RECHECK, stakes=trial.if_game(rules=mended))
            yield replace(finding, suggestion=setting.shown(other))
        elif round.at(hour) > round.deadline:
            yield critical("misread-hour", place, f"{problem}比投票截止还晚。", _RECHECK)
