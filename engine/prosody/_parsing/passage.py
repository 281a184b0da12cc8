"""Find the stretches of a post that have the lines of a known form."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, pairwise, takewhile

from .._tunebooks.builtin import builtin_book
from .pieces import Piece, length_of
from .shapes import LONGEST_LINE, LONGEST_SLIP, LONGEST_TUNE, SHORTEST_TUNE, Shape, gap_to_tunes, tunes_in

LONGEST_NAME, LONGEST_TITLE = 8, 30
_SHORTEST_BARE_POEM = 20
# A poem is worth its length less a toll, so that one poem beats two and a titled tune beats a chance likeness.
_TOLL_TITLED, _TOLL_SHI, _TOLL_LONG_SHI, _TOLL_UNTITLED, _TOLL_MISFIT = 0.5, 2, 6, 8, 2
_MOST_TITLED_ODDNESS = 6


class Passage:
    """What stands under one evident title. Each piece may be verse, a plain title, a preface or a signature."""

    def __init__(self, pieces: list[Piece], titles: list[str]) -> None:
        self.pieces = pieces
        self.titles = titles
        lines = [list(line) for _, line in groupby(pieces, key=lambda piece: piece.line)]
        self.apart = list(_standing_apart(lines))
        """For each piece, whether it looks unlike the verse around it, as titles and signatures do."""
        if len(pieces) > 1 and self.names_tune(0):
            title = lines[0] if len(lines) > 1 and length_of(lines[0]) <= LONGEST_TITLE else lines[0][:1]
            self.apart[: len(title)] = [piece.bare for piece in title]

    def find_poems(self) -> list[range]:
        """The poems that between them cover most of the passage."""
        if whole := self._evident_poem():
            return [whole]
        poems = [] if self.flawed_shi else self._search()
        return [] if self._is_flawed_tune(poems) else [poem for poem in poems if self._is_set_off(poem, poems)]

    def _search(self) -> list[range]:
        count = len(self.pieces)
        shapes = [Shape.of([piece]) for piece in self.pieces]
        best: list[tuple[float, list[range]]] = [(0, [])] * (count + 1)
        for start in reversed(range(count)):
            best[start], shape, tunes = best[start + 1], Shape(), self.tunes_above(start)
            if self.apart[start] and self.names_tune(start) and not all(piece.bare for piece in self.pieces):
                continue  # a tune's name must not make up for a line that is missing
            for stop in range(start + 1, count + 1):
                shape += shapes[stop - 1]
                if shape.length > LONGEST_TUNE:
                    break
                if shape.length >= SHORTEST_TUNE:
                    score = _worth(shape, tunes, self._odd_edges(range(start, stop))) + best[stop][0]
                    if score > max(best[start][0], best[stop][0]):
                        best[start] = (score, [range(start, stop), *best[stop][1]])
        return best[0][1]

    def tunes_above(self, at: int) -> list[str]:
        """The tunes that the titles above a piece name."""
        plain = (self.pieces[above].text for above in range(max(0, at - 8), at) if self.names_tune(above))
        return [tune for title in (*self.titles[:4], *plain) for tune in tunes_in(title)]

    def names_tune(self, at: int) -> bool:
        piece = self.pieces[at]
        return piece.bare and piece.length <= LONGEST_TITLE and bool(tunes_in(piece.text))

    @cached_property
    def headings(self) -> list[str]:
        """The titles above the passage, and those among its first pieces, where a greeting may come first."""
        return [*self.titles, *(piece.text for at, piece in enumerate(self.pieces[:6]) if self.apart[at])]

    @cached_property
    def inner(self) -> range:
        """The passage without the titles and signatures at its two ends."""
        verse = [at for at, apart in enumerate(self.apart) if not apart]
        return range(verse[0], verse[-1] + 1) if verse else range(0)

    @property
    def inner_length(self) -> int:
        return length_of(self.pieces[self.inner.start : self.inner.stop])

    @cached_property
    def flawed_shi(self) -> range:
        """The pieces of a 绝句 or 律诗 in which one line has the wrong length. None of them is a title or a remark."""
        clauses = [(at, len(clause)) for at in self.inner for clause in self.pieces[at].clauses]
        if self.inner and self.inner.stop < len(self.pieces) and not self.pieces[self.inner.stop].signs:
            clauses.append((self.inner.stop, self.pieces[self.inner.stop].length))
        sizes = [size for _, size in clauses]
        width = max((5, 7), key=sizes.count)
        regular = sizes.count(width)
        if regular not in (3, 7) or self.tunes_above(self.inner.start):
            return range(0)
        first, last = sizes.index(width), len(sizes) - 1 - sizes[::-1].index(width)
        if last - first < regular:  # the odd line is the last or the first
            ends = (n for n in (last + 1, first - 1) if 0 <= n < len(sizes) and abs(sizes[n] - width) == 1)
            odd = next(ends, first)
            first, last = min(first, odd), max(last, odd)
        slipped = last - first == regular and all(abs(size - width) <= 2 for size in sizes[first:last])
        return range(clauses[first][0], clauses[last][0] + 1) if slipped else range(0)

    def _is_flawed_tune(self, poems: list[range]) -> bool:
        """The passage is within a slip of its titled tune's length, so a part that fits some form does so by chance."""
        tunes, total = self.tunes_above(self.inner.start), self.inner_length
        fitted = max((length_of(self.pieces[poem.start : poem.stop]) for poem in poems), default=total)
        if gap_to_tunes(fitted, tunes):
            return fitted != total and gap_to_tunes(total, tunes) <= LONGEST_SLIP
        # What fits may be one stanza, or a rare short variant.
        usual = {len(builtin_book().named(name)[0].variants()[0].tones) for name in tunes}
        return fitted not in usual | {total} and len(poems) == 1 and any(abs(total - length) <= 1 for length in usual)

    def _is_set_off(self, poem: range, poems: list[range]) -> bool:
        """In a text without punctuation, a stretch in the midst of other lines fits a form only by chance."""
        others = [at for at in self.inner if not self.apart[at] and not any(at in found for found in poems)]
        return not any(
            sum(self.pieces[at].bare and at in others for at in side) > 2
            for side in (range(max(0, poem.start - 3), poem.start), range(poem.stop, len(self.pieces))[:3])
        )

    def _evident_poem(self) -> range | None:
        """The usual post, which needs no search: one punctuated poem, with perhaps a title and a signature."""
        inner = self.inner
        if not inner or self.pieces[inner.start].bare or any(self.apart[at] for at in inner):
            return None
        shape = Shape.of(self.pieces[inner.start : inner.stop])
        if shape.shi_widths():
            return inner
        tunes = self.tunes_above(inner.start)
        misfit, titled = shape.tune_misfit(tunes)
        ends_there = inner.stop == len(self.pieces) or self.pieces[inner.stop].signs
        return inner if ends_there and misfit <= 2 * titled and (titled or not tunes) else None

    def _odd_edges(self, poem: range) -> int:
        """What it costs to take for verse the pieces that look like a title or, at its edges, a signature."""
        edges = (takewhile(self.apart.__getitem__, edge) for edge in (poem, reversed(poem)))
        odd = {*chain(*edges), *self._inner_titles.intersection(poem)}
        return sum(self.pieces[at].length + 1 for at in odd)

    @cached_property
    def _inner_titles(self) -> set[int]:
        return {at for at in self.inner if self.apart[at] and (self.pieces[at - 1].closed or self.names_tune(at))}


