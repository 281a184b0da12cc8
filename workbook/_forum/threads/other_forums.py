"""Signs that a text is the page of another kind of forum, whose authors and floors would be misread."""

import re
from collections.abc import Iterable, Sequence

from ....engine._model.names import NameBook, fold
from ..forum_post import Post

_BUTTONS = re.compile(
    r"只看(?:该作者|楼主|此人|他|ta)|(?:^|\d|[赞享用藏欢报]|like)(?:回复|reply)(?:$|\d|\(|[引举分赞点])"
)
_NO_AUTHOR = re.compile(r"只看|客户端|\d楼|^(?:楼主|沙发|板凳|地板)")


def has_reply_buttons(lines: Iterable[str]) -> bool:
    """A forum repeats them under every post, and a machine's record has none."""
    return sum(bool(_BUTTONS.search(fold(line[:80]))) for line in lines) > 1


def is_misread(posts: Sequence[Post], roster: NameBook) -> bool:
    """The page's own words were taken for authors, or its first reply is floor 1, as it never is on Discuz!."""
    labels = {post.floor_label.strip("#楼") for post in posts}
    strangers = [post.author for post in posts if not roster.match(post.author)]
    misnamed = sum(bool(_NO_AUTHOR.search(fold(author))) for author in strangers)
    return 2 * misnamed > len(posts) or "0" in labels or labels >= {"主", "1"}
