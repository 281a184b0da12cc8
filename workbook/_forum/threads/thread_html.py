"""A Discuz! page, saved, copied or fetched, in its desktop or mobile form. Any other page is reduced to its text."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ....engine._model.names import NameBook
from ..._errors import UnusableError
from ..._sheets.dates import RELATIVE_TIME, TIME
from ..._sheets.table import excerpt
from ..._sheets.values import as_floor, maybe
from ..forum_post import FILLER, Contents, Post
from ..material import MOST_POSTS, plain, refuse_over
from .floor_labels import SHOW_ALL, of_one_author, on_floor, with_named_floors
from .invisible_text import invisible_tags, struck_tags
from .page_zone import FOOTER, with_footer
from .post_body import INVISIBLE, NO_SUBJECT, STRUCK_OUT, set_aside, with_body

if TYPE_CHECKING:
    from bs4 import Tag

_HTML = re.compile(r"<(?:!doctype html|html|wml|body|table|div|meta)[\s>]", re.IGNORECASE)
_STRUCTURE = re.compile(r'<(?:table|tr|hr|blockquote)\b|class="[^"]*\b(?:authi|author)\b', re.IGNORECASE)
_UNSEEN = "script, style, title, textarea, .jammer"
_NOT_THE_BODY = ".sign, .pstl, .cm, .rate, .pstatus, .attach_nopermission, .aimg_tip, .a_pr, ignore_js_op"
_QUOTES = ".quote, blockquote"
_NEXT_PAGE = "a.nxt[href]:not([href^=javascript]), .pages a.next[href]"  # a post's comments have a pager too
_PLAYERS_OWN = ("t_f", "message", "sign", "pstl")  # the classes in which a player could type a footer
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_CELLS = ("td", "th")
_BLOCKS = frozenset(["div", "p", "li", "tr", "table", "hr", "h1", "h2", "h3", "h4", "dt", "dd", "pre", "blockquote"])


def is_html(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_HTML.search(text))


def has_structure(html: str) -> bool:
    """Where a clipboard's HTML has none, as from a text editor, its text keeps the lines and tabs better."""
    return bool(_STRUCTURE.search(html))


def read_page(label: str, html: str, roster: NameBook) -> Contents | str:
    """The posts of a thread, or else the page's text with a tab between table cells."""
    refuse_over(MOST_POSTS, html.count("postmessage_"), "帖", label)
    if not (page := _parsed(html)):
        return re.sub(r"<[^<>]*>", " ", html)
    for tag in (*page.select(_UNSEEN), *page.find_all(["span", "font"], style=_HIDDEN)):
        tag.extract()
    if boxes := _boxes(page):
        footers = [text for text in page.find_all(string=FOOTER) if not text.find_parent(class_=_PLAYERS_OWN)]
        continues = bool(page.select_one(_NEXT_PAGE))
        filtered = any(SHOW_ALL.search(link.get_text()) for link in page.select(".authi a, a.ytxt"))
        # Last first, each taken out once read: an unclosed tag puts the later posts inside an earlier one.
        posts = [_post(box.extract(), roster) for box in reversed(boxes)][::-1]
        source = Contents(label, tuple(with_named_floors(posts)), thread=True, continues=continues)
        source = with_footer(source, "".join(footers[-1:]))
        return of_one_author(source, roster) if filtered else source
    if reason := _refusal(page):
        raise UnusableError(f"「{label}」不是帖子，而是论坛的提示：「{reason}」。请登录后打开帖子，再复制或保存一次。")
    return _page_text(page)


@dataclass(frozen=True)
class Outline:
    """What a fetch must know of a page before it asks for the next."""

    has_posts: bool
    refusal: str
    next_link: str


def outline(html: str) -> Outline:
    if not (page := _parsed(html)):
        return Outline(False, "", "")
    link, has_posts = page.select_one(_NEXT_PAGE), bool(_boxes(page))
    return Outline(has_posts, "" if has_posts else _refusal(page), str(link["href"]) if link else "")


