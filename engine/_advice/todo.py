"""What the referee still has to chase or announce."""

from collections.abc import Iterator

from .._model.findings import Place
from .._model.phrasing import listed
from .._model.records import Hearing, RulingKind
from .._model.rulebook import Complaints
from .._model.verdict import PostResult, PostState, ProposedRuling, RoundResult, Task, Verdict
from .._play.owed_sign_ups import owed_sign_ups
from .._play.quotas import allowances
from .._powers import POWERS
from .proposed_rulings import with_rulings


def tasks(verdict: Verdict) -> tuple[Task, ...]:
    if verdict.ending:
        return ()
    found = [*_sign_ups(verdict), *(task for power in POWERS for task in power.tasks(verdict)), *_after_result(verdict)]
    if result := verdict.open_round:
        found += [*_targets(verdict, result), *_debts(verdict, result), *_voters(result)]
        found += with_rulings(verdict, result)
    return tuple(found)


def _sign_ups(verdict: Verdict) -> Iterator[Task]:
    game, number = verdict.game, len(verdict.rounds)
    alive = verdict.rounds[-1].after.alive if verdict.rounds else game.players
    owed = [owed for owed in owed_sign_ups(game) if game.players.name_in(number, owed.player) in alive]
    reported = {game.players.first_name(entry.player) for entry in game.sign_ups}
    if silent := [each.player for each in owed if game.players.first_name(each.player) not in reported]:
        yield Task("报道", f"还有 {len(silent)} 人没有报道：{listed(silent)}。", Place("报道"))
    for each in (each for each in owed if each.player not in silent):
        overdue = verdict.open_round and each.due and verdict.now > each.due
        expulsion = ProposedRuling(number, RulingKind.EXPEL, each.player, "报道被举报成立，逾期没有重新报道")
        yield Task("报道", f"{each.player}{each.why}。", each.place, each.due, expulsion if overdue else None)
    for entry in game.sign_ups:
        if entry.complaint is Hearing.PENDING:
            yield Task("举报", f"对{entry.player}报道的举报还在待审。", entry.source.at("举报结果"))


def _after_result(verdict: Verdict) -> Iterator[Task]:
    if not verdict.closed_rounds:
        return
    last, awaits_targets = verdict.closed_rounds[-1], verdict.open_round and not verdict.open_round.ballots
    if verdict.game.rules.target_window and not last.round.result_posted and awaits_targets:
        text = f"交贴杀人选的时限从第{last.round.number}轮的「结果帖时间」起算。"
        text += "用「复制下一帖」发结果时，它会自动填上；结果已经发了的，请手填。"
        yield Task("结果帖", text, last.round.source.at("结果帖时间"))


def _targets(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    posts = (post.post for post in result.posts)
    for allowance in allowances(verdict.game, result.round, result.before, posts):
        if allowance.owed:
            text = f"{allowance.quota}还差 {allowance.unused} 个目标，可以出帖的有{listed(allowance.writers)}。"
            yield Task("贴杀人选", text, Place("杀帖"), verdict.game.targets_due(result.round))


def _debts(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    unconfirmed = list(unconfirmed_failures(verdict))
    for judged in result.posts:
        post, author = judged.post, verdict.game.players[judged.post.author]
        whose = f"{post.author}（{author.signature}）{judged.verb or '贴'}{post.target}的{author.role.post_name}"
        if post.complaint is Hearing.PENDING:
            text = f"对{whose}的举报还在待审，请定下「成立」或「驳回」。"
            yield Task("举报", text, post.source.at("举报结果"), result.round.deadline)
        for debt in judged.pending:
            yield Task(debt.what, f"{whose}须{debt.what}；收到后请记下时间和正文。", post.source.at("出帖人"), debt.due)
        if judged in unconfirmed:
            may_be_paid = post.iou or verdict.game.rules.complaints is not Complaints.FAIL
            text = f"{whose}{judged.reason}。{'其实交了的，请补录；确实失效的，' if may_be_paid else '请'}"
            yield Task("确认复活", f"{text}确认复活，公告才会宣布。", post.source.at("确认复活"))


def unconfirmed_failures(verdict: Verdict) -> Iterator[PostResult]:
    """The open round's posts that have failed, and that still stand in public."""
    if not verdict.open_round:
        return
    for judged in verdict.open_round.posts:
        secret = verdict.game.players[judged.post.author].role.posts_in_secret
        if judged.state is PostState.FAILED and not (judged.post.revival_confirmed or secret):
            yield judged


def _voters(result: RoundResult) -> Iterator[Task]:
    if result.count and (absent := result.unexcused):
        names = f"：{listed(absent)}" if result.count.ballots else ""
        yield Task("未投票", f"还有 {len(absent)} 人没有投票{names}。", Place("投票"), result.round.deadline)
