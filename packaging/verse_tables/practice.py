"""How Tang and Song 律诗 use each character: a check on the rhyme books, which have gaps and misprints."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from fengyun.engine.prosody._phonology.rhymes import LEVEL, OBLIQUE, TONE_OF

from .corpus import Work

_EIGHT_LINES = re.compile(r"(\w{5}，\w{5}。){4}|(\w{7}，\w{7}。){4}")


@dataclass
class Usage:
    tones: Counter[str] = field(default_factory=Counter)
    rhymes: Counter[str] = field(default_factory=Counter)


def count_usage(poems: Iterable[Work], rhymes: Mapping[str, set[str]]) -> dict[str, Usage]:
    """Count a character only where the rest of its poem is faultless, so that its place fixes its tone."""
    tones = {glyph: {LEVEL if TONE_OF[r] == LEVEL else OBLIQUE for r in listed} for glyph, listed in rhymes.items()}
    usage: defaultdict[str, Usage] = defaultdict(Usage)
    for text in sorted({poem.text for poem in poems if _EIGHT_LINES.fullmatch(poem.text)}):
        width = len(text) // 8 - 1
        for opening in (0, 1):
            slots = _strict_slots(width, opening)
            wrong = [(at, tone) for at, tone in slots if tone not in tones.get(text[at], tone)]
            if len(wrong) <= 1:
                for at, tone in wrong or slots:
                    usage[text[at]].tones[tone] += 1
                _count_rhymes(text[2 * width :: 2 * width + 2], rhymes, usage)
    return dict(usage)


def _count_rhymes(ends: str, rhymes: Mapping[str, set[str]], usage: defaultdict[str, Usage]) -> None:
    for at, glyph in enumerate(ends):
        shared = set.intersection(*(rhymes.get(other, set()) for other in ends[:at] + ends[at + 1 :]))
        if len(level := [rhyme for rhyme in shared if TONE_OF[rhyme] == LEVEL]) == 1:
            usage[glyph].rhymes[level[0]] += 1


@cache
def _strict_slots(width: int, opening: int) -> list[tuple[int, str]]:
    """The places in a punctuated 律诗 that no licence touches."""
    slots = []
    for line in range(8):
        start = line * (width + 1)
        # 拗救 moves the last stressed place of an odd line.
        for beat, at in enumerate(range(1, width - 1 if line % 2 else width - 2, 2)):
            slots.append((start + at, (LEVEL, OBLIQUE)[(opening + (line + 1) // 2 + beat) % 2]))
        if line:
            slots.append((start + width - 1, LEVEL if line % 2 else OBLIQUE))
    return slots
