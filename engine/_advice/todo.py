"""What the referee still has to chase or announce."""

from collections.abc import Iterator

from .._model.findings import Place
from .._model.phrasing import listed
from .._model.records import RulingKind
from .._model.verdict import PostState, RoundResult, Task, Verdict
from .._play.owed_sign_ups import owed_sign_ups
from .._play.quotas import allowances
from .._powers import POWERS


def tasks(verdict: Verdict) -> tuple[Task, ...]:
    if verdict.ending:
        return ()
    found = [*_sign_ups(verdict), *(task for power in POWERS for task in power.tasks(verdict)), *_after_result(verdict)]
    if result := verdict.open_round:
        found += (*_targets(verdict, result), *_debts(verdict, result), *_voters(result))
    return tuple(found)


def _sign_ups(verdict: Verdict) -> Iterator[Task]:
    alive = verdict.rounds[-1].after.alive if verdict.rounds else verdict.game.players
    owed = [owed for owed in owed_sign_ups(verdict.game) if owed.player in alive]
    reported = {entry.player for entry in verdict.game.sign_ups}
    if silent := [each.player for each in owed if each.player not in reported]:
        yield Task("报道", f"还有 {len(silent)} 人没有报道：{listed(silent)}。", Place("报道"))
    for each in owed:
        if each.player in reported:
            yield Task("报道", f"{each.player}{each.why}。", each.place, each.due)


def _after_result(verdict: Verdict) -> Iterator[Task]:
    if not verdict.closed_rounds:
        return
    last = verdict.closed_rounds[-1]
    for alliance in last.alliances:
        yield Task("联合", f"{alliance.name}：{alliance.reason}请私信通知{listed(alliance.members)}。", Place("私信"))
    if verdict.game.rules.target_window and not last.round.result_posted and verdict.open_round:
        text = f"发出第{last.round.number}轮结果帖后，请记下「结果帖时间」，交贴杀人选的时限由此起算。"
        yield Task("结果帖", text, last.round.source.at("结果帖时间"))


def _targets(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    posts = (post.post for post in result.posts)
    for allowance in allowances(verdict.game, result.round, result.before, posts):
        if allowance.unused:
            text = f"{allowance.quota}还差 {allowance.unused} 个目标，可以出帖的有{listed(allowance.writers)}。"
            yield Task("贴杀人选", text, Place("杀帖"), verdict.game.targets_due(result.round))


def _debts(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    for judged in result.posts:
        post = judged.post
        whose = f"{post.author}（{verdict.game.players[post.author].signature}）贴{post.target}的杀帖"
        for debt in judged.pending:
            yield Task(debt.what, f"{whose}须{debt.what}；收到后请记下时间和正文。", post.source.at("出帖人"), debt.due)
        if judged.state is PostState.FAILED and not post.revival_confirmed:
            text = f"{whose}{judged.reason}。其实交了的，请补录；确实失效的，在「确认复活」下选「是」，公告才会宣布。"
            yield Task("确认复活", text, post.source.at("确认复活"))


def _voters(result: RoundResult) -> Iterator[Task]:
    excused = {ruling.player for ruling in result.rulings if ruling.kind is RulingKind.EXCUSE}
    if result.count and (absent := [name for name in result.count.absent if name not in excused]):
        names = f"：{listed(absent)}" if result.count.ballots else ""
        yield Task("未投票", f"还有 {len(absent)} 人没有投票{names}。", Place("投票"), result.round.deadline)
