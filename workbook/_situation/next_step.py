"""The one thing to do now. Its text is the same on 首页, on the desk and from `fengyun next`."""

from collections.abc import Sequence

from ...engine._advice.forecast import forecast
from ...engine._advice.todo import tasks, unconfirmed_failures
from ...engine._model.findings import Finding, Place
from ...engine._model.phrasing import listed, when
from ...engine._model.records import Channel, Round
from ...engine._model.verdict import RoundResult, Verdict
from ...engine._play.quotas import allowances
from .._posts.draft import Genre, Key
from .._posts.mail import Mail
from .._posts.outbox import Item
from .._sheets.assessment import Assessment
from .._sheets.schema import ANNOUNCEMENTS, BALLOTS, PASTE, POSTS, REVIEW, SCHEDULE
from .opening_steps import after_a_change_of_players, after_an_early_draw, before_the_draw
from .reminders import awaited
from .step import Do, Step, send_step


def next_step(mail: Mail, due: Sequence[Item]) -> Step:
    game, verdict = mail.assessment, mail.assessment.verdict
    if older := next((finding for finding in game.critical if finding.code == "older-copy"), None):
        if lost := [finding for finding in game.critical if finding.code == "archive-missing"]:  # the nearer cause
            return _mend("先核对要紧的提醒", lost)
        return Step(Do.RECOVER, f"{older.problem}请先找回来。", older.place, "恢复", older)
    if game.round_of_the_paste:
        return Step(Do.IMPORT, "「粘贴」表里的内容还没有导入。", Place(PASTE.name), "导入投票")
    if step := after_a_change_of_players(game):
        return step
    if game.errors:
        is_sound = not (game.critical or game.errors_in(len(verdict.closed_rounds)))
        if is_sound and due and due[0].key.genre is Genre.RESULT:  # players wait for it, and not for the next round
            return send_step(due)
        return _mend("先改正错误", game.errors)
    if late := next((finding for finding in game.critical if finding.code == "late-close"), None):
        return Step(Do.POSTPONE, late.message, late.place, "采纳进程", late)
    result = verdict.open_round
    result_is_unsent = not verdict.under_way and any(item.key.genre is Genre.RESULT for item in due)
    vote_is_over = result is not None and verdict.now >= result.round.deadline and not result_is_unsent
    if result and vote_is_over and (step := _counting(game, result)):  # the ballots may answer a critical finding
        return step
    if stale := _stale(game):
        return Step(Do.IMPORT, stale.message, stale.place, "导入投票", stale)
    if game.critical:
        return _heeding(game)
    if result and result.round.number < (last := verdict.last_to_close_again):
        text = f"第{result.round.number}轮到第{last}轮的结算都撤销了。改好以后，可以一次重新结算。"
        return Step(Do.CLOSE_AGAIN, text, result.round.source.at("已结算"), "重新结算")
    if result and vote_is_over:
        return _close(verdict, result)
    if not game.reading.roster.dealt:
        return before_the_draw(mail, due)
    if due:
        return send_step(due, _misfit(verdict) if due[0].key.genre is Genre.RESULT else "")
    if result:
        return after_an_early_draw(verdict) or _during(mail, result)
    if verdict.ending:
        return Step(Do.EXPORT, "辛苦了。导出复盘，里面有一份网页，玩家用手机也能看。", Place(REVIEW), "导出复盘")
    return Step(Do.EXTEND, "进程已经打完，胜负未分：加赛一轮，或者用裁定判定胜负。", Place(SCHEDULE.name), "加赛一轮")


def addresses_to_read(verdict: Verdict, result: RoundResult) -> dict[Channel, str]:
    """The pages that closing the round reads first. A round whose ballots were all typed by hand has none."""
    round, reads = result.round, verdict.game.history.reads.get(result.round.number, {})
    if not result.count or (_has_own_ballots(result) and not reads):
        return {}
    fresh = [channel for channel, read in reads.items() if read.covers(round.deadline)]
    return {channel: address for channel, address in addresses_of(round).items() if channel not in fresh}


def addresses_of(round: Round) -> dict[Channel, str]:
    known = {Channel.BOARD: round.thread, Channel.MACHINE: round.machine}
    return {channel: address for channel, address in known.items() if address}


def read_so_far(verdict: Verdict, result: RoundResult) -> str:
    """票读到 20:55, to stand beside a count."""
    reads = verdict.game.history.reads.get(result.round.number, {})
    return "；".join(f"{channel}{read}" if len(reads) > 1 else str(read) for channel, read in reads.items())


def _has_own_ballots(result: RoundResult) -> bool:
    return any(ballot.channel is not Channel.PROXY for ballot in result.ballots)


def _stale(game: Assessment) -> Finding | None:
    return next((finding for finding in game.critical if finding.code == "stale-import"), None)


def _mend(lead: str, findings: Sequence[Finding]) -> Step:
    first = findings[0]
    more = f"共 {len(findings)} 处，第一处在" if len(findings) > 1 else ""
    return Step(Do.MEND, f"{lead}（{more}{first.place}）：{first.message}", first.place, finding=first)


