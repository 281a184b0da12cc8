"""Keeping 粘贴 fit for the next paste."""

from .._grid import Edit, Grid, Sheets
from .._schema import HEADER_ROW, PASTE, PASTE_FIRST_ROW, PASTE_OPTIONS_ROW


def _is_intact(grid: Grid) -> bool:
    """Nothing was pasted over the headings of the options."""
    return tuple(grid.rows.get(HEADER_ROW, {}).values())[: len(PASTE.headings)] == PASTE.headings


def has_paste(sheets: Sheets) -> bool:
    return max(sheets.get(PASTE.name, Grid()).rows, default=0) >= PASTE_FIRST_ROW


def emptying(sheets: Sheets) -> list[Edit]:
    """Old lines would trail after a shorter paste and be read as part of it. 导入 lists each one that goes."""
    grid = sheets[PASTE.name]
    first = PASTE_OPTIONS_ROW + 1 if _is_intact(grid) else 1
    cells: dict[tuple[int, int], str | None] = {(n, c): None for n, row in grid.rows.items() if n >= first for c in row}
    if not _is_intact(grid):
        cells |= {(1, 1): PASTE.hint, **{(HEADER_ROW, n): heading for n, heading in enumerate(PASTE.headings, 1)}}
    return [Edit(PASTE.name, row, column, value) for (row, column), value in cells.items()]


def resetting_options(sheets: Sheets) -> list[Edit]:
    """They hold for the pages of one round: last night's 最后有效楼层 would let tonight's late ballots in."""
    grid = sheets.get(PASTE.name, Grid())
    options = grid.rows.get(PASTE_OPTIONS_ROW, {}) if _is_intact(grid) else {}
    return [Edit(PASTE.name, PASTE_OPTIONS_ROW, column, None) for column in options if column <= len(PASTE.headings)]
