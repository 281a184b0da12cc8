"""A Discuz! thread as select-all text, from its desktop, printable or mobile page."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from ...engine._names import NameBook, fold, simplified, visible
from .._read.values import as_floor
from .material import Rows
from .posts import EDIT_MARK, Post, maybe
from .times import TIME

_LONGEST_MARKER = 160
_FLOOR = r"(?:来自 ?)?\d{1,6} ?[#楼]|楼主|沙发|板凳|地板"
_FLOOR_LINE = re.compile(rf"(?:电梯直达 ?)?(?:跳转到指定楼层 ?)?({_FLOOR}|推荐)(?: ?电梯直达)?")
_POSTED = re.compile(rf"(?:(?P<floor>{_FLOOR}) ?)?(?P<starter>楼主 ?\| ?)?发表于(?P<rest>.*)")
_PRINTED = re.compile(r"作者 ?: ?(?P<author>.+?) 时间 ?: ?(?P<when>.+)")
_MOBILE = re.compile(rf"(?P<floor>{_FLOOR}) ?(?P<author>\S+)|(?P<author_first>\S+?) ?(?P<floor_last>{_FLOOR})")
_QUOTE = re.compile(rf"(?:引用: ?)?(?P<author>\S.{{0,30}}?) ?发表于 ?(?:{TIME.pattern})")
_BUTTONS = re.compile(r"(?=.*(?:回复|举报))(?:回复|举报|支持|反对|使用道具|点评|编辑|评分|引用|[ \d|])+")
_AFTER_BODY = re.compile(
    r"点评|评分|本帖被以下淘专辑推荐.*|分享到:.*|收藏.{0,4}收藏.*|欢迎光临 .*|.*Powered by Discuz.*|返回列表.*"
)
_PROFILE_LINES = 40  # at most, between an author and his floor
_COUNTED = ("主题", "帖子", "回帖", "积分", "好友", "听众", "精华")
_COUNT = re.compile(r"[\d.]+万?")
_AFTER_AUTHOR = re.compile(
    rf"[\d.万 ]*(?:(?:{'|'.join(_COUNTED)})[\d.万 ]*)+|TA的每日心情|签到天数.*|该用户从未签到|.*当前[在离]线|发消息"
)
# Discuz! ends a line with up to fifteen groups: a character from space to ;, a space, and one from ? to ~.
_NOISE = re.compile(r"(?:^[?-~])?(?:[!-;]?[ \xa0]{1,2}[?-~]){3,15}$")
_NOISE_LENGTH = 60


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    key: str  # for recognising the page's own words: one width and script, single spaces


def _line(text: str) -> _Line:
    words = map(visible, unicodedata.normalize("NFKC", text[: _LONGEST_MARKER + 1]).split())
    key = simplified(" ".join(filter(None, words)))
    return _Line(text.strip(), key if len(text) <= _LONGEST_MARKER else key + "…")


def copied_posts(text: str, names: NameBook) -> list[Post]:
    """Empty if the text is no thread."""
    lines = [_line(line) for line in text.split("\n")]
    found = list(_desktop(lines, names)) or list(_printable(lines)) or list(_mobile(lines))
    said: dict[str, set[str]] = {}
    posts = []
    for post, body in found:
        posts.append(_with_body(post, body, said))
        said.setdefault(fold(post.author), set()).update(map(fold, posts[-1].text.split("\n")))
    return posts


def unspread(rows: Rows) -> str:
    """Cells as the text that was pasted. A page pasted with its layout has each profile beside its post."""
    heads = [(n, c) for n, row in enumerate(rows) for c, cell in enumerate(row) if _is_dateline(cell)]
    if not heads or not (split := min(column for _, column in heads)):
        return "\n".join("\t".join(row).rstrip("\t") for row in rows)
    starts = [n - 1 if n and _FLOOR_LINE.fullmatch(_line(" ".join(rows[n - 1][split:])).key) else n for n, _ in heads]
    lines: list[str] = []
    for start, end in pairwise([*starts, len(rows)]):
        author = next((cell for row in rows[start:end] for cell in row[:split] if cell), "")
        texts = (" ".join(filter(None, row[split:])) for row in rows[start:end])
        lines += [author, *(text for text, _ in groupby(texts)), "回复"]  # a merged cell repeats its text in every row
    return "\n".join(["回复", *lines])


def _is_dateline(cell: str) -> bool:
    return ("表于" in cell or "表於" in cell) and "只看" in cell and bool(_POSTED.fullmatch(_line(cell).key))


def _previous(lines: Sequence[_Line], index: int) -> int:
    """The nearest line above that is not blank; -1 if there is none."""
    return next((n for n in range(index - 1, -1, -1) if lines[n].key), -1)


def _desktop(lines: Sequence[_Line], names: NameBook) -> Iterator[tuple[Post, Sequence[_Line]]]:
    heads = list(_datelines(lines))
    posts: list[Post] = []
    starts, previous_end = [], 0
    for post, top, dateline in heads:
        author, start = _profile(lines[previous_end:top], names, first=not posts)
        posts.append(replace(post, author=author))
        starts.append(previous_end + start)
        previous_end = dateline + 1
    for post, (_, _, dateline), end in zip(posts, heads, [*starts[1:], len(lines)], strict=False):
        yield post, lines[dateline + 1 : end]


def _datelines(lines: Sequence[_Line]) -> Iterator[tuple[Post, int, int]]:
    """Each post without its author and text, with the lines of its floor and of its 发表于."""
    for index, line in enumerate(lines):
        if not (posted := _POSTED.fullmatch(line.key)):
            continue
        above = _previous(lines, index)
        starter_above = above >= 0 and lines[above].key.replace(" ", "") == "楼主|"
        above = _previous(lines, above) if starter_above else above
        seat = _FLOOR_LINE.fullmatch(lines[above].key) if above >= 0 else None
        if seat or posted["floor"] or "|" in posted["rest"] or "只看" in posted["rest"]:  # else a comment's date
            floor = maybe(as_floor, seat[1] if seat else posted["floor"])
            when = found[0] if (found := TIME.search(posted["rest"])) else posted["rest"].split("|")[0].strip()
            by_starter = starter_above or line.key.startswith("楼主") or bool(posted["starter"])
            yield Post("", "", when, floor, opening=floor == 1, by_starter=by_starter), above if seat else index, index


def _profile(lines: Sequence[_Line], names: NameBook, *, first: bool) -> tuple[str, int]:
    """The author of the post that follows these lines, and where the post before it has ended.

    The author comes right after the last post's buttons, and right before the counts of his own threads and posts.
    Either may be missing, and the page's own words or a plug-in's may come between.
    """
    start = max((n + 1 for n, line in enumerate(lines) if _BUTTONS.fullmatch(line.key)), default=0)
    filled = [n for n in range(start, len(lines)) if lines[n].key]
    ends = [n for n in filled[-_PROFILE_LINES:] if _AFTER_AUTHOR.fullmatch(lines[n].key)]
    filled = [n for n in filled if not ends or n < ends[0]]
    if ends and lines[ends[0]].key in _COUNTED and len(filled) > 1 and _COUNT.fullmatch(lines[filled[-1]].key):
        filled.pop()  # the first count itself
    if not filled:
        return "", start or len(lines)
    at = filled[-1]
    if not ends and (start or first):
        known = (n for n in filled[-_PROFILE_LINES:] if names.match(lines[n].text))
        at = next(known, filled[0] if start else at)
    return lines[at].text, start or at


def _printable(lines: Sequence[_Line]) -> Iterator[tuple[Post, Sequence[_Line]]]:
    heads = [(n, found) for n, line in enumerate(lines) if (found := _PRINTED.fullmatch(line.key))]
    heads = [(n, found) for n, found in heads if TIME.fullmatch(found["when"])]
    for (index, found), end in zip(heads, [*(n for n, _ in heads[1:]), len(lines)], strict=False):
        body = lines[index + 1 : end]
        titled = bool(body) and body[0].key.startswith("标题:")
        author = re.split(r"[:：]", re.split(r"\s[时時][间間]\s*[:：]", lines[index].text)[0], maxsplit=1)[-1].strip()
        # The page always begins with the first post, but a selection from it may not.
        opening = index == heads[0][0] and (titled or any(line.key.startswith("标题:") for line in lines[:index]))
        yield Post(author, "", found["when"], opening=opening), body[titled:]


def _mobile(lines: Sequence[_Line]) -> Iterator[tuple[Post, Sequence[_Line]]]:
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


def _with_body(post: Post, body: Sequence[_Line], said: dict[str, set[str]]) -> Post:
    """`said` has the lines that each author has posted so far, which show where a quote of him goes on."""
    own: list[str] = []
    quoted: list[str] = []
    source: set[str] = set()
    quoting = False
    for line in (_line(_without_noise(line.text)) for line in body):
        if _BUTTONS.fullmatch(line.key) or _AFTER_BODY.fullmatch(line.key):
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
            own.append(text)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(own)).strip()
    if quoted and not text:
        doubt = "引用的后面没有空行，分不清哪些是他自己的话。请改用保存的网页导入，或者手填。"
        return replace(post, text="\n".join(quoted), doubt=doubt, unsure=True)
    return replace(post, text=text)


def _without_noise(text: str) -> str:
    noise = _NOISE.search(text, max(0, len(text) - _NOISE_LENGTH))
    return text[: noise.start()] if noise and len(re.findall(r"[!-;]", noise[0])) > 1 else text