def _heeding(game: Assessment) -> Step:
    """What may explain a changed result comes before it. What follows from it, in later rounds, comes after."""
    if not game.drift:
        return _mend("先核对要紧的提醒", game.critical)
    drift = min(game.drift, key=lambda finding: finding.round or 0)
    others = (finding for finding in game.critical if finding not in game.drift)
    if causes := [finding for finding in others if (finding.round or 0) <= (drift.round or 0)]:
        return _mend("先核对要紧的提醒", causes)
    text = f"{drift.problem}是误改的，请改回去；确要改判的，请重新结算，程序会写好更正帖。"
    return Step(Do.CLOSE_AGAIN, text, drift.place, "重新结算", drift)


def _misfit(verdict: Verdict) -> str:
    """Once the next round has begun, it is too late to change the schedule."""
    ahead = forecast(verdict)
    if not (ahead and ahead.plan and ahead.proposal and verdict.between_rounds):
        return ""
    return f"{ahead.prospect}要调整的，请先点「采纳进程」。"


def _counting(game: Assessment, result: RoundResult) -> Step | None:
    """After the deadline, while ballots may still be unread."""
    verdict, rules = game.verdict, game.verdict.game.rules
    reads = verdict.game.history.reads.get(result.round.number, {})
    counted = [Channel.MACHINE] if rules.board_ballots_void else [Channel.BOARD, Channel.MACHINE]
    channels_seen = {*reads, *(ballot.channel for ballot in result.ballots)}
    lacks_ballots = result.count and channels_seen.isdisjoint(counted)
    if not (lacks_ballots or _stale(game)):
        return None
    unread = [each for each in counted if each in reads and not reads[each].covers(result.round.deadline)]
    by_hand = [channel for channel in unread or counted[:1] if channel not in addresses_of(result.round)]
    if not by_hand:
        text = "截止了，可以结算了。程序会先把票读到截止，再让你核对一遍。"
        return Step(Do.CLOSE, text, result.round.source.at("已结算"), "结算本轮")
    page = "投票楼" if by_hand[0] is Channel.BOARD else "投票机的页面"
    so_far = f"，现在{reads[by_hand[0]]}" if by_hand[0] in reads else ""
    text = f"截止了{so_far}。请先刷新{page}，再全选、复制、导入；有好几页的，一直导到最后一页。"
    return Step(Do.IMPORT, text, Place(BALLOTS.name), "导入投票")


def _close(verdict: Verdict, result: RoundResult) -> Step:
    read = read_so_far(verdict, result)
    text = f"{read}{'，' if read else ''}可以结算了。结算之前，还会让你核对一遍。"
    return Step(Do.CLOSE, text, result.round.source.at("已结算"), "结算本轮")


def _during(mail: Mail, result: RoundResult) -> Step:
    verdict, round = mail.assessment.verdict, result.round
    if result.ending and not result.count:  # the posts have decided the game, so no vote is held
        return _close(verdict, result)
    todo = tasks(verdict)
    if failed := next(unconfirmed_failures(verdict), None):
        place = failed.post.source.at("确认复活")
        return Step(Do.CONFIRM, next(task.text for task in todo if task.place == place), place, "确认复活")
    voting = _has_own_ballots(result) or mail.log.has(Key(round.number, Genre.VOTE))
    quotas = allowances(verdict.game, round, result.before, (judged.post for judged in result.posts))
    owed = listed(f"{each.quota} {each.owed} 篇" for each in quotas if each.owed)
    limit = verdict.game.targets_due(round)
    if owed and not voting:
        until = f"，{when(limit)} 前要交来" if limit else ""
        return Step(Do.POSTS, f"还差{owed}{until}。收到一篇就记一篇，记齐了再发投票楼。", Place(POSTS.name), "记杀帖")
    if waiting := awaited(mail):
        return Step(Do.WAIT, f"该发的都发了。{waiting}", Place(ANNOUNCEMENTS))
    owing = [task for task in todo if task.due and verdict.now < task.due < round.deadline]
    first = min(owing, key=lambda task: task.due or round.deadline, default=None)
    before = f"{when(first.due)} 之前：{first.text}" if first and first.due else ""
    offer = "待办里有建议的裁定，请看一眼。" if any(task.ruling for task in todo) else ""
    lacking = f"本轮还差{owed}，交来了就记上。" if owed and not (limit and limit < verdict.now) else ""
    text = f"该发的都发了。{lacking}{offer}{before}等到 {when(round.deadline)} 截止，再来结算。"
    if voting and not round.thread and not verdict.game.rules.board_ballots_void:
        return Step(Do.WAIT, f"{text}把投票楼的网址填上，到时就不用复制。", round.source.at("投票楼"), "填网址…")
    return Step(Do.WAIT, text, first.place if first else Place(BALLOTS.name))