def _parsed(html: str) -> Tag | None:
    from bs4 import BeautifulSoup, ParserRejectedMarkup

    try:
        with warnings.catch_warnings(action="ignore"):  # such as that the page looks like XML
            return BeautifulSoup(html, "html.parser")
    except ParserRejectedMarkup:
        return None


def _boxes(page: Tag) -> list[Tag]:
    desktop = [box for box in page.find_all(id=re.compile(r"^pid\d+$")) if box.select_one(".authi")]
    return desktop or [box for box in page.select("div.plc") if box.select_one("ul.authi")]


def _refusal(page: Tag) -> str:
    """Why the board shows no thread. It says so with status 200."""
    message = page.select_one("#messagetext p, .jump_c p") or page.select_one("#messagetext")
    return excerpt(_text(message), 60) if message else ""


def _page_text(page: Tag) -> str:
    """The printable page, the archiver's and a machine's table are read as text, with what only the tags show."""
    for quote in page.select(_QUOTES):
        quote.replace_with(" ")
    for tag in page.select("span[title]"):
        if RELATIVE_TIME.fullmatch(_text(tag)) and TIME.fullmatch(str(tag["title"])):
            tag.string = str(tag["title"])
    # The page's own white words stand on backgrounds that only its style sheet gives.
    _set_aside(page, [tag for tag in invisible_tags(page) if tag.name == "font" and not tag.find_parent(_CELLS)])
    for row in page.find_all("tr"):
        cells = row.find_all(_CELLS, recursive=False)
        if len(cells) > 2 and not row.find("tr"):  # a row of data, not of layout: keep it on one line
            for cell in cells:
                cell.string = " ".join(_text(cell).split())
    return _text(page)


def _post(box: Tag, roster: NameBook) -> Post:
    by_starter = any(re.search(r"^\s*[楼樓]主\s*$", text) for tag in box.select(".authi") for text in tag.strings)
    post = on_floor(Post(_author(box), "", _when(box), by_starter=by_starter), _floor_label(box))
    body = box.select_one("[id^=postmessage_], .message, .t_f")
    if body is None:
        return post
    edited = any(not mark.find_parent(class_="quote") for mark in body.select(".pstatus"))
    quotes = body.select(_QUOTES)
    for tag in (*quotes, *body.select(_NOT_THE_BODY)):
        tag.replace_with(" ")
    _set_aside(body, invisible_tags(body))
    subjects = [text for tag in box.select(".pcb > h2") if not NO_SUBJECT.match(text := _text(tag))]
    only_smilies = body.select("img[smilieid]") and not body.select("img:not([smilieid])")
    lines = [*subjects, *(_text(body) or ("（表情）" if only_smilies else "")).split("\n")]
    return with_body(replace(post, edited=edited, quotes=bool(quotes)), lines, {}, roster)


def _set_aside(root: Tag, invisible: Sequence[Tag]) -> None:
    """Put a mark in place of the words that are struck out or cannot be seen."""
    done: set[int] = set()  # by id, since tags that read alike are equal
    for kind, tags in ((INVISIBLE, invisible), (STRUCK_OUT, struck_tags(root))):
        for tag in tags:
            if id(tag) not in done:
                done.update(map(id, tag.find_all(True)))
                words = _text(tag)
                tag.string = set_aside(kind, words) if _says_something(words) else " "


def _says_something(text: str) -> bool:
    """Players pad a short post with white text, to reach the board's least length."""
    return bool(re.sub(rf"{FILLER}|[\W_]", "", text))


def _author(box: Tag) -> str:
    links = box.select(".authi a[href*=uid], .authi a.xw1, ul.authi b a, ul.authi a.blue")
    return next((name for link in links if (name := _text(link))), "")


def _floor_label(box: Tag) -> str:
    labels = [_text(tag) for tag in box.select("[id^=postnum], ul.authi li > em, ul.authi .mtit .y")]
    return next((label for label in labels if maybe(as_floor, label)), "".join(labels[:1]))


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
