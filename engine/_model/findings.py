"""A problem as a value: what is wrong, where it was typed and how to mend it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from .codes import Code
from .columns import Heading


class Level(StrEnum):
    ERROR = "error"  # going on would force a guess
    WARNING = "warning"  # the rules settle it, but the referee should look
    INFO = "info"


class Place(NamedTuple):
    """A cell such as 投票 D9, or a whole sheet."""

    sheet: str
    cell: str | None = None

    def __str__(self) -> str:
        return f"{self.sheet} {self.cell}" if self.cell else self.sheet


@dataclass(frozen=True, slots=True)
class Source:
    """The row that a record was read from."""

    sheet: str
    row: int
    columns: Mapping[Heading, str] = field(default_factory=dict, compare=False)  # heading -> column letter

    def at(self, heading: Heading) -> Place:
        """The row's first cell stands in for an optional column that the sheet lacks."""
        return Place(self.sheet, f"{self.columns.get(heading, 'A')}{self.row}")


@dataclass(frozen=True, slots=True)
class Finding:
    level: Level
    code: Code
    place: Place
    problem: str
    remedy: str = ""
    round: int | None = None  # None concerns the whole game, so an error holds up every round
    critical: bool = False  # a warning that looks like a slip, and may change who goes out or give a secret away
    stakes: str = ""  # who would go out instead, had the other thing been meant
    suggestion: datetime | str | None = None  # what the cell was probably meant to hold

    @property
    def message(self) -> str:
        return self.problem + self.stakes + self.remedy

    def holds_up(self, round: int) -> bool:
        return self.level is Level.ERROR and (self.round or 0) <= round


def error(code: Code, place: Place, problem: str, remedy: str, round: int | None = None) -> Finding:
    return Finding(Level.ERROR, code, place, problem, remedy, round)


def warning(code: Code, place: Place, problem: str, remedy: str, round: int | None = None) -> Finding:
    return Finding(Level.WARNING, code, place, problem, remedy, round)


def critical(
    code: Code, place: Place, problem: str, remedy: str, round: int | None = None, stakes: str = ""
) -> Finding:
    return Finding(Level.WARNING, code, place, problem, remedy, round, True, stakes)


def info(code: Code, place: Place, problem: str, remedy: str = "", round: int | None = None) -> Finding:
    return Finding(Level.INFO, code, place, problem, remedy, round)
