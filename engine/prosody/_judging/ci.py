"""Judge a 词 against the variants of its tune, with rhymes by 词林正韵."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import log2
from typing import NamedTuple

from .._parsing.shapes import Shape
from .._phonology.characters import UNKNOWN, Character, character, tones_of
from .._phonology.context import context_of, reading_doubt
from .._phonology.rhymes import EITHER, LEVEL, OBLIQUE, OTHER_TONE, group_name
from .._poem import Doubt, Fault, Kind, Poem
from .._tunebooks.variant import Alternative, RhymeSet, Variant, marked, positions

# In faults. A variant with few examples fixes little, and must not win for that reason alone.
_DOUBT, _MISFIT, _RARITY = 0.7, 0.6, 0.25
# In examples: with fewer, a line may have another pattern, or another pause, that none of them shows.
_ALL_PATTERNS_SEEN, _FEWEST_FOR_PAUSES = 50, 10
# A pattern that a smaller share of the examples have is more likely a misprint.
_PRECEDENT_PATTERN = 0.005
# The share of examples with 仄 that shows poets to have put 入声 for 平 at a place.
_PRECEDENT_STRESSED, _PRECEDENT_UNSTRESSED = 0.05, 0.012


class Candidate(NamedTuple):
    book: str
    tune: str
    variant: Variant


class Lyric:
    """A text prepared for comparison with many variants."""

    def __init__(self, text: str, shape: Shape) -> None:
        self.text, self.shape = text, shape
        self.tones = tones_of(text, shape.breaks | shape.run_on)
        self._level, self._oblique = marked(self.tones, LEVEL), marked(self.tones, OBLIQUE)

    def breaches(self, variant: Variant) -> tuple[int, int]:
        """Masks of the characters that go against a fixed tone, and against a usual one."""
        level, oblique, usually_level, usually_oblique = variant.masks
        fixed = level & self._oblique | oblique & self._level
        usual = usually_level & self._oblique | usually_oblique & self._level
        if fixed or usual:
            rescued = self._rescued(variant)
            fixed, usual = fixed & ~rescued, usual & ~rescued
        if not fixed:
            return 0, usual
        excused = 0
        for alternative in self.alternatives(variant):
            excused |= alternative.places & fixed
        if variant.examples:
            excused |= fixed & self._unproven(variant, fixed)
        return fixed & ~excused, usual | excused

    def _rescued(self, variant: Variant) -> int:
        """孤平自救: as in a 诗, a line that ends 平平仄仄平 may end 仄平平仄平, or 平平平仄平."""
        rescued = 0
        for first in variant.rescuable:
            third = first + 2
            if self.tones[third] != OBLIQUE:
                rescued |= 1 << first | 1 << third
        return rescued

    def _unproven(self, variant: Variant, breached: int) -> int:
        """Where the text may follow a way of writing the tune that the corpus is too small to have."""
        if variant.thin and self.shape.misfit(variant.phrasing):
            return breached
        unproven = 0
        for line in variant.phrasing.lines:
            places = positions(line & breached)
            if len(places) > 1 and sum(variant.counts(places[0])) < _ALL_PATTERNS_SEEN:
                unproven |= line
        for at in positions(breached & variant.masks[0]):
            # 以入代平 is a licence of 词, at places where poets have taken it.
            level, oblique = variant.counts(at)
            entering = any(reading.tone == "入" for reading in character(self.text[at]).readings)
            stressed = context_of(self.text, variant.phrasing.breaks, at).stressed
            share = _PRECEDENT_STRESSED if stressed else _PRECEDENT_UNSTRESSED
            if entering and oblique > share * (level + oblique):
                unproven |= 1 << at
        return unproven

    def alternatives(self, variant: Variant) -> list[Alternative]:
        """The variant's other line patterns that the text follows."""
        level, oblique = variant.masks[:2]
        kept = level & self._level | oblique & self._oblique
        turned = level & self._oblique | oblique & self._level
        attested = (a for a in variant.alternatives if a.examples >= _PRECEDENT_PATTERN * variant.examples)
        return [a for a in attested if not a.places & kept and (a.places & turned).bit_count() > 1]

    def may_be_within(self, variant: Variant, distance: float) -> bool:
        """A quick test by tones alone."""
        level, oblique, usually_level, usually_oblique = variant.masks
        against = (level | usually_level) & self._oblique | (oblique | usually_oblique) & self._level
        return _DOUBT * against.bit_count() <= distance

    def distance(self, variant: Variant) -> float:
        """How badly the text suits a variant, in faults."""
        fixed, usual = self.breaches(variant)
        for rhyme_set in variant.rhymes:
            for at in self.off_rhyme(variant, rhyme_set)[1]:
                if at in rhyme_set.required:
                    fixed |= 1 << at
                else:
                    usual |= 1 << at
        return fixed.bit_count() + _DOUBT * (usual & ~fixed).bit_count() + _MISFIT * self.shape.misfit(variant.phrasing)

    def nearest(self, candidates: Iterable[Candidate]) -> tuple[Candidate, float] | None:
        scored = [(candidate, self.distance(candidate.variant)) for candidate in candidates]
        return min(scored, key=lambda pair: pair[1] - _RARITY * log2(pair[0].variant.examples or 1), default=None)

    def off_rhyme(self, variant: Variant, rhyme_set: RhymeSet) -> tuple[int, list[int]]:
        """The 部 that most of a set's rhymes share, the earliest winning a tie, and the places outside it."""
        groups = {
            at: character(self.text[at]).groups(variant.fixed_tone(at))
            for at in sorted(rhyme_set.required + rhyme_set.usual)
        }
        votes: Counter[int] = Counter()
        for at, options in groups.items():
            for group in dict.fromkeys(options):
                votes[group] += 3 if at in rhyme_set.required else 2
        group = max(votes, key=votes.__getitem__, default=0)
        return group, [at for at, options in groups.items() if group not in options and not self._unknown(at)]

    def _unknown(self, at: int) -> bool:
        return character(self.text[at]).rhyme_unknown(EITHER)


