"""The author's panel beside each post of a copied thread. Every board lays it out in its own way."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ....engine._model.names import NameBook, fold
from ..._sheets.dates import TIME
from ..._sheets.table import excerpt
from ..forum_post import USE_THE_HTML, Post
from .copied_lines import BUTTONS, CopiedLine

_PANEL_LINES = 60  # at most, between an author and his floor
_LONGEST_NAME = 30
_TOO_MANY_POSTS = 3  # for one stranger, if they are also most of the thread
_TITLE = re.compile(r".*\[复制链接\]")  # the thread's, just above a page's first author
_COUNT = re.compile(r"[\d.万 ]+")
_COUNTED = "主题|帖子|回帖|积分|好友|听众|精华|威望|金钱|金币|贡献|经验|粉丝|关注"
_FIGURE = re.compile(
    rf"[\d.万 ]*(?:(?:{_COUNTED})[\d.万 :点枚个篇]*)+"
    r"|(?:UID|Rank|阅读权限|在线时间|注册时间|最后登录|签到天数)(?:[ :\d].*)?|TA的每日心情.*|该用户从未签到|发短?消息.*"
)
_PRESENCE = re.compile(r"\s*[当當]前[在离離][线線]$")  # after the name, or on a line of its own


class Author(NamedTuple):
    name: str
    start: int  # the line at which the post before his has ended
    doubt: str = ""


class _Panel(NamedTuple):
    """The lines above a panel's figures. One is the author; the others are his titles, or no part of the panel."""

    names: dict[int, str]  # by line
    start: int  # just after the last post's buttons or the thread's title; 0 if neither is there
    end: int

    def depth(self, roster: NameBook) -> int | None:
        """How many lines above the figures the author stands, if this panel shows it."""
        upwards = list(reversed(self.names.values()))
        if self.start:
            return len(upwards) or None
        return next((n for n, name in enumerate(upwards, 1) if roster.match(name)), None)

    def author(self, usual_depth: int | None, roster: NameBook) -> Author:
        lines = list(self.names) if self.start else list(self.names)[-(usual_depth or 1) :]
        if not lines:
            return Author("", self.start or self.end)
        player = next((n for n in lines if roster.match(self.names[n])), None)
        at = lines[0] if player is None else player
        unusual = len(lines) > usual_depth if usual_depth else len(self.names) > 1
        doubt = f"作者栏的样子不常见，请看作者是不是「{self.names[at]}」。" if unusual and player != lines[0] else ""
        return Author(self.names[at], self.start or at, doubt)


def authors(stretches: Sequence[Sequence[CopiedLine]], roster: NameBook) -> list[Author]:
    """The author of the post that follows each stretch of lines. One thread's panels are laid out alike."""
    panels = [_panel(lines) for lines in stretches]
    depths = Counter(filter(None, (panel.depth(roster) for panel in panels)))
    usual = min(depths, key=lambda depth: (-depths[depth], depth), default=None)
    return [panel.author(usual, roster) for panel in panels]


def _panel(lines: Sequence[CopiedLine]) -> _Panel:
    edges = (n + 1 for n, line in enumerate(lines) if BUTTONS.fullmatch(line.key) or _TITLE.fullmatch(line.key))
    start = max(edges, default=0)
    filled = [n for n in range(start, len(lines)) if lines[n].key][-_PANEL_LINES:]
    names: dict[int, str] = {}
    end = len(lines)
    for above, n in pairwise([-1, *filled]):
        key, (name, present) = lines[n].key, _PRESENCE.subn("", lines[n].text)
        if _FIGURE.fullmatch(key):
            if len(names) > 1 and re.match(_COUNTED, key) and _COUNT.fullmatch(lines[above].key):
                names.pop(above, None)  # a figure that stands above its label
            end = n
            break
        could_be_a_name = 0 < len(name) <= _LONGEST_NAME and name.count("\t") < 2 and not TIME.search(key)
        if could_be_a_name and not (present and name == names.get(above)):
            names[n] = name
        if present:
            break
    return _Panel(names, start, end)


def with_authors_checked(posts: Sequence[Post], roster: NameBook) -> list[Post]:
    """A name that is on most posts is likelier a word of the panel than their author."""
    unmarked = Counter(fold(post.author) for post in posts if not post.by_starter)

    def checked(post: Post) -> Post:
        count = unmarked[fold(post.author)]
        if post.by_starter or count < _TOO_MANY_POSTS or 2 * count <= len(posts):
            return post
        doubt = f"{len(posts)} 帖里有 {count} 帖的作者都读成了「{excerpt(post.author)}」，可能认错了。{USE_THE_HTML}"
        return replace(post, doubt=doubt, unsure=post.unsure or not roster.match(post.author))

    return [checked(post) for post in posts]
