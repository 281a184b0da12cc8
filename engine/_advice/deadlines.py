"""The limits that are still to come. They name no player, so that they may be shown on a phone's lock screen."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from .._model.records import Round
from .._model.verdict import Verdict


class Deadline(NamedTuple):
    round: int
    what: str  # unique within its round
    time: datetime


def deadlines_ahead(verdict: Verdict, rounds: Sequence[Round]) -> list[Deadline]:
    """`rounds` is the schedule, which a verdict lacks before the draw."""
    ahead = () if verdict.ending else rounds[len(verdict.closed_rounds) :]
    found = (Deadline(round.number, what, time) for round in ahead for what, time in _limits(verdict, round) if time)
    return sorted((each for each in found if each.time > verdict.now), key=lambda each: each.time)


def _limits(verdict: Verdict, round: Round) -> Iterator[tuple[str, datetime | None]]:
    game, rules = verdict.game, verdict.game.rules
    if round.number == 1:
        yield "报道截止", round.opens
    if any(round.quotas.values()):
        yield "交贴杀人选截止", game.targets_due(round)
        if rules.hand_in:
            yield "收齐稿子", datetime.combine(round.opens.date(), rules.hand_in)
        if rules.iou_in_final or not round.deciding:
            yield "补白条截止", round.at(rules.iou_due)
    if rules.allows_rewrites and any(post.complained for post in game.posts if post.round == round.number):
        hours = {"早段重写截止": rules.early_rewrite_due, "重写截止": rules.rewrite_due}
        yield from ((what, round.at(hour)) for what, hour in hours.items() if hour)
    if round.votes_each and rules.proxies_end:
        yield "托票截止", round.at(rules.proxies_end)
    yield "截止，该结算了", round.deadline
