"""A Discuz! thread as select-all text, from its desktop, printable, mobile, WAP or archiver page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from ....engine._model.names import NameBook, fold
from ..._sheets.dates import TIME
from ..forum_post import Contents, Post
from ..material import MOST_POSTS, refuse_over
from .author_panels import with_authors_checked
from .copied_lines import BUTTONS, CopiedLine, copied_line
from .floor_labels import SHOW_ALL, of_one_author, with_floors
from .other_forums import is_misread
from .page_zone import with_footer
from .post_body import with_body
from .text_layouts import (
    archiver_pagers,
    archiver_posts,
    desktop_posts,
    is_a_head,
    mobile_posts,
    printable_posts,
    wap_posts,
)

_AFTER_BODY = re.compile(
    r"点评|评分|本帖被以下淘专辑推荐.*|分享到:.*|收藏.{0,4}收藏.*|欢迎光临 .*|.*Powered by Discuz.*|返回列表.*"
    r"|评分 ?参与人数.*|参与人数 ?\d.*|查看完整版本.*|页: ?\[?1.*|(?:上一页)?[\d ./]+页? ?下一页.*"
)
# Discuz! ends a line with up to fifteen groups: a character from space to ;, a space, and one from ? to ~.
_NOISE = re.compile(r"(?:^[?-~])?(?:[!-;]?[ \xa0]{1,2}[?-~]){3,15}$")
_NOISE_LENGTH = 60
_COMMENT = re.compile(rf"(?P<words>.*?)(?:[详詳]情\s*回[复復覆]\s*)?[发發]表[于於]\s*(?P<when>{TIME.pattern})")
_LONGEST_COMMENT = 300
_PRINTABLE_POSTS = 100
_MIXED = "像是和别的内容贴在了一起。请清空「粘贴」表，一次只贴一样。"


def read_thread(label: str, text: str, names: NameBook) -> Contents | None:
    """None if the text is no thread."""
    lines = [copied_line(line) for line in text.split("\n")]
    paneled = list(desktop_posts(lines, names))
    others = (printable_posts(lines), mobile_posts(lines), wap_posts(lines), archiver_posts(lines, names))
    found = paneled or next(filter(None, map(list, others)), [])
    if not found:
        return None
    refuse_over(MOST_POSTS, len(found), "帖", label)
    if is_misread([post for post, _ in found], names):
        return Contents(label, (), thread=False, unknown=True)
    bodies = [list(takewhile(lambda line: not _ends_a_body(line), body)) for _, body in found]
    posts = _with_bodies(with_floors([post for post, _ in found]), bodies, names)
    inside = {line for _, body in found for line in takewhile(lambda line: not BUTTONS.fullmatch(line.key), body)}
    firsts = {body[0] for _, body in found if body}
    inside.update(head for head, line in pairwise(lines) if line in firsts)
    strays = [line.text for line in lines if line not in inside and _is_like_a_ballot(line, names)]
    posts = [
        *(Post("", text, doubt=f"这一行不在任何一帖里，{_MIXED}", unsure=True) for text in strays),
        *(with_authors_checked(posts, names) if paneled else posts),
    ]
    comments = tuple(comment for _, body in found for comment in _comments(body, names))
    source = Contents(label, tuple(posts), thread=True, warning=_what_may_be_lacking(posts, lines), comments=comments)
    source = _with_the_foot(source, found[-1][1], paneled=bool(paneled))
    filtered = any(SHOW_ALL.search(line.key) for line in lines if "发表于" in line.key or line not in inside)
    return of_one_author(source, names) if filtered else source


def _with_the_foot(source: Contents, last_body: Sequence[CopiedLine], *, paneled: bool) -> Contents:
    """With what the lines below the last post say: the page's time, and whether another page follows."""
    below = list(dropwhile(lambda line: not BUTTONS.fullmatch(line.key), last_body)) or last_body
    foot = "\n".join(line.key for line in reversed(below))
    is_cut_off = len(source.posts) >= _PRINTABLE_POSTS and bool(source.warning)
    partial = "下一页" in foot or any(pager["after"] for pager in archiver_pagers(below)) or is_cut_off
    # A mobile page shows 下一页 on its last page too.
    return replace(with_footer(source, foot), continues=paneled and "下一页" in foot, partial=partial)


def _comments(body: Sequence[CopiedLine], names: NameBook) -> Iterator[Post]:
    """Below the line 点评, each has its author above its words, or in front of them."""
    lines = [line.text for line in dropwhile(lambda line: line.key != "点评", body) if line.key]
    for above, line in pairwise(lines):
        if not (dated := _COMMENT.match(line[:_LONGEST_COMMENT])):
            continue
        author, words = above, dated["words"]
        if not names.match(above):
            author, _, words = re.sub(r"[\s:：]+", " ", words).partition(" ")
        yield Post(author, words.strip(), dated["when"], copied=True)


def _what_may_be_lacking(posts: Sequence[Post], lines: Sequence[CopiedLine]) -> str:
    """Without floors, no later check can tell that some posts never came."""
    if any(post.floor for post in posts):
        return ""
    if any(pager["before"] or pager["after"] for pager in archiver_pagers(lines)):
        return "Archiver 页面没有楼层，看不出有没有漏页；请确认每一页都导入了。"
    return f"打印版只显示前 {_PRINTABLE_POSTS} 帖，后面的请从普通的页面导入。" if len(posts) >= _PRINTABLE_POSTS else ""


def _ends_a_body(line: CopiedLine) -> bool:
    key = copied_line(_without_noise(line.text)).key
    return bool(BUTTONS.fullmatch(key) or _AFTER_BODY.fullmatch(key))


def _with_bodies(heads: Sequence[Post], bodies: Sequence[Sequence[CopiedLine]], names: NameBook) -> list[Post]:
    said: dict[str, list[str]] = {}
    said_by_anyone: set[str] = set()
    posts: list[Post] = []
    for head, body in zip(heads, bodies, strict=True):
        post = with_body(replace(head, copied=True), [_without_noise(line.text) for line in body], said, names)
        if any(map(_is_table_row, body)):
            post = replace(post, doubt=f"{post.doubt}帖中有一行{_MIXED}")
        lines = [fold(line) for line in post.text.split("\n") if line]
        from_the_top = heads[0].opening and (post.floor or 0) <= len(posts) + 1
        posts.append(replace(post, original=from_the_top and said_by_anyone.isdisjoint(lines[:1])))
        said_by_anyone.update(lines)
        if not post.edited:
            said.setdefault(fold(post.author), []).extend(lines)
    return posts


def _is_like_a_ballot(line: CopiedLine, names: NameBook) -> bool:
    """Of a line outside every post, where the page's own words may name a player too."""
    if is_a_head(line) or "[复制链接]" in line.key or names.match(line.text):
        return False
    named = {owners for _, _, owners in names.scan(fold(line.key))}
    has_time_or_verb = TIME.search(line.key) or re.search("[票投]", line.key)
    return _is_table_row(line) or len(named) > 1 or bool(named and has_time_or_verb)


def _is_table_row(line: CopiedLine) -> bool:
    return line.text.count("\t") > 1 and bool(TIME.search(line.key))


def _without_noise(text: str) -> str:
    noise = _NOISE.search(text, max(0, len(text) - _NOISE_LENGTH))
    return text[: noise.start()] if noise and len(re.findall(r"[!-;]", noise[0])) > 1 else text
