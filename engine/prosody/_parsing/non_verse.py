"""Say what the pieces outside a passage's poems are.

A piece is left out only when it is plainly not verse. In doubt it stays in the body, where the referee is told that
it cannot be judged: a poem with a line too many must not pass because the line was taken for a note.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from .._datafiles import simplified
from .passage import LONGEST_NAME, LONGEST_TITLE, Passage
from .pieces import NOTE, PREFACE, SIGNATURE, TITLE, Piece, clause_sizes, length_of
from .shapes import LONGEST_LINE, SHORTEST_TUNE, Shape

_PROSE = re.compile(
    r"\d|[：:]|[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥]|[因遂乃故戏聊][作赋填成]|[作赋填]此|[以是]为?[记志]|记之"
    "|有[感作]|兼[怀寄]|报[道到]|杀[帖贴]|哨|大家|各位|谢谢|楼主|指正|见笑|[我你他]们|[的吗呢吧啦哈呀哦矣]"
)


def roles_of(passage: Passage, poems: list[range]) -> list[str]:
    """Each piece's role; none for verse."""
    pieces = passage.pieces
    roles = [""] * len(pieces)
    for gap in _gaps(poems, len(pieces)):
        for at in gap:
            roles[at] = _label(passage, at, gap)
        left = [at for at in gap if not roles[at] and at not in passage.flawed_shi]
        paragraphs = [list(line) for _, line in groupby(left, key=lambda at: pieces[at].line)]
        if not poems:
            continue
        for paragraph in paragraphs:
            role = _prose(passage, paragraph, gap, alone=len(paragraphs) == 1)
            above_title = gap.start == 0 and TITLE in roles[paragraph[-1] : gap.stop]
            if not role and above_title and sum(pieces[at].length for at in left) < SHORTEST_TUNE:
                role = NOTE
            for at in paragraph:
                roles[at] = role
    last = max((at for at, role in enumerate(roles) if not role), default=len(roles))
    return [SIGNATURE if role == TITLE and at > last else role for at, role in enumerate(roles)]


def lead_in_roles(passage: Passage) -> list[str]:
    """The roles in a passage that has no poem and comes before a title: a greeting, a subtitle or a preface."""
    pieces = passage.pieces
    if length_of(pieces) < SHORTEST_TUNE or (pieces[-1].line - pieces[0].line <= 1 and reads_as_prose(pieces)):
        return [TITLE if piece.bare else PREFACE for piece in pieces]
    return roles_of(passage, [])


def sign_off_roles(passage: Passage) -> list[str]:
    """The roles in a last passage with no poem, whose title may be only a book that a footnote cites."""
    pieces = passage.pieces
    if length_of(pieces) < SHORTEST_TUNE or reads_as_prose(pieces):
        return [SIGNATURE if piece.signs else NOTE for piece in pieces]
    return roles_of(passage, [])


def _gaps(poems: list[range], count: int) -> Iterator[range]:
    edges = [0, *(edge for poem in poems for edge in (poem.start, poem.stop)), count]
    return map(range, edges[::2], edges[1::2])


def _label(passage: Passage, at: int, gap: range) -> str:
    """标题 or 署名, if the piece is one."""
    pieces = passage.pieces
    piece = pieces[at]
    if piece.signs:
        return TITLE if at < passage.inner.start and passage.names_tune(at) else SIGNATURE
    if not piece.bare or piece.length > LONGEST_TITLE or len(pieces) == 1 or at in passage.flawed_shi:
        return ""
    beside_poem = len(gap) < len(pieces)
    if at not in passage.inner or passage.flawed_shi:
        return TITLE
    if passage.apart[at] and (beside_poem or passage.names_tune(at) or _heads_a_stanza(passage, at)):
        return TITLE
    if beside_poem and len(gap) <= 3:
        return TITLE if _fits_beside_poem(passage, at, gap) else ""
    if at not in (0, len(pieces) - 1) or piece.length > LONGEST_NAME:
        return ""
    return TITLE if piece.length + 2 <= min((other.length for other in pieces[1:-1]), default=0) else ""


def _fits_beside_poem(passage: Passage, at: int, gap: range) -> bool:
    """In a post with no punctuation to tell by, a title has a line to itself and a signature is one short name."""
    pieces = passage.pieces
    if gap.stop < len(pieces):
        return pieces[at].line < pieces[gap.stop].line or len(gap) == 1
    like_the_lines_above = all(above.length == pieces[at].length for above in pieces[gap.start - 3 : gap.start])
    return all(pieces[other].length <= 5 or not pieces[other].bare for other in gap) and not like_the_lines_above


def _heads_a_stanza(passage: Passage, at: int) -> bool:
    above = passage.pieces[at - 1]
    return above.closed or passage.pieces[at].line - above.line > 1


def _prose(passage: Passage, paragraph: list[int], gap: range, alone: bool) -> str:
    """序, 注 or a short label, if a punctuated paragraph beside a poem is one."""
    pieces = passage.pieces
    own = [pieces[at] for at in paragraph]
    sizes = clause_sizes(own)
    opens = gap.stop < len(pieces)
    neighbour = pieces[gap.stop if opens else gap.start - 1]
    if reads_as_prose(own):
        return PREFACE if opens else NOTE
    like_verse = set(sizes) in ({5}, {7}) and (len(sizes) > 1 or sizes[0] == len(neighbour.clauses[0]))
    if not alone or neighbour.line == own[0].line or like_verse:
        return ""
    if opens and gap.start == 0 and (own[-1].closed or len(sizes) > 1):
        titled = bool(passage.titles) or paragraph[0] > 0
        if titled:
            return PREFACE
        return TITLE if sum(sizes) < SHORTEST_TUNE else ""
    set_off = own[0].line - neighbour.line > 1 or sum(sizes) <= 4 or _is_shi_above(passage, gap.start, sizes)
    return SIGNATURE if not opens and set_off and sum(sizes) < SHORTEST_TUNE else ""


def reads_as_prose(pieces: list[Piece]) -> bool:
    sizes = clause_sizes(pieces)
    if len(sizes) > 1 and set(sizes) in ({5}, {7}):
        return False
    long_winded = max(sizes) > LONGEST_LINE and len(sizes) > 1
    return long_winded or any(_PROSE.search(simplified(piece.text)) for piece in pieces)


def _is_shi_above(passage: Passage, stop: int, sizes: list[int]) -> bool:
    """A 诗 ends at `stop`, and clauses of these sizes could not go on with it."""
    widths = Shape.of(passage.pieces[passage.inner.start : stop]).shi_widths()
    return bool(widths) and all(abs(size - widths[0]) > 1 for size in sizes)
