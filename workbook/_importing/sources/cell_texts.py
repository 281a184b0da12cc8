"""A sheet's cells as the text that a reader of posts or tables takes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta

from ..._forum.material import Rows, plain
from ..._forum.threads.post_body import STRUCK_OUT, set_aside
from ..._sheets.dates import Stamp, as_stamp
from ..._sheets.grid import Grid, Value
from ..._sheets.stamps import stamp_text
from ..._sheets.values import Unreadable, as_text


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
            text = stamp_text(replace(stamp, rough=rough)) if stamp else _text(value)
            cells[place[column]] = set_aside(STRUCK_OUT, text) if (number, column) in grid.struck else text
        rows.append(tuple(cells))
    return tuple(rows)


def _text(value: Value) -> str:
    return str(value.date()) if isinstance(value, datetime) else plain(as_text(value))


def _stored_time(value: Value, date1904: bool) -> Stamp | None:
    if isinstance(value, datetime | time | timedelta) or (isinstance(value, float) and not value.is_integer()):
        with suppress(Unreadable):
            return as_stamp(value, date1904)
    return None
