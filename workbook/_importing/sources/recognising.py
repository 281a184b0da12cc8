"""Tells what a material is, and hands it to the reader for that."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timezone
from enum import Enum, auto

from ....engine._model.names import NameBook, fold
from ..._errors import UnusableError
from ..._forum.forum_post import Contents, Post, Route
from ..._forum.material import MOST_POSTS, Material, Rows, plain, refuse_over, refuse_too_many_tags
from ..._forum.threads.copied_text import read_thread
from ..._forum.threads.page_zone import in_zone
from ..._forum.threads.post_body import without_set_aside
from ..._forum.threads.text_layouts import cells_as_text
from ..._forum.threads.thread_html import is_html, read_page
from ..._sheets.limits import CELLS, ROWS
from .tables.headed_rows import read_table, split_cells

_MOST_LINES = 10 * ROWS  # a copied post takes some twenty


def read_all(materials: Sequence[Material], names: NameBook, zone: timezone) -> list[Contents]:
    sources = []
    for material in materials:
        source = in_zone(_read(material, names), zone)
        if source.unknown:
            raise not_recognised(f"「{material.label}」")
        sources.append(replace(source, posts=tuple(map(without_set_aside, source.posts)), route=material.route))
        if sum(len(source.posts) for source in sources) > MOST_POSTS:
            raise UnusableError(f"要导入的超过 {MOST_POSTS} 条，太多了。请只留要导入的那一部分，重新粘贴或选文件。")
    pids = Counter(post.pid for source in sources for post in source.posts if post.pid)
    # Pages that share a post are one thread read twice, and its floors may have moved in between.
    return _without_rereads(sources) if pids.total() > len(pids) else _with_clashes(sources)


def not_recognised(what: str) -> UnusableError:
    return UnusableError(
        f"{what}里不像是论坛的帖子或投票机的记录，没有导入。程序只认得 Discuz! 论坛：请在帖子的页面全选、复制，再导入。"
        "别的论坛（如贴吧、NGA）请手填，或者整理成一张表再导入，表头写：投票人、票一、票二、时间。"
    )


class Shape(Enum):
    THREAD = auto()
    TABLE = auto()  # with an author and a time on some line
    OTHER = auto()


def shape_of(material: Material, names: NameBook) -> Shape:
    source = _read(material, names)
    if source.thread:
        return Shape.THREAD
    placed = [post for post in source.posts if post.when or post.floor]
    return Shape.TABLE if any(post.author for post in placed) else Shape.OTHER


def _without_rereads(sources: Sequence[Contents]) -> list[Contents]:
    """A fetch may read a page twice. Each post stays where it was read last."""
    last = {post.pid: post for source in sources if source.route is Route.FETCHED for post in source.posts}

    def thinned(source: Contents) -> Contents:
        return replace(source, posts=tuple(post for post in source.posts if not post.pid or last[post.pid] is post))

    return [thinned(source) if source.route is Route.FETCHED else source for source in sources]


def _with_clashes(sources: Sequence[Contents]) -> list[Contents]:
    """Two authors on one floor mean two threads, a deleted post, or a post made to look like another's."""
    authors: dict[int | None, set[str]] = defaultdict(set)
    for post in (post for source in sources if source.thread for post in source.posts if post.floor):
        authors[post.floor].add(fold(post.author))

    def remarked(post: Post) -> Post:
        clash = f"{post.floor} 楼出现了不止一次，作者不同；是不是混进了别的帖子？"
        return replace(post, doubt=post.doubt + clash) if len(authors[post.floor]) > 1 else post

    return [replace(each, posts=tuple(map(remarked, each.posts))) if each.thread else each for each in sources]


def _read(material: Material, names: NameBook) -> Contents:
    if names not in material.read:
        material.read[names] = _contents(material, names)
    return material.read[names]


def _contents(material: Material, names: NameBook) -> Contents:
    content, label = material.content, material.label
    text = content if isinstance(content, str) else cells_as_text(content)
    refuse_too_many_tags(text.count("<"), label)
    text = plain(text)
    if is_html(text):
        page = read_page(label, text, names)
        if isinstance(page, Contents):
            return page
        content = text = page
    refuse_over(_MOST_LINES, text.count("\n"), "行", label)
    refuse_over(CELLS, sum(map(text.count, ",;\t")), "格", label)
    if thread := read_thread(label, text, names):
        return thread
    is_one_column = isinstance(content, str) or all(len(row) < 2 for row in content)
    rows: Rows = split_cells(text) if is_one_column else content
    refuse_over(MOST_POSTS, sum(map(any, rows)), "行", label)
    return read_table(label, rows, names)
