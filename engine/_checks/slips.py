"""Signs that a round was entered or closed by mistake, though no rule is broken."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from .._model.findings import Finding, Place, info, warning
from .._model.phrasing import when
from .._model.records import Ballot, KillPost, Ruling
from .._model.rulebook import Cause
from .._model.verdict import RoundResult, Verdict

_HALF_A_DAY_OFF = timedelta(hours=10)  # as when 9:01 is typed for 21:01
_FEWEST_SUSPICIOUS_SUICIDES = 3


def _counted_ballots(result: RoundResult) -> list[Ballot]:
    return [judged.ballot for judged in result.count.ballots] if result.count else []


def future_ballots(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        number, future = result.round.number, [b for b in _counted_ballots(result) if b.time and b.time > verdict.now]
        if future and result.round.opens <= verdict.now:
            problem = f"第{number}轮有 {len(future)} 张票的时间还没有到，是不是把上一轮的记录导入进来了？"
            yield warning("future-ballot", future[0].source.at("时间"), problem, "请核对轮次和日期。", number)


def times_against_floors(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        latest = datetime.min
        for ballot in sorted(_counted_ballots(result), key=lambda ballot: ballot.floor or 0):
            if ballot.floor and ballot.time:
                if latest - ballot.time > _HALF_A_DAY_OFF:
                    problem = f"{ballot.voter}的票在 {when(ballot.time)}，比前面楼层的 {when(latest)} 还早得多。"
                    yield warning(
                        "floor-order", ballot.source.at("时间"), problem, "请核对日期和上下午。", ballot.round
                    )
                    latest = ballot.time  # one wrong time is one warning, whichever of the two it is
                latest = max(latest, ballot.time)


def hasty_close(verdict: Verdict) -> Iterator[Finding]:
    """For the round closed last. Typing 是 closes it without the questions that the button asks."""
    result = next((result for result in verdict.closed_rounds if verdict.is_latest(result)), None)
    if not result or not result.count:
        return
    round, absent = result.round, result.count.absent
    suicides = sum(exit.cause is Cause.SUICIDE and exit.player in absent for exit in result.exits)
    problems = []
    if round.opens <= verdict.now < round.deadline:
        problems.append(f"第{round.number}轮要到 {when(round.deadline)} 才截止，却已经结算了。")
    if suicides >= max(_FEWEST_SUSPICIOUS_SUICIDES, len(result.weights) / 3):
        problems.append(f"第{round.number}轮有 {suicides} 人因为没投票算自杀，票可能没有录全。")
    for problem in problems:
        yield warning(
            "hasty-close", round.source.at("已结算"), problem, "不是有意的，请先别发结果，撤销结算。", round.number
        )


def unplayed_entries(verdict: Verdict) -> Iterator[Finding]:
    """Warn of what was typed for rounds that the replay did not reach."""
    game, results = verdict.game, verdict.rounds
    if not results or (results[-1].round.closed and not results[-1].closed):
        return  # an error stopped it, and says so itself
    last = results[-1].round.number
    why = f"游戏在第{last}轮已经结束" if results[-1].ending else f"第{last}轮还没有结算"
    entries: tuple[KillPost | Ballot | Ruling, ...] = (*game.posts, *game.ballots, *game.rulings)
    firsts = {(entry.round, entry.source.sheet): entry.source for entry in reversed(entries) if entry.round > last}
    for (number, sheet), source in sorted(firsts.items(), key=lambda item: item[0]):
        yield warning("unplayed", source.at("轮次"), f"{why}，第{number}轮的{sheet}没有计入。", "请核对轮次。", number)
    for round in game.rounds[len(results) :]:
        if round.closed and not results[-1].ending:
            problem = f"{why}，所以第{round.number}轮的「已结算」不起作用。"
            yield warning("unplayed", round.source.at("已结算"), problem, "请按顺序结算。", round.number)


def switches_that_matter(verdict: Verdict) -> Iterator[Finding]:
    if result := verdict.open_round:
        yield from (info("switch-matters", Place("规则"), text, round=result.round.number) for text in result.what_ifs)
