"""A saved Discuz! page, in its desktop or mobile form. Any other page is reduced to its text."""

from __future__ import annotations

import re
import warnings
from typing import TYPE_CHECKING

from ...._sheets.dates import TIME
from ...._sheets.table import excerpt
from ...._sheets.values import as_floor, maybe
from ...votes.phrases import PADDING
from ..forum_post import EDIT_MARK, Post
from ..material import plain
from .invisible_text import invisible_tags

if TYPE_CHECKING:
    from bs4 import Tag

_UNSEEN = "script, style, title, textarea, .jammer"
_NOT_THE_BODY = ".sign, .pstl, .cm, .rate, .pstatus, .attach_nopermission, .aimg_tip, ignore_js_op"
_QUOTES = ".quote, blockquote"
_STRUCK_OUT = "strike, s, del"
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_CELLS = ("td", "th")
_BLOCKS = frozenset(["div", "p", "li", "tr", "table", "hr", "h1", "h2", "h3", "h4", "dt", "dd", "pre", "blockquote"])


def read_page(html: str) -> list[Post] | str:
    """The posts of a thread, or else the page's text with a tab between table cells."""
    from bs4 import BeautifulSoup, ParserRejectedMarkup

    try:
        with warnings.catch_warnings(action="ignore"):  # such as that the page looks like XML
            page = BeautifulSoup(html, "html.parser")
    except ParserRejectedMarkup:
        return re.sub(r"<[^<>]*>", " ", html)
    for tag in (*page.select(_UNSEEN), *page.find_all(["span", "font"], style=_HIDDEN)):
        tag.extract()
    boxes = [box for box in page.find_all(id=re.compile(r"^pid\d+$")) if box.select_one(".authi")]
    if boxes := boxes or [box for box in page.select("div.plc") if box.select_one("ul.authi")]:
        # Last first, each taken out once read: an unclosed tag puts the later posts inside an earlier one.
        return [_post(box.extract()) for box in reversed(boxes)][::-1]
    for quote in page.select(".quote"):
        quote.extract()
    for tag in invisible_tags(page):
        if tag.name == "font" and not tag.find_parent(_CELLS) and _says_something(hidden := _text(tag)):
            # This is the printable page. A player named in such a clause becomes a doubt.
            tag.string = f"。看不见的字：{hidden}。"
    for row in page.find_all("tr"):
        cells = row.find_all(_CELLS, recursive=False)
        if len(cells) > 2 and not row.find("tr"):  # a row of data, not of layout: keep it on one line
            for cell in cells:
                cell.string = " ".join(_text(cell).split())
    return _text(page)


def _post(box: Tag) -> Post:
    floor = _floor(box)
    by_starter = any(re.search(r"^\s*[楼樓]主\s*$", text) for tag in box.select(".authi") for text in tag.strings)
    author, when = _author(box), _when(box)
    body = box.select_one("[id^=postmessage_], .message, .t_f")
    if body is None:
        return Post(author, "", when, floor, opening=floor == 1, by_starter=by_starter)
    marks = [_text(mark) for mark in body.select(".pstatus") if not mark.find_parent(class_="quote")]
    quotes, struck_out = body.select(_QUOTES), body.select(_STRUCK_OUT)
    for tag in (*quotes, *struck_out, *body.select(_NOT_THE_BODY)):
        tag.replace_with(" ")
    hidden = " ".join(_text(tag.extract()) for tag in reversed(invisible_tags(body)))
    doubt = "帖中有划掉的字，没有算在内。" if struck_out else ""
    doubt += f"帖中有白色或看不见的字「{excerpt(hidden)}」，没有算在内。" if _says_something(hidden) else ""
    text, unstyled_marks = EDIT_MARK.subn("", _text(body))
    return Post(
        author,
        text.strip(),
        when,
        floor,
        edited=bool(marks or unstyled_marks),
        opening=floor == 1,
        by_starter=by_starter,
        quotes=bool(quotes),
        doubt=doubt,
    )


def _says_something(text: str) -> bool:
    """Players pad a short post with white text, to reach the board's least length."""
    return bool(re.sub(rf"{PADDING}|[\W_]", "", text))


def _author(box: Tag) -> str:
    links = box.select(".authi a[href*=uid], .authi a.xw1, ul.authi b a, ul.authi a.blue")
    return next((name for link in links if (name := _text(link))), "")


def _floor(box: Tag) -> int | None:
    for tag in box.select("[id^=postnum], ul.authi li > em, ul.authi .mtit .y"):
        if floor := maybe(as_floor, _text(tag)):
            return floor
    return None


def _when(box: Tag) -> str:
    for tag in box.select("[id^=authorposton], li.mtime, li.rela") or box.select(".authi"):
        exact = (str(span["title"]) for span in tag.select("span[title]"))
        for text in (*exact, " ".join(tag.get_text(" ").split())):
            if found := TIME.search(text):
                return found[0]
    return ""


def _text(root: Tag) -> str:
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
            after = "\t" if node.name in _CELLS else "\n" if node.name == "br" else edge
            pending += [after, *reversed(node.contents), edge]
    # \v marks a block's edge: any number of them together make one line break.
    lines = re.sub(r"\v[ \v]*", "\n", "".join(parts)).split("\n")
    return plain("\n".join(line.strip(" ").rstrip("\t ") for line in lines)).strip("\n ")
