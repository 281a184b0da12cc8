"""A record kept as a table, whose header says what each column holds."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from itertools import groupby, zip_longest

from ...engine._names import NameBook, fold
from ...engine._records import Channel
from .._read.table import as_choice
from .._read.values import as_flag, as_floor, as_round, is_blank
from .lines import line_posts
from .material import Rows
from .posts import Post, Reading, maybe
from .times import TIME, stamp_of

_DELIMITERS = "\t,;|，；｜"
_LONGEST_HEADING = 24
_CANCELLED = re.compile("无效|作废|废票|撤销|撤回|取消|删除")


class Field(Enum):
    """What a column holds, with the headings that say so."""

    ROUND = r"轮次?|轮数|回合|round"
    FLOOR = r"楼层?|楼号|楼层号|序号?|编号|#|no\.?|floor"
    DAY = r"(投票|发帖|提交)?日期|date"
    TIME = r"(投票|发帖|发表|回复|提交|报[道到])?(日期)?(时间|时刻)|发表于|(date)?time(stamp)?"
    VOTER = (
        r"投票(人|者|玩家|用户|马甲|id)|玩家(名称?|id|马甲)?|马甲名?|用户名?|会员名?|作者|发帖人|昵称|姓名|名字"
        r"|voter|user(name)?|player|author"
    )
    NAMES = (
        r"(投票?(对象|目标|给|内容|选项|结果)?|被投票?(人|者|玩家|对象)|所投(玩家|对象)?|选?票给?|对象|目标|选项|候选人"
        r"|votes?|targets?|choices?)[一二三四五六七八九1-9]?|第[一二三四五六七八九1-9]票"
    )
    TEXT = r"(帖子|回复|报[道到])?(内容|正文)|text|content|message"
    CHANNEL = r"(投票)?方式"
    EDITED = r"(是否|已)?编辑过?|edited"
    STRUCK = r"(是否|已)?作废"


Header = Sequence[Field | None]


def _field(heading: str) -> Field | None:
    if len(heading) > _LONGEST_HEADING:
        return None
    word = re.sub(r"\(.*\)|[:*\"_]", "", fold(heading))
    return next((field for field in Field if re.fullmatch(field.value, word)), None)


def _header(cells: Sequence[str]) -> Header | None:
    fields = [_field(cell) for cell in cells]
    if len(set(fields) - {None}) < 2 or any(TIME.search(cell) for cell in cells):
        return None
    plain_voter = next((n for n, cell in enumerate(cells) if fields[n] is Field.VOTER and "投票" in cell), None)
    other_player = None if Field.NAMES in fields else Field.NAMES  # beside 投票人, 玩家 is the one voted for
    for n, cell in enumerate(cells):
        if fields[n] is Field.VOTER and plain_voter not in (None, n):
            fields[n] = other_player
        elif n and not cell and fields[n - 1] is Field.NAMES:  # under a merged heading
            fields[n] = Field.NAMES
    return fields


def split_cells(text: str) -> Rows:
    """Split at the delimiter that gives a header. With no header only a tab is trusted, for a comma may join names."""
    lines = text.split("\n")
    for line in lines[:50]:
        splits = [(header, d) for d in _DELIMITERS if d in line and (header := _header(line.split(d)))]
        if splits:
            return _delimited(text, max(splits, key=lambda split: sum(map(bool, split[0])))[1])
    quoted = next((d for d in _DELIMITERS if f'{d}"' in text or f'"{d}' in text), None)
    return _delimited(text, quoted) if quoted else [line.split("\t") for line in lines]


def _delimited(text: str, delimiter: str) -> Rows:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:  # a stray quote must not swallow the lines after it
        return [[cell.strip(' "') for cell in line.split(delimiter)] for line in text.split("\n")]


def record_posts(label: str, rows: Rows, names: NameBook) -> Reading:
    posts: list[Post] = []
    notes: dict[str, None] = {}
    for header, body in _sections(rows):
        if header and Field.VOTER in header and not _unaligned(header, body):
            posts += _table_posts(header, body, names)
        else:
            found, note = line_posts(body, names, _voter_comes_last(header))
            posts += found
            notes[note] = None
    return Reading(label, tuple(_joined(posts)), thread=False, note="".join(notes))


def _sections(rows: Rows) -> list[tuple[Header | None, list[Sequence[str]]]]:
    """The rows under each header. Pages pasted one after another repeat it, and sheets may differ in it."""
    sections: list[tuple[Header | None, list[Sequence[str]]]] = [(None, [])]
    for row in rows:
        cells = ["" if is_blank(cell) else cell.strip() for cell in row]
        if header := _header(cells if len(cells) > 1 else "".join(cells).split()):
            sections.append((header, []))
        elif any(cells) and not re.fullmatch(r"[-=+|:_ ]+|sep=.?", "".join(cells)):
            sections[-1][1].append(cells)
    return sections


def _unaligned(header: Header, body: Rows) -> bool:
    """Whether the cells are not under their headings: spaces divide them, or the names' heading is unknown."""
    if all(len(row) < 2 for row in body):
        return True
    others = [n for n, field in enumerate(header) if field is None]
    voiceless = Field.NAMES not in header and Field.TEXT not in header
    return voiceless and any(row[n] for row in body for n in others if n < len(row))


