"""Where each post stands in a thread's text. Every kind of page heads its posts in its own way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ....engine._model.names import NameBook, fold
from ..._sheets.dates import TIME
from ..forum_post import Post
from ..material import Rows
from .author_panels import authors
from .copied_lines import CopiedLine, copied_line
from .floor_labels import FLOOR, on_floor
from .page_zone import FOOTER
from .post_body import NO_SUBJECT, SIGNED_AND_DATED

Bodies = Iterator[tuple[Post, Sequence[CopiedLine]]]  # each post without its text, and the lines below its head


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
_MOBILE_LINKS = re.compile("(?: (?:发短?消息|只看该作者|只看他|显示全部楼层|禁止用户))+$")
_WAP_FLOOR = re.compile(r"#(\d{1,6}) ")
_WAP_SIGNATURE = re.compile(rf"(?:.*\|\S* )?(?P<author>\S.{{0,30}}?) ?\((?P<when>{TIME.pattern})\)")
_ARCHIVER_PAGER = re.compile(r"页: ?(?P<before>[\d ]*)\[\d+\](?P<after>[\d ]*)")  # the current page is in brackets


def cells_as_text(rows: Rows) -> str:
    """Cells as the text that was pasted. A page pasted with its layout has each profile beside its post."""
    heads = [(n, c) for n, row in enumerate(rows) for c, cell in enumerate(row) if _is_dateline(cell)]
    split = min((column for _, column in heads), default=0)
    if not split:
        return "\n".join("\t".join(row).rstrip("\t") for row in rows)
    starts = []
    for n, _ in heads:
        has_floor_above = n and _FLOOR_LINE.fullmatch(copied_line(" ".join(rows[n - 1][split:])).key)
        starts.append(n - 1 if has_floor_above else n)
    lines: list[str] = []
    for start, end in pairwise([*starts, len(rows)]):
        author = next((cell for row in rows[start:end] for cell in row[:split] if cell), "")
        texts = (" ".join(filter(None, row[split:])) for row in rows[start:end])
        lines += [author, *(text for text, _ in groupby(texts)), "回复"]  # a merged cell repeats its text in every row
    foot = (cell for row in rows[starts[-1] :] for cell in row if "下一页" in fold(cell) or FOOTER.search(cell))
    return "\n".join(["回复", *lines, *foot])


def _is_dateline(cell: str) -> bool:
    return ("表于" in cell or "表於" in cell) and "只看" in cell and bool(_POSTED.fullmatch(copied_line(cell).key))


def _previous(lines: Sequence[CopiedLine], index: int) -> int:
    """The nearest line above that is not blank; -1 if there is none."""
    return next((n for n in range(index - 1, -1, -1) if lines[n].key), -1)


def desktop_posts(lines: Sequence[CopiedLine], names: NameBook) -> Bodies:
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


def printable_posts(lines: Sequence[CopiedLine]) -> Bodies:
    heads = [(n, found) for n, line in enumerate(lines) if (found := _PRINTED.fullmatch(line.key))]
    heads = [(n, found) for n, found in heads if TIME.fullmatch(found["when"])]
    for (index, found), end in zip(heads, [*(n for n, _ in heads[1:]), len(lines)], strict=False):
        body = lines[index + 1 : end]
        titled = bool(body) and body[0].key.startswith("标题:")
        author = re.split(r"[:：]", re.split(r"\s[时時][间間]\s*[:：]", lines[index].text)[0], maxsplit=1)[-1].strip()
        # The page always begins with the first post, but a selection from it may not.
        opening = index == heads[0][0] and (titled or any(line.key.startswith("标题:") for line in lines[:index]))
        if titled:  # a reply's title may hold its vote
            subject = re.split("[:：]", body[0].text, maxsplit=1)[-1]
            body = body[1:] if opening or NO_SUBJECT.match(subject.strip()) else [copied_line(subject), *body[1:]]
        yield Post(author, "", found["when"], opening=opening), body


def mobile_posts(lines: Sequence[CopiedLine]) -> Bodies:
    """The floor and the author stand in front of the time, on its line or on the one or two above."""
    heads: list[tuple[Post, int, int]] = []
    machine_lines = 0
    for index, line in enumerate(lines):
        when = TIME.search(line.key)
        if not when or when.end() < len(line.key):
            continue
        in_front = re.sub("^(?:收藏|管理)|发表于:?$", "", line.key[: when.start()].strip()).strip()
        if in_front and not re.match(rf"#\d|\d|(?:{FLOOR}) ", in_front):
            continue  # 地板砖 is a name
        near = _previous(lines, index)
        tops = [index] if in_front else [near, _previous(lines, near)]
        for top in tops:
            words = _MOBILE_LINKS.sub("", in_front or " ".join(line.key for line in lines[top:index] if line.key))
            if top < 0 or _FLOOR_LINE.fullmatch(words) or not (found := _MOBILE.fullmatch(words)):
                continue
            if in_front and _is_whole_ballot(lines, index):
                machine_lines += 1
                break
            author = _as_shown(found["author"] or found["author_first"], *lines[top : index + 1])
            heads.append((on_floor(Post(author, "", when[0]), found["floor"] or found["floor_last"]), top, index))
            break
    return _between(heads if len(heads) > machine_lines else [], lines)


def wap_posts(lines: Sequence[CopiedLine]) -> Bodies:
    """The words come first, behind their floor, and the author and the time below them."""
    start: tuple[int, str] | None = None
    for index, line in enumerate(lines):
        if not start and (floor := _WAP_FLOOR.match(line.key + " ")):
            start = index, floor[1]
        elif start and (signed := _WAP_SIGNATURE.fullmatch(line.key)):
            top, label = start
            first = copied_line(re.sub(r"^\S+", "", lines[top].text))
            post = on_floor(Post(_as_shown(signed["author"], line), "", signed["when"]), label)
            yield post, [first, *lines[top + 1 : index]]
            start = None


def is_a_head(line: CopiedLine) -> bool:
    """Whether the line is a post's own heading or signature, in which a name and a time are no ballot."""
    patterns = (_PRINTED.fullmatch, _WAP_SIGNATURE.fullmatch, _WAP_FLOOR.match)
    return "发表于" in line.key or line.key.startswith("标题:") or any(matches(line.key) for matches in patterns)


