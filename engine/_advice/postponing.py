"""The days that the remaining rounds must move by, when the last result came too late for the next round."""

from datetime import datetime, timedelta
from math import ceil

from .._model.records import Channel, Round
from .._model.rules import Rules
from .._model.verdict import Verdict

_DAY = timedelta(days=1)
_REAL_TIME = 1 / 12  # of a round: two hours of a day
_REPLAYED = timedelta(days=7)  # a close that is later still is that of an old game, entered afresh


def first_limit(rules: Rules, round: Round) -> datetime:
    """The earliest of the round's deadlines that its posts will announce."""
    limits = [round.deadline]
    if any(round.quotas.values()) and (rules.iou_in_final or not round.deciding):
        limits.append(round.at(rules.iou_due))
    return min(limits)


def closed_late(verdict: Verdict) -> bool:
    """The open round, if it began just now, would have lost much of its time."""
    result, margin = verdict.open_round, verdict.game.rules.round_length * _REAL_TIME
    return result is not None and verdict.now - result.round.opens > margin


def postponed_deadlines(verdict: Verdict) -> dict[int, datetime]:
    """By round, from the open one on. Empty unless it began so late that it cannot be played as planned."""
    game, result = verdict.game, verdict.open_round
    if not result or not verdict.closed_rounds or result.round.closed:
        return {}
    round, last = result.round, verdict.closed_rounds[-1].round
    is_being_voted = any(each.round == round.number and each.channel is not Channel.PROXY for each in game.ballots)
    began = min(filter(None, (game.history.closed_at.get(last.number), last.result_posted)), default=None)
    if is_being_voted or not began or began > verdict.now:
        return {}
    margin = game.rules.round_length * _REAL_TIME
    latest_start = first_limit(game.rules, round) - margin
    if began <= latest_start or not margin < began - round.opens < _REPLAYED:
        return {}
    delay = ceil((verdict.now - latest_start) / _DAY) * _DAY
    return {each.number: each.deadline + delay for each in game.rounds[round.number - 1 :]}
