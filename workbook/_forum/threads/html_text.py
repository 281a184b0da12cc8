"""HTML as a reader sees it."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..forum_post import FILLER
from ..material import plain
from .invisible_text import struck_tags
from .post_body import INVISIBLE, STRUCK_OUT, set_aside

if TYPE_CHECKING:
    from bs4 import Tag

CELL_TAGS = ("td", "th")
_BLOCKS = frozenset(["div", "p", "li", "tr", "table", "hr", "h1", "h2", "h3", "h4", "dt", "dd", "pre", "blockquote"])


def parsed_html(html: str) -> Tag | None:
    from bs4 import BeautifulSoup, ParserRejectedMarkup

    try:
        with warnings.catch_warnings(action="ignore"):  # such as that the page looks like XML
            return BeautifulSoup(html, "html.parser")
    except ParserRejectedMarkup:
        return None


def text_of(root: Tag) -> str:
    """Roughly what a browser shows. Not recursive, because unclosed tags nest without limit."""
    from bs4.element import NavigableString, Tag

    parts: list[str] = []
    pending: list[object] = list(reversed(root.contents))
    while pending:
        node = pending.pop()
        if type(node) is NavigableString:
            preformatted = node.parent is not None and node.parent.name == "pre"
            parts.append(node if preformatted else re.sub(r"[ \t\r\n\xa0]+", " ", node))
        elif type(node) is str:
            parts.append(node)
        elif isinstance(node, Tag):
            edge = "\v" if node.name in _BLOCKS else ""
            after = "\t" if node.name in CELL_TAGS else "\n" if node.name == "br" else edge
            pending += [after, *reversed(node.contents), edge]
    # \v marks a block's edge: any number of them together make one line break.
    lines = re.sub(r"\v[ \v]*", "\n", "".join(parts)).split("\n")
    return plain("\n".join(line.strip(" ").rstrip("\t ") for line in lines)).strip("\n ")


def mark_unseen(root: Tag, invisible: Sequence[Tag]) -> None:
    """Put a mark in place of the words that are struck out or cannot be seen."""
    done: set[int] = set()  # by id, since tags that read alike are equal
    for kind, tags in ((INVISIBLE, invisible), (STRUCK_OUT, struck_tags(root))):
        for tag in tags:
            if id(tag) not in done:
                done.update(map(id, tag.find_all(True)))
                words = text_of(tag)
                tag.string = set_aside(kind, words) if _says_something(words) else " "


def _says_something(text: str) -> bool:
    """Players pad a short post with white text, to reach the board's least length."""
    return bool(re.sub(rf"{FILLER}|[\W_]", "", text))
