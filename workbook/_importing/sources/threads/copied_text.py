"""A Discuz! thread as select-all text, from its desktop, printable or mobile page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from .....engine._model.names import NameBook, fold
from ...._sheets.dates import TIME
from ...._sheets.values import as_floor, maybe
from ..forum_post import EDIT_MARK, Post
from ..material import Rows
from .author_panels import authors, with_authors_checked
from .copied_lines import BUTTONS, CopiedLine, copied_line

_FLOOR = r"(?:来自 ?)?\d{1,6} ?[#楼]|楼主|沙发|板凳|地板"
_FLOOR_LINE = re.compile(rf"(?:电梯直达 ?)?(?:跳转到指定楼层 ?)?({_FLOOR}|推荐)(?: ?电梯直达)?")
_POSTED = re.compile(rf"(?:(?P<floor>{_FLOOR}) ?)?(?P<starter>楼主 ?\| ?)?发表于(?P<rest>.*)")
# A board that shows no panel puts the author in front of 发表于.
_SIGNED = re.compile(
    rf"(?:(?P<floor>{_FLOOR}) )?(?P<author>[^|]{{1,30}}?) ?(?P<starter>楼主 ?)?\|? ?"
    r"发表于(?P<rest>.*(?:只看|全部楼层).*)"
)
_PRINTED = re.compile(r"作者 ?: ?(?P<author>.+?) 时间 ?: ?(?P<when>.+)")
_MOBILE = re.compile(rf"(?P<floor>{_FLOOR}) ?(?P<author>\S+)|(?P<author_first>\S+?) ?(?P<floor_last>{_FLOOR})")
_QUOTE = re.compile(rf"(?:引用: ?)?(?P<author>\S.{{0,30}}?) ?发表于 ?(?:{TIME.pattern})")
_AFTER_BODY = re.compile(
    r"点评|评分|本帖被以下淘专辑推荐.*|分享到:.*|收藏.{0,4}收藏.*|欢迎光临 .*|.*Powered by Discuz.*|返回列表.*"
)
# Discuz! ends a line with up to fifteen groups: a character from space to ;, a space, and one from ? to ~.
_NOISE = re.compile(r"(?:^[?-~])?(?:[!-;]?[ \xa0]{1,2}[?-~]){3,15}$")
_NOISE_LENGTH = 60
_MIXED = "像是和别的内容贴在了一起。请清空「粘贴」表，一次只贴一样。"


def copied_posts(text: str, names: NameBook) -> list[Post]:
    """Empty if the text is no thread."""
    lines = [copied_line(line) for line in text.split("\n")]
    paneled = list(_desktop(lines, names))
    found = paneled or list(_printable(lines)) or list(_mobile(lines))
    said: dict[str, set[str]] = {}
    posts = []
    for post, body in found:
        posts.append(_with_body(replace(post, copied=True), body, said))
        said.setdefault(fold(post.author), set()).update(map(fold, posts[-1].text.split("\n")))
    if not found:
        return []
    inside = {line for _, body in found for line in takewhile(lambda line: not BUTTONS.fullmatch(line.key), body)}
    strays = [line.text for line in lines if line not in inside and _is_like_a_ballot(line, names)]
    return [
        *(Post("", text, doubt=f"这一行不在任何一帖里，{_MIXED}", unsure=True) for text in strays),
        *(with_authors_checked(posts, names) if paneled else posts),
    ]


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


def _desktop(lines: Sequence[CopiedLine], names: NameBook) -> Iterator[tuple[Post, Sequence[CopiedLine]]]:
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
            floor = maybe(as_floor, floor_line[1] if floor_line else posted["floor"])
            when = found[0] if (found := TIME.search(posted["rest"])) else posted["rest"].split("|")[0].strip()
            by_starter = starter_above or line.key.startswith("楼主") or bool(posted["starter"])
            author = posted.groupdict().get("author", "")
            author = next((word for word in re.split(r"[\s|]", line.text) if fold(word) == fold(author)), author)
            post = Post(author, "", when, floor, opening=floor == 1, by_starter=by_starter)
            yield post, above if floor_line else index, index


def _printable(lines: Sequence[CopiedLine]) -> Iterator[tuple[Post, Sequence[CopiedLine]]]:
    heads = [(n, found) for n, line in enumerate(lines) if (found := _PRINTED.fullmatch(line.key))]
    heads = [(n, found) for n, found in heads if TIME.fullmatch(found["when"])]
    for (index, found), end in zip(heads, [*(n for n, _ in heads[1:]), len(lines)], strict=False):
        body = lines[index + 1 : end]
        titled = bool(body) and body[0].key.startswith("标题:")
        author = re.split(r"[:：]", re.split(r"\s[时時][间間]\s*[:：]", lines[index].text)[0], maxsplit=1)[-1].strip()
        # The page always begins with the first post, but a selection from it may not.
        opening = index == heads[0][0] and (titled or any(line.key.startswith("标题:") for line in lines[:index]))
        yield Post(author, "", found["when"], opening=opening), body[1:] if titled else body


def _mobile(lines: Sequence[CopiedLine]) -> Iterator[tuple[Post, Sequence[CopiedLine]]]:
    heads: list[tuple[Post, int, int]] = []
    for index, line in enumerate(lines):
        if not (when := TIME.fullmatch(line.key.removeprefix("收藏").removeprefix("管理").strip())):
            continue
        near = _previous(lines, index)
        for top in (near, _previous(lines, near)):
            words = " ".join(line.key for line in lines[top:index] if line.key)
            if top >= 0 and not _FLOOR_LINE.fullmatch(words) and (found := _MOBILE.fullmatch(words)):
                floor = maybe(as_floor, found["floor"] or found["floor_last"])
                author = found["author"] or found["author_first"]
                heads.append((Post(author, "", when[0], floor, opening=floor == 1), top, index))
                break
    for (post, _, index), end in zip(heads, [*(top for _, top, _ in heads[1:]), len(lines)], strict=False):
        yield post, lines[index + 1 : end]


def _with_body(post: Post, body: Sequence[CopiedLine], said: dict[str, set[str]]) -> Post:
    """`said` has the lines that each author has posted so far, which show where a quote of him goes on."""
    own: list[str] = []
    quoted: list[str] = []
    source: set[str] = set()
    quoting = False
    for line in (copied_line(_without_noise(line.text)) for line in body):
        if BUTTONS.fullmatch(line.key) or _AFTER_BODY.fullmatch(line.key):
            break
        if quote := _QUOTE.fullmatch(line.key):
            quoting, source = True, said.get(fold(quote["author"]), set())
            post = replace(post, quotes=True)
        elif not line.key:
            quoting = False
            own.append("")
        elif quoting or (len(quoted) == 1 and fold(line.text) in source - {fold(quoted[0])}):
            quoted.append(line.text)
        else:
            text, marks = EDIT_MARK.subn("", line.text)
            post = replace(post, edited=True) if marks else post
            post = replace(post, doubt=f"帖中有一行{_MIXED}") if _is_table_row(line) else post
            own.append(text)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(own)).strip()
    if quoted and not text:
        doubt = "引用的后面没有空行，分不清哪些是他自己的话。请把网页保存下来，选那个文件导入，或者手填。"
        return replace(post, text="\n".join(quoted), doubt=doubt, unsure=True)
    return replace(post, text=text)


def _without_noise(text: str) -> str:
    noise = _NOISE.search(text, max(0, len(text) - _NOISE_LENGTH))
    return text[: noise.start()] if noise and len(re.findall(r"[!-;]", noise[0])) > 1 else text
