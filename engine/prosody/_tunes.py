"""Tunes, their variants, and the books that hold them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ._rhymes import LEVEL, OBLIQUE
from ._tables import simplified

USUALLY_LEVEL, USUALLY_OBLIQUE = "○", "●"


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


@dataclass(frozen=True)
class RhymeSet:
    """Positions that share one 部. They may differ in tone, as in 西江月 (叶韵)."""

    required: tuple[int, ...]
    usual: tuple[int, ...] = ()
    """Positions where failing to rhyme is only a doubt."""


@dataclass(frozen=True)
class Refrain:
    """叠韵: the `length` characters that end at `end` repeat those that end at `source`."""

    end: int
    source: int
    length: int
    required: bool = True


@dataclass(frozen=True)
class Alternative:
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

    @cached_property
    def masks(self) -> tuple[int, int, int, int]:
        """Where it needs 平, needs 仄, usually has 平 and usually has 仄."""
        return (
            marked(self.tones, LEVEL),
            marked(self.tones, OBLIQUE),
            marked(self.tones, USUALLY_LEVEL),
            marked(self.tones, USUALLY_OBLIQUE),
        )

    def counts(self, position: int) -> tuple[int, int]:
        level, oblique = self.evidence.split()[position].split("/") if self.evidence else ("0", "0")
        return int(level), int(oblique)


@dataclass(frozen=True, eq=False)
class Tune:
    """A book's entry. The patterns are read only when a poem needs them."""

    name: str
    aliases: tuple[str, ...]
    lengths: frozenset[int]
    """The lengths by which an untitled poem may find it."""
    variants: Callable[[], Sequence[Variant]]


class TuneBook:
    """A named collection of tunes: the built-in one, the 词谱 sheet, or a folder of 钦定词谱."""

    def __init__(self, title: str, tunes: Iterable[Tune]) -> None:
        self.title = title
        self.tunes = tuple(tunes)

    def named(self, name: str) -> list[Tune]:
        """The tunes that go by a name, its own tune first: 乌夜啼 is one tune, and another name of 相见欢."""
        return self._by_name.get(simplified(name), [])

    def of_length(self, length: int) -> list[Tune]:
        return self._by_length.get(length, [])

    @cached_property
    def _by_name(self) -> dict[str, list[Tune]]:
        index: dict[str, list[Tune]] = {}
        for name, tune in [(t.name, t) for t in self.tunes] + [(a, t) for t in self.tunes for a in t.aliases]:
            index.setdefault(simplified(name), []).append(tune)
        return index

    @cached_property
    def _by_length(self) -> dict[int, list[Tune]]:
        index: dict[int, list[Tune]] = {}
        for tune in self.tunes:
            for length in tune.lengths:
                index.setdefault(length, []).append(tune)
        return index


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
