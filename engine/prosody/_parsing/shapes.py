"""Whether a stretch of text has the lines of a 诗 or of a tune, whatever its tones."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from .._datafiles import simplified
from .._tunebooks.builtin import builtin_book, phrasings
from .._tunebooks.variant import Phrasing, positions
from .pieces import Piece, han

SHI_FORM = "[五七]言?(?:排律|律[诗詩]?|[绝絕]句?|排)|排律|[绝絕]句|律[诗詩]"
_TITLE_TRIMMINGS = "^(?:调寄|词牌)|(?:[其之].|[一二三四五六七八九十两][首阕则章]|并序)$"
_DIGITS = "一二两兩三四五六七八九十0-9"
_LONGEST_REGULAR_SHI = 56
SHORTEST_TUNE, LONGEST_TUNE = 16, 240
LONGEST_SLIP = 8
"""A poem that misses its tune's length by more is something else."""
LONGEST_LINE = 9
"""A longer clause is several lines with the punctuation left out."""


@dataclass(frozen=True, slots=True)
class Shape:
    """The punctuation of a text, as bit masks over its characters."""

    length: int = 0
    breaks: int = 0
    light: int = 0
    run_on: int = 0

    @classmethod
    def of(cls, pieces: Iterable[Piece]) -> "Shape":
        length = breaks = light = run_on = 0
        for piece in pieces:
            for pause in piece.light_pauses():
                light |= 1 << length + pause
            for clause in piece.clauses:
                if len(clause) > LONGEST_LINE:
                    run_on |= (1 << len(clause)) - 1 << length
                length += len(clause)
                breaks |= 1 << length - 1
        return cls(length, breaks, light, run_on)

    def __add__(self, other: "Shape") -> "Shape":
        shift = self.length
        return Shape(
            shift + other.length,
            self.breaks | other.breaks << shift,
            self.light | other.light << shift,
            self.run_on | other.run_on << shift,
        )

    @property
    def line_ends(self) -> int:
        last = 1 << self.length - 1
        return self.breaks & ~self.light | last

    def stray(self, phrasing: Phrasing) -> int:
        """Where the text pauses and the form does not."""
        return self.breaks & ~(self.light | phrasing.breaks | phrasing.optional)

    def missed(self, phrasing: Phrasing) -> int:
        """Where the form pauses and the text does not."""
        if self.run_on.bit_count() * 3 > self.length:
            return 0
        return phrasing.breaks & ~(phrasing.optional | self.breaks | self.run_on)

    def misfit(self, phrasing: Phrasing) -> int:
        return (self.stray(phrasing) | self.missed(phrasing)).bit_count()

    def tolerance(self, titled: bool) -> int:
        """Poets and editors move a comma here and there; a title that names the tune earns more trust."""
        return 4 + self.length // 12 if titled else self.length // 20

    def shi_widths(self) -> list[int]:
        """The line lengths with which it reads as four or more lines of 诗."""
        return [
            width
            for width in (7, 5)
            if self.length % (2 * width) == 0
            and self.length >= 4 * width
            and not self.missed(lines := even_lines(width, self.length // width))
            and self.stray(lines).bit_count() <= (not self.run_on)
        ]

    def line_lengths(self) -> list[int]:
        ends = positions(self.breaks & ~self.light)
        return [end - before for before, end in pairwise([-1, *ends])]

    def nearly_shi(self) -> bool:
        """A 绝句 or 律诗 but for one line that is a character out."""
        sizes = self.line_lengths()
        return len(sizes) in (4, 8) and any(sum(abs(size - width) for size in sizes) == 1 for width in (5, 7))

    def tune_misfit(self, titled: Sequence[str]) -> tuple[int, bool]:
        """How far it is from the nearest built-in tune, and whether that is one of the `titled` tunes."""
        tunes = phrasings(self.length)
        own = min((self.misfit(phrasing) for name, phrasing in tunes if name in titled), default=LONGEST_TUNE)
        if own <= self.tolerance(titled=True):
            return own, True
        return min((self.misfit(phrasing) for _, phrasing in tunes), default=LONGEST_TUNE), False


@cache
def even_lines(width: int, count: int) -> Phrasing:
    return Phrasing.of([width] * count)


@lru_cache(maxsize=1024)
def title_words(title: str) -> tuple[str, ...]:
    """The words of a title that could be a tune's name: 调寄浣溪沙二首·春 gives 浣溪沙 and 春."""
    words = map(han, re.split(r"[\W\d_]+", simplified(title)))
    trimmed = (re.sub(_TITLE_TRIMMINGS, "", word) for word in words)
    return tuple(filter(None, trimmed))


@lru_cache(maxsize=1024)
def tunes_in(title: str) -> tuple[str, ...]:
    """The built-in tunes that the words of a title can mean."""
    return tuple(tune.name for word in title_words(title) for tune in builtin_book().named(word))


def gap_to_tunes(length: int, names: Iterable[str]) -> int:
    """By how many characters a length misses the nearest variant of these built-in tunes."""
    lengths = (known for name in names for known in builtin_book().named(name)[0].lengths)
    return min((abs(known - length) for known in lengths), default=LONGEST_TUNE)


def names_shi_form(title: str) -> bool:
    return bool(re.search(SHI_FORM, title))


def promises_several(title: str, room: int = LONGEST_TUNE) -> bool:
    """忆江南二首, but not 第二首, 二首 其一, or more poems than there is room for in so many characters."""
    count = re.search(rf"(?<![第{_DIGITS}])([{_DIGITS}]+)[首阕闋则則章](?!.*[之其选選录錄第]\W?[{_DIGITS}])", title)
    if not count or count[1] in ("一", "1"):
        return False
    return count[1] in ("二", "两", "兩", "2") or room > _LONGEST_REGULAR_SHI
