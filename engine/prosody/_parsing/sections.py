"""Decide what in a post is verse. Only layout and line lengths count, so no rhyme table is needed for it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from .pieces import SIGNATURE, TITLE, Piece, han

__all__ = ["Section", "body_of", "han", "read_post", "sections_of"]

# A longer post is not searched for poems: the search is quadratic, and no forum post in verse is so long.
_MOST_PIECES = 240
_MOST_LEADING = 3


class Section(NamedTuple):
    """The verse under one title: one poem, or several with nothing between them."""

    titles: tuple[str, ...]
    pieces: tuple[Piece, ...]


def body_of(text: str, signatures: Sequence[str] = ()) -> str:
    """The Han characters that count towards a post's length."""
    pieces = read_post(text, tuple(signatures))
    return "".join(clause for piece in pieces if not piece.role for clause in piece.clauses)


@lru_cache(maxsize=1024)  # a post is read for its length and again for its metre
def read_post(text: str, signatures: tuple[str, ...] = ()) -> Sequence[Piece]:
    """Every piece of a post. Those that are not verse have a role, unless that would leave no body at all."""
    # Imported here, so that a game with no texts to read pays nothing for their patterns.
    from .splitting import pieces_of, plain_pieces
    from .title_lines import with_title_lines

    pieces = pieces_of(text, signatures)
    settled, unexplained = _settle(pieces)
    if unexplained and len(pieces) <= _MOST_PIECES:
        titled = with_title_lines(pieces, unexplained)
        if titled != pieces:
            settled, _ = _settle(titled)
    return settled if any(not piece.role for piece in settled) else plain_pieces(text)


def _settle(pieces: list[Piece]) -> tuple[list[Piece], set[int]]:
    """The pieces with their roles, and the lines that may have been misread."""
    from .non_verse import lead_in_roles, roles_of, sign_off_roles
    from .passage import Passage
    from .roles import interpret

    settled: list[Piece] = []
    unexplained: set[int] = set()
    runs = list(_under_each_title(pieces))
    after_poem = False
    for run in runs:
        titles = [piece.text for piece in (*_since_verse(settled), *run) if piece.role == TITLE]
        passage = Passage([piece for piece in run if not piece.role], titles)
        reading = interpret(passage) if 1 < len(pieces) <= _MOST_PIECES else None
        if reading and reading.has_verse:
            found, after_poem = reading.roles, True
        elif run is not runs[-1]:
            found = lead_in_roles(passage)
        else:
            found = sign_off_roles(passage) if after_poem else roles_of(passage, [])
        if not (reading and reading.certain):
            unexplained.update(piece.line for piece in passage.pieces)
        roles = iter(found)
        for piece in run:
            role = "" if piece.role else next(roles)
            settled.append(piece._replace(role=role) if role else piece)
    return settled, unexplained


def _since_verse(settled: list[Piece]) -> list[Piece]:
    """What leads in to the next title, as 浣溪沙 does to 其一."""
    return list(takewhile(lambda piece: piece.role, reversed(settled[-_MOST_LEADING:])))[::-1]


def sections_of(pieces: Sequence[Piece]) -> Iterator[Section]:
    titles: list[str] = []
    verse: list[Piece] = []
    for piece in pieces:
        if verse and piece.role in (TITLE, SIGNATURE):
            yield Section(tuple(titles), tuple(verse))
            titles, verse = [], []
        if piece.role == TITLE:
            titles.append(piece.text)
        elif not piece.role:
            verse.append(piece)
    if verse:
        yield Section(tuple(titles), tuple(verse))


def _under_each_title(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    run: list[Piece] = []
    has_verse = False
    for piece in pieces:
        if piece.role == TITLE and has_verse:
            yield run
            run, has_verse = [], False
        has_verse = has_verse or not piece.role
        run.append(piece)
    yield run
