"""Find the greetings, footnotes and signatures at a passage's two ends, which no label marks as such."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .._datafiles import simplified
from .._phonology.characters import character
from .._phonology.rhymes import EITHER
from .non_verse import reads_as_prose
from .passage import Passage
from .pieces import NOTE, NUMBER, PREFACE, RULE, SIGNATURE, Piece, clause_sizes, length_of
from .shapes import SHORTEST_TUNE, Shape, names_shi_form, promises_several, tunes_in

_TALK = (
    r"[A-Za-z]{2}|\d|[@^]|[\U0001f300-\U0001faff]"
    "|大家|各位|诸位|楼主|版主|斑竹|哨子|裁判|法官|主持|[诗词吟坛]友|新人|新手|萌新|在下|本人|[我你他她咱]们|您"
    "|游戏|愉快|快乐|开心|顺利|好运|加油|辛苦|晚安|[早晚]上好|问好|你好|^祝|[顺恭预谨]祝|谢谢|[多感]谢|抱歉|不好意思"
    "|指[教正]|[斧雅郢]正|[赐请]教|关照|包涵|海涵|见[谅笑]|勿怪|献丑|[轻拍]拍|拍砖|点评|批评|欢迎|支持|捧场|手下留情"
    "|报[道到]|[杀补发跟回交此本][帖贴]|[交写]作业|交[卷差]|占[楼位座]|凑[数字合]|拙[作诗词]|[习旧新涂]作|初学|试[填作]|仓促|急就"
    "|[新通]韵|平水韵|词林|正韵|[钦龙]谱|词谱|[格出]律|平仄|押韵|[首末尾颔颈起结上下][句联片阕]|化用|用典|典故|第.[句联]|典出|出自|语[出本见]"
    "|[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥][年春夏秋冬]"
    "|[写作填]于|如题|以上|仅供|签名|[来迟晚交写]了|[吗呢吧啦呀哦哟嘛](?![一-鿿])|哈哈|呵呵|嘿嘿"
)
_EXCLAIMING = "！!~～"
_MOST_TRIES = 4


class Trim(NamedTuple):
    """Pieces that may be no part of the verse, with the role that each would have."""

    roles: dict[int, str]
    plain: bool
    """They are plainly not verse, and so may be left out even if the rest is no sound poem."""


def is_footnote(passage: Passage, at: int) -> bool:
    """It is numbered, and the verse is not."""
    numbered = [piece.divider == NUMBER for piece in passage.pieces]
    return numbered[at] and not any(numbered[: passage.inner.start + 1])


def is_talk(piece: Piece) -> bool:
    """It has the words of a forum, which verse seldom has."""
    return bool(re.search(_TALK, simplified(piece.text).lstrip("0123456789.")))


def signature_under_rule(passage: Passage) -> Trim | None:
    """What stands under a rule is the author's standing signature, unless it may be a stanza or a second poem."""
    pieces = passage.pieces
    if any(map(promises_several, passage.headings)):
        return None
    for at in (at for at, piece in enumerate(pieces) if piece.divider == RULE):
        above, below = length_of(pieces[passage.inner.start : at]), length_of(pieces[at:])
        if above < SHORTEST_TUNE or abs(above - below) <= 2:
            continue
        _, same_tune = Shape.of(pieces[at:]).tune_misfit(_tunes(passage))
        if same_tune:
            continue
        rest = Passage(pieces[at:], [])
        has_title = rest.inner.start > 0 and below >= SHORTEST_TUNE
        if (_names_form(passage) and not has_title) or not (rest.flawed_shi or rest.find_poems()):
            return Trim(dict.fromkeys(range(at, len(pieces)), SIGNATURE), plain=below < SHORTEST_TUNE)
    return None


def trims(passage: Passage) -> list[Trim]:
    """The ways to trim a passage, those that leave out least first."""
    if not passage.pieces:
        return []
    nothing = Trim({}, plain=True)
    heads, tails = [nothing, *_heads(passage)], [nothing, *list(_tails(passage))[-_MOST_TRIES:]]
    found = [Trim(head.roles | tail.roles, head.plain and tail.plain) for head in heads for tail in tails]
    return sorted((trim for trim in found if 0 < len(trim.roles) < len(passage.pieces)), key=lambda t: len(t.roles))


