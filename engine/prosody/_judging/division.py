"""Divide the verse under one title into poems."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, zip_longest
from math import inf

from .._parsing.pieces import NUMBER, length_of
from .._parsing.sections import Section
from .._parsing.shapes import LONGEST_TUNE, SHORTEST_TUNE, Shape, names_shi_form, promises_several, tunes_in
from .._poem import Kind, Poem
from .._standard import Standard
from .recognition import Heading, heading_of, judge, lengths_of
from .shi import SHI_BOOK

_SEQUEL = r"\W*(?:[其之第]?[一二三四五六七八九十\d]+首?|又一?首?|前[调調题題])\W*"
_MOST_PIECES, _MOST_SECTIONS = 80, 30
# In faults: what it costs to suppose that a new poem begins, so that a faulty 律诗 does not pass as two 绝句.
_CUT_AT_BLANK_LINE, _CUT_ELSEWHERE = 0.4, 1.6
# Where the title counts several poems, the layout must agree, or the parts must have fewer faults than the whole.
_PROMISED_CUT = 1.5
# Breaks a tie: sixteen lines are two 律诗 rather than a 绝句 and a 排律.
_LONG_PART = 0.01


def poems_of(sections: Sequence[Section], standard: Standard) -> Iterator[Poem]:
    start, heading = 0, Heading()
    for section, following in zip_longest(sections, sections[1:]):
        if not section.titles or not all(re.fullmatch(_SEQUEL, title) for title in section.titles):
            heading = heading_of(section.titles, standard)
        stands_alone = following is None or any(tunes_in(title) or names_shi_form(title) for title in following.titles)
        length = length_of(section.pieces)
        promised = stands_alone and promises_several(" ".join(section.titles), room=length)
        division = _Division(section, start, heading, standard, promised)
        yield from division.best() if len(sections) <= _MOST_SECTIONS else [division.whole()]
        start += length


class _Division:
    def __init__(self, section: Section, start: int, heading: Heading, standard: Standard, promised: bool) -> None:
        """`promised` says that the title counts several poems, and that no later section holds them."""
        self.pieces, self.start, self.heading, self.standard = section.pieces, start, heading, standard
        self.text = "".join(clause for piece in self.pieces for clause in piece.clauses)
        self.shape = Shape.of(self.pieces)
        titles = "".join(section.titles)
        numbered = sum(piece.divider == NUMBER for piece in self.pieces)
        self.only_shi = heading.shi
        self.several = promised or 1 < numbered <= len(self.text) // SHORTEST_TUNE
        self.single = bool(re.search("[五七排]言?律", titles)) and len(self.text) in (40, 56)

    def whole(self) -> Poem:
        return judge(self.text, self.shape, self.start, self.heading, self.standard)

    def best(self) -> list[Poem]:
        whole = self.whole()
        if len(self.pieces) > _MOST_PIECES or self.single or self.shape.nearly_shi():
            return [whole]
        if whole.recognised and self._holds_only_one():
            return [whole]
        cuts = self._cut_costs()
        bar = self._bar(whole)
        if bar <= min(cuts, default=bar):
            return [whole]
        if whole.book == SHI_BOOK and not _is_long_shi(whole):
            self.only_shi = True  # so that its halves do not pass for short tunes
        cost, poems = self._search([0, *cuts])
        return poems if poems and cost < bar else [whole]

    def _bar(self, whole: Poem) -> float:
        """What a division must cost less than. A count in the title may be that of a set with one poem posted."""
        if not whole.recognised:
            return inf
        if not self.several:
            return _cost(whole)
        if self.heading.shi or _is_long_shi(whole):
            return inf
        return _cost(whole) + _PROMISED_CUT

    def _holds_only_one(self) -> bool:
        """It is too short for two poems to the tune in its title."""
        lengths = [length for name in self.heading.tunes for length in lengths_of(name, self.standard)]
        return bool(lengths) and 2 * min(lengths) > len(self.text)

    def _cut_costs(self) -> list[float]:
        steps = [after.line - before.line for before, after in pairwise(self.pieces)]
        usual = min((step for step in steps if step), default=1)
        spaced = usual if steps.count(usual) > 2 and any(step > usual for step in steps) else 1
        every_line = usual > 1 and steps.count(usual) > 2 and spaced == 1
        blank = (step > spaced and not every_line for step in steps)
        parted = (is_blank or piece.divider for is_blank, piece in zip(blank, self.pieces[1:], strict=True))
        return [_CUT_AT_BLANK_LINE if each else _CUT_ELSEWHERE for each in parted]

    def _search(self, cuts: list[float]) -> tuple[float, list[Poem]]:
        """The cheapest division into known forms. A stanza set off by blank lines may be left unjudged."""
        count = len(self.pieces)
        offsets = [0, *accumulate(piece.length for piece in self.pieces)]
        shapes = [Shape.of([piece]) for piece in self.pieces]
        best: dict[int, tuple[float, list[Poem]]] = {0: (0, [])}
        for first in range(count):
            if first not in best:
                continue
            for stop, shape in _growing(shapes, first):
                if (first, stop) == (0, count) or 0 < offsets[-1] - offsets[stop] < SHORTEST_TUNE:
                    continue
                stanza = all(at in (0, count) or cuts[at] == _CUT_AT_BLANK_LINE for at in (first, stop))
                poem = self._judge(offsets[first], shape, follows=first > 0, stanza=stanza)
                if poem:
                    cost = best[first][0] + cuts[first] + _cost(poem) + _LONG_PART * _is_long_shi(poem)
                    if stop not in best or cost < best[stop][0]:
                        best[stop] = (cost, [*best[first][1], poem])
        cost, poems = best.get(count, (0, []))
        return cost, poems if any(poem.recognised for poem in poems) else []

    def _judge(self, offset: int, shape: Shape, follows: bool, stanza: bool) -> Poem | None:
        heading = Heading(shi=True) if self.only_shi and not stanza else self.heading
        if heading.shi and not stanza and not shape.shi_widths():
            return None
        text, start = self.text[offset : offset + shape.length], self.start + offset
        poem = judge(text, shape, start, heading, self.standard)
        if follows and not poem.recognised and heading.tunes:
            untitled = judge(text, shape, start, Heading(), self.standard)
            poem = untitled if untitled.recognised else poem
        # The two stanzas of a tune with a slip in it must not pass as its short form and a freak variant.
        freak = poem.book != SHI_BOOK and any(doubt.kind == Kind.FORM for doubt in poem.doubts)
        return poem if (poem.recognised and not freak) or stanza else None


def _growing(shapes: Sequence[Shape], first: int) -> Iterator[tuple[int, Shape]]:
    shape = Shape()
    for stop in range(first + 1, len(shapes) + 1):
        shape += shapes[stop - 1]
        if shape.length > LONGEST_TUNE:
            return
        if shape.length >= SHORTEST_TUNE:
            yield stop, shape


def _is_long_shi(poem: Poem) -> bool:
    """Any run of even lines passes for a 排律, so that it is one proves little."""
    return poem.book == SHI_BOOK and len(poem.line_ends) > 8


def _cost(poem: Poem) -> float:
    """A tune with few examples turns faults into doubts, so those weigh too."""
    weighty = sum(doubt.kind in (Kind.TONE, Kind.OFF_RHYME, Kind.PHRASING) for doubt in poem.doubts)
    return len(poem.faults) + weighty / 2 if poem.recognised else 4 + len(poem.text) / 4
