"""A Discuz! page, saved, copied or fetched, in its desktop or mobile form. Any other page is reduced to its text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, product
from typing import TYPE_CHECKING, NamedTuple

from ....engine._model.names import NameBook, fold
from ..._errors import UnusableError
from ..._sheets.dates import RELATIVE_TIME, TIME
from ..._sheets.limits import CELLS
from ..._sheets.table import excerpt
from ..._sheets.values import as_floor, maybe
from ..forum_post import Contents, Post
from ..material import MOST_POSTS, refuse_over
from .floor_labels import SHOW_ALL, of_one_author, on_floor, with_floors
from .html_text import CELL_TAGS, mark_unseen, parsed_html, text_of
from .invisible_text import invisible_tags, strike_by_class
from .page_zone import FOOTER, with_footer
from .post_body import EDIT_MARK, NO_SUBJECT, SHIELDED, with_body

if TYPE_CHECKING:
    from bs4 import Tag

_HTML = re.compile(r"<(?:!doctype html|html|wml|body|table|div|meta)[\s>]", re.IGNORECASE)
_STRUCTURE = re.compile(r'<(?:table|tr|hr|blockquote)\b|class="[^"]*\b(?:authi|author)\b', re.IGNORECASE)
_UNSEEN = "script, style, title, textarea, .jammer"
_NOT_THE_BODY = ".sign, .cm, .rate, .pstatus, .attach_nopermission, .aimg_tip, .a_pr, ignore_js_op"
_COMMENTS = ".pstl, [id^=commentdetail_]"
_QUOTES = ".quote, blockquote"
# A post's comments have a pager too.
_NEXT_PAGE = ":is(a.nxt, .pg > strong + a, .pgbtn a, .pages a.next)[href]:not([href^=javascript])"
_PLAYERS_OWN = ("t_f", "message", "sign", "pstl")  # the classes in which a player could type a footer
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_WIDEST_CELL, _LONGEST_JOINED = 20, 200  # columns; characters that are repeated in the rows below


def is_html(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_HTML.search(text))


def has_structure(html: str) -> bool:
    """Where a clipboard's HTML has none, as from a text editor, its text keeps the lines and tabs better."""
    return bool(_STRUCTURE.search(html))


def read_page(label: str, html: str, roster: NameBook) -> Contents | str:
    """The posts of a thread, or else the page's text with a tab between table cells."""
    refuse_over(MOST_POSTS, html.count("postmessage_"), "帖", label)
    if not (page := parsed_html(html)):
        return re.sub(r"<[^<>]*>", " ", html)
    strike_by_class(page)
    for tag in (*page.select(_UNSEEN), *page.find_all(["span", "font"], style=_HIDDEN)):
        tag.extract()
    if boxes := _boxes(page):
        footers = [text for text in page.find_all(string=FOOTER) if not text.find_parent(class_=_PLAYERS_OWN)]
        continues = bool(page.select_one(_NEXT_PAGE))
        filtered = any(SHOW_ALL.search(link.get_text()) for link in page.select(".authi a, a.ytxt"))
        comments = [_comment(tag.extract()) for tag in reversed(page.select(_COMMENTS))][::-1]
        # Last first, each taken out once read: an unclosed tag puts the later posts inside an earlier one.
        posts = [_post(box.extract(), roster) for box in reversed(boxes)][::-1]
        source = Contents(label, tuple(with_floors(posts)), thread=True, continues=continues, comments=tuple(comments))
        source = with_footer(source, "".join(footers[-1:]))
        return of_one_author(source, roster) if filtered else source
    if reason := _refusal(page):
        raise UnusableError(f"「{label}」不是帖子，而是论坛的提示：「{reason}」。请登录后打开帖子，再复制或保存一次。")
    return _page_text(page)


class Outline(NamedTuple):
    """What a fetch must know of a page before it asks for the next."""

    has_posts: bool
    refusal: str
    next_link: str


def outline(html: str) -> Outline:
    if not (page := parsed_html(html)):
        return Outline(False, "", "")
    link, has_posts = page.select_one(_NEXT_PAGE), bool(_boxes(page))
    return Outline(has_posts, "" if has_posts else _refusal(page), str(link["href"]) if link else "")


def _boxes(page: Tag) -> list[Tag]:
    desktop = [box for box in page.find_all(id=re.compile(r"^pid\d+$")) if box.select_one(".authi")]
    return desktop or [box for box in page.select("div.plc") if box.select_one("ul.authi")]


def _refusal(page: Tag) -> str:
    """Why the board shows no thread. It says so with status 200."""
    message = page.select_one("#messagetext p, .jump_c p") or page.select_one("#messagetext")
    return excerpt(text_of(message), 60) if message else ""


