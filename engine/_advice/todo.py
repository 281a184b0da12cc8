"""What the referee still has to chase or announce."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from .._model.findings import Place
from .._model.phrasing import listed, when
from .._model.records import Hearing, RulingKind
from .._model.rulebook import Side
from .._model.rules import Rules
from .._model.verdict import PostState, ProposedRuling, RoundResult, Task, Verdict
from .._play.owed_sign_ups import owed_sign_ups
from .._play.quotas import allowances
from .._play.replay import play_behind
from .._powers import POWERS
from .lost_cause import white_cannot_win

_LATE_EVENING = timedelta(hours=3)  # after a round opens; a later time with no date may mean the evening before


def tasks(verdict: Verdict) -> tuple[Task, ...]:
    if verdict.ending:
        return ()
    found = [*_sign_ups(verdict), *(task for power in POWERS for task in power.tasks(verdict)), *_after_result(verdict)]
    if result := verdict.open_round:
        found += (*_targets(verdict, result), *_debts(verdict, result), *_voters(result), *_untold(verdict, result))
        found += (*_handing_in(verdict, result), *_unwritten(verdict, result), *_white_has_lost(verdict, result))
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
    last = verdict.closed_rounds[-1]
    for alliance in last.alliances:
        yield Task("联合", f"{alliance.name}：{alliance.reason}请私信通知{listed(alliance.members)}。", Place("私信"))
    if verdict.game.rules.target_window and not last.round.result_posted and verdict.open_round:
        text = f"发出第{last.round.number}轮结果帖后，请记下「结果帖时间」，交贴杀人选的时限由此起算。"
        yield Task("结果帖", text, last.round.source.at("结果帖时间"))


def _targets(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    posts = (post.post for post in result.posts)
    for allowance in allowances(verdict.game, result.round, result.before, posts):
        if allowance.owed:
            text = f"{allowance.quota}还差 {allowance.unused} 个目标，可以出帖的有{listed(allowance.writers)}。"
            yield Task("贴杀人选", text, Place("杀帖"), verdict.game.targets_due(result.round))


def _debts(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    for judged in result.posts:
        post, author = judged.post, verdict.game.players[judged.post.author]
        whose = f"{post.author}（{author.signature}）{judged.verb or '贴'}{post.target}的{author.role.post_name}"
        if post.complaint is Hearing.PENDING:
            yield Task(
                "举报",
                f"对{whose}的举报还在待审，请定下「成立」或「驳回」。",
                post.source.at("举报结果"),
                result.round.deadline,
            )
        for debt in judged.pending:
            yield Task(debt.what, f"{whose}须{debt.what}；收到后请记下时间和正文。", post.source.at("出帖人"), debt.due)
        if judged.state is PostState.FAILED and not (post.revival_confirmed or author.role.posts_in_secret):
            text = f"{whose}{judged.reason}。其实交了的，请补录；确实失效的，在「确认复活」下选「是」，公告才会宣布。"
            yield Task("确认复活", text, post.source.at("确认复活"))


def _voters(result: RoundResult) -> Iterator[Task]:
    if result.count and (absent := result.unexcused):
        names = f"：{listed(absent)}" if result.count.ballots else ""
        yield Task("未投票", f"还有 {len(absent)} 人没有投票{names}。", Place("投票"), result.round.deadline)


def _untold(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    for post in result.untold if verdict.now >= result.round.deadline else ():
        excuse = ProposedRuling(post.round, RulingKind.EXCUSE, post.target, "复活没有公告，他不知道要投票")
        yield Task("免自杀", f"{post.target}复活后没有得到通知，所以没有投票。", Place("裁定"), ruling=excuse)


def _handing_in(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    """Posts are wanted on the evening before their round, so that they can go up with the result."""
    game, round = verdict.game, result.round
    if not (hour := game.rules.hand_in):
        return
    for coming in game.rounds[round.number : round.number + 1]:
        early = (post for post in game.posts if post.round == coming.number)
        if missing := sum(allowance.owed for allowance in allowances(game, coming, result.after, early)):
            text = f"第{coming.number}轮的帖子还差 {missing} 篇，最好提前收齐{game.rules.cite(Rules.hand_in)}。"
            yield Task("交稿", text, Place("杀帖"), round.at(hour))
    due = datetime.combine(round.opens.date(), hour)
    cautioned = {ruling.player for ruling in result.rulings if ruling.kind is RulingKind.CAUTION}
    for post in (judged.post for judged in result.posts if not result.ballots):
        if post.submitted and due < post.submitted < round.opens + _LATE_EVENING and post.author not in cautioned:
            # A warning is published, so it goes under the code name, and there is none without one.
            code_name = game.players[post.author].code_name
            caution = ProposedRuling(round.number, RulingKind.CAUTION, code_name, "交稿迟了") if code_name else None
            text = f"{post.author}的帖子 {when(post.submitted)} 才交，照样有效；要不要警告，由哨子定。"
            yield Task("交稿", text, post.source.at("提交时间"), ruling=caution)


def _unwritten(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    """Where a deciding round allows no 白条, whoever writes no post in it may be expelled."""
    game, round = verdict.game, result.round
    due = game.targets_due(round)
    if not round.deciding or game.rules.iou_in_final or not (result.ballots or (due and verdict.now > due)):
        return
    for allowance in allowances(game, round, result.before, (judged.post for judged in result.posts)):
        written = {post.author for post in allowance.posts}
        silent = [name for name in allowance.writers if name not in written and name in result.after.alive]
        for name in silent if allowance.owed else ():
            text = f"决胜轮的{allowance.quota}还差 {allowance.owed} 篇，{name}没有出帖。若是该他出的，可以判他出局"
            expulsion = ProposedRuling(round.number, RulingKind.EXPEL, name, "决胜轮没有出帖")
            yield Task("决胜轮", f"{text}{game.rules.cite(Rules.iou_in_final)}。", Place("裁定"), ruling=expulsion)


def _white_has_lost(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    ruled = any(ruling.kind in (RulingKind.DEFEAT, RulingKind.DRAW) for ruling in result.rulings)
    if verdict.closed_rounds and not ruled and white_cannot_win(play_behind(verdict, result)):
        text = f"白方即使票票命中，也已赢不了；可以就此判黑方胜，也可以照常打完{verdict.game.rules.cite('胜负')}。"
        defeat = ProposedRuling(result.round.number, RulingKind.DEFEAT, Side.WHITE.value, "白方已无法取胜")
        yield Task("胜负", text, Place("裁定"), ruling=defeat)
