"""Derive contexts.tsv: each two-tone character's tone by its neighbours, counted where the metre gives it away."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy
from pypinyin.phrases_dict import phrases_dict

from .._datafiles import simplified
from .._judging.scansion import ScannedPoem, unlinked
from .._parsing.shapes import even_lines
from .._phonology.characters import character, tones_of
from .._phonology.context import neighbours_of
from .._phonology.rhymes import EITHER, LEVEL, OBLIQUE
from .._standard import Standard
from .clusters import Cluster
from .corpus import Work

_COUPLETS = re.compile(r"(\w{5}，\w{5}。){2,}|(\w{7}，\w{7}。){2,}")
_FEWEST_LYRICS, _AGREEING_LYRICS = 15, 0.97
_ROUNDS = 60
_PENALTIES = (0.1, 0.4, 0.4, 0.05, 0.05, 1)
"""For each kind of feature, how strongly its weights are drawn to nothing."""
_SMALLEST_SHIFT = 4


class Use(NamedTuple):
    before: str
    glyph: str
    after: str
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
    before, after = neighbours_of(text, breaks, at)
    return Use(simplified(before), simplified(text[at]), simplified(after), tone)


def context_rows(uses: Iterable[Use]) -> Iterator[str]:
    """A logistic regression of the tone on the character, its neighbours and the Mandarin syllable of its word.

    The syllable lets a word that the poets never used follow those that they did.
    """
    counts = Counter(uses)
    syllables = _syllables()
    features = [_features(use, syllables) for use in counts]
    weights = _fit(features, [use.tone == LEVEL for use in counts], list(counts.values()))
    alone, before, after, syllable_before, syllable_after, *_ = weights
    cells: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, (pairs, spoken) in enumerate(((before, syllable_before), (after, syllable_after))):
        for pair in sorted({*pairs, *syllables[side]} - {""}):
            shift = round(10 * (pairs.get(pair, 0) + spoken.get(syllables[side].get(pair, ""), 0)))
            if abs(shift) >= _SMALLEST_SHIFT:
                cells[pair[0]][side].append(f"{pair[1]}{shift}")
    for glyph in sorted(alone):
        yield "\t".join((glyph, str(round(10 * alone[glyph])), *map(" ".join, cells[glyph])))


def _syllables() -> tuple[dict[str, str], dict[str, str]]:
    """How a dictionary word reads a character, with the neighbour before it or after: 将名 gives 将jiàng."""
    before, after = {}, {}
    for word, readings in sorted(phrases_dict.items()):
        if len(word) == 2 and word[0] != word[1] and all(len(syllables) == 1 for syllables in readings):
            first, second = map(simplified, word)
            before[second + first] = second + readings[1][0]
            after[first + second] = first + readings[0][0]
    return before, after


def _features(use: Use, syllables: tuple[dict[str, str], dict[str, str]]) -> tuple[str, ...]:
    """The last is the neighbours' own tones. They show only where the metre put the word, so the table omits them."""
    before, after = use.before and use.glyph + use.before, use.glyph + use.after
    metre = "".join(character(glyph).tone if glyph.isalpha() else "." for glyph in (use.before, use.after))
    return use.glyph, before, after, syllables[0].get(before, ""), syllables[1].get(after, ""), metre


def _fit(features: list[tuple[str, ...]], level: list[bool], counts: list[int]) -> list[dict[str, float]]:
    """Newton steps on one kind of feature at a time. An empty feature has no weight."""
    kinds = [numpy.unique(column, return_inverse=True) for column in zip(*features, strict=True)]
    weights = [numpy.zeros(len(names)) for names, _ in kinds]
    observed, times, odds = numpy.array(level), numpy.array(counts), numpy.zeros(len(level))
    for _ in range(_ROUNDS):
        for (names, index), weight, penalty in zip(kinds, weights, _PENALTIES, strict=True):
            share = 1 / (1 + numpy.exp(-odds))
            slope = numpy.bincount(index, times * (observed - share)) - penalty * weight
            curve = numpy.bincount(index, times * share * (1 - share)) + penalty
            step = numpy.clip(slope / curve, -1, 1) * (names != "")
            weight += step
            odds += step[index]
    return [
        dict(zip(names.tolist(), weight.tolist(), strict=True))
        for (names, _), weight in zip(kinds, weights, strict=True)
    ]
