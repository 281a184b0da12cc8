"""Floors as boards label them: by number, by a name of the board's own, or moved to the top."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count, takewhile
from math import ceil

from ....engine._model.names import NameBook, fold
from ..._sheets.stamps import moment_of
from ..._sheets.table import excerpt
from ..._sheets.values import as_floor, maybe
from ..forum_post import Contents, Post

_NAMES = "楼主|沙发|板凳|地板|藤椅|椅子|马扎|报纸|凉席|草席|地毯|地下室|下水道|地基|地壳|地幔|地核"
FLOOR = rf"(?:(?:置?顶(?:回复)? ?)?来自 ?)?\d{{1,6}} ?[#楼]|(?:{_NAMES})#?"
SHOW_ALL = re.compile(r"[显顯]示全部[楼樓][层層帖]|^\s*看全部\s*$")
_MOST_NAMED = 10
PAGE_STEP, _LONGEST_PAGE = 5, 100  # boards put a multiple of five posts on a page


def on_floor(post: Post, label: str) -> Post:
    floor = maybe(as_floor, label)
    return replace(post, floor=floor, floor_label=fold(label), opening=floor == 1)


def is_moved(post: Post) -> bool:
    """A pinned or a popular reply stands above its place."""
    return bool(re.search("来自|推荐|顶", post.floor_label))


def is_backwards(posts: Sequence[Post]) -> bool:
    """倒序浏览 puts the latest reply first."""
    floors = [post.floor for post in posts if post.floor and not (post.opening or is_moved(post))]
    return bool(floors) and floors[0] > floors[-1]


def of_one_author(source: Contents, roster: NameBook) -> Contents:
    """A page that links to 显示全部楼层. If it is one author's posts, its floors are not the thread's."""
    authors = {post.author for post in source.posts}
    if len(authors) > 1:  # some boards show the link on every page
        return source
    author = authors.pop()
    posts = (replace(post, floor=None, opening=post.opening and not roster.match(author)) for post in source.posts)
    warning = f"这是「只看该作者」的页面，只有{excerpt(author)}一个人的帖子。请点「显示全部楼层」，再复制、导入一次。"
    return replace(source, posts=tuple(posts), warning=warning, one_author=True, continues=False)


def with_floors(posts: Sequence[Post]) -> list[Post]:
    """With the floors that the labels do not give."""
    return _with_recommended_floors(_with_named_floors(posts))


def _with_recommended_floors(posts: list[Post]) -> list[Post]:
    """A reply labelled 推荐 has left a gap at its own floor, if that is on this page."""
    waiting = [n for n, post in enumerate(posts) if "推荐" in post.floor_label and not post.floor]
    floors = [post.floor for post in posts if post.floor and not is_moved(post)]
    can_be_ordered = len(waiting) == 1 or all(posts[n].pid or moment_of(posts[n].when) for n in waiting)
    if not (floors and can_be_ordered) or len(waiting) > _MOST_NAMED or is_backwards(posts):
        return posts
    page_end = min(ceil(max(floors) / PAGE_STEP) * PAGE_STEP, min(floors) + _LONGEST_PAGE)
    for n in sorted(waiting, key=lambda n: (posts[n].pid or 0, moment_of(posts[n].when) or datetime.min)):
        taken = {post.floor: post for post in posts if post.floor}
        lowest = max((floor for floor, post in taken.items() if post.precedes(posts[n])), default=min(floors)) + 1
        highest = min((floor for floor, post in taken.items() if posts[n].precedes(post)), default=page_end)
        free = (floor for floor in range(lowest, min(highest, page_end) + 1) if floor not in taken)
        posts[n] = replace(posts[n], floor=next(free, None))
    return posts


def _with_named_floors(posts: Sequence[Post]) -> list[Post]:
    """Number the first floors by their order if one has an unknown name: 板凳 is then not always the third."""
    in_order = [n for n, post in enumerate(posts) if not is_moved(post)]
    named = list(takewhile(lambda n: not re.search(r"\d", posts[n].floor_label), in_order))
    if len(named) > _MOST_NAMED or all(posts[n].floor for n in named):
        return list(posts)
    pinned = {post.floor for post in posts if is_moved(post)}
    following = next((posts[n].floor for n in in_order[len(named) :]), None)
    if first := posts[named[0]].floor:
        floors = dict(zip(named, (floor for floor in count(first) if floor not in pinned), strict=False))
    elif following and following <= _MOST_NAMED + 1:
        downwards = (floor for floor in range(following - 1, 1, -1) if floor not in pinned)
        floors = dict(zip(reversed(named), downwards, strict=False))
    else:
        floors = {}
    return [replace(post, floor=floors.get(n, post.floor)) for n, post in enumerate(posts)]
