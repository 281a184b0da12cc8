"""The 粘贴 sheet: three options, and whatever was pasted below or over them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ....engine._model.findings import Finding, Source
from ....engine._model.records import Channel
from ..._forum.material import Material
from ..._sheets.grid import Grid, Sheets, Value, column_letter
from ..._sheets.paste_sheet import CHANNEL, LAST_FLOOR, ROUND, find_headings
from ..._sheets.schema import PASTE, PASTE_FIRST_ROW, PASTE_OPTIONS_ROW
from ..._sheets.table import Entry
from ..._sheets.values import as_floor, as_round, is_blank
from .cell_texts import rows_of

_PASTE_LOWER = f"要导入的内容请从第 {PASTE_FIRST_ROW} 行贴起。"


@dataclass(frozen=True)
class Paste:
    material: Material | None
    round: int | None = None
    channel: Channel | None = None
    last_floor: int | None = None


def from_paste(sheets: Sheets, findings: list[Finding]) -> Paste:
    """An option that cannot be read is filed as an error and left unset."""
    grid = sheets.get(PASTE.name, Grid())
    rows = {n: {c: v for c, v in row.items() if not is_blank(v)} for n, row in grid.rows.items()}
    top, columns = find_headings(rows)
    for column in columns.values():
        del rows[top][column]
    _drop_the_margin(rows, top, set(columns.values()))
    below = rows.get(top + 1, {})
    letters = {heading: column_letter(column) for heading, column in columns.items()}
    cells = {heading: below[column] for heading, column in columns.items() if column in below}
    options = Entry(Source(PASTE.name, top + 1, letters), cells, grid.date1904, [])
    round = options.read(ROUND, as_round)
    channel = options.choice(CHANNEL, (Channel.MACHINE, Channel.BOARD))
    last_floor = options.read(LAST_FLOOR, as_floor)
    margin = range(top + 2, top + 1 + PASTE_FIRST_ROW - PASTE_OPTIONS_ROW)
    if options.broken and any(rows.get(number) for number in margin):  # pasted too high, over the options
        return Paste(_material(rows, grid))
    findings.extend(replace(each, remedy=each.remedy + _PASTE_LOWER) for each in options.findings)
    for heading in cells:
        del below[columns[heading]]
    return Paste(_material(rows, grid), round, channel, last_floor)


def _drop_the_margin(rows: dict[int, dict[int, Value]], top: int, columns: set[int]) -> None:
    """Take out the hint, whose wording differs between versions, and the referee's notes beside the options."""
    if len(columns) < len(PASTE.headings):  # pasted over the top, where only its words can tell the hint
        rows[1] = {c: value for c, value in rows.get(1, {}).items() if "「导入投票」" not in str(value)}
        return
    runs_on = rows.get(top + 2)  # a paste that began beside the options goes on just below them
    left = min((column for number, row in rows.items() if number > top + 1 for column in row), default=0)
    for number in sorted((n for n in rows if n <= top + 1), reverse=True):
        own = {c: value for c, value in rows[number].items() if c in columns and number > top}
        pasted = {c: value for c, value in rows[number].items() if c not in columns and (runs_on or c <= left)}
        rows[number] = own | pasted if number >= top or rows[top] else {}


def _material(rows: Mapping[int, Mapping[int, Value]], grid: Grid) -> Material | None:
    filled = {number: row for number, row in rows.items() if row}
    return Material(PASTE.name, rows_of(replace(grid, rows=filled))) if filled else None
