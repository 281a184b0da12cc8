"""Fit the tones of a 近体诗 to its line patterns, by the reading of the whole poem that has the fewest faults."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from .._phonology.rhymes import EITHER, LEVEL, OBLIQUE, OTHER_TONE
from .._poem import Kind
from .._standard import Standard

# Ties go to a wrong character before a wrong line, and to the plain pattern before a licence.
_FAULT, _WRONG_LINE, _TOLERATED, _LICENCE = 1000, 1010, 20, 1


class ScannedLine(NamedTuple):
    """One way to read a line."""

    pattern: str
    cost: int
    slips: tuple[tuple[int, Kind], ...] = ()
    """Where it breaks a rule, whether or not the standard counts that rule."""
    licence: str = ""


class Couplet(NamedTuple):
    key: str
    """The tone that the upper line's second character should have. The lower line's is the opposite."""
    stray: int | None
    """The line, 0 or 1, that follows the other line's pattern instead of opposing it (失对)."""
    lines: tuple[ScannedLine, ScannedLine]
    cost: int


class ScannedPoem:
    """`may_rhyme` says whether the first line's last character is in or next to the poem's rhyme."""

    def __init__(self, tones: str, width: int, rhyme_tone: str, may_rhyme: bool, standard: Standard) -> None:
        self._tones, self._width, self._rhyme_tone, self._may_rhyme = tones, width, rhyme_tone, may_rhyme
        self._standard = standard
        self.couplets = self._best_reading()
        self.lines = [line for couplet in self.couplets for line in couplet.lines]
        self.pattern = "".join(line.pattern for line in self.lines)

    def is_bound(self, at: int) -> bool:
        """Whether the tone that the pattern does not ask for at a place would add a fault, licences and all."""
        number = at // (2 * self._width)
        turned = self._tones[:at] + OTHER_TONE[self.pattern[at]] + self._tones[at + 1 :]
        chosen = self.couplets[number]
        other = next(each for each in self._readings(turned, number * 2 * self._width) if each.key == chosen.key)
        return other.cost - chosen.cost > _FAULT / 2

    def _best_reading(self) -> list[Couplet]:
        """Each couplet may restart the pattern at the price of one 失粘, which later lines do not pay again."""
        link_cost = _WRONG_LINE if self._standard.broken_link else _TOLERATED * 10
        paths = [(couplet.cost, [couplet]) for couplet in self._readings(self._tones, 0)]
        for at in range(2 * self._width, len(self._tones), 2 * self._width):
            steps = []
            for couplet in self._readings(self._tones, at):
                costs = [cost + link_cost * unlinked(path[-1], couplet) for cost, path in paths]
                cheapest = min(costs)
                steps.append((cheapest + couplet.cost, [*paths[costs.index(cheapest)][1], couplet]))
            paths = steps
        return min(paths, key=lambda step: step[0])[1]

    def _readings(self, tones: str, at: int) -> list[Couplet]:
        width, rhyme_tone = self._width, self._rhyme_tone
        upper, lower = tones[at : at + width], tones[at + width : at + 2 * width]
        endings = _endings(upper[-1], rhyme_tone, self._may_rhyme) if at == 0 else ((OTHER_TONE[rhyme_tone], 0),)
        return _couplets(upper, lower, endings, rhyme_tone, self._standard.three_oblique)


def _endings(last: str, rhyme_tone: str, may_rhyme: bool) -> tuple[tuple[str, int], ...]:
    """The first line may rhyme or not. To read it as rhyming when it does not costs one 出韵."""
    unrhymed = (OTHER_TONE[rhyme_tone], 0)
    if last == OTHER_TONE[rhyme_tone]:
        return unrhymed, (rhyme_tone, _LICENCE)
    # The first of equals wins, so a two-tone character that can rhyme is read as a rhyme.
    return ((rhyme_tone, 0), unrhymed) if may_rhyme else (unrhymed, (rhyme_tone, _FAULT - _LICENCE))


def unlinked(before: Couplet, after: Couplet) -> bool:
    return before.key == after.key


