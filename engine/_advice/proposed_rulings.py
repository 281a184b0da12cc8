"""To-do items that come with a ruling ready to accept. None of them puts anyone out by itself."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from .._model.findings import Place
from .._model.phrasing import listed, when
from .._model.records import RulingKind
from .._model.rulebook import Side
from .._model.rules import Rules
from .._model.verdict import ProposedRuling, RoundResult, Task, Verdict
from .._play.quotas import allowances
from .._play.replay import play_behind
from .lost_cause import white_cannot_win
from .turns import turns

_LATE_EVENING = timedelta(hours=3)  # after a round opens; a later time with no date may mean the evening before


def with_rulings(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    for clause in (_untold, _stepped_in, _handing_in, _unwritten, _white_has_lost):
        yield from clause(verdict, result)


def _untold(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    if verdict.now < result.round.deadline:
        return
    for name in result.untold(verdict.game.history):
        excuse = ProposedRuling(result.round.number, RulingKind.EXCUSE, name, "复活没有公告，他不知道要投票")
        yield Task("免自杀", f"{name}复活后没有得到通知，所以没有投票。", Place("裁定"), ruling=excuse)


def _stepped_in(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    if verdict.now < result.round.deadline:
        return
    voters = {ballot.voter for ballot in result.ballots}
    for change in verdict.game.players.substitutions:
        if change.round == result.round.number and change.old in voters and change.new in result.facing_suicide:
            excuse = ProposedRuling(change.round, RulingKind.EXCUSE, change.new, "换人之前这个位置已经投过票")
            yield Task(
                "免自杀", f"{change.old}的票因换人作废，接替的{change.new}没有再投。", Place("裁定"), ruling=excuse
            )


def _handing_in(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    """Posts are wanted on the evening before their round, so that they can go up with the result."""
    game, round = verdict.game, result.round
    if not (hour := game.rules.hand_in):
        return
    for coming in game.rounds[round.number : round.number + 1]:
        early = [post for post in game.posts if post.round == coming.number]
        standing = result.after.renamed(partial(game.players.name_in, coming.number))
        if missing := sum(allowance.owed for allowance in allowances(game, coming, standing, early)):
            text = f"第{coming.number}轮的帖子还差 {missing} 篇，最好提前收齐{game.rules.cite(Rules.hand_in)}。"
            asked = (turn for turn in turns(verdict, coming, standing, early) if not turn.answered)
            shares = "；".join(f"{turn.quota} {turn.size} 篇找{listed(turn.writers)}" for turn in asked)
            yield Task("交稿", f"{text}照现在场上的人，{shares}。", Place("杀帖"), round.at(hour))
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
    """Where a deciding round allows no 白条, whoever is asked and writes no post in it may be expelled."""
    game, round = verdict.game, result.round
    due = game.targets_due(round)
    if not round.deciding or game.rules.iou_in_final or not (result.ballots or (due and verdict.now > due)):
        return
    posts = [judged.post for judged in result.posts]
    written = {post.author for post in posts}
    for turn in turns(verdict, round, result.before, posts):
        if turn.answered or turn.left is not None:
            continue
        silent = [name for name in turn.writers if name not in written and name in result.after.alive]
        for name in silent:
            text = f"决胜轮的{turn.quota}没有交齐，约了{name}，他没有出帖。若是该他出的，可以判他出局"
            expulsion = ProposedRuling(round.number, RulingKind.EXPEL, name, "决胜轮没有出帖")
            yield Task("决胜轮", f"{text}{game.rules.cite(Rules.iou_in_final)}。", Place("裁定"), ruling=expulsion)


def _white_has_lost(verdict: Verdict, result: RoundResult) -> Iterator[Task]:
    ruled = any(ruling.kind in (RulingKind.DEFEAT, RulingKind.DRAW) for ruling in result.rulings)
    if verdict.closed_rounds and not ruled and white_cannot_win(play_behind(verdict, result)):
        text = f"白方即使票票命中，也已赢不了；可以就此判黑方胜，也可以照常打完{verdict.game.rules.cite('胜负')}。"
        defeat = ProposedRuling(result.round.number, RulingKind.DEFEAT, Side.WHITE.value, "白方已无法取胜")
        yield Task("胜负", text, Place("裁定"), ruling=defeat)
