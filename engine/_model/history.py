"""What 存档 has on record, as values. It only ever feeds warnings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Self

from .columns import Heading
from .names import in_name_order
from .phrasing import score, when
from .setting import Setting


class Published(NamedTuple):
    """What a round's result told the forum."""

    exits: Mapping[str, tuple[str, str]]  # player -> role and cause
    revived: tuple[str, ...]
    tally: Mapping[str, tuple[int, int]]  # player -> full and half votes
    winner: str

    def is_like(self, other: Self) -> bool:
        """The order of names is no fact."""
        return self._replace(revived=()) == other._replace(revived=()) and set(self.revived) == set(other.revived)

    def parts(self) -> dict[str, list[str]]:
        """In words, under the items of 存档."""
        return {
            "出局": exit_parts(self.exits),
            "复活": list(in_name_order(self.revived)),
            "得票": tally_parts(self.tally),
            "胜负": [self.winner] if self.winner else [],
        }


class LastRead(NamedTuple):
    """How far the imports prove a channel to have been read."""

    time: datetime | None = None  # None if none of them shows it
    pasted: bool = False  # the source had no time of its own, and this is when it was pasted

    def __str__(self) -> str:
        if not self.time:
            return "还没有读到末尾"
        return f"{'粘贴于' if self.pasted else '票读到'} {when(self.time)}"

    def covers(self, deadline: datetime) -> bool:
        return self.time is not None and self.time >= deadline


@dataclass(frozen=True)
class History:
    published: Mapping[int, Published] = field(default_factory=dict)  # by round, unless reopened since
    rules: Mapping[Setting[Any], object] | None = None  # in force when the last round closed
    plans: Mapping[int, Mapping[str, object]] = field(default_factory=dict)  # each round's row before it began
    deal: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # role and code name, as play began
    announced: tuple[str, ...] = ()  # the players, as the opening post first named them
    terms: Mapping[str, Mapping[Heading, str]] = field(default_factory=dict)  # each role's, as play began
    # Round -> each player whom a sent post declared out or back -> whether the last such post left him out.
    declared: Mapping[int, Mapping[str, bool]] = field(default_factory=dict)
    left_out: tuple[tuple[int, str, str], ...] = ()  # round, author and words of a doubtful post that got no row
    last_closed: int = 0  # the latest round that was ever closed, reopened or not
    closed_at: Mapping[int, datetime] = field(default_factory=dict)  # when each round's result first went on record
    reads: Mapping[int, Mapping[str, LastRead]] = field(default_factory=dict)  # by round, then by channel


def exit_parts(exits: Mapping[str, tuple[str, str]]) -> list[str]:
    return [f"{name}（{'，'.join(exits[name])}）" for name in in_name_order(exits)]


def tally_parts(tally: Mapping[str, tuple[int, int]]) -> list[str]:
    return [f"{name} {score(*votes)}" for name, votes in tally.items()]


def named_parts(values: Mapping[str, object]) -> list[str]:
    return [f"{name}：{value}" for name, value in values.items()]


def setting_parts(values: Mapping[Setting[Any], object]) -> list[str]:
    return named_parts({setting.name: setting.shown(value) for setting, value in values.items()})
