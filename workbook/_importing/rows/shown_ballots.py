"""A ballot as one source shows it, and the note of it in the 导入记录 column."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from urllib.parse import quote, unquote

from ....engine._model.names import NameBook
from ....engine._model.records import Channel
from ....engine._model.rulebook import Machine
from ..._sheets.dates import Stamp
from ..._sheets.stamps import agree, finer, gap, stamp_of, stamp_text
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

    def same_names(self, other: "ShownBallot") -> bool:
        return set(self.names) == set(other.names)

    def same_floor(self, other: "ShownBallot") -> bool:
        return self.floor is not None and self.floor == other.floor

    def is_again(self, other: "ShownBallot") -> bool:
        """Whether one source is showing the same voter's same post twice, perhaps in another format or edited."""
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

    def distance(self, other: "ShownBallot") -> tuple[bool, bool, timedelta, bool] | None:
        """How unlike two sources show a voter's ballot, for sorting; None if these are two ballots."""
        apart = gap(self.time, other.time)
        close = apart <= _CLOCKS_APART if apart is not None else self.same_floor(other)
        if not close and not self.same_names(other):
            return None
        return not close, not self.same_names(other), apart or timedelta(0), not self.same_floor(other)

    def updated(self, newer: "ShownBallot") -> "ShownBallot":
        """With what a second look at the same post adds. An edit cannot be undone, so an older copy changes nothing."""
        return replace(
            self,
            names=self.names if self.edited and not newer.edited else newer.names,
            floor=self.floor or newer.floor,
            time=finer(self.time, newer.time),
            edited=self.edited or newer.edited,
            struck=self.struck or newer.struck,
        )


def merged(shown: Iterable[ShownBallot], prevails: Machine) -> ShownBallot:
    """The one ballot that a row's sources amount to."""
    first, *others = sorted(shown, key=lambda ballot: ballot.channel is not Channel.MACHINE)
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
    """Such as 第2轮｜版面｜9楼｜2026-01-07 20:40:39｜甲｜乙、丙｜已编辑. Saved workbooks hold this format."""
    return _BETWEEN.join(
        _WITHIN.join(
            [
                f"第{seen.round}轮",
                seen.channel,
                f"{seen.floor}楼" if seen.floor else "",
                stamp_text(seen.time),
                seen.voter.translate(_ESCAPES),
                "、".join(name.translate(_ESCAPES) for name in seen.names),
                *(["已编辑"] if seen.edited else []),
                *(["作废"] if seen.struck else []),
            ]
        )
        for seen in sorted(shown, key=lambda ballot: ballot.channel is not Channel.MACHINE)
    )


def from_import_note(text: str, roster: NameBook) -> list[ShownBallot]:
    """Whatever is no such note is passed over."""
    found = []
    for part in text.split(_BETWEEN):
        fields = part.split(_WITHIN)
        if len(fields) >= 6 and fields[1] in tuple(Channel) and (round := maybe(as_round, fields[0])) is not None:
            _, channel, floor, time, voter, names, *flags = fields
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
                )
            )
    return found
