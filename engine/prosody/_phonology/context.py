"""Which tone a two-tone character has beside its neighbours: 将 is 仄 in 名将 and 平 in 相将."""

from functools import cache, lru_cache
from typing import NamedTuple

from .._datafiles import rows, simplified
from .._poem import Doubt, Kind
from .characters import character
from .rhymes import EITHER, LEVEL, OTHER_TONE

LINE_END = "。"
# The table's odds are logarithms, in tenths: 30 is 20 to 1 for 平, and -30 is 20 to 1 for 仄.
_CONFIRMED, _CONTRADICTED, _RARE = 30, -25, -55
_TELLING_NEIGHBOUR = -10
# 平水韵 gives these one meaning in both tones. So it does 过 and 望 as verbs, but as nouns they are 仄.
_SAME_SENSE, _SAME_SENSE_AS_VERBS = "看听忘叹醒凭", "过望"


class Context(NamedTuple):
    before: str
    """Nothing comes before a line's first character."""
    after: str
    """A full stop comes after its last."""
    stressed: bool
    """It is the 2nd, 4th, 6th or last of its line, and so likely to end a word: 名将 and not 功名将老."""


def reading_doubt(text: str, breaks: int, at: int, wanted: str, start: int) -> Doubt | None:
    """What is left to check about a two-tone or unlisted character that passes only if it is read as `wanted`."""
    entry = character(text[at])
    if not entry.readings:
        reason = "韵表里没有这个字，请人工核对" + ("" if wanted == EITHER else f"，此处应{wanted}")
        return Doubt(start + at, Kind.UNLISTED, reason)
    glyph = simplified(entry.glyph)
    if glyph in _SAME_SENSE or (glyph in _SAME_SENSE_AS_VERBS and wanted != LEVEL):
        return None
    before, after, stressed = context_of(text, breaks, at)
    sign = 1 if wanted == LEVEL else -1
    alone, left, right = (
        sign * odds for odds in _odds(glyph, Context(simplified(before), simplified(after), stressed))
    )
    total = alone + left + right
    if total >= _CONFIRMED or (glyph in _SAME_SENSE_AS_VERBS and total > _RARE):
        return None
    needed = f"此处须读{wanted}声"
    shift, word = min((left, before + entry.glyph), (0 if after == LINE_END else right, entry.glyph + after))
    if total <= _CONTRADICTED and shift <= _TELLING_NEIGHBOUR:
        return Doubt(start + at, Kind.WORD_READING, f"在“{word}”里通常读{OTHER_TONE[wanted]}声，{needed}")
    reason = f"可平可仄（{entry.described()}），{needed}"
    if total <= _RARE:
        return Doubt(start + at, Kind.RARE_READING, f"{reason}，而前人很少这样读")
    return Doubt(start + at, Kind.TWO_TONES, reason)


def context_of(text: str, breaks: int, at: int) -> Context:
    line_start = (breaks & (1 << at) - 1).bit_length()
    ends_line = bool(breaks >> at & 1)
    before = text[at - 1] if at > line_start else ""
    return Context(before, LINE_END if ends_line else text[at + 1], ends_line or (at - line_start) % 2 == 1)


def _odds(glyph: str, context: Context) -> tuple[int, int, int]:
    """The odds of 平 for the character alone, and what each neighbour adds to them."""
    alone, left, right = _row(f"{glyph}\t{context.stressed:d}")
    return int(alone), _shift(left, context.before), _shift(right, context.after)


def _shift(cell: str, neighbour: str) -> int:
    """A cell such as `名-42 相31` is searched, which is quicker than parsing it."""
    found = cell.find(neighbour) if neighbour else -1
    return int(cell[found + 1 : found + 6].partition(" ")[0]) if found >= 0 else 0


@lru_cache(maxsize=4096)
def _row(key: str) -> list[str]:
    return _rows()[key].split("\t")[2:] if key in _rows() else ["0", "", ""]


@cache
def _rows() -> dict[str, str]:
    return {row[:3]: row for row in rows("contexts.tsv")}
