"""A ballot as one source shows it, and the note of it in the 导入记录 column."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from urllib.parse import quote, unquote

from ....engine._model.names import NameBook
from ....engine._model.records import Channel
from ....engine._model.rulebook import Machine
from ..._sheets.dates import Stamp
from ..._sheets.doubt_sheet import EDITED_AT, GONE_AT
from ..._sheets.stamps import agree, finer, gap, moment_of, stamp_of, stamp_text
from ..._sheets.values import as_floor, as_round, maybe
from ..votes.typed_names import resolved

_CLOCKS_APART = timedelta(minutes=10)  # further apart than this, different names make different ballots
_BETWEEN, _WITHIN = "‖", "｜"
_ESCAPES = str.maketrans({char: quote(char) for char in (_BETWEEN, _WITHIN, "、", "%")})  # for names that hold them


@dataclass(frozen=True, slots=True)
class ShownBallot:
    round: int
    channel: Channel
    voter: str
    names: tuple[str, ...]
    floor: int | None = None
    time: Stamp | None = None
    edited: bool = False
    struck: bool = False
    edited_at: datetime | None = None
    # Learning these of a ballot leaves it the same ballot.
    pid: int | None = field(default=None, compare=False)
    uid: int | None = field(default=None, compare=False)
    gone_at: datetime | None = field(default=None, compare=False)  # the time of the page that no longer showed it

    def same_names(self, other: "ShownBallot") -> bool:
        return set(self.names) == set(other.names)

    def same_floor(self, other: "ShownBallot") -> bool:
        return self.floor is not None and self.floor == other.floor

    def is_again(self, other: "ShownBallot") -> bool:
        """Whether one source is showing the same voter's same post twice, perhaps in another format or edited."""
        if self.pid and other.pid:
            return self.pid == other.pid
        both_numbered = None not in (self.floor, other.floor)
        if not (self.time and other.time):
            return self.same_floor(other) if both_numbered else self.same_names(other)
        if not agree(self.time, other.time):
            return False
        if self.same_floor(other):
            return True
        # Floors move when a post is deleted, and a machine may number its lines afresh; but within one minute
        # two floors of a thread are two posts.
        rough = self.time.rough or other.time.rough
        return self.same_names(other) and not (rough and both_numbered and self.channel is Channel.BOARD)

    def may_have_moved_to(self, other: "ShownBallot") -> bool:
        """Whether this post may be the other, moved up by a deletion, where neither pids nor seconds can tell."""
        if (self.pid and other.pid) or gap(self.time, other.time) or not self.same_names(other):
            return False
        return self.channel is Channel.BOARD and 0 < (other.floor or 0) < (self.floor or 0)

    def distance(self, other: "ShownBallot") -> tuple[bool, bool, timedelta, bool] | None:
        """How unlike two sources show a voter's ballot, for sorting; None if these are two ballots."""
        apart = gap(self.time, other.time)
        close = apart <= _CLOCKS_APART if apart is not None else self.same_floor(other)
        if not close and not self.same_names(other):
            return None
        return not close, not self.same_names(other), apart or timedelta(0), not self.same_floor(other)

    def updated(self, newer: "ShownBallot") -> "ShownBallot":
        """With what a second look at the same post adds. An edit cannot be undone, so an older copy changes nothing."""
        edits = list(filter(None, (self.edited_at, newer.edited_at)))
        is_older = (self.edited and not newer.edited) or edits != sorted(edits)
        floors = list(filter(None, (self.floor, newer.floor)))
        moves_up = self.channel is Channel.BOARD or newer.pid
        return replace(
            self,
            names=self.names if is_older else newer.names,
            floor=min(floors if moves_up else floors[:1], default=None),
            edited_at=max(edits, default=None),
            pid=self.pid or newer.pid,
            uid=self.uid or newer.uid,
            time=newer.time if gap(self.time, newer.time) else finer(self.time, newer.time),
            edited=self.edited or newer.edited,
            struck=self.struck or newer.struck,
        )


def merged(shown: Iterable[ShownBallot], prevails: Machine) -> ShownBallot:
    """The one ballot that a row's sources amount to."""
    first, *others = _machine_first(shown)
    if not others:
        return first
    machine, board = first, others[0]
    return replace(
        machine,
        names=machine.names if prevails is Machine.RECORD else board.names,
        floor=board.floor or machine.floor,
        time=machine.time or board.time,
        edited=machine.edited or board.edited,
        struck=machine.struck or board.struck,
    )


def import_note(shown: Iterable[ShownBallot]) -> str:
    """Such as 第2轮｜版面｜9楼｜2026-01-07 20:40:39｜甲｜乙、丙｜已编辑｜pid 503. Saved workbooks hold this format."""
    return _BETWEEN.join(map(_note_of, _machine_first(shown)))


def _machine_first(shown: Iterable[ShownBallot]) -> list[ShownBallot]:
    return sorted(shown, key=lambda ballot: ballot.channel is not Channel.MACHINE)


def _note_of(seen: ShownBallot) -> str:
    floor = f"{seen.floor}楼" if seen.floor else ""
    names = "、".join(name.translate(_ESCAPES) for name in seen.names)
    fields = [f"第{seen.round}轮", seen.channel, floor, stamp_text(seen.time), seen.voter.translate(_ESCAPES), names]
    flags = {"已编辑": seen.edited, "作废": seen.struck}
    facts = {"pid": seen.pid, "uid": seen.uid, EDITED_AT: seen.edited_at, GONE_AT: seen.gone_at}
    fields += [flag for flag, is_set in flags.items() if is_set]
    fields += [f"{label} {fact}" for label, fact in facts.items() if fact]
    return _WITHIN.join(fields)


def from_import_note(text: str, roster: NameBook) -> list[ShownBallot]:
    """Whatever is no such note is passed over."""
    found = []
    for part in text.split(_BETWEEN):
        fields = part.split(_WITHIN)
        if len(fields) >= 6 and fields[1] in tuple(Channel) and (round := maybe(as_round, fields[0])) is not None:
            _, channel, floor, time, voter, names, *flags = fields
            facts = {label: fact for label, _, fact in (flag.partition(" ") for flag in flags)}
            numbers = {label: int(fact[:18]) for label, fact in facts.items() if fact.isdecimal()}
            found.append(
                ShownBallot(
                    round,
                    Channel(channel),
                    resolved(unquote(voter), roster),
                    tuple(dict.fromkeys(resolved(unquote(name), roster) for name in names.split("、"))),
                    maybe(as_floor, floor),
                    stamp_of(time),
                    edited="已编辑" in flags,
                    struck="作废" in flags,
                    edited_at=moment_of(facts.get(EDITED_AT, "")),
                    pid=numbers.get("pid"),
                    uid=numbers.get("uid"),
                    gone_at=moment_of(facts.get(GONE_AT, "")),
                )
            )
    return found
