"""A Discuz! thread as select-all text, from its desktop, printable, mobile or archiver page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from .....engine._model.names import NameBook, fold
from ...._sheets.dates import TIME
from ..forum_post import Contents, Post
from ..material import Rows
from .author_panels import authors, with_authors_checked
from .copied_lines import BUTTONS, CopiedLine, copied_line
from .floor_labels import FLOOR, on_floor, with_named_floors
from .page_zone import zone_in
from .post_body import SIGNED_AND_DATED, with_body

_FLOOR_LINE = re.compile(rf"(?:电梯直达 ?)?(?:跳转到指定楼层 ?)?({FLOOR}|推荐)(?: ?电梯直达)?")
_POSTED = re.compile(rf"(?:(?P<floor>{FLOOR}) ?)?(?P<starter>楼主 ?\| ?)?发表于(?P<rest>.*)")
# A board that shows no panel puts the author in front of 发表于.
_SIGNED = re.compile(
    rf"(?:(?P<floor>{FLOOR}) )?(?P<author>[^|]{{1,30}}?) ?(?P<starter>楼主 ?)?\|? ?"
    r"发表于(?P<rest>.*(?:只看|全部楼层).*)"
)
_PRINTED = re.compile(r"作者 ?: ?(?P<author>.+?) 时间 ?: ?(?P<when>.+)")
_MOBILE = re.compile(
    rf"(?P<floor>{FLOOR}|#\d{{1,6}} ) ?(?P<author>\S.{{0,30}})|(?P<author_first>\S.{{0,30}}?) ?(?P<floor_last>{FLOOR})"
)
_LATER_PAGE = re.compile(r"页: ?1.*\[\d+\].*")  # the archiver's pager brackets the current page
_AFTER_BODY = re.compile(
    r"点评|评分|本帖被以下淘专辑推荐.*|分享到:.*|收藏.{0,4}收藏.*|欢迎光临 .*|.*Powered by Discuz.*|返回列表.*"
    r"|评分 ?参与人数.*|参与人数 ?\d.*|查看完整版本.*|页: ?\[?1.*|(?:上一页)?[\d ./]+页? ?下一页.*"
)
# Discuz! ends a line with up to fifteen groups: a character from space to ;, a space, and one from ? to ~.
_NOISE = re.compile(r"(?:^[?-~])?(?:[!-;]?[ \xa0]{1,2}[?-~]){3,15}$")
_NOISE_LENGTH = 60
_MIXED = "像是和别的内容贴在了一起。请清空「粘贴」表，一次只贴一样。"


Bodies = Iterator[tuple[Post, Sequence[CopiedLine]]]  # each post without its text, and the lines below its head


def read_thread(label: str, text: str, names: NameBook) -> Contents | None:
    """None if the text is no thread."""
    lines = [copied_line(line) for line in text.split("\n")]
    paneled = list(_desktop(lines, names))
    found = paneled or list(_printable(lines)) or list(_mobile(lines)) or list(_signed(lines, names))
    if not found:
        return None
    bodies = [list(takewhile(lambda line: not _ends_a_body(line), body)) for _, body in found]
    posts = _with_bodies(with_named_floors([post for post, _ in found]), bodies, names)
    inside = {line for _, body in found for line in takewhile(lambda line: not BUTTONS.fullmatch(line.key), body)}
    firsts = {body[0] for _, body in found if body}
    inside.update(head for head, line in pairwise(lines) if line in firsts)
    strays = [line.text for line in lines if line not in inside and _is_like_a_ballot(line, names)]
    below_the_posts = list(takewhile(lambda line: not BUTTONS.fullmatch(line.key), reversed(found[-1][1])))
    footer = "\n".join(line.key for line in below_the_posts)
    posts = [
        *(Post("", text, doubt=f"这一行不在任何一帖里，{_MIXED}", unsure=True) for text in strays),
        *(with_authors_checked(posts, names) if paneled else posts),
    ]
    # A mobile page shows 下一页 on its last page too.
    return Contents(
        label, tuple(posts), thread=True, zone=zone_in(footer), continues=bool(paneled) and "下一页" in footer
    )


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
    if "发表于" in line.key or "[复制链接]" in line.key or _PRINTED.fullmatch(line.key) or names.match(line.text):
        return False
    named = {owners for _, _, owners in names.scan(fold(line.key))}
    return (
        _is_table_row(line)
        or len(named) > 1
        or bool(named and (TIME.search(line.key) or re.search("[票投]", line.key)))
    )


def _is_table_row(line: CopiedLine) -> bool:
    return line.text.count("\t") > 1 and bool(TIME.search(line.key))


def cells_as_text(rows: Rows) -> str:
    """Cells as the text that was pasted. A page pasted with its layout has each profile beside its post."""
    heads = [(n, c) for n, row in enumerate(rows) for c, cell in enumerate(row) if _is_dateline(cell)]
    if not heads or not (split := min(column for _, column in heads)):
        return "\n".join("\t".join(row).rstrip("\t") for row in rows)
    starts = [
        n - 1 if n and _FLOOR_LINE.fullmatch(copied_line(" ".join(rows[n - 1][split:])).key) else n for n, _ in heads
    ]
    lines: list[str] = []
    for start, end in pairwise([*starts, len(rows)]):
        author = next((cell for row in rows[start:end] for cell in row[:split] if cell), "")
        texts = (" ".join(filter(None, row[split:])) for row in rows[start:end])
        lines += [author, *(text for text, _ in groupby(texts)), "回复"]  # a merged cell repeats its text in every row
    return "\n".join(["回复", *lines])


def _is_dateline(cell: str) -> bool:
    return ("表于" in cell or "表於" in cell) and "只看" in cell and bool(_POSTED.fullmatch(copied_line(cell).key))


def _previous(lines: Sequence[CopiedLine], index: int) -> int:
    """The nearest line above that is not blank; -1 if there is none."""
    return next((n for n in range(index - 1, -1, -1) if lines[n].key), -1)


def _desktop(lines: Sequence[CopiedLine], names: NameBook) -> Bodies:
    heads = list(_datelines(lines))
    begins = [0, *(dateline + 1 for _, _, dateline in heads)]
    stretches = [lines[begin:top] for begin, (_, top, _) in zip(begins, heads, strict=False)]
    found = authors(stretches, names)
    # A post ends where the next one's panel begins, or at the next one's floor if the board shows no panels.
    ends = [
        top if post.author else begin + author.start
        for begin, (post, top, _), author in zip(begins, heads, found, strict=False)
    ]
    for (post, _, dateline), author, end in zip(heads, found, [*ends[1:], len(lines)], strict=False):
        signed = post if post.author else replace(post, author=author.name, doubt=author.doubt)
        yield signed, lines[dateline + 1 : end]


def _datelines(lines: Sequence[CopiedLine]) -> Iterator[tuple[Post, int, int]]:
    """Each post without its text and its panel, with the lines of its floor and of its 发表于."""
    for index, line in enumerate(lines):
        if not (posted := _POSTED.fullmatch(line.key) or _SIGNED.fullmatch(line.key)):
            continue
        above = _previous(lines, index)
        starter_above = above >= 0 and lines[above].key.replace(" ", "") == "楼主|"
        above = _previous(lines, above) if starter_above else above
        floor_line = _FLOOR_LINE.fullmatch(lines[above].key) if above >= 0 else None
        if floor_line or posted["floor"] or "|" in posted["rest"] or "只看" in posted["rest"]:  # else a comment's date
            label = floor_line[1] if floor_line else posted["floor"] or ""
            when = found[0] if (found := TIME.search(posted["rest"])) else posted["rest"].split("|")[0].strip()
            by_starter = starter_above or line.key.startswith("楼主") or bool(posted["starter"])
            author = _as_shown(posted.groupdict().get("author", ""), line)
            post = on_floor(Post(author, "", when, by_starter=by_starter), label)
            yield post, above if floor_line else index, index


def _as_shown(name: str, *lines: CopiedLine) -> str:
    """A name that was found in the lines' keys, in its owner's own script."""
    words = [word for line in lines for word in re.split(r"[\s|#]", line.text)]
    return " ".join(next((word for word in words if fold(word) == fold(part)), part) for part in name.split())


def _printable(lines: Sequence[CopiedLine]) -> Bodies:
    heads = [(n, found) for n, line in enumerate(lines) if (found := _PRINTED.fullmatch(line.key))]
    heads = [(n, found) for n, found in heads if TIME.fullmatch(found["when"])]
    for (index, found), end in zip(heads, [*(n for n, _ in heads[1:]), len(lines)], strict=False):
        body = lines[index + 1 : end]
        titled = bool(body) and body[0].key.startswith("标题:")
        author = re.split(r"[:：]", re.split(r"\s[时時][间間]\s*[:：]", lines[index].text)[0], maxsplit=1)[-1].strip()
        # The page always begins with the first post, but a selection from it may not.
        opening = index == heads[0][0] and (titled or any(line.key.startswith("标题:") for line in lines[:index]))
        yield Post(author, "", found["when"], opening=opening), body[1:] if titled else body


def _mobile(lines: Sequence[CopiedLine]) -> Bodies:
    """The floor and the author stand in front of the time, on its line or on the one or two above."""
    heads: list[tuple[Post, int, int]] = []
    for index, line in enumerate(lines):
        when = TIME.search(line.key)
        if not when or when.end() < len(line.key):
            continue
        in_front = re.sub("^(?:收藏|管理)|发表于$", "", line.key[: when.start()].strip()).strip()
        near = _previous(lines, index)
        for top in (index,) if in_front else (near, _previous(lines, near)):
            words = in_front or " ".join(line.key for line in lines[top:index] if line.key)
            found = top >= 0 and not _FLOOR_LINE.fullmatch(words) and _MOBILE.fullmatch(words)
            if found and not (in_front and _is_whole_ballot(lines, index)):
                author = _as_shown(found["author"] or found["author_first"], *lines[top : index + 1])
                heads.append((on_floor(Post(author, "", when[0]), found["floor"] or found["floor_last"]), top, index))
                break
    return _between(heads, lines)


def _is_whole_ballot(lines: Sequence[CopiedLine], index: int) -> bool:
    """A machine's line also has a floor, a name and a time, but no words of its own below it."""
    below = next((line.key for line in lines[index + 1 : index + 3] if line.key), "")
    is_quote = SIGNED_AND_DATED.fullmatch(below)
    return "\t" in lines[index].text or not below or bool(TIME.search(below) and not is_quote and "编辑" not in below)


