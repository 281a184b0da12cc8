"""Finds the row that each imported ballot belongs to, so that one ballot never takes two rows."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field

from ....engine._model.names import fold
from ....engine._model.records import Channel
from ..._sheets.stamps import agree, gap, stamp_text
from .ballot_rows import BallotRow
from .plan import Fate
from .post_index import PostIndex
from .shown_ballots import ShownBallot


@dataclass(eq=False)
class IncomingBallot:
    """A ballot on its way to a row."""

    ballot: ShownBallot
    why_no_new_row: str = ""  # why it may join a row but not start one
    doubts: list[str] = field(default_factory=list)
    row: BallotRow | None = None
    fate: Fate = Fate.NEEDS_LOOK
    is_known: bool = False  # an earlier import read the same names in this post, and raised its doubts then

    def absorbed_by(self, earlier: ShownBallot) -> ShownBallot:
        """The same post as it was shown earlier, with what this one adds."""
        updated = earlier.updated(self.ballot)
        if not earlier.same_names(updated):
            then, now = "、".join(earlier.names), "、".join(updated.names)
            self.doubts.append(f"同一帖先读到的是「{then}」，现在是「{now}」。")
        if gap(earlier.time, updated.time):  # one of the two pages did not show its zone
            self.doubts.append(f"同一楼先读到的时间是 {stamp_text(earlier.time)}，现在是 {stamp_text(updated.time)}。")
        self.fate = Fate.DUPLICATE if updated == earlier else Fate.MERGED
        return updated


class RoundRows:
    """One round's rows, old and new."""

    def __init__(self, rows: Iterable[BallotRow]) -> None:
        self.rows: list[BallotRow] = []
        self._index: PostIndex[BallotRow] = PostIndex()
        for row in rows:
            self._add(row)

    def _near(self, ballot: ShownBallot) -> list[BallotRow]:
        return self._index.near(ballot.voter, ballot.floor, ballot.time)

    def typed_for(self, post: ShownBallot) -> BallotRow | None:
        """The row that already settles a post which could not be read: its voter's, at its floor or time."""
        rows = ((row, row.cells) for row in self._near(post) if row.cells and not row.seen and not row.is_proxy)
        return next((row for row, cells in rows if cells.same_floor(post) or agree(cells.time, post.time)), None)

    def row_with(self, ballot: ShownBallot) -> BallotRow | None:
        """The row of this very post, whatever names are read in it now."""
        for row in self._near(ballot):
            for shown in filter(None, (row.seen.get(ballot.channel), row.cells)):
                if agree(shown.time, ballot.time) if shown.time and ballot.time else shown.same_floor(ballot):
                    return row
        return None

    def has(self, ballot: ShownBallot) -> bool:
        row = self.row_with(ballot)
        return bool(row and any(shown and shown.same_names(ballot) for shown in (row.cells, *row.seen.values())))

    def admit(self, incoming: Sequence[IncomingBallot]) -> None:
        """Give rows to the ballots of one channel."""
        fresh: list[IncomingBallot] = []
        index: PostIndex[IncomingBallot] = PostIndex()
        repeats: dict[IncomingBallot, IncomingBallot] = {}  # each with the first of its kind
        shown = {(fold(each.ballot.voter), each.ballot.floor) for each in incoming}
        for each in incoming:
            if self._recognise(each, shown):
                continue
            new = each.ballot
            earlier = index.near(new.voter, new.floor, new.time)
            if first := next((other for other in earlier if other.ballot.is_again(new)), None):
                first.ballot = each.absorbed_by(first.ballot)
                first.why_no_new_row = first.why_no_new_row and each.why_no_new_row
                repeats[each] = first
            else:
                fresh.append(each)
                index.add(each, new.voter, new.floor, new.time)
        self._pair(fresh)
        for each in incoming:
            if each in repeats:
                each.row = repeats[each].row
            elif each.row is None and not each.why_no_new_row:
                self._start_row(each)
            if each.row and each.fate is not Fate.DUPLICATE and not each.is_known:
                each.row.doubts += each.doubts

    def _add(self, row: BallotRow) -> None:
        self.rows.append(row)
        for shown in filter(None, (row.cells, *row.seen.values())):
            self._index.add(row, shown.voter, shown.floor, shown.time)

    def _recognise(self, each: IncomingBallot, shown: Container[tuple[str, int | None]]) -> bool:
        """Whether an earlier import has brought this post; if so, take what this one adds.

        `shown` has the voter and the floor of every ballot in this import.
        """
        new = each.ballot
        known = [(row, old) for row in self._near(new) if (old := row.seen.get(new.channel))]
        his = [(row, old) for row, old in known if fold(old.voter) == fold(new.voter)]
        displaced = [(row, old) for row, old in his if (fold(old.voter), old.floor) not in shown]
        again = [(row, old) for row, old in his if old.is_again(new)]
        again = again or [(row, old) for row, old in displaced if old.may_have_moved_to(new)]
        if not again:
            return False
        row, old = min(again, key=lambda pair: (not pair[1].same_floor(new), pair[1].names != new.names))
        each.row, row.seen[new.channel] = row, each.absorbed_by(old)
        each.is_known = old.same_names(row.seen[new.channel]) and not gap(old.time, new.time)
        return True

    def _pair(self, incoming: Sequence[IncomingBallot]) -> None:
        """Join ballots to rows from the other source or the referee's hand, the likest pair first."""
        pairs = [
            (distance, each, row)
            for each in incoming
            for row in self._near(each.ballot)
            if (distance := _distance(each.ballot, row)) is not None
        ]
        for _, each, row in sorted(pairs, key=lambda pair: pair[0]):
            new = each.ballot
            if each.row is None and new.channel not in row.seen:
                typed = row.cells if "方式" in row.texts and not row.seen else None
                if typed and typed.channel is not new.channel:  # the referee typed it from the other source
                    row.seen[typed.channel] = row.noted[typed.channel] = typed
                row.seen[new.channel] = new
                each.row, each.fate = row, Fate.MERGED

    def _start_row(self, each: IncomingBallot) -> None:
        new = each.ballot
        unmatched = [row for row in self._near(new) if new.channel not in row.seen and not row.is_proxy]
        if unmatched and new.channel is not Channel.PROXY:
            each.doubts.append("此人另有一张手填的或来自另一边的票，和这张对不上，已当作两张票。请看是不是同一张。")
        shown_before = (row.seen.get(new.channel) for row in self._near(new))
        on_its_floor = [old for old in shown_before if old and old.same_floor(new)]
        if new.channel is Channel.BOARD and not all(old.pid and new.pid for old in on_its_floor):
            each.doubts.append("此人在同一楼已经有一张票，时间却不同，已当作两张票。是同一张的，请把不对的那张作废。")
        each.row, each.fate = BallotRow({new.channel: new}), Fate.IMPORTED
        self._add(each.row)


def _distance(new: ShownBallot, row: BallotRow) -> tuple[object, ...] | None:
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