def _is_whole_ballot(lines: Sequence[CopiedLine], index: int) -> bool:
    """A machine's line also has a floor, a name and a time, but no words of its own below it."""
    below = next((line.key for line in lines[index + 1 : index + 3] if line.key), "")
    is_quote = SIGNED_AND_DATED.fullmatch(below)
    return "\t" in lines[index].text or not below or bool(TIME.search(below) and not is_quote and "编辑" not in below)


def archiver_posts(lines: Sequence[CopiedLine], names: NameBook) -> Bodies:
    """Posts headed 甲 发表于 …, as on the archiver's page. A quote has the same head, but no floor and no seconds."""
    found = {n: head for n, line in enumerate(lines) if (head := SIGNED_AND_DATED.fullmatch(line.key))}
    floor_lines = {n: _FLOOR_LINE.fullmatch(lines[_previous(lines, n)].key) for n in found if n}
    labels = {n: label[1] for n, label in floor_lines.items() if label}
    if min(found, default=0) not in labels:
        labels = {}  # such a line is then some reply's last word
    exact = {n for n, head in found.items() if head["when"].count(":") != 1 or "天" in head["when"]}
    shows_seconds = min(found, default=0) in exact
    heads: list[tuple[Post, int, int]] = []
    for index, head in found.items():
        above = _previous(lines, index)
        follows_a_head = bool(heads) and above == heads[-1][2]
        like_the_first = index in exact or not shows_seconds
        if index in labels or (not labels and like_the_first and not follows_a_head):
            post = on_floor(Post(_as_shown(head["author"], lines[index]), "", head["when"]), labels.get(index, ""))
            heads.append((post, above if labels else index, index))
    if heads and not labels and not names.match(heads[0][0].author):
        is_later_page = any(pager["before"] for pager in archiver_pagers(lines))
        is_first_page = not is_later_page and any("Archiver" in line.key for line in lines)
        heads[0] = (replace(heads[0][0], opening=is_first_page), *heads[0][1:])
    return _between(heads, lines)


def archiver_pagers(lines: Sequence[CopiedLine]) -> Iterator[re.Match[str]]:
    return filter(None, (_ARCHIVER_PAGER.fullmatch(line.key) for line in lines))


def _between(heads: Sequence[tuple[Post, int, int]], lines: Sequence[CopiedLine]) -> Bodies:
    """`heads` has each post with the first and the last line of its head."""
    ends = [*(top for _, top, _ in heads[1:]), len(lines)]
    for (post, _, last), end in zip(heads, ends, strict=False):
        yield post, lines[last + 1 : end]