def _signed(lines: Sequence[CopiedLine], names: NameBook) -> Bodies:
    """Posts headed 甲 发表于 …, as on the archiver's page. A quote has the same head, but no floor and no seconds."""
    found = {n: head for n, line in enumerate(lines) if (head := SIGNED_AND_DATED.fullmatch(line.key))}
    labels = {n: label[1] for n in found if n and (label := _FLOOR_LINE.fullmatch(lines[_previous(lines, n)].key))}
    if min(found, default=0) not in labels:
        labels = {}  # such a line is then some reply's last word
    exact = {n for n, head in found.items() if head["when"].count(":") != 1 or "天" in head["when"]}
    heads: list[tuple[Post, int, int]] = []
    for index, head in found.items():
        above = _previous(lines, index)
        follows_a_head = bool(heads) and above == heads[-1][2]
        has_seconds = index in exact or min(found) not in exact
        if index in labels or (not labels and has_seconds and not follows_a_head):
            post = on_floor(Post(_as_shown(head["author"], lines[index]), "", head["when"]), labels.get(index, ""))
            heads.append((post, above if labels else index, index))
    if heads and not labels and not names.match(heads[0][0].author):
        is_first_page = any("Archiver" in line.key for line in lines) and not any(
            _LATER_PAGE.fullmatch(line.key) for line in lines
        )
        heads[0] = (replace(heads[0][0], opening=is_first_page), *heads[0][1:])
    return _between(heads, lines)


def _between(heads: Sequence[tuple[Post, int, int]], lines: Sequence[CopiedLine]) -> Bodies:
    """`heads` has each post with the first and the last line of its head."""
    ends = [*(top for _, top, _ in heads[1:]), len(lines)]
    for (post, _, last), end in zip(heads, ends, strict=False):
        yield post, lines[last + 1 : end]


def _without_noise(text: str) -> str:
    noise = _NOISE.search(text, max(0, len(text) - _NOISE_LENGTH))
    return text[: noise.start()] if noise and len(re.findall(r"[!-;]", noise[0])) > 1 else text
