"""Find the titles that no bracket or word marks as such: lines without which the verse below is a whole form."""

from collections.abc import Container
from itertools import groupby

from .non_verse import reads_as_prose
from .passage import Passage
from .pieces import TITLE, Piece, clause_sizes, length_of, piece_of
from .roles import interpret
from .shapes import LONGEST_LINE, LONGEST_SLIP, SHORTEST_TUNE, gap_to_tunes, tunes_in

_MOST_TRIED = 6
_SIX_LINES = 6 * 7
"""So much is left of a 七律 without its first couplet."""


def with_title_lines(pieces: list[Piece], unexplained: Container[int]) -> list[Piece]:
    """The pieces, with each line that is a title made into one. Only the `unexplained` lines are considered."""
    lines = [list(line) for _, line in groupby(pieces, key=lambda piece: piece.line)]
    odd = []
    for at, line in enumerate(lines):
        if line[0].line in unexplained and _is_unlike(line, _verse_in(lines[at + 1 :])):
            odd.append(at)
    # From the last up, so that the verse under each line ends at the next title.
    for at in reversed(odd[:_MOST_TRIED]):
        titles = [" ".join(piece.text for piece in line) for line in lines[max(0, at - 1) : at + 1]]
        if _is_better_without(lines[at], Passage(_verse_in(lines[at + 1 :]), titles)):
            lines[at] = piece_of(titles[-1], lines[at][0].line, TITLE)
    return [piece for line in lines for piece in line]


def _verse_in(lines: list[list[Piece]]) -> list[Piece]:
    """What may be verse, from its first piece to the next title."""
    verse: list[Piece] = []
    for line in lines:
        for piece in line:
            if verse and piece.role == TITLE:
                return verse
            if not piece.role:
                verse.append(piece)
    return verse


def _is_unlike(line: list[Piece], below: list[Piece]) -> bool:
    """The line is not written as the verse below it is."""
    if length_of(below) < SHORTEST_TUNE:
        return False
    if line[-1].role == TITLE:
        return True
    words = _unnamed(line)
    sizes = clause_sizes(words)
    names_tune = bool(tunes_in(line[0].text))
    # Beside a tune's name, the tune's length tells whether a mere two clauses belong to it.
    fewest_clauses = 3 if names_tune else 2
    if not words or (len(sizes) >= fewest_clauses and _is_like_a_stanza(sizes, clause_sizes(below))):
        return False
    prose = not words[-1].bare and reads_as_prose(words)
    if line[-1].pauses:
        return prose and names_tune
    if any(piece.closed for piece in words):
        return prose or names_tune
    next_line = [piece for piece in below if piece.line == below[0].line]
    return prose or _manner(words) != _manner(next_line)


def _unnamed(line: list[Piece]) -> list[Piece]:
    """The line without what names its form."""
    passage = Passage(line, [])
    return [piece for at, piece in enumerate(line) if not piece.role and not passage.names_tune(at)]


def _is_like_a_stanza(sizes: list[int], below: list[int]) -> bool:
    """Its clauses have the lengths of those below, but for a slip."""
    strays = sum(abs(own - other) for own, other in zip(sizes, below, strict=False))
    return strays <= 1 or set(sizes) in ({5}, {7})


def _manner(line: list[Piece]) -> tuple[bool, bool, bool]:
    """Whether a line is without punctuation, whether it ends in a mark, and whether a clause is too long for verse."""
    return all(piece.bare for piece in line), line[-1].pauses, max(clause_sizes(line)) > LONGEST_LINE


def _is_better_without(line: list[Piece], below: Passage) -> bool:
    """The verse below is a whole form, or is nearer to one than it would be with the line."""
    tunes = below.tunes_above(below.inner.start)
    gap_without = gap_to_tunes(below.inner_length, tunes)
    gap_with = gap_to_tunes(below.inner_length + length_of(_unnamed(line)), tunes)
    if gap_with <= 1 and gap_with < gap_without:
        return False
    if gap_without <= LONGEST_SLIP and gap_without < gap_with:
        return True
    reading = interpret(below)
    return reading.exact or bool(below.flawed_shi) or (reading.complete and reading.length > _SIX_LINES)
