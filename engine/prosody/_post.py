"""Decide what in a post is verse. Only layout and line lengths count, so no rhyme table is needed for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ._builtin import builtin_book
from ._layout import NOTE, PREFACE, SIGNATURE, TITLE, Piece, han, pieces_of, plain_pieces
from ._shapes import LONGEST_LINE, Shape, tunes_in

__all__ = ["Section", "body_of", "han", "read_post"]

MOST_PIECES = 240
"""Beyond this a post is not searched for poems: the search is quadratic, and no forum poem is so long."""
_LONGEST_TUNE = 240
_LONGEST_NAME = 8
_LONGEST_TITLE = 30
_PROSE = (
    r"\d|[：:]|[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥]|[因遂乃故戏聊][作赋填成]|[作赋填]此|[以是][为]?[记志]|记之|有感|"
    r"兼[怀寄]|报[道到]|杀[帖贴]|哨|大家|各位|谢谢|楼主|指正|见笑|[我你他]们|[的吗呢吧啦哈呀哦矣]"
)


@dataclass(frozen=True)
class Section:
    """The verse under one title: one poem, or several with nothing between them."""

    titles: tuple[str, ...]
    pieces: tuple[Piece, ...]


def body_of(text: str, signatures: Sequence[str] = ()) -> str:
    """The Han characters that count towards a post's length."""
    return "".join(clause for piece in read_post(text, signatures) if not piece.role for clause in piece.clauses)


def read_post(text: str, signatures: Sequence[str] = ()) -> list[Piece]:
    """Every piece of a post; those that are not verse have a role."""
    pieces = pieces_of(text, signatures)
    settled: list[Piece] = []
    for titles, run in _runs(pieces):
        verse = iter(_settle([piece for piece in run if not piece.role], titles, search=len(pieces) <= MOST_PIECES))
        settled += [piece if piece.role else next(verse) for piece in run]
    return settled if any(not piece.role for piece in settled) else plain_pieces(text)


def sections_of(pieces: Sequence[Piece]) -> Iterator[Section]:
    titles: list[str] = []
    verse: list[Piece] = []
    for piece in pieces:
        if not piece.role:
            verse.append(piece)
        elif piece.role in (TITLE, SIGNATURE):
            if verse:
                yield Section(tuple(titles), tuple(verse))
                titles, verse = [], []
            if piece.role == TITLE:
                titles.append(piece.text)
    if verse:
        yield Section(tuple(titles), tuple(verse))


def _runs(pieces: Sequence[Piece]) -> Iterator[tuple[list[str], list[Piece]]]:
    """The pieces from each evident title to the next."""
    titles: list[str] = []
    run: list[Piece] = []
    has_verse = False
    for piece in pieces:
        if piece.role == TITLE and has_verse:
            yield titles, run
            titles, run, has_verse = [], [], False
        if piece.role == TITLE:
            titles.append(piece.text)
        has_verse = has_verse or not piece.role
        run.append(piece)
    yield titles, run


def _settle(pieces: list[Piece], titles: list[str], search: bool) -> list[Piece]:
    if not pieces:
        return []
    run = _Run(pieces, titles)
    poems = run.find_poems() if search else []
    return [replace(piece, role=role) if role else piece for piece, role in zip(pieces, run.roles(poems), strict=True)]


