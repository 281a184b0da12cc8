"""The order in which a round's ballots arrived, and how sure that order is."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from .._model.records import Ballot


def in_arrival_order(ballots: Iterable[Ballot]) -> list[Ballot]:
    """By time, then floor, then row. A ballot with no time takes its place by floor, then row."""
    by_row = sorted(ballots, key=lambda ballot: ballot.source.row)
    ordered = sorted((b for b in by_row if b.time), key=lambda b: (b.time, b.floor or 0))
    for ballot in sorted((b for b in by_row if not b.time and b.floor), key=lambda b: b.floor or 0):
        lower = (n for n in reversed(range(len(ordered))) if 0 < (ordered[n].floor or 0) <= (ballot.floor or 0))
        ordered.insert(next(lower, -1) + 1, ballot)
    below: dict[Ballot | None, list[Ballot]] = {}  # those with neither follow the nearest row above that has one
    above = None
    for ballot in by_row:
        if ballot.time or ballot.floor:
            above = ballot
        else:
            below.setdefault(above, []).append(ballot)
    return [*below.get(None, ()), *(each for ballot in ordered for each in (ballot, *below.get(ballot, ())))]


def doubt_about(first: Ballot, second: Ballot, among: Sequence[Ballot]) -> Ballot | None:
    """The one of two ballots whose missing time leaves their order unknown, or None if it is settled."""
    if bool(first.time) == bool(second.time) or (first.floor and second.floor):
        return None
    untimed, timed = (second, first) if first.time else (first, second)
    if untimed.floor and timed.time:
        earliest, latest = _bounds(untimed.floor, among)
        if not earliest <= timed.time <= latest:
            return None
    return untimed


def _bounds(floor: int, among: Sequence[Ballot]) -> tuple[datetime, datetime]:
    """The times between which a floor must have been posted."""
    known = [(ballot.floor, ballot.time) for ballot in among if ballot.floor and ballot.time]
    return (
        max((moment for other, moment in known if other < floor), default=datetime.min),
        min((moment for other, moment in known if other > floor), default=datetime.max),
    )


def lacks_seconds(first: Ballot, second: Ballot) -> Ballot | None:
    """The one of two ballots in the same minute whose seconds could turn their order round."""
    if not first.time or not second.time or first.time.replace(second=0) != second.time.replace(second=0):
        return None
    if first.floor and second.floor and first.floor <= second.floor:
        return None
    return next((ballot for ballot in (first, second) if ballot.rough_time), None)
