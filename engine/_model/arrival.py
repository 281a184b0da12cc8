"""The order in which a round's ballots arrived, and how sure that order is."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import datetime
from itertools import accumulate
from math import inf

from .records import Ballot


class FloorTimes:
    """What a round's ballots say about when each floor was posted."""

    def __init__(self, ballots: Iterable[Ballot]) -> None:
        known = sorted((ballot.floor, ballot.time) for ballot in ballots if ballot.floor and ballot.time)
        self._floors, times = [floor for floor, _ in known], [moment for _, moment in known]
        self._latest_below = list(accumulate(times, max, initial=datetime.min))
        self._earliest_from = list(accumulate(reversed(times), min, initial=datetime.max))[::-1]

    def bounds(self, floor: int) -> tuple[datetime, datetime]:
        """The times between which a floor must have been posted, going by the other floors."""
        below, above = bisect_left(self._floors, floor), bisect_right(self._floors, floor)
        return self._latest_below[below], self._earliest_from[above]


def in_arrival_order(ballots: Iterable[Ballot]) -> list[Ballot]:
    """By time, then floor, then row. A ballot with no time takes its place by floor, then row."""
    by_row = sorted(ballots, key=lambda ballot: ballot.source.row)
    timed = sorted((b for b in by_row if b.time), key=lambda b: (b.time, b.floor or 0))
    # A ballot with only a floor follows the last timed one whose floor is no higher.
    lowest_from = list(accumulate((ballot.floor or inf for ballot in reversed(timed)), min))[::-1]
    gaps: dict[int, list[Ballot]] = {}
    for ballot in sorted((b for b in by_row if not b.time and b.floor), key=lambda b: b.floor or 0):
        gaps.setdefault(bisect_right(lowest_from, ballot.floor or 0), []).append(ballot)
    ordered = list(gaps.get(0, ()))
    for n, ballot in enumerate(timed, 1):
        ordered += (ballot, *gaps.get(n, ()))
    below: dict[Ballot | None, list[Ballot]] = {}  # those with neither follow the nearest row above that has one
    above = None
    for ballot in by_row:
        if ballot.time or ballot.floor:
            above = ballot
        else:
            below.setdefault(above, []).append(ballot)
    return [*below.get(None, ()), *(each for ballot in ordered for each in (ballot, *below.get(ballot, ())))]


def doubt_about(first: Ballot, second: Ballot, floors: FloorTimes) -> Ballot | None:
    """The one of two ballots whose missing time leaves their order unknown, or None if it is settled."""
    if bool(first.time) == bool(second.time) or (first.floor and second.floor):
        return None
    untimed, timed = (second, first) if first.time else (first, second)
    if untimed.floor and timed.time:
        earliest, latest = floors.bounds(untimed.floor)
        if not earliest <= timed.time <= latest:
            return None
    return untimed


def lacks_seconds(first: Ballot, second: Ballot) -> Ballot | None:
    """The one of two ballots in the same minute whose seconds could turn their order round."""
    if not first.time or not second.time or first.time.replace(second=0) != second.time.replace(second=0):
        return None
    if first.floor and second.floor and first.floor <= second.floor:
        return None
    return next((ballot for ballot in (first, second) if ballot.rough_time), None)
