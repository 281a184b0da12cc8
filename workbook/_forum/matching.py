"""Finds the row that each imported ballot belongs to, so that one ballot never takes two rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...engine._names import fold
from ...engine._records import Channel
from .ballot_rows import BallotRow
from .plan import Fate
from .sightings import Sighting
from .times import agree, gap

_MOST_COMPARED = 40  # of one voter's rows; nobody votes that often, and a log of one name must not take for ever


@dataclass(eq=False)
class Arrival:
    """A ballot on its way to a row."""

    sighting: Sighting
    barred: str = ""  # why it may join a row but not start one
    doubts: list[str] = field(default_factory=list)
    row: BallotRow | None = None
    fate: Fate = Fate.NEEDS_LOOK


class Ledger:
    """One round's rows, old and new."""

    def __init__(self, rows: Iterable[BallotRow]) -> None:
        self.rows: list[BallotRow] = []
        self._by_voter: dict[str, list[BallotRow]] = defaultdict(list)
        for row in rows:
            self._add(row)

    def rows_of(self, voter: str) -> list[BallotRow]:
        return self._by_voter[fold(voter)][-_MOST_COMPARED:]

    def typed_for(self, post: Sighting) -> BallotRow | None:
        """The row that already settles a post which could not be read: its voter's, at its floor or time."""
        rows = ((row, row.cells) for row in self.rows_of(post.voter) if row.cells and not row.seen and not row.is_proxy)
        return next((row for row, cells in rows if cells.same_floor(post) or agree(cells.time, post.time)), None)

    def admit(self, arrivals: Sequence[Arrival]) -> None:
        """Give rows to the ballots of one channel."""
        firsts: dict[str, list[Arrival]] = defaultdict(list)
        repeats: list[tuple[Arrival, Arrival]] = []
        for arrival in arrivals:
            earlier = firsts[fold(arrival.sighting.voter)]
            if self._recognise(arrival):
                continue
            if first := next((a for a in earlier[-_MOST_COMPARED:] if a.sighting.is_again(arrival.sighting)), None):
                if not first.sighting.same_names(arrival.sighting):
                    arrival.doubts.append(_changed(first.sighting, arrival.sighting))
                first.sighting = first.sighting.updated(arrival.sighting)
                first.barred = first.barred and arrival.barred
                repeats.append((arrival, first))
            else:
                earlier.append(arrival)
        for own in firsts.values():
            self._pair(own)
        for arrival in sorted((a for own in firsts.values() for a in own), key=arrivals.index):
            if arrival.row is None and not arrival.barred:
                self._start_row(arrival)
        for arrival, first in repeats:
            arrival.row = first.row
            if first.row:
                changed = not first.sighting.same_names(arrival.sighting) or arrival.doubts[-1:] != first.doubts[-1:]
                arrival.fate = Fate.MERGED if changed and arrival.doubts else Fate.DUPLICATE

    def _add(self, row: BallotRow) -> None:
        self.rows.append(row)
        for voter in row.voters:
            self._by_voter[voter].append(row)

    def _recognise(self, arrival: Arrival) -> bool:
        """Whether an earlier import has brought this post; if so, take what this one adds."""
        new = arrival.sighting
        known = [(row, old) for row in self.rows_of(new.voter) if (old := row.seen.get(new.channel))]
        again = [(row, old) for row, old in known if fold(old.voter) == fold(new.voter) and old.is_again(new)]
        if not again:
            return False
        row, old = min(again, key=lambda pair: (not pair[1].same_floor(new), pair[1].names != new.names))
        row.seen[new.channel] = old.updated(new)
        if not old.same_names(row.seen[new.channel]):
            arrival.doubts.append(_changed(old, new))
        arrival.row, arrival.fate = row, Fate.DUPLICATE if row.seen[new.channel] == old else Fate.MERGED
        return True

    def _pair(self, arrivals: Sequence[Arrival]) -> None:
        """Join one voter's ballots to rows from the other source or the referee's hand, the likest pair first."""
        pairs = [
            (distance, arrival, row)
            for arrival in arrivals[:_MOST_COMPARED]
            for row in self.rows_of(arrival.sighting.voter)
            if (distance := _distance(arrival.sighting, row)) is not None
        ]
        for _, arrival, row in sorted(pairs, key=lambda pair: pair[0]):
            new = arrival.sighting
            if arrival.row is None and new.channel not in row.seen:
                if row.cells and not row.seen and "方式" in row.texts and row.cells.channel is not new.channel:
                    row.seen[row.cells.channel] = row.traced[row.cells.channel] = (
                        row.cells
                    )  # typed from the other source
                row.seen[new.channel] = new
                arrival.row, arrival.fate = row, Fate.MERGED

    def _start_row(self, arrival: Arrival) -> None:
        new = arrival.sighting
        unmatched = [row for row in self.rows_of(new.voter) if new.channel not in row.seen and not row.is_proxy]
        if unmatched and new.channel is not Channel.PROXY:
            arrival.doubts.append("此人另有一张手填的或来自另一边的票，和这张对不上，已当作两张票。请看是不是同一张。")
        arrival.row, arrival.fate = BallotRow({new.channel: new}), Fate.IMPORTED
        self._add(arrival.row)


def _distance(new: Sighting, row: BallotRow) -> tuple[object, ...] | None:
    if new.channel in row.seen or row.is_proxy != (new.channel is Channel.PROXY):
        return None
    other = next(iter(row.seen.values()), row.cells)
    if other is None:
        return None
    if not row.seen and other.channel is new.channel and "方式" in row.texts:
        apart = gap(other.time, new.time)
        if apart and not other.same_floor(new) and not other.same_names(new):
            return None  # one source has one clock, so another time with other names is another ballot
    return other.distance(new)


def _changed(old: Sighting, new: Sighting) -> str:
    return f"同一帖先读到的是「{'、'.join(old.names)}」，现在是「{'、'.join(new.names)}」。"