def judge_ci(lyric: Lyric, start: int, candidate: Candidate) -> Poem:
    variant = candidate.variant
    pattern = variant.pattern
    rhymes: dict[int, str] = {}
    marks: list[Fault | Doubt] = []
    for rhyme_set in variant.rhymes:
        group, off = lyric.off_rhyme(variant, rhyme_set)
        rhymes |= {at: group_name(group) for at in rhyme_set.required + rhyme_set.usual if group}
        marks += _rhyme_marks(lyric, start, variant, rhyme_set, group, off)
    marks += _tone_marks(lyric, start, variant, pattern)
    marks += _refrain_marks(lyric.text, start, variant, {m.index - start for m in marks if isinstance(m, Fault)})
    faults = {mark.index: mark for mark in reversed(marks) if isinstance(mark, Fault)}
    doubts = [mark for mark in marks if isinstance(mark, Doubt) and mark.index not in faults]
    doubts += _phrasing_doubts(lyric.shape, start, variant)
    shape = lyric.shape
    unpunctuated_ends = variant.phrasing.breaks & shape.run_on
    ends = shape.line_ends | unpunctuated_ends
    return Poem(
        form=candidate.tune,
        start=start,
        text=lyric.text,
        tones=lyric.tones,
        line_ends=tuple(start + at for at in positions(ends)),
        book=f"{candidate.book}、词林正韵",
        pattern=pattern,
        rhymes=tuple(sorted((start + at, name) for at, name in rhymes.items())),
        faults=tuple(faults[index] for index in sorted(faults)),
        doubts=tuple(sorted(doubts, key=lambda doubt: doubt.index)),
        remark=f"{shape.length}字体" + (f"，此体前人有{variant.examples}首" if variant.examples else ""),
    )


