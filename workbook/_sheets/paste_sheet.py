"""The 粘贴 sheet: where its options stand, whatever the referee has inserted, and keeping it fit for the next paste."""

from collections.abc import Mapping

from ...engine._model.columns import Heading
from ...engine._model.names import fold
from .grid import Edit, Grid, Sheets, Value
from .schema import HEADER_ROW, PASTE, PASTE_FIRST_ROW

ROUND, CHANNEL, LAST_FLOOR = PASTE.headings


def find_headings(rows: Mapping[int, Mapping[int, Value]]) -> tuple[int, dict[Heading, int]]:
    """The row and columns of the options' headings. A paste at A1 may have left some of them, or none."""
    for number in sorted(n for n in rows if n < 2 * PASTE_FIRST_ROW):
        words = {fold(value): column for column, value in rows[number].items() if isinstance(value, str)}
        if ROUND in words or LAST_FLOOR in words:  # 来源 alone may be a heading of the pasted table
            return number, {heading: words[heading] for heading in PASTE.headings if heading in words}
    return 0, {}


def has_paste(sheets: Sheets) -> bool:
    rows = sheets.get(PASTE.name, Grid()).rows
    top, _ = find_headings(rows)
    return max(rows, default=0) > (top or HEADER_ROW) + 1


def emptying(sheets: Sheets) -> list[Edit]:
    """Old lines would trail after a shorter paste and be read as part of it. 导入 lists each one that goes."""
    rows = sheets[PASTE.name].rows
    top, columns = find_headings(rows)
    # Nothing was pasted over the headings, or to the left of them.
    intact = len(columns) == len(PASTE.headings) and min(rows[top]) in columns.values()
    first = top + 2 if intact else 1
    cells: dict[tuple[int, int], str | None] = {(n, c): None for n, row in rows.items() if n >= first for c in row}
    if not intact:
        cells |= {(1, 1): PASTE.hint, **{(HEADER_ROW, n): heading for n, heading in enumerate(PASTE.headings, 1)}}
    return [Edit(PASTE.name, row, column, value) for (row, column), value in cells.items()]


def resetting_options(sheets: Sheets) -> list[Edit]:
    """They hold for the pages of one round: last night's 最后有效楼层 would let tonight's late ballots in."""
    rows = sheets.get(PASTE.name, Grid()).rows
    top, columns = find_headings(rows)
    return [Edit(PASTE.name, top + 1, column, None) for column in columns.values() if column in rows.get(top + 1, {})]
