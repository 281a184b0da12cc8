"""A sheet's cells as plain values, whichever book they came from, and changes to them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

_ADDRESS = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")


@dataclass(frozen=True, slots=True)
class BadCell:
    """A cell with no usable value: an error such as #N/A, or a formula that was saved without its result."""

    shown: str  # "#N/A", or the formula with its "="


Value = str | int | float | bool | datetime | date | time | timedelta | BadCell


@dataclass(frozen=True)
class Grid:
    """The filled cells of one sheet: row number -> column number -> value, both counted from 1.

    Every row of a vertically merged range carries the range's value in its first column.
    """

    rows: Mapping[int, Mapping[int, Value]] = field(default_factory=dict)
    date1904: bool = False  # the epoch of dates that arrive as bare numbers
    struck: frozenset[tuple[int, int]] = frozenset()  # the row and column of each cell that is crossed out


Sheets = Mapping[str, Grid]


def epoch(date1904: bool) -> datetime:
    """The moment from which a spreadsheet counts its days."""
    return datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)


class Edit(NamedTuple):
    """One input cell that an action sets. Text stays text, whatever it looks like; None empties the cell."""

    sheet: str
    row: int
    column: int
    value: str | float | datetime | None


def edited(sheets: Sheets, edits: Iterable[Edit]) -> Sheets:
    """The sheets as they will read once the edits are written."""
    changed: dict[str, dict[int, dict[int, Value]]] = {}
    for edit in edits:
        if edit.sheet not in changed:
            changed[edit.sheet] = {n: dict(row) for n, row in sheets.get(edit.sheet, Grid()).rows.items()}
        row = changed[edit.sheet].setdefault(edit.row, {})
        if edit.value is None:
            row.pop(edit.column, None)
        else:
            row[edit.column] = edit.value
    grids = {
        name: replace(sheets.get(name, Grid()), rows={n: rows[n] for n in sorted(rows) if rows[n]})
        for name, rows in changed.items()
    }
    return {**sheets, **grids}


def column_letter(column: int) -> str:
    letters = ""
    while column:
        column, rest = divmod(column - 1, 26)
        letters = chr(ord("A") + rest) + letters
    return letters


def column_number(letters: str) -> int:
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column


def cell_address(text: str) -> tuple[int, int]:
    """The row and column of D9 or $D$9. Raises ValueError for anything else."""
    if not (found := _ADDRESS.fullmatch(text)):
        raise ValueError(f"not a cell's address: {text!r}")
    return int(found[2]), column_number(found[1])
