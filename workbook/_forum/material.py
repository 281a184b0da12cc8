"""One thing to import, before anyone knows what it holds."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta

from ...engine._model.names import NameBook
from .._errors import UnusableError
from .._sheets.dates import Stamp, as_stamp
from .._sheets.grid import Grid, Value
from .._sheets.stamps import stamp_text
from .._sheets.values import Unreadable, as_text
from .forum_post import Contents, Route

Rows = Sequence[Sequence[str]]

MOST_POSTS = 2_000  # in one import: ten times a whole game's ballots
_MOST_TAGS = 100_000  # a saved page has a few thousand
_ENCODINGS = ["utf_8", "gb18030", "cp950", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Material:
    label: str  # the file's name, or 粘贴
    content: str | Rows  # text or HTML; or the cells of a sheet, each as text
    route: Route = Route.GIVEN
    # What it has been read as, by roster: one import asks more than once, and a long page is slow to parse.
    read: dict[NameBook, Contents] = field(default_factory=dict, compare=False, repr=False)


def refuse_over(limit: int, count: int, unit: str, label: str) -> None:
    if count > limit:
        raise UnusableError(f"「{label}」超过 {limit} {unit}，太多了。请只留要导入的那一部分，重新粘贴或选文件。")


def refuse_too_many_tags(count: int, label: str) -> None:
    refuse_over(_MOST_TAGS, count, "个网页标签", label)


def plain(text: str) -> str:
    """The text with one kind of line end, and without the characters that a workbook cannot hold."""
    return _UNWRITABLE.sub("", re.sub("\r{0,2}\n|[\r\x85\u2028\u2029]", "\n", text))


def decoded(data: bytes) -> str | None:
    """None for bytes that are no text."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    return None if best is None else plain(str(best))


def rows_of(grid: Grid) -> Rows:
    """A sheet's cells as text. An empty row stands for each gap, because a blank line ends a quote."""
    stamps = {
        (number, column): stamp
        for number, row in grid.rows.items()
        for column, value in row.items()
        if (stamp := _stored_time(value, grid.date1904))
    }
    # A spreadsheet adds :00 to a time without seconds. Beside times that have seconds, the :00 is real.
    rough = all(stamp.rough for stamp in stamps.values())
    columns = sorted({column for row in grid.rows.values() for column in row})
    place = {column: index for index, column in enumerate(columns)}
    rows: list[Sequence[str]] = []
    for number in sorted(grid.rows):
        if rows and number - 1 not in grid.rows:
            rows.append(())
        cells = [""] * max((place[column] + 1 for column in grid.rows[number]), default=0)
        for column, value in grid.rows[number].items():
            stamp = stamps.get((number, column))
            cells[place[column]] = stamp_text(replace(stamp, rough=rough)) if stamp else _text(value)
        rows.append(tuple(cells))
    return tuple(rows)


def _text(value: Value) -> str:
    return str(value.date()) if isinstance(value, datetime) else plain(as_text(value))


def _stored_time(value: Value, date1904: bool) -> Stamp | None:
    if isinstance(value, datetime | time | timedelta) or (isinstance(value, float) and not value.is_integer()):
        with suppress(Unreadable):
            return as_stamp(value, date1904)
    return None
