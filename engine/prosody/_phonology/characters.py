"""How each character is read, in either script."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from .._datafiles import rows
from .rhymes import EITHER, LEVEL, OBLIQUE, TONE_OF, Reading

UNKNOWN = "？"
_RARE_SHARE = 0.08
_ENOUGH_USES = 20


class Character(NamedTuple):
    glyph: str
    readings: tuple[Reading, ...]
    tone: str
    """平, 仄, 中 when it has both, or ？ when the tables lack it."""
    level_uses: int
    oblique_uses: int
    """How often Tang and Song 律诗 put it where only that tone will do."""

    def rhymes(self, tone: str) -> list[str]:
        """Its 平水韵 rhymes when read in a tone."""
        return [reading.rhyme for reading in self._read(tone)]

    def groups(self, tone: str) -> list[int]:
        """Its 词林正韵 groups when read in a tone."""
        return [reading.group for reading in self._read(tone)]

    def rhyme_unknown(self, tone: str) -> bool:
        return not self.readings or any(not r.rhyme and tone in (r.tone, EITHER) for r in self.readings)

    def rarely(self, tone: str) -> bool:
        uses = self.level_uses + self.oblique_uses
        return uses >= _ENOUGH_USES and self._uses(tone) < _RARE_SHARE * uses

    def described(self, tone: str = EITHER) -> str:
        """Its readings in a tone, as a rhyme book heads them."""
        return "、".join(dict.fromkeys(reading.name for reading in self.readings if reading.has_tone(tone)))

    def _uses(self, tone: str) -> int:
        return self.level_uses if tone == LEVEL else self.oblique_uses

    def _read(self, tone: str) -> list[Reading]:
        return [reading for reading in self.readings if reading.rhyme and reading.has_tone(tone)]


@lru_cache(maxsize=32768)
def character(glyph: str) -> Character:
    entry = _entries().get(glyph)
    if entry is None:
        return Character(glyph, (), UNKNOWN, 0, 0)
    _, listed, level_uses, oblique_uses, _source = entry.split("\t")
    readings = tuple(map(_reading, listed.split()))
    level = {reading.tone == LEVEL for reading in readings}
    tone = EITHER if len(level) == 2 else LEVEL if True in level else OBLIQUE
    return Character(glyph, readings, tone, int(level_uses), int(oblique_uses))


def tones_of(text: str, ends: int) -> str:
    """The tone of each character of a poem, given the mask of its line ends."""
    tones = [character(glyph).tone for glyph in text]
    # 不 is 平 only as the question word that closes a line.
    for match in re.finditer("不", text):
        if not ends >> match.start() & 1:
            tones[match.start()] = OBLIQUE
    return "".join(tones)


@cache
def _reading(code: str) -> Reading:
    """东1 is a rhyme with its 部; a bare 平 or 仄 is a tone whose rhyme is not known."""
    return Reading(TONE_OF[code[0]], code[0], int(code[1:])) if code[1:] else Reading(code, "", 0)


@cache
def _entries() -> dict[str, str]:
    return {row[0]: row for row in rows("characters.tsv")}