@lru_cache(maxsize=8192)
def _couplets(
    upper: str, lower: str, endings: tuple[tuple[str, int], ...], rhyme_tone: str, three_oblique: bool
) -> list[Couplet]:
    """The best reading of a couplet for each key. `endings` are the upper line's possible last tones, with costs."""
    found = []
    for key in (LEVEL, OBLIQUE):
        options = []
        for (end, toll), stray in product(endings, (None, 1, 0)):
            keys = (OTHER_TONE[key] if stray == 0 else key, key if stray == 1 else OTHER_TONE[key])
            readings = [(_read(upper, keys[0], end, three_oblique), _read(lower, keys[1], rhyme_tone, three_oblique))]
            if rhyme_tone == LEVEL and (rescued := _rescue(upper, lower, keys, end)):
                readings.append(rescued)
            toll += _WRONG_LINE * (stray is not None)
            options += [Couplet(key, stray, lines, toll + lines[0].cost + lines[1].cost) for lines in readings]
        found.append(min(options, key=lambda couplet: couplet.cost))
    return found


def _rescue(upper: str, lower: str, keys: tuple[str, ...], end: str) -> tuple[ScannedLine, ScannedLine] | None:
    """大拗: 仄仄平仄仄 or 仄仄仄仄仄, made good by 平 in the third place from the end of the next line."""
    wanted = (OBLIQUE, LEVEL) if len(upper) == 5 else (LEVEL, OBLIQUE)
    if keys != wanted or end != OBLIQUE or lower[-3] == OBLIQUE:
        return None
    return _match(upper, "中仄中仄仄", "拗，对句救"), _match(lower, "中平平仄平")


@lru_cache(maxsize=8192)
def _read(tones: str, key: str, end: str, three_oblique: bool) -> ScannedLine:
    """The best reading of a line with a given key and ending. Seven characters are five with two put in front."""
    tail_key = key if len(tones) == 5 else OTHER_TONE[key]
    if (tail_key, end) == (OBLIQUE, OBLIQUE):
        readings = [_match(tones, "中仄中平仄")]
    elif (tail_key, end) == (OBLIQUE, LEVEL):
        readings = [_match(tones, "中仄仄平平", naming=Kind.THREE_LEVEL)]
    elif end == LEVEL:
        first, third = tones[-5], tones[-3]
        if first == OBLIQUE and third != OBLIQUE:
            return _match(tones, "中平平仄平", "自救")
        return _match(tones, "中平中仄平" if third == LEVEL else "平平中仄平", naming=Kind.LONE_LEVEL)
    else:
        readings = [
            _match(tones, "中平平仄仄", naming=Kind.THREE_OBLIQUE, counted=three_oblique),
            _match(tones, "平平仄平仄", "用特拗（平平仄平仄）", naming=Kind.FORM, counted=False),
        ]
    return min(readings, key=lambda line: line.cost)


def _match(tones: str, tail: str, licence: str = "", naming: Kind = Kind.TONE, counted: bool = True) -> ScannedLine:
    """Compare a line with a pattern. `naming` is the rule that binds the pattern's one unstressed place."""
    pattern = tail if len(tones) == 5 else EITHER + OTHER_TONE[tail[1]] + tail
    wrong = [at for at, (have, want) in enumerate(zip(tones, pattern, strict=True)) if have == OTHER_TONE.get(want)]
    named = len(tones) - (5 if naming in (Kind.LONE_LEVEL, Kind.FORM) else 3)
    if named in wrong and naming != Kind.FORM and _moot(naming, [at - len(tones) for at in wrong]):
        wrong.remove(named)
    slips = tuple((at, naming if at == named else Kind.TONE) for at in wrong)
    cost = sum(_FAULT if counted or at != named else _TOLERATED for at in wrong)
    return ScannedLine(pattern, cost + _LICENCE * bool(licence), slips, licence if cost < _FAULT else "")


def _moot(rule: Kind, wrong: list[int]) -> bool:
    """There is no 三平尾 or 孤平 once another of the characters that would make it is itself the wrong tone."""
    involved = (-4, -1) if rule == Kind.LONE_LEVEL else (-2, -1)
    return rule != Kind.TONE and any(at in wrong for at in involved)
