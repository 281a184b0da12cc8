"""Signs that a round was entered or closed by mistake, though no rule is broken."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from .._model.findings import Finding, warning
from .._model.phrasing import when
from .._model.rulebook import Cause
from .._model.verdict import Count, RoundResult

HASTY = "hasty-close"
_HALF_A_DAY_OFF = timedelta(hours=10)  # as when 9:01 is typed for 21:01
_FEWEST_SUSPICIOUS_SUICIDES = 3


def check_ballot_times(result: RoundResult, count: Count, now: datetime) -> Iterator[Finding]:
    number, ballots = result.round.number, [each.ballot for each in count.ballots]
    if result.round.opens <= now and (future := [b for b in ballots if b.time and b.time > now]):
        problem = f"第{number}轮有 {len(future)} 张票的时间还没有到，是不是把上一轮的记录导入进来了？"
        yield warning("future-ballot", future[0].source.at("时间"), problem, "请核对轮次和日期。", number)
    latest = datetime.min
    for ballot in sorted(ballots, key=lambda ballot: ballot.floor or 0):
        if ballot.floor and ballot.time:
            if latest - ballot.time > _HALF_A_DAY_OFF:
                problem = f"{ballot.voter}的票在 {when(ballot.time)}，比前面楼层的 {when(latest)} 还早得多。"
                yield warning("floor-order", ballot.source.at("时间"), problem, "请核对日期和上下午。", number)
                latest = ballot.time  # one wrong time is one warning, whichever of the two it is
            latest = max(latest, ballot.time)


def check_closing(result: RoundResult, count: Count, now: datetime) -> Iterator[Finding]:
    """For the round closed last. Typing 是 closes it without the questions that the button asks."""
    round = result.round
    suicides = sum(exit.cause is Cause.SUICIDE and exit.player in count.absent for exit in result.exits)
    problems = []
    if round.opens <= now < round.deadline:
        problems.append(f"第{round.number}轮要到 {when(round.deadline)} 才截止，却已经结算了。")
    if suicides >= max(_FEWEST_SUSPICIOUS_SUICIDES, len(result.weights) / 3):
        problems.append(f"第{round.number}轮有 {suicides} 人因为没投票算自杀，票可能没有录全。")
    for problem in problems:
        yield warning(HASTY, round.source.at("已结算"), problem, "不是有意的，请先别发结果，撤销结算。", round.number)
