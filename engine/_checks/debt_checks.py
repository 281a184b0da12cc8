"""Debts that look half entered, and revivals that nobody was told of."""

from collections.abc import Iterator
from dataclasses import replace

from .._advice.trial import Trial
from .._model.findings import Finding, Place, critical
from .._model.records import Hearing, Ruling, RulingKind
from .._model.verdict import PostState, RoundResult, Verdict


def entries_without_debt(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        trial = Trial(verdict, result)
        for judged in result.posts:
            post, place = judged.post, judged.post.source.at
            if judged.state is PostState.FAILED and post.iou and post.text and not (post.makeup or post.refused):
                problem = f"{post.author}的白条按没有补算，可「正文」里有内容。是不是补帖贴错了列，或者并不是白条？"
                remedy = "补了的，请填「补帖时间」和「补帖正文」。"
                stakes = trial.if_entry(post, replace(post, iou=False))
                yield critical("misplaced-makeup", place("正文"), problem, remedy, post.round, stakes)
            if post.revival_confirmed and judged.state is PostState.STANDS and not judged.saved_by:
                problem = f"{post.author}贴{post.target}的杀帖有效，「确认复活」不起作用。是不是漏填了白条或举报？"
                remedy = "要让被贴人复活，请补上白条或举报时间，或裁定「杀帖无效」；填错了行的，请清掉。"
                stakes = trial.if_entry(post, None)
                yield critical("no-debt", place("确认复活"), problem, remedy, post.round, stakes)
            if post.has_debt:
                continue
            for makeup in filter(None, (post.makeup, post.rewrite)):
                problem = f"{post.author}的杀帖没有白条也没有被举报，却填了{makeup.name}。是不是漏填了，或者填错了行？"
                remedy = "请核对「白条」和「举报时间」。"
                stakes = trial.if_entry(post, replace(post, iou=True, makeup=makeup))
                yield critical("no-debt", place(makeup.heading), problem, remedy, post.round, stakes)


def _with_vote_over(verdict: Verdict) -> list[RoundResult]:
    return [result for result in verdict.rounds if Trial(verdict, result).vote_is_over]


def pending_complaints(verdict: Verdict) -> Iterator[Finding]:
    for result in _with_vote_over(verdict):
        for post in (judged.post for judged in result.posts):
            if post.complaint is Hearing.PENDING:
                problem = f"对{post.author}杀帖的举报还在待审，现在按不成立算。"
                remedy = "请改成「成立」或「驳回」。"
                yield critical("pending-complaint", post.source.at("举报结果"), problem, remedy, post.round)


def untold_revivals(verdict: Verdict) -> Iterator[Finding]:
    for result in _with_vote_over(verdict):  # until then it is a to-do
        number, trial = result.round.number, Trial(verdict, result)
        for name in result.untold(verdict.game.history):
            problem = f"{name}先被宣布出局，后来又回到场上，却没有公告过；他没投票，就要算自杀。"
            remedy = "请先撤销结算，再" if result.closed else "请"
            remedy += "点「采纳裁定」，或在「裁定」表加一条「免自杀」；已经通知过他的，请确认这条提醒。"
            place = Place("裁定")
            for judged in (each for each in result.posts if name in (each.post.target, each.post.author)):
                place = judged.post.source.at("确认复活")
                if judged.state is PostState.FAILED:
                    remedy = f"{judged.post.author}其实按时交了稿的，请补上时间。否则{remedy}"
                    break
            excuse = Ruling(number, RulingKind.EXCUSE, "", result.round.source, name)
            problem += "若他不知道自己还在场上，可以免他自杀。"
            yield critical("untold-revival", place, problem, remedy, number, trial.if_entry(None, excuse))


def unannounced_exits(verdict: Verdict) -> Iterator[Finding]:
    """Votes are wasted on a player whom the public took to be in."""
    for result in _with_vote_over(verdict):
        rulings = (ruling for ruling in result.rulings if ruling.kind in (RulingKind.EXPEL, RulingKind.QUIT))
        unseen = {ruling.player: ruling.source.at("对象") for ruling in rulings if ruling.by_code_name}
        killed = {judged.post.target for judged in result.posts if judged.kills}
        for judged in (judged for judged in result.posts if judged.verb and judged.state is PostState.FAILED):
            post, role = judged.post, verdict.game.players[judged.post.author].role
            if post.target in killed and not post.revival_confirmed and any(power.shields() for power in role.powers):
                unseen[post.target] = post.source.at("确认复活")
        for name, place in unseen.items():
            if wasted := sum(name in ballot.names for ballot in result.ballots):
                problem = f"{name}已经出局，却没有公告过，投给他的 {wasted} 票都不计，票出的就会是别人。"
                remedy = "请核对；要照此结算的，请确认这条提醒。"
                yield critical("unannounced-exit", place, problem, remedy, result.round.number)
