"""Floors as boards label them: by number, by a name of the board's own, or moved to the top."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, takewhile

from ....engine._model.names import fold
from ..._sheets.values import as_floor, maybe
from ..forum_post import Post

_NAMES = "楼主|沙发|板凳|地板|藤椅|椅子|马扎|报纸|凉席|草席|地毯|地下室|下水道|地基|地壳|地幔|地核"
FLOOR = rf"(?:(?:置?顶(?:回复)? ?)?来自 ?)?\d{{1,6}} ?[#楼]|(?:{_NAMES})#?"
_MOST_NAMED = 10


def on_floor(post: Post, label: str) -> Post:
    floor = maybe(as_floor, label)
    return replace(post, floor=floor, floor_label=fold(label), opening=floor == 1)


def is_moved(post: Post) -> bool:
    """A pinned or a popular reply stands above its place."""
    return bool(re.search("来自|推荐|顶", post.floor_label))


def with_named_floors(posts: Sequence[Post]) -> list[Post]:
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
