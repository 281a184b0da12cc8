"""A record kept as a table, whose header says what each column holds."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest
from operator import attrgetter

from .....engine._model.names import NameBook, fold
from .....engine._model.records import Channel
from ...._forum.forum_post import Contents, Post
from ...._forum.material import Rows
from ...._sheets.dates import TIME
from ...._sheets.stamps import stamp_of
from ...._sheets.table import as_choice
from ...._sheets.values import as_flag, as_floor, as_round, is_blank, maybe
from .bare_lines import is_a_record, line_posts
from .headers import Field, Header, as_header
from .titles_and_remarks import round_named, unread_doubts

_DELIMITERS = "\t,;|，；｜"


@dataclass
class _Section:
    header: Header | None
    round: int | None  # as a title says
    body: list[Sequence[str]]


def split_cells(text: str) -> Rows:
    """Split at the delimiter that gives a header. With no header only a tab is trusted, for a comma may join names."""
    lines = text.split("\n")
    for line in lines[:50]:
        headers = {delimiter: as_header(line.split(delimiter)) for delimiter in _DELIMITERS if delimiter in line}
        known = {delimiter: sum(map(bool, header.fields)) for delimiter, header in headers.items() if header}
        if known:
            return _delimited(text, max(known, key=known.__getitem__))
    quoted = next((d for d in _DELIMITERS if f'{d}"' in text or f'"{d}' in text), None)
    return _delimited(text, quoted) if quoted else [line.split("\t") for line in lines]


def _delimited(text: str, delimiter: str) -> Rows:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:  # a stray quote must not swallow the lines after it
        return [[cell.strip(' "') for cell in line.split(delimiter)] for line in text.split("\n")]


def read_table(label: str, rows: Rows, names: NameBook) -> Contents:
    posts: list[Post] = []
    notes: dict[str, None] = {}
    headed = False
    for section in _sections(rows, round_named(label, names), names):
        header, body = section.header, section.body
        # Else spaces divide the cells, and may also be inside them.
        aligned = not body or any(len(row) > 1 for row in body)
        if header and aligned and (Field.VOTER in header.fields or header.has_words):
            headed = True
            found = list(_table_posts(header.completed(body, names), body, names))
        else:
            found, note = line_posts(body, names, header.voter_comes_last if header else None)
            notes[note] = None
        posts += (replace(post, titled_round=section.round) for post in found)
    if not (headed or is_a_record(rows, posts, names)):
        return Contents(label, (), thread=False, unknown=True)
    return Contents(label, tuple(_joined(posts)), thread=False, note="".join(notes))


def _sections(rows: Rows, round: int | None, names: NameBook) -> list[_Section]:
    """The rows under each header or title. Pages pasted one after another repeat a header, and sheets may differ."""
    sections = [_Section(None, round, [])]
    for row in rows:
        cells = ["" if is_blank(cell) else cell.strip() for cell in row]
        if header := as_header(cells if len(cells) > 1 else "".join(cells).split()):
            sections.append(_Section(header, sections[-1].round, []))
        elif len(texts := set(cells) - {""}) == 1 and (titled := round_named(texts.pop(), names)):
            sections.append(_Section(sections[-1].header, titled, [cells]))
        elif any(cells) and not re.fullmatch(r"[-=+|:_ ]+|sep=.?", "".join(cells)):
            sections[-1].body.append(cells)
    return sections


def _table_posts(header: Header, body: Rows, names: NameBook) -> Iterator[Post]:
    fitted = [_fitted(header.fields, row) for row in body]
    posts = [_table_post(header, row, names) for row in fitted]
    unread = unread_doubts(header, fitted, [post.author for post in posts], names)
    numbered = 2 * sum(post.floor is not None for post in posts) > len(posts)
    round = None
    for post, row, remark in zip(posts, body, unread, strict=True):
        round = post.round or round  # a merged 轮次 cell fills only its first row
        unnumbered = numbered and post.floor is None and post.channel is not Channel.PROXY
        doubt = post.doubt or remark or ("别的行都有楼层或序号，这一行的没有或看不懂。" if unnumbered else "")
        yield replace(post, round=round, doubt=doubt, raw=" ".join(filter(None, row)))


def _fitted(header: Sequence[Field | None], row: Sequence[str]) -> Sequence[str]:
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
    ranked = sorted(zip_longest(header.ranks, header.fields, row), key=lambda column: column[0] or 0)
    for _, field, cell in ranked:
        if cell:
            cells[field].append(cell)
    first = {field: texts[0] if texts else "" for field, texts in cells.items()}
    filled = [cell for cell in row if cell]
    if len(filled) == 1 and TIME.search(filled[0]) and not stamp_of(filled[0]):  # a whole line in one cell
        return line_posts([filled], names, header.voter_comes_last)[0][0]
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
        doubt="「方式」「已编辑」或「作废」一栏看不懂，没有照填。" if unclear else "",
        listed=bool(cells[Field.NAMES]) or Field.TEXT not in header.fields,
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


def _joined(posts: Sequence[Post]) -> Iterator[Post]:
    """Some machines give each name a line. Lines in a row with one voter and one exact time are one ballot."""
    ballot_of = attrgetter("author", "when", "round", "titled_round", "channel", "struck", "edited")
    for _, group in groupby(posts, key=ballot_of):
        same = list(group)
        first, texts = same[0], list(dict.fromkeys(post.text for post in same))
        one_name_each = first.listed and not any(re.search("[、,， ]", text) for text in texts)
        if len(texts) > 1 and first.author and one_name_each and (stamp := stamp_of(first.when)):
            doubt = "同一分钟里的几行当成了一张票。" if stamp.rough else ""
            doubt += "".join(dict.fromkeys(post.doubt for post in same))
            yield replace(first, text="、".join(texts), raw=" / ".join(post.raw for post in same), doubt=doubt)
        else:
            yield from same