class _Run:
    """Pieces that may each be verse, a plain title, a preface or a signature."""

    def __init__(self, pieces: list[Piece], titles: list[str]) -> None:
        self.pieces = pieces
        self.titles = titles
        self.lines = [list(line) for _, line in groupby(pieces, key=lambda piece: piece.line)]
        self.apart = [apart for at, line in enumerate(self.lines) for apart in self._standing_apart(at, line)]

    def _standing_apart(self, at: int, line: list[Piece]) -> list[bool]:
        """Which pieces of a line look unlike the verse around them, as titles and signatures do."""
        if not all(piece.bare for piece in line):
            first = next(place for place, piece in enumerate(line) if not piece.bare)
            return [
                piece.signs
                or (piece.bare and (place < first or line[place - 1].closed) and piece.length <= _LONGEST_TITLE)
                for place, piece in enumerate(line)
            ]
        before, after = self.lines[at - 1] if at else [], self.lines[at + 1] if at + 1 < len(self.lines) else []
        size = _length(line)
        if size > _LONGEST_TITLE or (before and not before[-1].bare and not before[-1].closed):
            return [piece.signs for piece in line]
        near = [other for other in self.lines[max(0, at - 2) : at + 3] if other is not line]
        unlike = any(not piece.bare for other in near for piece in other) or (
            size <= _LONGEST_NAME and any(_length(other) > max(LONGEST_LINE, 2 * size) for other in near)
        )
        alone = size <= _LONGEST_NAME and all(
            abs(other[0].line - line[0].line) > 1 for other in (before, after) if other
        )
        crowded = (
            any(len(other) > 1 for other in near)
            or len({o[0].line - p[0].line for p, o in zip(near, near[1:], strict=False)} & {1}) > 0
        )
        return [piece.signs or unlike or (alone and crowded) for piece in line]

    def find_poems(self) -> list[range]:
        """The stretches that have the lines of a known form, chosen to cover as much as they can."""
        count = len(self.pieces)
        inner = [at for at in range(count) if not self.apart[at]]
        if inner and not self.pieces[inner[0]].bare:
            whole = range(inner[0], inner[-1] + 1)
            shape = Shape.of(self.pieces[whole.start : whole.stop])
            if not any(self.apart[at] for at in whole) and self._fit(shape, self._tunes(whole.start), exact=True):
                if whole.stop == count or self.pieces[whole.stop].signs or shape.shi_widths():
                    return [whole]
        shapes = [Shape.of([piece]) for piece in self.pieces]
        best: list[tuple[float, list[range]]] = [(0, [])] * (count + 1)
        for start in reversed(range(count)):
            best[start], shape, tunes = best[start + 1], Shape(), self._tunes(start)
            for stop in range(start + 1, count + 1):
                shape += shapes[stop - 1]
                if shape.length > _LONGEST_TUNE:
                    break
                if fit := self._fit(shape, tunes):
                    score = fit - self._oddness(range(start, stop)) + best[stop][0]
                    if score > best[start][0]:
                        best[start] = (score, [range(start, stop), *best[stop][1]])
        return best[0][1]

    def _fit(self, shape: Shape, tunes: list[str], exact: bool = False) -> float:
        """What a stretch is worth as one poem: its length, less a toll that keeps poems whole."""
        if widths := shape.shi_widths():
            return shape.length - (2 if shape.length // widths[0] in (4, 8) else 6)
        misfit, titled = shape.tune_misfit(tunes) or (-1, False)
        if misfit < 0 or (exact and misfit > 2 * titled):
            return 0
        return shape.length - 2 * misfit - (0.5 if titled else 8)

    def _oddness(self, poem: range) -> int:
        """What it costs to take for verse the pieces at a poem's edges that look like something else."""
        odd = set()
        for edge in (poem, reversed(poem)):
            for at in edge:
                if not self.apart[at] and not (at == poem.start and self._names_tune(at)):
                    break
                odd.add(at)
        return sum(self.pieces[at].length + 1 for at in odd)

    def _names_tune(self, at: int) -> bool:
        piece = self.pieces[at]
        return piece.bare and piece.length <= _LONGEST_TITLE and bool(tunes_in(piece.text))

    def _tunes(self, start: int) -> list[str]:
        """The tunes named by the nearest title above a piece."""
        above = (self.pieces[at].text for at in range(max(0, start - 6), start) if self._names_tune(at))
        return [tune for title in (*self.titles[-4:], *above) for tune in tunes_in(title)]

    def roles(self, poems: list[range]) -> list[str]:
        """Each piece's role: none inside a poem, and outside one only when it is plainly not verse."""
        roles = [""] * len(self.pieces)
        edges = [0, *(edge for poem in poems for edge in (poem.start, poem.stop)), len(self.pieces)]
        for start, stop in zip(edges[::2], edges[1::2], strict=True):
            gap = range(start, stop)
            for at in gap:
                roles[at] = self._label(at, gap)
            for _, group in groupby([at for at in gap if not roles[at]], key=lambda at: self.pieces[at].line):
                line = list(group)
                role = self._prose(line, gap, roles) if poems else ""
                roles[line[0] : line[-1] + 1] = [roles[at] or role for at in range(line[0], line[-1] + 1)]
        last = max((at for at, role in enumerate(roles) if not role), default=0)
        return [SIGNATURE if role == TITLE and at > last else role for at, role in enumerate(roles)]

    def _label(self, at: int, gap: range) -> str:
        """A title or a signature, if the piece is one."""
        piece, count = self.pieces[at], len(self.pieces)
        if piece.signs:
            return TITLE if at == 0 and self._names_tune(at) and not self.titles else SIGNATURE
        if not piece.bare or piece.length > _LONGEST_TITLE or count == 1 or self._completes_couplet(at):
            return ""
        if self.apart[at] or (at == 0 and self._names_tune(at)):
            return TITLE
        beside_poem = len(gap) < count and len(gap) <= 3 and not self._near_titled_length(gap)
        others = [other.length for other in self.pieces[1:-1]]
        stands_out = at in (0, count - 1) and bool(others) and piece.length <= min(min(others) - 2, _LONGEST_NAME)
        return TITLE if stands_out or (beside_poem and (at == 0 or not self._like_its_neighbours(at))) else ""

    def _like_its_neighbours(self, at: int) -> bool:
        near = self.pieces[max(0, at - 2) : at] if at > 1 else self.pieces[at + 1 : at + 3]
        return all(other.length == self.pieces[at].length for other in near)

    def _completes_couplet(self, at: int) -> bool:
        """A line of a 诗 that has lost its punctuation, or a character, is still one of its lines."""
        sizes = [len(clause) for piece in self.pieces[:MOST_PIECES] for clause in piece.clauses]
        width = max((5, 7), key=sizes.count)
        lines = sum(abs(size - width) <= 1 for size in sizes)
        regular = lines in (4, 8) and sizes.count(width) >= lines - 1
        own = self.pieces[at].clauses
        return (
            regular and sizes.count(width) < len(sizes) + (len(own) > 1) and all(abs(len(c) - width) <= 1 for c in own)
        )

    def _prose(self, line: list[int], gap: range, roles: list[str]) -> str:
        """A preface or a remark beside a poem. In doubt it stays in the body, where it cannot be judged."""
        pieces, count = self.pieces, len(self.pieces)
        shares_line = any(
            0 <= at < count and at not in gap and pieces[at].line == pieces[line[0]].line
            for at in (line[0] - 1, line[-1] + 1)
        )
        if self._near_titled_length(gap):
            return ""
        role = PREFACE if gap.stop < count else NOTE
        sizes = [len(clause) for at in line for clause in pieces[at].clauses]
        neighbour = pieces[gap.stop if gap.stop < count else gap.start - 1]
        width = len(neighbour.clauses[0])
        like_verse = (
            width in (5, 7) and all(abs(size - width) <= 1 for size in sizes) and (len(sizes) > 1 or sizes[0] == width)
        )
        if like_verse and not self._tunes(gap.stop):
            return ""
        if re.search(_PROSE, "".join(pieces[at].text for at in line)) or (max(sizes) > LONGEST_LINE and len(sizes) > 1):
            return role
        if shares_line:
            return ""
        lone = len({pieces[at].line for at in gap if not roles[at]}) == 1
        if lone and role == PREFACE and gap.start == 0 and (self.titles or roles[0] == TITLE or sum(sizes) < 14):
            return PREFACE if self.titles or roles[0] else TITLE
        set_off = gap.start > 0 and pieces[line[0]].line - pieces[gap.start - 1].line > 1
        after_shi = role == NOTE and Shape.of(pieces[max(0, gap.start - 4) : gap.start]).length % 35 in (
            0,
            5,
            20,
            21,
            28,
        )
        return SIGNATURE if lone and role == NOTE and sum(sizes) < 14 and (set_off or after_shi) else ""

    def _near_titled_length(self, gap: range) -> bool:
        """The whole run is within a slip of its tune's length, so a part that fits some form does so by chance."""
        verse = [at for at, apart in enumerate(self.apart) if not apart and not (at == 0 and self._names_tune(at))]
        tunes = [tune for name in self._tunes(verse[0] if verse else 0) for tune in builtin_book().named(name)[:1]]
        lengths = {length for tune in tunes for length in tune.lengths}
        total = sum(self.pieces[at].length for at in verse)
        rest = total - sum(self.pieces[at].length for at in verse if at in gap)
        return any(abs(total - length) <= (2 if rest in lengths else 8) for length in lengths) and total != rest


def _length(line: list[Piece]) -> int:
    return sum(piece.length for piece in line)
