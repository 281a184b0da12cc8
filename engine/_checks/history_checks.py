"""Today's verdict against what 存档 has on record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from .._advice.trial import Trial, latest_trial
from .._model.findings import Finding, Place, critical, warning
from .._model.history import named_parts, setting_parts
from .._model.phrasing import listed
from .._model.records import RoundEntry
from .._model.verdict import Verdict

_LATEST = 40  # the ballots at the foot of a round that are tried
_AFTER_A_CHANGE = (
    "是误改的，请改回去；确要改判的，请点「重新结算」，再发更正帖。"
    "没有这个按钮的，请在这一轮的「已结算」下选「重开」，重新计算后再结算。"
)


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
            yield critical("published-differs", place, problem, _AFTER_A_CHANGE, number)


def left_out_posts(verdict: Verdict) -> Iterator[Finding]:
    absent = {result.round.number: result.count.absent for result in verdict.rounds if result.count}
    for number, name, words in verdict.game.history.left_out:
        if name in absent.get(number, ()):
            problem = f"{name}算没有投票，但他有一帖因为拿不准而没有导入：「{words}」。"
            yield critical("left-out", Place("投票"), problem, "如果那是一张按时的票，请手填。", number)


def late_additions(verdict: Verdict) -> Iterator[Finding]:
    """The one row without which a round would come out as it was published."""
    for result in verdict.closed_rounds:
        number, trial = result.round.number, Trial(verdict, result)
        published = verdict.game.history.published.get(number)
        if not published or published.is_like(result.published):
            continue
        entries: tuple[RoundEntry, ...] = (*trial.play.rulings, *trial.play.posts, *trial.play.ballots[:-_LATEST:-1])
        for entry in entries:
            if trial.outcome(**trial.swapped(entry, None)).published.is_like(published):
                problem = f"第{number}轮的结果发布时还没有这一行。是不是写错了轮次？"
                remedy, stakes = "请核对；确是补录的，请确认这条提醒。", trial.if_entry(entry, None)
                yield critical("wrong-round", entry.source.at("轮次"), problem, remedy, number, stakes)
                break


def rules_in_force(verdict: Verdict) -> Iterator[Finding]:
    rules, then, trial = verdict.game.rules, verdict.game.history.rules, latest_trial(verdict)
    if not then or not trial:
        return
    now = rules.in_force
    for setting in (setting for setting in rules.values if then.get(setting) != now.get(setting)):
        old = setting_parts({setting: then[setting]}) if setting in then else []
        new = setting_parts({setting: now[setting]}) if setting in now else []
        problem = f"开赛后改了规则{rules.cite('修改规则')}：{_difference(old, new)}。"
        remedy = "改动对已结算的轮次同样起作用；不是有意的，请改回去。"
        stakes = trial.if_game(rules=rules.changed(setting, then.get(setting, setting.fallback)))
        yield _critical_if(stakes, warning("rules-changed", rules.place(setting), problem, remedy))


def roles_on_record(verdict: Verdict) -> Iterator[Finding]:
    for role in verdict.game.roles:
        now = role.terms
        then = verdict.game.history.terms.get(role.name, now)
        for heading in {**then, **now}:
            if role.source and then.get(heading) != now.get(heading):
                change = f"原来是「{then.get(heading, '无')}」，现在是「{now.get(heading, '无')}」"
                problem = f"开赛后改了{role.name}的「{heading}」：{change}。"
                remedy = "改动对已结算的轮次同样起作用。是误改的，请改回去；确实要改的，请确认这条提醒。"
                yield critical("rules-changed", role.source.at(heading), problem, remedy)


def _critical_if(stakes: str, finding: Finding) -> Finding:
    return replace(finding, critical=bool(stakes), stakes=stakes.replace("那样的话", "照原来的"))


def round_plan(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        round, then = result.round, verdict.game.history.plans.get(result.round.number)
        if not then or verdict.is_past(round.number) or not (result.posts or result.ballots):
            continue
        if change := _difference(named_parts(then), named_parts(round.plan)):
            problem = f"第{round.number}轮已经开始，进程却改了{verdict.game.rules.cite('调整进程')}：{change}。"
            remedy = "进程只能在两轮之间调整；如果是本轮开始前就定下的，不用处理。"
            old: dict[str, Any] = {"votes_each": then.get("每人票数", 0), "places": then.get("票出人数", 0)}
            old["deadline"] = then.get("截止时间", round.deadline)
            stakes = Trial(verdict, result).stakes(round=replace(round, **old))
            finding = warning("schedule-changed", round.source.at("轮次"), problem, remedy, round.number)
            yield _critical_if(stakes, finding)


def deal_on_record(verdict: Verdict) -> Iterator[Finding]:
    """A role that its holder does not know of is watched by its own power."""
    game, then = verdict.game, verdict.game.history.deal
    if not then or not verdict.rounds:
        return
    told_as = {role.name: role.disguise for role in game.roles if role.disguise}
    gone = [name for name in then if name not in game.players]
    remedy = "是误改或只排了一列的，请改回去；确实要改的，请确认这条提醒。"
    for name, player in game.players.items():
        if name not in then:
            problem = f"开局时名单上没有{name}" + (f"，而当时的{listed(gone)}不见了。" if gone else "。")
            how = "换人或改名请记在「换人」表；只是改正写法的，请把原来的写法填在「别名」里。"
            yield critical("deal-changed", player.source.at("马甲"), problem, how)
            continue
        role, code_name = then[name]
        if told_as.get(role, role) != (player.role.disguise or player.role.name):
            problem = f"{name}开局时是{role}，现在却是{player.role.name}。"
            yield critical("deal-changed", player.source.at("身份"), problem, remedy)
        elif code_name and code_name != player.code_name and role not in told_as:
            problem = f"{name}开局时的代号是「{code_name}」，现在却是「{player.code_name}」。"
            yield critical("deal-changed", player.source.at("代号"), problem, remedy)
    if gone and then.keys() >= game.players.keys():
        problem = f"开局时的{listed(gone)}从名单上不见了。"
        yield critical("deal-changed", Place("名单"), problem, "退出或判罚请记在「裁定」表。")