def _voter_comes_last(header: Header | None) -> bool | None:
    if header and Field.VOTER in header and Field.NAMES in header:
        return header.index(Field.VOTER) > header.index(Field.NAMES)
    return None


def _table_posts(header: Header, body: Rows, names: NameBook) -> Iterator[Post]:
    round = None
    for row in body:
        post = _table_post(header, _fitted(header, row), names)
        round = post.round or round  # a merged 轮次 cell fills only its first row
        yield replace(post, round=round, raw=" ".join(filter(None, row)))


def _fitted(header: Header, row: Sequence[str]) -> Sequence[str]:
    """A row with one cell a heading. Names joined by an unquoted comma have pushed the later cells along."""
    surplus = len(row) - len(header)
    if surplus <= 0 or header.count(Field.NAMES) != 1:
        return [*row, *[""] * -surplus]
    at = header.index(Field.NAMES)
    after = [n for n in range(at + 1, len(header)) if header[n] is Field.TIME]
    if after:
        surplus = next((n for n in range(surplus + 1) if stamp_of(row[after[0] + n])), surplus)
    return [*row[:at], "、".join(filter(None, row[at : at + surplus + 1])), *row[at + surplus + 1 :]]


def _table_post(header: Header, row: Sequence[str], names: NameBook) -> Post:
    cells: dict[Field | None, list[str]] = {field: [] for field in (*Field, None)}
    for field, cell in zip_longest(header, row):
        if cell:
            cells[field].append(cell)
    first = {field: texts[0] if texts else "" for field, texts in cells.items()}
    filled = [cell for cell in row if cell]
    if len(filled) == 1 and TIME.search(filled[0]) and not stamp_of(filled[0]):  # a whole line in one cell
        return line_posts([filled], names, _voter_comes_last(header))[0][0]
    when = _when(first[Field.DAY], first[Field.TIME])
    edited, struck = _flag(first[Field.EDITED]), _flag(first[Field.STRUCK])
    channel = maybe(lambda value: as_choice(value, Channel), first[Field.CHANNEL])
    unclear = edited is None or struck is None or (first[Field.CHANNEL] and not channel)
    return Post(
        first[Field.VOTER],
        "、".join(cells[Field.NAMES]) or "\n".join(cells[Field.TEXT]),
        when,
        maybe(as_floor, first[Field.FLOOR]),
        edited=bool(edited),
        doubt="「方式」「已编辑」或「作废」一栏看不懂，没有照填。" if unclear else _remark(cells[None], first, names),
        listed=bool(cells[Field.NAMES]) or Field.TEXT not in header,
        caption=not TIME.search(when) and not any(names.scan(fold("".join(filled)[:200]))) and _is_footer(filled),
        round=maybe(as_round, first[Field.ROUND]),
        channel=channel,
        struck=bool(struck),
    )


def _when(day: str, clock: str) -> str:
    if (stamp := stamp_of(clock)) and stamp.day:
        return clock
    return f"{re.sub(r' 0?0:00(:00)?$', '', day)} {clock}".strip() if clock else day  # a date cell has a midnight


def _flag(text: str) -> bool | None:
    return maybe(as_flag, re.sub("^已?(编辑过?|作废)$", "是", text) or "否")


def _is_footer(filled: Sequence[str]) -> bool:
    return len(filled) == 1 or bool(re.match(r"合计|总计|共 ?\d|(?i:total)", filled[0]))


def _remark(unread: Sequence[str], first: Mapping[Field | None, str], names: NameBook) -> str:
    """What matters in the cells whose headings are unknown."""
    if cancelled := _CANCELLED.search(" ".join(unread)):
        return f"这一行写着「{cancelled[0]}」。如果此票不算，请在「作废」下选「是」。"
    others = (cell for cell in unread if names.match(cell) not in ((), names.match(first[Field.VOTER])))
    return next((f"「{cell}」所在那一列的表头不认识，没有算作票。" for cell in others), "")


def _joined(posts: Sequence[Post]) -> Iterator[Post]:
    """Some machines give each name a line. Lines in a row with one voter and one exact time are one ballot."""
    for _, group in groupby(posts, key=lambda post: (post.author, post.when, post.channel, post.struck, post.edited)):
        same = list(group)
        first, texts = same[0], list(dict.fromkeys(post.text for post in same))
        one_name_each = first.listed and not any(re.search("[、,， ]", text) for text in texts)
        if len(texts) > 1 and first.author and one_name_each and (stamp := stamp_of(first.when)):
            doubt = "同一分钟里的几行当成了一张票。" if stamp.rough else first.doubt
            yield replace(first, text="、".join(texts), raw=" / ".join(post.raw for post in same), doubt=doubt)
        else:
            yield from same