def _heads(passage: Passage) -> Iterator[Trim]:
    """A greeting, as the sentences that show it and then as their whole lines."""
    pieces = passage.pieces
    talk, other = [], 0
    for at, piece in enumerate(pieces):
        if is_talk(piece) and not passage.names_tune(at):
            talk.append(at)
        elif (other := other + piece.length) >= SHORTEST_TUNE:
            break
    first = pieces[0]
    calls = first.text[-1] in _EXCLAIMING or (first.text[-1] in "，,：:" and first.length not in (5, 7))
    if calls and first.length < SHORTEST_TUNE and first.line < pieces[-1].line:
        yield Trim({0: NOTE}, plain=False)
    if talk:
        opens_post = all(at in talk or pieces[at].bare for at in range(talk[-1]))
        yield Trim(dict.fromkeys(talk, NOTE), plain=opens_post)
        above = [at for at, piece in enumerate(pieces) if piece.line <= pieces[talk[-1]].line]
        sentences = [at for at in above if at in talk or not pieces[at].bare]
        if sentences != talk:
            yield Trim({at: NOTE if at in talk else PREFACE for at in sentences}, plain=False)


def _tails(passage: Passage) -> Iterator[Trim]:
    """Each place near the end where the verse may have stopped, the last first."""
    pieces = passage.pieces
    other = 0  # the characters so far that nothing shows to be a remark
    line: list[Piece] = []
    for at in reversed(range(1, len(pieces))):
        piece = pieces[at]
        line.append(piece)
        roles = {n: SIGNATURE if passage.apart[n] and not is_talk(pieces[n]) else NOTE for n in range(at, len(pieces))}
        if pieces[at - 1].line == piece.line:
            if is_talk(piece):
                yield Trim(roles, plain=not other and not _rhymes_on(pieces, at))
            continue
        footnote = is_footnote(passage, at)
        if footnote or any(map(is_talk, line)):
            short_footnote = footnote and length_of(line) < SHORTEST_TUNE
            yield Trim(roles, plain=short_footnote or (is_talk(piece) and not other and not _rhymes_on(pieces, at)))
        elif (other := other + length_of(line)) >= SHORTEST_TUNE:
            return
        elif _is_set_off(pieces, at) or _cannot_continue(passage, at):
            yield Trim(roles, plain=False)
        line = []


def _is_set_off(pieces: list[Piece], at: int) -> bool:
    """A blank line is above it, in a post that is not double spaced."""
    steps = {below.line - above.line for above, below in pairwise(pieces[:at])} - {0}
    return pieces[at].line - pieces[at - 1].line > min(steps, default=1)


def _rhymes_on(pieces: list[Piece], at: int) -> bool:
    """The line that starts here, or the last of all, rhymes with what is above."""
    line_end = [piece for piece in pieces[at:] if piece.line == pieces[at].line][-1]
    above, *ends = (character(piece.clauses[-1][-1]).groups(EITHER) for piece in (pieces[at - 1], line_end, pieces[-1]))
    return any(set(above).intersection(end) for end in ends)


def _cannot_continue(passage: Passage, at: int) -> bool:
    """A poem ends on its rhyme. Lines as long as a 诗's may still be lines too many, unless something else tells."""
    tail = [piece for piece in passage.pieces[at:] if not piece.signs]
    sizes = clause_sizes(tail)
    if not tail:
        return False
    widths = Shape.of(passage.pieces[passage.inner.start : at]).shi_widths()
    if reads_as_prose(tail) or (widths and any(abs(size - widths[0]) > 1 for size in sizes)):
        return True
    if _rhymes_on(passage.pieces, at):
        return False
    like_verse = widths or set(sizes) <= {5, 7}
    return not like_verse or tail[0].text[-1] in _EXCLAIMING or (len(sizes) == 2 and _names_form(passage))


def _tunes(passage: Passage) -> list[str]:
    return [tune for title in passage.headings for tune in tunes_in(title)]


def _names_form(passage: Passage) -> bool:
    return bool(_tunes(passage)) or any(names_shi_form(title) and "排" not in title for title in passage.headings)