def _page_text(page: Tag) -> str:
    """The printable page, the archiver's and a machine's table are read as text, with what only the tags show."""
    for quote in page.select(_QUOTES):
        quote.replace_with(" ")
    for tag in page.select("span[title]"):
        if RELATIVE_TIME.fullmatch(text_of(tag)) and TIME.fullmatch(str(tag["title"])):
            tag.string = str(tag["title"])
    # The page's own white words stand on backgrounds that only its style sheet gives.
    mark_unseen(page, [tag for tag in invisible_tags(page) if tag.name == "font" and not tag.find_parent(CELL_TAGS)])
    rows = [row for row in page.find_all("tr") if not row.find("tr")]
    for _, siblings in groupby(rows, key=lambda row: id(row.parent)):
        for row, cells in _spread_out(list(siblings)):
            if len(cells) > 2:  # a row of data, not of layout: keep it on one line
                row.name, row.string = "pre", "\t".join(cells)
    return text_of(page)


def _spread_out(rows: Sequence[Tag]) -> Iterator[tuple[Tag, list[str]]]:
    """Each row with one text a column. A joined cell stands in all of its rows, and in the first of its columns."""
    joined: dict[tuple[int, int], str] = {}  # by row and column
    for number, row in enumerate(rows):
        column = 0
        for cell in row.find_all(CELL_TAGS, recursive=False):
            while (number, column) in joined:
                column += 1
            text = " ".join(text_of(cell).split())
            height, width = _span(cell, "rowspan", len(rows) - number), _span(cell, "colspan", _WIDEST_CELL)
            refuse_over(CELLS, len(joined) + height * width, "格", "表格")
            for down, right in product(range(height), range(width)):
                joined[number + down, column + right] = "" if right else text[: _LONGEST_JOINED if down else None]
        texts: list[str] = []
        while (number, len(texts)) in joined:
            texts.append(joined[number, len(texts)])
        yield row, texts


def _span(cell: Tag, attribute: str, most: int) -> int:
    digits = re.match(r"\s*([1-9][0-9]{0,3})", str(cell.get(attribute, "")))
    return min(int(digits[1]), most) if digits else 1


def _comment(box: Tag) -> Post:
    author, uid = _author(box.select(".psta a, .authi a[href*=uid]"))
    dated = TIME.search(" ".join(str(span["title"]) for span in box.select("span[title]"))) or TIME.search(text_of(box))
    for tag in box.select(".xg1, .psti a.xi2"):
        tag.extract()
    return Post(author, "".join(map(text_of, box.select(".psti, .mtxt"))), dated[0] if dated else "", uid=uid)


def _post(box: Tag, roster: NameBook) -> Post:
    by_starter = any(re.search(r"^\s*[楼樓]主\s*$", text) for tag in box.select(".authi") for text in tag.strings)
    author, uid = _author(box.select(".authi a[href*=uid], .authi a.xw1, ul.authi b a, ul.authi a.blue"))
    pid = _number(r"^pid(\d{1,18})$", box.get("id"))
    post = on_floor(Post(author, "", _when(box), by_starter=by_starter, pid=pid, uid=uid), _floor_label(box))
    body = box.select_one("[id^=postmessage_], .message, .t_f")
    if body is None:
        return post
    marks = [text_of(mark) for mark in body.select(".pstatus") if not mark.find_parent(class_="quote")]
    notices = box.select(".locked, .message > .quote:not(:has(blockquote))")
    post = replace(post, edited=bool(marks), shielded=any(SHIELDED.search(fold(text_of(tag))) for tag in notices))
    quotes = body.select(_QUOTES)
    for tag in (*quotes, *body.select(_NOT_THE_BODY)):
        tag.replace_with(" ")
    mark_unseen(body, invisible_tags(body))
    subjects = [text for tag in box.select(".pcb > h2") if not NO_SUBJECT.match(text := text_of(tag))]
    only_smilies = body.select("img[smilieid]") and not body.select("img:not([smilieid])")
    words = text_of(body) or ("（表情）" if only_smilies else "")
    lines = [*filter(EDIT_MARK.fullmatch, marks), *subjects, *words.split("\n")]
    return with_body(replace(post, quotes=bool(quotes)), lines, {}, roster)


def _author(links: Sequence[Tag]) -> tuple[str, int | None]:
    """The name and the uid in the first of the links that is not a picture."""
    link = next(filter(text_of, links), None)
    return (text_of(link), _number(r"\buid[=-](\d{1,18})", link.get("href"))) if link else ("", None)


def _number(pattern: str, attribute: object) -> int | None:
    found = re.search(pattern, str(attribute))
    return int(found[1]) if found else None


def _floor_label(box: Tag) -> str:
    labels = [text_of(tag) for tag in box.select("[id^=postnum], ul.authi li > em, ul.authi .mtit .y")]
    return next((label for label in labels if maybe(as_floor, label)), "".join(labels[:1]))


def _when(box: Tag) -> str:
    for tag in box.select("[id^=authorposton], li.mtime, li.rela") or box.select(".authi"):
        exact = (str(span["title"]) for span in tag.select("span[title]"))
        for text in (*exact, " ".join(tag.get_text(" ").split())):
            if found := TIME.search(text):
                return found[0]
    return ""
