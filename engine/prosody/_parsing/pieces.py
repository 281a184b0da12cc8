"""The smallest parts of a post that can be verse or not."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

TITLE, PREFACE, NOTE, SIGNATURE = "标题", "序", "注", "署名"
RULE, NUMBER = "rule", "number"

# Left to re's cache, so that importing costs nothing: this class alone takes milliseconds to compile.
_HAN_RUN = "[〇々\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]+"
_LOOK_ALIKE = "[\u2f00-\u2fd5\uf900-\ufaff]"
_PUNCTUATION = r"[，。！？；,!?;､｡]|(?<!\d)[.．](?!\w)|(?<=\w{4})[.．]"
_FULL_STOP = r"[。！？!?.．｡][^\w，,]{0,8}$"


class Piece(NamedTuple):
    """A stretch of a line that ends at a space, a full stop or the line's end."""

    text: str
    clauses: tuple[str, ...]
    length: int
    line: int
    """Its line's number, so that a step of two or more is a blank line."""
    bare: bool
    """It has none of a sentence's punctuation."""
    role: str = ""
    """What it is, if not verse."""
    signs: bool = False
    """It is one of the names that may sign the post."""
    divider: str = ""
    """What stands just before it: a rule across the page, or a number such as 1. or ①."""

    @property
    def closed(self) -> bool:
        return bool(re.search(_FULL_STOP, self.text))

    @property
    def pauses(self) -> bool:
        """It ends in a full stop or a comma."""
        return self.closed or self.text[-1] in "，,；;、"

    def light_pauses(self) -> Iterator[int]:
        """The characters followed by 、, which need not end a line."""
        if "、" not in self.text:
            return
        count = 0
        for clause in re.finditer(_HAN_RUN, self.text):
            count += len(clause[0])
            if self.text.startswith("、", clause.end()):
                yield count - 1


def piece_of(text: str, line: int, role: str = "", signs: bool = False) -> list[Piece]:
    """The text as one piece, or as none if it has no Han character."""
    clauses = tuple(re.findall(_HAN_RUN, text))
    return [Piece(text, clauses, sum(map(len, clauses)), line, not punctuated(text), role, signs)] if clauses else []


def length_of(pieces: Iterable[Piece]) -> int:
    return sum(piece.length for piece in pieces)


def clause_sizes(pieces: Iterable[Piece]) -> list[int]:
    return [len(clause) for piece in pieces for clause in piece.clauses]


def punctuated(text: str) -> bool:
    return bool(re.search(_PUNCTUATION, text))


def han(text: str) -> str:
    """All the Han characters of a text."""
    return "".join(re.findall(_HAN_RUN, standard_glyphs(text)))


def standard_glyphs(text: str) -> str:
    """Text copied from a PDF has radicals and compatibility forms in place of the ordinary characters."""
    return re.sub(_LOOK_ALIKE, lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)
