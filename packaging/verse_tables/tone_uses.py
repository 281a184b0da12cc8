"""Find the uses of two-tone characters whose tone the metre gives away."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fengyun.engine.prosody._datafiles import simplified
from fengyun.engine.prosody._judging.scansion import ScannedPoem, unlinked
from fengyun.engine.prosody._parsing.shapes import even_lines
from fengyun.engine.prosody._phonology.characters import character, tones_of
from fengyun.engine.prosody._phonology.context import context_of
from fengyun.engine.prosody._phonology.rhymes import EITHER, LEVEL, OBLIQUE
from fengyun.engine.prosody._standard import Standard

from .clusters import Cluster
from .corpus import Work

_COUPLETS = re.compile(r"(\w{5}，\w{5}。){2,}|(\w{7}，\w{7}。){2,}")
_FEWEST_LYRICS, _AGREEING_LYRICS = 15, 0.97


class Use(NamedTuple):
    before: str
    glyph: str
    after: str
    stressed: bool
    tone: str


def uses_in_shi(poems: Iterable[Work]) -> Iterator[Use]:
    """In a faultless 近体诗, a character has the tone without which there would be a fault."""
    strict = Standard(three_oblique=True)
    for punctuated in sorted({poem.text for poem in poems if _COUPLETS.fullmatch(poem.text)}):
        width, text = punctuated.index("，"), re.sub("[，。]", "", punctuated)
        breaks = even_lines(width, len(text) // width).breaks
        tones = tones_of(text, breaks)
        scanned = ScannedPoem(tones, width, LEVEL, True, strict)
        if not _is_faultless(scanned):
            continue
        for at, tone in enumerate(tones):
            if tone == EITHER and scanned.pattern[at] != EITHER and scanned.is_bound(at):
                yield _use(text, breaks, at, scanned.pattern[at])
            elif tone in (LEVEL, OBLIQUE) and _loses_its_tone_when_simplified(text[at]):
                yield _use(text, breaks, at, tone)


def _is_faultless(scanned: ScannedPoem) -> bool:
    couplets = scanned.couplets
    in_order = all(couplet.stray is None for couplet in couplets) and not any(map(unlinked, couplets, couplets[1:]))
    return in_order and not any(line.slips for line in scanned.lines)


def _loses_its_tone_when_simplified(glyph: str) -> bool:
    """幹 tells how 干 is read, wherever it stands."""
    return character(simplified(glyph)).tone == EITHER and glyph != "不"


def uses_in_ci(clusters: Iterable[Cluster]) -> Iterator[Use]:
    """At a place where nearly all the poems of a variant agree, a character has their tone."""
    for cluster in clusters:
        fixed = [at for at in range(cluster.length) if _is_fixed(cluster.counts[at])]
        for example in cluster.examples:
            breaks = sum(1 << end for end in example.ends)
            for at in fixed:
                if character(example.text[at]).tone == EITHER:
                    yield _use(example.text, breaks, at, cluster.usual(at))


def _is_fixed(count: Counter[str]) -> bool:
    heard = count[LEVEL] + count[OBLIQUE]
    return heard >= _FEWEST_LYRICS and max(count[LEVEL], count[OBLIQUE]) >= _AGREEING_LYRICS * heard


def _use(text: str, breaks: int, at: int, tone: str) -> Use:
    before, after, stressed = context_of(text, breaks, at)
    return Use(simplified(before), simplified(text[at]), simplified(after), stressed, tone)