def _tone_marks(lyric: Lyric, start: int, variant: Variant, pattern: str) -> Iterator[Fault | Doubt]:
    fixed, usual = lyric.breaches(variant)
    for at in positions(fixed):
        yield Fault(start + at, Kind.TONE, _tone_reason(lyric.text[at], "应", pattern[at], variant.counts(at)))
    for at in positions(usual):
        reason = _tone_reason(lyric.text[at], "宜", pattern[at], variant.counts(at))
        others = [a.examples for a in lyric.alternatives(variant) if a.places >> at & 1]
        if others:
            reason += f"，但有{max(others)}例把这一句写成同样的句式"
        else:
            reason += "，不足以定为出律" if variant.evidence else "，不过谱中此体只录了一首词的平仄"
        yield Doubt(start + at, Kind.TONE, reason)
    for at, tone in enumerate(lyric.tones):
        if tone == UNKNOWN:
            matters = pattern[at] != EITHER or at in variant.rhymed
        else:
            matters = tone == EITHER and variant.fixed_tone(at) != EITHER
        if matters and (doubt := reading_doubt(lyric.text, lyric.shape.breaks, at, pattern[at], start)):
            yield doubt


def _tone_reason(glyph: str, verb: str, wanted: str, counts: tuple[int, int]) -> str:
    reason = f"{verb}{wanted}，此字属{character(glyph).described(OTHER_TONE[wanted])}"
    return f"{reason}；前人{sum(counts)}例中{counts[wanted != LEVEL]}例此处用{wanted}" if any(counts) else reason


def _rhyme_marks(
    lyric: Lyric, start: int, variant: Variant, rhyme_set: RhymeSet, group: int, off: list[int]
) -> Iterator[Fault | Doubt]:
    repeats = {refrain.end for refrain in variant.refrains}
    used = set()
    for at in sorted(rhyme_set.required + rhyme_set.usual):
        entry, wanted = character(lyric.text[at]), variant.fixed_tone(at)
        if at in off:
            reason = _rhyme_reason(entry, group, wanted)
            if at in rhyme_set.required:
                yield Fault(start + at, Kind.OFF_RHYME, reason)
            else:
                yield Doubt(start + at, Kind.OFF_RHYME, f"{reason}；此处是否必须押韵，证据不足")
        elif entry.readings and group not in entry.groups(wanted):
            yield Doubt(start + at, Kind.UNLISTED, "韵表里查不到它的韵部，请人工核对")
        elif entry.glyph in used and at not in repeats and not _ends_repeated_line(lyric, at):
            yield Doubt(start + at, Kind.REPEATED_RHYME, "这个韵脚前面已经用过；词中重韵前人也有")
        used.add(entry.glyph)


def _ends_repeated_line(lyric: Lyric, at: int) -> bool:
    """叠句, as in 爱上层楼，爱上层楼: the rhyme is repeated on purpose."""
    start = max((end + 1 for end in positions(lyric.shape.breaks) if end < at), default=0)
    return lyric.text[:start].endswith(lyric.text[start : at + 1])


def _rhyme_reason(entry: Character, group: int, wanted: str) -> str:
    own = (group_name(r.group) + ("平声" if r.tone == LEVEL else "仄声") for r in entry.readings if r.rhyme)
    asked = (group_name(group) if group else "") + ("" if wanted == EITHER else f"{wanted}声")
    return f"属{'、'.join(dict.fromkeys(own))}，此处押{asked}"


def _refrain_marks(text: str, start: int, variant: Variant, faulted: set[int]) -> Iterator[Fault | Doubt]:
    """A character that is already at fault is not blamed again for spoiling the repetition."""
    for refrain in variant.refrains:
        words = text[refrain.source + 1 - refrain.length : refrain.source + 1]
        pairs = [(refrain.source - back, refrain.end - back) for back in range(refrain.length)]
        if any(text[first] != text[again] and faulted.isdisjoint((first, again)) for first, again in pairs):
            if refrain.required:
                yield Fault(start + refrain.end, Kind.REFRAIN, f"此处应重复前面的“{words}”")
            else:
                yield Doubt(start + refrain.end, Kind.REFRAIN, f"谱中此处重复前面的“{words}”；是否必须如此，证据不足")


def _phrasing_doubts(shape: Shape, start: int, variant: Variant) -> Iterator[Doubt]:
    """A line end that the text runs over. An added comma is only a matter of punctuation.

    So is a moved one, unless it hides a rhyme or enough examples show that it does not move.
    """
    settled = not 0 < variant.examples < _FEWEST_FOR_PAUSES
    for at in positions(shape.missed(variant.phrasing)):
        if settled or at in variant.rhymed:
            yield Doubt(start + at, Kind.PHRASING, "词谱在这个字后面断句")
