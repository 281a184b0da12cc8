"""The pattern of one variant of a tune."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from .._phonology.rhymes import EITHER, LEVEL, OBLIQUE

USUALLY_LEVEL, USUALLY_OBLIQUE = "○", "●"
_RESCUABLE_LINE = "(.仄)?[平中]平[仄中]仄平"


@dataclass(frozen=True)
class Phrasing:
    """Where the lines of a text or of a tune end, as bit masks over its characters."""

    length: int
    breaks: int
    optional: int = 0
    """Pauses that one editor marks and another does not."""

    @classmethod
    def of(cls, lengths: Iterable[int], optional: Iterable[int] = ()) -> "Phrasing":
        length = breaks = 0
        for size in lengths:
            length += size
            breaks |= 1 << length - 1
        return cls(length, breaks, mask(optional))

    @property
    def ends(self) -> list[int]:
        return positions(self.breaks)

    @cached_property
    def lines(self) -> list[int]:
        """A mask for each line."""
        return [mask(range(before + 1, end + 1)) for before, end in pairwise([-1, *self.ends])]


class RhymeSet(NamedTuple):
    """Positions that share one 部. They may differ in tone, as in 西江月 (叶韵)."""

    required: tuple[int, ...]
    usual: tuple[int, ...] = ()
    """Positions where failing to rhyme is only a doubt."""


class Refrain(NamedTuple):
    """叠韵: the `length` characters that end at `end` repeat those that end at `source`."""

    end: int
    source: int
    length: int
    required: bool = True


class Alternative(NamedTuple):
    """Another way that some poets have with one line, turning the tones at all of `places` (a mask) together."""

    places: int
    examples: int


@dataclass(frozen=True)
class Variant:
    """One 体 of a tune."""

    tones: str
    """For each character 平, 仄 or 中; ○ and ● are 平 and 仄 on evidence too thin to call a breach a fault."""
    phrasing: Phrasing
    rhymes: tuple[RhymeSet, ...]
    refrains: tuple[Refrain, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    examples: int = 0
    """How many classical poems have this variant; 0 in a book that does not say."""
    evidence: str = ""
    """For each character, how many examples have 平 and how many 仄, as in `409/3 12/400`."""

    @property
    def thin(self) -> bool:
        """It rests on one or two poems."""
        return 0 < self.examples <= 2

    @cached_property
    def rhymed(self) -> frozenset[int]:
        return frozenset(at for rhyme_set in self.rhymes for at in rhyme_set.required + rhyme_set.usual)

    @cached_property
    def pattern(self) -> str:
        """平, 仄 or 中 for each character, however thin the evidence."""
        return self.tones.replace(USUALLY_LEVEL, LEVEL).replace(USUALLY_OBLIQUE, OBLIQUE)

    @cached_property
    def rescuable(self) -> list[int]:
        """Where 平平仄仄平 starts, in each regulated line of five or seven characters that ends so."""
        lines = pairwise([0, *(end + 1 for end in self.phrasing.ends)])
        return [stop - 5 for start, stop in lines if re.fullmatch(_RESCUABLE_LINE, self.pattern[start:stop])]

    @cached_property
    def masks(self) -> tuple[int, int, int, int]:
        """Where it needs 平, needs 仄, usually has 平 and usually has 仄."""
        return (
            marked(self.tones, LEVEL),
            marked(self.tones, OBLIQUE),
            marked(self.tones, USUALLY_LEVEL),
            marked(self.tones, USUALLY_OBLIQUE),
        )

    def fixed_tone(self, position: int) -> str:
        """平 or 仄 where the other would be a fault, and otherwise 中."""
        return self.tones[position] if self.tones[position] in (LEVEL, OBLIQUE) else EITHER

    def counts(self, position: int) -> tuple[int, int]:
        level, oblique = self._evidence[position].split("/") if self.evidence else ("0", "0")
        return int(level), int(oblique)

    @cached_property
    def _evidence(self) -> list[str]:
        return self.evidence.split()


def mask(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


def marked(marks: str, mark: str) -> int:
    """The mask of the places in `marks` that hold `mark`."""
    return int("0" + "".join(["1" if each == mark else "0" for each in reversed(marks)]), 2)


def positions(bits: int) -> list[int]:
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return found
