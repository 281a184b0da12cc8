"""Derive contexts.tsv: the odds of each two-tone character's tones, by its neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import product

import numpy
from pypinyin.contrib.tone_convert import to_tone3
from pypinyin.phrases_dict import phrases_dict

from fengyun.engine.prosody._datafiles import simplified
from fengyun.engine.prosody._phonology.characters import character
from fengyun.engine.prosody._phonology.rhymes import LEVEL, OTHER_TONE

from .modern_speech import mandarin_tone
from .tone_uses import Use

_ROUNDS = 60
_PENALTIES = (0.1, 1, 2, 0.5, 0.05, 2, 0.5, 0.05, 1)
"""For each kind of feature, how strongly its weights are drawn to nothing."""
_SMALLEST_SHIFT = 4
_SETTLED = 50
"""The least odds that a dictionary word gives, in the table's tenths."""
_BEFORE, _AFTER = 0, 1


def context_rows(uses: Iterable[Use]) -> Iterator[str]:
    counts = Counter(uses)
    model, words = _Regression(counts), _settled_words(counts)
    for glyph, stressed in product(model.glyphs, (False, True)):
        alone, cells = model.alone(glyph, stressed), []
        for side in (_BEFORE, _AFTER):
            shifts = model.shifts(glyph, stressed, side)
            if _is_word(stressed, side):
                _settle(shifts, words[glyph, side], alone)
            kept = (
                f"{neighbour}{shift}" for neighbour, shift in sorted(shifts.items()) if abs(shift) >= _SMALLEST_SHIFT
            )
            cells.append(" ".join(kept))
        yield "\t".join((glyph, f"{stressed:d}", str(alone), *cells))


def _settled_words(counts: Counter[Use]) -> defaultdict[tuple[str, int], dict[str, str]]:
    """Dictionary words whose Mandarin tone gives the old one, unless the poets mostly read them otherwise.

    Today 名将 is always the general, though the poets also put the two together as "fame with".
    """
    heard: Counter[tuple[int, str, str]] = Counter()
    for use, count in counts.items():
        side, neighbour = (_BEFORE, use.before) if use.stressed else (_AFTER, use.after)
        heard[side, use.glyph + neighbour, use.tone] += count
    spoken = [
        (side, pair, mandarin_tone(said)) for side in (_BEFORE, _AFTER) for pair, said in _syllables()[side].items()
    ]
    in_mandarin = {(pair[0], tone) for _, pair, tone in spoken}
    words: defaultdict[tuple[str, int], dict[str, str]] = defaultdict(dict)
    for side, pair, tone in spoken:
        glyph, other = pair[0], OTHER_TONE[tone]
        keeps_both = (glyph, other) in in_mandarin
        may_be_entering = tone == LEVEL and any(reading.tone == "入" for reading in character(glyph).readings)
        if keeps_both and not may_be_entering and heard[side, pair, other] <= heard[side, pair, tone] + 1:
            words[glyph, side][pair[1]] = tone
    return words


def _settle(shifts: dict[str, int], tones: Mapping[str, str], alone: int) -> None:
    """Make each neighbour that forms a known word add enough to settle the word's tone."""
    for neighbour, tone in tones.items():
        fitted = shifts.get(neighbour, 0)
        if tone == LEVEL:
            shifts[neighbour] = max(fitted, _SETTLED - alone)
        else:
            shifts[neighbour] = min(fitted, -_SETTLED - alone)


def _is_word(stressed: bool, side: int) -> bool:
    """A stressed character makes a word with the one before it, and any other with the one after."""
    return stressed == (side == _BEFORE)


class _Regression:
    """A logistic regression of the tone on the character, its neighbours and the Mandarin syllable of its word."""

    def __init__(self, counts: Counter[Use]) -> None:
        features = [(*_alone(use.glyph, use.stressed), *_beside_both(use), _metre(use)) for use in counts]
        weights = _fit(features, [use.tone == LEVEL for use in counts], list(counts.values()))
        self._alone, self._sides = weights[:2], (weights[2:5], weights[5:8])
        self.glyphs = sorted(self._alone[0])
        self._neighbours: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
        for side in (_BEFORE, _AFTER):
            for pair in {*self._sides[side][0], *_syllables()[side]} - {""}:
                self._neighbours[pair[0], side].add(pair[1])

    def alone(self, glyph: str, stressed: bool) -> int:
        return _tenths(_alone(glyph, stressed), self._alone)

    def shifts(self, glyph: str, stressed: bool, side: int) -> dict[str, int]:
        neighbours = self._neighbours[glyph, side]
        return {each: _tenths(_beside(glyph, each, stressed, side), self._sides[side]) for each in neighbours}


def _tenths(features: tuple[str, ...], weights: list[dict[str, float]]) -> int:
    return round(10 * sum(weight.get(feature, 0) for feature, weight in zip(features, weights, strict=True)))


@cache
def _syllables() -> tuple[dict[str, str], dict[str, str]]:
    """How a dictionary word reads a character, with the neighbour before it or after: 将名 gives 将jiang4."""
    before, after = {}, {}
    for word, readings in sorted(phrases_dict.items()):
        syllables = [to_tone3(each[0]) for each in readings if len(each) == 1]
        if len(word) == len(syllables) == 2 and word[0] != word[1]:
            first, second = map(simplified, word)
            # A neutral tone has no number, and tells nothing.
            if syllables[1][-1].isdigit():
                before[second + first] = second + syllables[1]
            if syllables[0][-1].isdigit():
                after[first + second] = first + syllables[0]
    return before, after


def _alone(glyph: str, stressed: bool) -> tuple[str, str]:
    return glyph, f"{glyph}{stressed:d}"


def _beside(glyph: str, neighbour: str, stressed: bool, side: int) -> tuple[str, str, str]:
    """The pair; the pair at such a place; and its syllable, if the two stand where a word does."""
    if not neighbour:
        return "", "", ""
    pair = glyph + neighbour
    return pair, f"{pair}{stressed:d}", _syllables()[side].get(pair, "") if _is_word(stressed, side) else ""


def _beside_both(use: Use) -> Iterator[str]:
    for side, neighbour in enumerate((use.before, use.after)):
        yield from _beside(use.glyph, neighbour, use.stressed, side)


def _metre(use: Use) -> str:
    """The neighbours' own tones show only where the metre put the word. They are fitted, and left out of the table."""
    tones = (character(glyph).tone if glyph.isalpha() else "." for glyph in (use.before, use.after))
    return f"{''.join(tones)}{use.stressed:d}"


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
