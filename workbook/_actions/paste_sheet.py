"""Keeping 粘贴 fit for the next paste."""

from .._grid import Edit, Grid, Sheets
from .._read.paste_options import find_headings
from .._schema import HEADER_ROW, PASTE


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
