"""Signs that a round was set up or closed by mistake, though no rule is broken."""

from collections.abc import Iterator

from .._advice.postponing import first_limit, postponed_deadlines
from .._model.findings import Finding, Place, critical, info
from .._model.phrasing import when
from .._model.records import Channel
from .._model.rulebook import Cause
from .._model.verdict import Verdict

_FEWEST_SUSPICIOUS = 3  # players


def hasty_close(verdict: Verdict) -> Iterator[Finding]:
    """For the round closed last. Typing 是 closes it without the questions that the button asks."""
    result = verdict.closed_rounds[-1] if verdict.closed_rounds else None
    if not result or not result.count:
        return
    round, absent = result.round, result.count.absent
    suicides = sum(exit.cause is Cause.SUICIDE and exit.player in absent for exit in result.exits)
    problems = []
    if round.opens <= verdict.now < round.deadline:
        problems.append(f"第{round.number}轮还没到截止时间（{when(round.deadline)}）就结算，后来的票就算不上了。")
    if suicides >= max(_FEWEST_SUSPICIOUS, len(result.weights) / 3):
        problems.append(f"第{round.number}轮有 {suicides} 人因为没投票算自杀，票可能没有录全。")
    counted = {each.ballot.voter for each in result.count.ballots if each.valid}
    on_board = {ballot.voter for ballot in result.ballots if ballot.channel is Channel.BOARD} - counted
    if verdict.game.rules.board_ballots_void and len(on_board) >= max(_FEWEST_SUSPICIOUS, len(counted)):
        problems.append(f"第{round.number}轮有 {len(on_board)} 人只有版面票，都是废票；投票机的记录可能还没有导入。")
    for problem in problems:
        remedy = "不是有意的，请先别发结果，撤销结算。"
        yield critical("hasty-close", round.source.at("已结算"), problem, remedy, round.number)


def late_close(verdict: Verdict) -> Iterator[Finding]:
    if verdict.open_round and postponed_deadlines(verdict):
        round = verdict.open_round.round
        limit = first_limit(verdict.game.rules, round)
        what = "的截止时间" if limit == round.deadline else "补白条的时限"
        problem = (
            f"第{round.number - 1}轮结算得晚，第{round.number}轮{what}（{when(limit)}）已经过了或就在眼前，玩家来不及。"
        )
        remedy = "请点「采纳进程」，把余下各轮整天顺延；或者自己改截止时间。"
        yield critical("late-close", round.source.at("截止时间"), problem, remedy, round.number)


def switches_that_matter(verdict: Verdict) -> Iterator[Finding]:
    if result := verdict.open_round:
        yield from (info("switch-matters", Place("规则"), text, round=result.round.number) for text in result.what_ifs)


def idle_substitutions(verdict: Verdict) -> Iterator[Finding]:
    for change in verdict.game.players.substitutions:
        for result in verdict.rounds[change.round - 1 : change.round]:
            if verdict.game.players.name_in(change.round, change.new) not in result.before.alive:
                problem = f"{change.old}在第{change.round}轮之前已经出局，{change.new}接不了他的位置。"
                place = change.source.at("原马甲")
                yield critical("idle-substitution", place, problem, "请核对原马甲和轮次。", change.round)
