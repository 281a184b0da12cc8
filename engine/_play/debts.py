"""Whether a kill post stands: a late target, a 白条, a complaint."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from .._model.columns import PostTime
from .._model.phrasing import when
from .._model.play import Play
from .._model.records import KillPost, Makeup, Round
from .._model.rulebook import Cause, Complaints
from .._model.rules import Rules
from .._model.texts import whole_length
from .._model.verdict import Debt, PostResult, PostState


class _Default(NamedTuple):
    """A debt that went unpaid."""

    reason: str
    penalty: Cause
    loses_rewards: bool = False


def forfeited(play: Play, post: KillPost) -> PostResult | None:
    due = play.game.targets_due(play.round)
    if not due or not post.submitted:
        return None
    _warn_of_seconds(play, post, "提交时间", post.submitted, due)
    if post.submitted <= due:
        return None
    late = f"贴杀人选 {when(post.submitted)} 才交，晚于时限 {when(due)}"
    reason = f"{late}，视为放弃贴杀，出帖人不受罚{play.rules.cite(Rules.target_window)}"
    play.warn("late-target", post.source.at("提交时间"), reason + "。", "如要照常生效，请裁定「杀帖有效」。")
    return PostResult(post, PostState.FORFEITED, reason)


def judge_debts(play: Play, post: KillPost) -> PostResult:
    debts = [_iou(play, post), _complaint(play, post)]
    if defaults := [debt for debt in debts if isinstance(debt, _Default)]:
        worst = min(defaults, key=lambda default: default.penalty.rank)
        failed = PostResult(post, PostState.FAILED, worst.reason, worst.penalty)
        return replace(failed, loses_rewards=any(default.loses_rewards for default in defaults))
    if pending := tuple(debt for debt in debts if isinstance(debt, Debt)):
        reason = "；".join(f"须在 {when(debt.due)} 前{debt.what}" for debt in pending)
        return PostResult(post, PostState.PENDING, reason, pending=pending)
    return PostResult(post, PostState.STANDS, "已按时补交" if post.iou else "")


def _iou(play: Play, post: KillPost) -> Debt | _Default | None:
    rules, due = play.rules, play.round.at(play.rules.iou_due)
    rewritten_late = post.refused and not post.complained and post.rewrite.time and post.rewrite.time >= due
    if not post.iou and not rewritten_late:
        return None
    how = "被拒收后没有及时重写，以白条论" if post.refused else "打了白条"
    if play.round.deciding and not rules.iou_in_final:
        reason = f"在决胜轮{how}{rules.cite(Rules.iou_in_final)}"
        return _Default(reason, rules.iou_penalty, rules.iou_forfeits_rewards)
    if not post.makeup and post.rewrite and not (post.complained or post.refused):
        problem = "这是白条，却只填了「重写」；「重写」是用来回应举报的，不算补白条。"
        play.alarm("misplaced-makeup", post.source.at("补帖时间"), problem, "补白条请填「补帖时间」。")
    outcome = _payment(play, post, post.makeup, Debt("补白条", due))
    if isinstance(outcome, str):
        reason = f"{how}，{outcome}{rules.cite(Rules.iou_due)}"
        return _Default(reason, rules.iou_penalty, rules.iou_forfeits_rewards)
    return outcome


def _complaint(play: Play, post: KillPost) -> Debt | _Default | None:
    if not post.complained:
        return None
    rules, place = play.rules, post.source.at("举报时间")
    if rules.complaints_end:
        end = play.round.at(rules.complaints_end)
        if rules.complaints_end_inclusive:
            _warn_of_seconds(play, post, "举报时间", post.complained, end)
        if post.complained > end or (post.complained == end and not rules.complaints_end_inclusive):
            clause = rules.cite(Rules.complaints_end)
            problem = f"举报在 {when(post.complained)}，已过受理时限 {when(end)}，不予受理{clause}。"
            play.warn("late-complaint", place, problem, "这篇杀帖不受此举报影响。")
            return None
    if rules.complaints is Complaints.FAIL:
        return _Default(f"在 {when(post.complained)} 被举报成立{rules.cite(Rules.complaints)}", Cause.EXPELLED)
    debt = Debt("重写", rewrite_due(rules, play.round, post.complained))
    # 补帖 pays a complaint too, unless there is a 白条 for it to pay.
    handed_in = [makeup for makeup in (post.rewrite, None if post.iou else post.makeup) if makeup]
    payments = handed_in or [post.rewrite]
    for payment in payments:
        if payment.time and payment.time < post.complained:
            problem = f"{payment.heading}比举报时间还早，仍按已重写算。"
            play.alarm("early-rewrite", post.source.at(payment.heading), problem, "请核对这两个时间。")
    outcomes = [_payment(play, post, payment, debt) for payment in payments]
    outcome = None if None in outcomes else outcomes[0]
    if isinstance(outcome, str):
        return _Default(f"被举报成立，{outcome}{rules.cite(Rules.complaints)}", Cause.EXPELLED)
    return outcome


def rewrite_due(rules: Rules, round: Round, complained: datetime) -> datetime:
    early = rules.early_complaints_end and complained < round.at(rules.early_complaints_end)
    hour = (rules.early_rewrite_due if early else None) or rules.rewrite_due
    return round.at(hour) if hour else round.deadline


def _payment(play: Play, post: KillPost, makeup: Makeup, debt: Debt) -> Debt | str | None:
    """None if the debt is paid, the debt while there is still time, or else how the author fell short."""
    if makeup.text and not makeup.time:
        problem = f"填了{makeup.name}正文，却没有{makeup.heading}，无法判断是否赶在 {when(debt.due)} 之前。"
        play.fail("missing-time", post.source.at(makeup.heading), problem, "请补上时间，或裁定「杀帖有效」。")
        return debt
    least, length = play.rules.makeup_length or 0, whole_length(play.rules, makeup.text)
    if not makeup.time:
        shortfall = f"没有在 {when(debt.due)} 前交稿"
    elif makeup.time >= debt.due:
        shortfall = f"{when(makeup.time)} 才交稿，没有赶在 {when(debt.due)} 之前"
    elif makeup.text and length < least:
        shortfall = f"交来的稿子只有 {length} 字，不足 {least} 字"
    else:
        return None
    return shortfall if play.closed or play.now >= debt.due else debt


def _warn_of_seconds(play: Play, post: KillPost, heading: PostTime, moment: datetime, last: datetime) -> None:
    if heading in post.rough_times and moment <= last < moment + timedelta(seconds=59):
        problem = f"{heading}没有写秒，而时限正好是 {when(last, seconds=True)}；现在按没有超时算。"
        play.alarm("no-seconds", post.source.at(heading), problem, "请核对并补上秒数。")