def _worth(shape: Shape, tunes: Sequence[str], odd_edges: int) -> float:
    widths = shape.shi_widths()
    misfit, titled = shape.tune_misfit(tunes) if tunes or not widths else (0, False)
    if titled:
        return shape.length - _TOLL_TITLED - _TOLL_MISFIT * misfit - min(odd_edges, _MOST_TITLED_ODDNESS)
    if widths:
        return shape.length - (_TOLL_SHI if shape.length // widths[0] in (4, 8) else _TOLL_LONG_SHI) - odd_edges
    if misfit > shape.tolerance(titled=False) or odd_edges * 8 > shape.length:
        return 0
    # A text without punctuation fits any tune of its length, which proves little.
    toll = _TOLL_UNTITLED * (2 if tunes else 1) + shape.run_on.bit_count() / 3
    return shape.length - toll - _TOLL_MISFIT * misfit - odd_edges


def _standing_apart(lines: list[list[Piece]]) -> Iterator[bool]:
    above: Piece | None = None
    for bare, group in groupby(lines, key=lambda line: all(piece.bare for piece in line)):
        block = list(group)
        # A few bare words among punctuated lines are labels; more are verse written without punctuation.
        labels = len(block) < len(lines) and sum(map(length_of, block)) < _SHORTEST_BARE_POEM
        for number, line in enumerate(block):
            if not bare:
                flags = _beside_sentences(line)
            elif number == 0 and above and not above.closed and not above.text[-1].isalpha():
                flags = [False] * len(line)  # it goes on after a comma
            else:
                whole_line = labels or _is_label_among_bare_lines(block, number)
                run_on = any(piece.length > LONGEST_LINE + 4 for piece in line)
                flags = [whole_line or (run_on and piece.length <= LONGEST_NAME) for piece in line]
            yield from (flag or piece.signs for flag, piece in zip(flags, line, strict=True))
        above = block[-1][-1]


def _beside_sentences(line: list[Piece]) -> list[bool]:
    """Bare words before a line's first sentence or after a full stop: 春望 杜甫 国破山河在，……。花心动"""
    first = next(place for place, piece in enumerate(line) if not piece.bare)
    return [
        piece.bare and piece.length <= LONGEST_TITLE and (place < first or line[place - 1].closed)
        for place, piece in enumerate(line)
    ]


def _is_label_among_bare_lines(block: list[list[Piece]], number: int) -> bool:
    """A line much shorter than all those near it, or set off by blank lines where they are not."""
    size = length_of(block[number])
    near = block[max(0, number - 2) : number] + block[number + 1 : number + 3]
    if size > LONGEST_NAME or not near:
        return False
    at_edge = number < 2 or number >= len(block) - 2
    lengths = [length_of(line) if at_edge and size <= 5 else max(piece.length for piece in line) for line in near]
    if sum(length >= max(LONGEST_LINE + 1, 2 * size) for length in lengths) * 2 >= len(near):
        return True
    steps = [below[0].line - upper[0].line for upper, below in pairwise(block[max(0, number - 2) : number + 3])]
    touching = block[max(0, number - 1) : number] + block[number + 1 : number + 2]
    return 1 in steps and all(abs(other[0].line - block[number][0].line) > 1 for other in touching)
