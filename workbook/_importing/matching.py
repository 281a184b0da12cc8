"""Finds the row that each imported ballot belongs to, so that one ballot never takes two rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...engine._model.names import fold
from ...engine._model.records import Channel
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
    is_known: bool = False  # an earlier import read the same names in this post, and raised its doubts then

    def absorbed_by(self, earlier: Sighting) -> Sighting:
        """An earlier sighting of the same post, with what this one adds."""
        updated = earlier.updated(self.sighting)
        if not earlier.same_names(updated):
            self.doubts.append(
                f"同一帖先读到的是「{'、'.join(earlier.names)}」，现在是「{'、'.join(updated.names)}」。"
            )
        self.fate = Fate.DUPLICATE if updated == earlier else Fate.MERGED
        return updated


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
        fresh: dict[str, list[Arrival]] = defaultdict(list)  # by voter
        repeats: dict[Arrival, Arrival] = {}  # each with the first of its kind
        for arrival in arrivals:
            own = fresh[fold(arrival.sighting.voter)]
            if self._recognise(arrival):
                continue
            if first := next((a for a in own[-_MOST_COMPARED:] if a.sighting.is_again(arrival.sighting)), None):
                first.sighting = arrival.absorbed_by(first.sighting)
                first.barred = first.barred and arrival.barred
                repeats[arrival] = first
            else:
                own.append(arrival)
        for own in fresh.values():
            self._pair(own)
        for arrival in arrivals:
            if arrival in repeats:
                arrival.row = repeats[arrival].row
            elif arrival.row is None and not arrival.barred:
                self._start_row(arrival)
            if arrival.row and arrival.fate is not Fate.DUPLICATE and not arrival.is_known:
                arrival.row.doubts += arrival.doubts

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
        arrival.row, row.seen[new.channel] = row, arrival.absorbed_by(old)
        arrival.is_known = old.same_names(row.seen[new.channel])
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
