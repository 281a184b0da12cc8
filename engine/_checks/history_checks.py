"""Today's verdict against what 存档 has on record."""

from collections.abc import Iterator, Sequence

from .._model.findings import Finding, Place, warning
from .._model.history import named_parts, setting_parts
from .._model.phrasing import listed
from .._model.verdict import Verdict

_AFTER_A_CHANGE = "是误改的，请改回去；确要改判的，请用「撤销结算」（或在「已结算」下选「重开」），重新结算后发更正帖。"


def _difference(old: Sequence[str], new: Sequence[str]) -> str:
    """原来是…，现在是…, naming only the parts that changed. Their order does not matter."""
    gone, come = [part for part in old if part not in new], [part for part in new if part not in old]
    return f"原来是「{listed(gone, '无')}」，现在是「{listed(come, '无')}」" if gone or come else ""


def published_results(verdict: Verdict) -> Iterator[Finding]:
    rounds = {round.number: round for round in verdict.game.rounds}
    played = {result.round.number: result for result in verdict.closed_rounds}
    for number, published in sorted(verdict.game.history.published.items()):
        round = rounds.get(number)
        if number in played:
            then, now = published.parts(), played[number].published.parts()
            changes = [f"{item}{change}" for item in then if (change := _difference(then[item], now[item]))]
            problem = f"第{number}轮现在算出的结果与已发布的不同！{'；'.join(changes)}。" if changes else ""
        elif round and not round.closed:
            problem = f"第{number}轮的结果已经发布，「已结算」却被清掉了。"
        else:
            problem = f"第{number}轮的结果已经发布，现在却算成游戏在那之前就结束了！" if verdict.ending else ""
        if problem:
            place = round.source.at("已结算") if round else Place("存档")
            yield warning("published-differs", place, problem, _AFTER_A_CHANGE, number)


def left_out_posts(verdict: Verdict) -> Iterator[Finding]:
    absent = {result.round.number: result.count.absent for result in verdict.rounds if result.count}
    for number, name, words in verdict.game.history.left_out:
        if name in absent.get(number, ()):
            problem = f"{name}算没有投票，但他有一帖因为拿不准而没有导入：「{words}」。"
            yield warning("left-out", Place("投票"), problem, "如果那是一张按时的票，请手填。", number)


def rules_in_force(verdict: Verdict) -> Iterator[Finding]:
    rules, then = verdict.game.rules, verdict.game.history.rules
    if verdict.rounds and then and (change := _difference(setting_parts(then), setting_parts(rules.in_force))):
        problem = f"开赛后改了规则{rules.cite('修改规则')}：{change}。"
        yield warning("rules-changed", Place("规则"), problem, "改动对已结算的轮次同样起作用；不是有意的，请改回去。")


def round_plan(verdict: Verdict) -> Iterator[Finding]:
    if not verdict.under_way:
        return
    round = verdict.rounds[-1].round
    then = verdict.game.history.plans.get(round.number)
    if then and (change := _difference(named_parts(then), named_parts(round.plan))):
        problem = f"第{round.number}轮已经开始，进程却改了{verdict.game.rules.cite('调整进程')}：{change}。"
        remedy = "进程只能在两轮之间调整；如果是本轮开始前就定下的，不用处理。"
        yield warning("schedule-changed", round.source.at("轮次"), problem, remedy, round.number)
