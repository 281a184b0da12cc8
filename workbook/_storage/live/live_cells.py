"""Reading and setting the cells of a sheet that is open in Excel, a block at a time, because every call is slow.

Values travel through `raw_value`: xlwings' converters cost dozens of calls a block, and cannot tell the error #N/A
from the text.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from math import isqrt
from typing import TYPE_CHECKING, Any

from ..._errors import UnusableError
from ..._sheets import limits
from ..._sheets.doubt_sheet import ENTRY_SHEETS
from ..._sheets.grid import BadCell, Grid, Value
from ..._sheets.schema import PASTE
from ..._sheets.table import open_table
from ..area import LAST_ROW, Area
from ..build.input_format import TIME_FORMAT
from ..date_serials import DateParts, date_parts_of, to_serial
from .survey import BLOCK, ON_MAC, UsedRange

if TYPE_CHECKING:
    from xlwings import Book, Sheet

NewValue = str | int | float | datetime | None
_Rows = dict[int, dict[int, Value]]

_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A", 45: "#SPILL!"}
_FIRST_ERROR = -2146826288  # COM's number for #NULL!; a real number always arrives as a float
_DAY_ZERO = (date(1899, 12, 30), date(1904, 1, 1))
_HALF_SECOND = 0.5 / 86_400  # in days
# Not 名单, where referees cross out whoever is out, and every such row would cost its questions.
_ASKED_FOR_STRIKES = (*ENTRY_SHEETS, PASTE)
_NO_BREAK, _MANUAL_BREAK = -4142, -4135  # xlPageBreakNone, xlPageBreakManual


def uses_1904(book: "Book") -> bool:
    return bool(book.api.date_1904.get() if ON_MAC else book.api.Date1904)


def set_page_breaks(sheet: "Sheet", after_rows: Sequence[int]) -> None:
    """On Windows only. Breaks belong to the sheet, so copying its cells does not bring them."""
    if after_rows and not ON_MAC:
        sheet.api.Cells.PageBreak = _NO_BREAK
        for row in after_rows:
            sheet.range(f"{row + 1}:{row + 1}").api.PageBreak = _MANUAL_BREAK


def read_grid(sheet: "Sheet", used: UsedRange, date1904: bool) -> Grid:
    rows: _Rows = {}
    for count, (row, column, value) in enumerate(filled_cells(sheet, used), 1):
        rows.setdefault(row, {})[column] = value
        _check_size(sheet, len(rows), count)
    _mark_bare_dates(sheet, rows)
    struck = frozenset(_struck_entries(sheet, rows))
    if used.has_merges:
        _fill_merged(sheet, rows)
    return Grid({row: dict(sorted(rows[row].items())) for row in sorted(rows)}, date1904, struck)


def _struck_entries(sheet: "Sheet", rows: _Rows) -> list[tuple[int, int]]:
    """On Windows only. The header tells a sheet of entries, which saves asking for its name."""
    tables = (open_table({each.name: Grid(rows)}, each, []) for each in _ASKED_FOR_STRIKES)
    if ON_MAC or not (table := next(filter(None, tables), None)):
        return []
    cells = [(row, column) for row in sorted(rows) if row > table.header_row for column in sorted(rows[row])]
    with suppress(Exception):  # the values matter more
        return _struck(sheet, cells)
    return []


def _struck(sheet: "Sheet", cells: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those of the cells that are crossed out, found by halving, so that a sheet with none costs one question."""
    if not cells:
        return []
    rows, columns = zip(*cells, strict=True)
    struck = sheet.api.Range(str(Area(rows[0], min(columns), rows[-1], max(columns)))).Font.Strikethrough
    if struck is not None or len(cells) == 1:  # None when only some of the text is
        return [] if struck is False else list(cells)
    half = len(cells) // 2 if rows[0] == rows[-1] else bisect_right(rows, (rows[0] + rows[-1]) // 2)
    return _struck(sheet, cells[:half]) + _struck(sheet, cells[half:])


def filled_cells(sheet: "Sheet", used: UsedRange) -> Iterator[tuple[int, int, Value]]:
    if used.values is not None:
        yield from _values_in(used.area, used.values)
    else:
        for area in _filled_parts(sheet, used.area):
            yield from _fetch(sheet, area)


def _check_size(sheet: "Sheet", rows: int, cells: int = 0) -> None:
    if rows > limits.ROWS or cells > limits.CELLS:
        limit = f"上限 {limits.ROWS} 行、{limits.CELLS} 格"
        raise UnusableError(f"「{sheet.name}」表的内容太多（{limit}），请删去与本局无关的内容。")


def _filled_parts(sheet: "Sheet", area: Area) -> Iterator[Area]:
    """Blocks that cover every filled cell. Counting, unlike Find and End, also sees hidden and filtered rows."""
    if len(area.rows) * len(area.columns) <= BLOCK:
        yield area
    elif _count(sheet, area):
        for part in _halves(area):
            yield from _filled_parts(sheet, part)


def _halves(area: Area) -> tuple[Area, Area]:
    """Cut at the geometric mean, since what is filled lies near the top left of a vast formatted area."""
    if len(area.rows) >= len(area.columns):
        cut = isqrt(area.top * area.bottom)
        return area._replace(bottom=cut), area._replace(top=cut + 1)
    cut = isqrt(area.left * area.right)
    return area._replace(right=cut), area._replace(left=cut + 1)


def _count(sheet: "Sheet", area: Area) -> float:
    if ON_MAC:
        return float(sheet.book.app.api.evaluate(name=f"COUNTA({sheet.range(str(area)).get_address(external=True)})"))
    return float(sheet.api.Evaluate(f"COUNTA({area})"))


def _fetch(sheet: "Sheet", area: Area) -> Iterator[tuple[int, int, Value]]:
    block = sheet.range(str(area)).options(err_to_str=True)
    try:
        raw = block.raw_value
    except Exception:
        # One number too large for a date, in a cell formatted as one, fails the block. Value2 leaves dates as numbers.
        raw = block.api.value2.get() if ON_MAC else block.api.Value2
    return _values_in(area, raw)


def _values_in(area: Area, raw: Any) -> Iterator[tuple[int, int, Value]]:
    for row, column, item in _cells(area, raw):
        if item is not None and (value := _value(item)) is not None:
            yield row, column, value


def _cells(area: Area, raw: Any) -> Iterator[tuple[int, int, object]]:
    lines = raw if isinstance(raw, list | tuple) else [[raw]]
    for row, line in enumerate(lines if isinstance(lines[0], list | tuple) else [lines], area.top):
        for column, item in enumerate(line, area.left):
            yield row, column, item


def _value(raw: object) -> Value | None:
    if isinstance(raw, str):
        return BadCell(raw) if ON_MAC and raw in _ERRORS.values() else raw or None
    if isinstance(raw, bool | float):
        return raw
    if isinstance(raw, int) and _FIRST_ERROR <= raw < _FIRST_ERROR + 100:
        return BadCell(_ERRORS.get(raw - _FIRST_ERROR, "#VALUE!"))
    if isinstance(raw, int | Decimal):  # a Decimal comes from a cell formatted as money
        return float(raw)
    if isinstance(raw, datetime):
        # COM labels the sheet's wall clock as UTC, and dates a bare time on day zero.
        day, clock = date(raw.year, raw.month, raw.day), raw.time()
        return clock if day in _DAY_ZERO else datetime.combine(day, clock)
    return None


def _mark_bare_dates(sheet: "Sheet", rows: _Rows) -> None:
    """Excel gives a date with no time as midnight. Only the cell's format tells the two apart."""
    midnights: dict[int, dict[int, date]] = {}
    for row in sorted(rows):
        for column, value in rows[row].items():
            if isinstance(value, datetime) and value.time() == time.min:
                midnights.setdefault(column, {})[row] = value.date()
    for column, days in midnights.items():
        shared = sheet.range(str(Area(min(days), column, max(days), column))).number_format  # None if they differ
        for row, day in days.items():
            code = shared if isinstance(shared, str) else sheet.range((row, column)).number_format
            if date_parts_of(code) is DateParts.DAY:
                rows[row][column] = day


def _fill_merged(sheet: "Sheet", rows: _Rows) -> None:
    """Only a value with a blank under it can head a merged range, so only those are asked about."""
    heads: dict[int, list[int]] = {}
    for row in sorted(rows):
        for column in rows[row]:
            if row < LAST_ROW and column not in rows.get(row + 1, ()):
                heads.setdefault(column, []).append(row)
    for column, tops in heads.items():
        for area in _merged_under(sheet, column, tops):
            _check_size(sheet, len(area.rows))
            for row in area.rows[1:]:
                rows.setdefault(row, {})[column] = rows[area.top][column]


def _merged_under(sheet: "Sheet", column: int, tops: Sequence[int]) -> Iterator[Area]:
    """The merged ranges that these cells head, found by halving, so that a column with none costs one question."""
    below = sheet.range(str(Area(tops[0] + 1, column, tops[-1] + 1, column)))
    if below.merge_cells is False:
        return
    if len(tops) > 1:
        yield from _merged_under(sheet, column, tops[: len(tops) // 2])
        yield from _merged_under(sheet, column, tops[len(tops) // 2 :])
        return
    area = Area.parse(below.merge_area.address)
    if (area.top, area.left) == (tops[0], column):
        yield area


def set_cells(sheet: "Sheet", values: Mapping[tuple[int, int], NewValue], date1904: bool) -> None:
    """Set these cells, given by row and column, and no others."""
    rows, columns = zip(*values, strict=True)
    box = Area(min(rows), min(columns), max(rows), max(columns))
    formulas = _cells(box, sheet.range(str(box)).formula)
    taken = {(row, column) for row, column, formula in formulas if formula and (row, column) not in values}
    for column in sorted({column for (_, column), value in values.items() if isinstance(value, datetime)}):
        timed = [row for row in box.rows if isinstance(values.get((row, column)), datetime)]
        sheet.range(str(Area(timed[0], column, timed[-1], column))).number_format = TIME_FORMAT
    areas = _runs(values, taken, box) if taken else [box]
    for area in areas:
        put_block(sheet, area, values, date1904)
        # Excel misplaces an array that is written across filtered rows.
        found = {(row, column): value for row, column, value in _fetch(sheet, area)}
        for row in area.rows:
            for column in area.columns:
                if not _matches(found.get((row, column)), values.get((row, column)), date1904):
                    put_block(sheet, Area(row, column, row, column), values, date1904)


def clear_paste_area(sheet: "Sheet", used: Area, first_row: int) -> None:
    """Make 粘贴 as it was made, from that row down, and take every merge and picture off it."""
    sheet.range(str(used)).unmerge()
    if used.bottom >= first_row:
        pasted = sheet.range(str(used._replace(top=first_row)))
        pasted.clear()
        pasted.number_format = "@"
    with suppress(Exception):  # all pictures in one call, where Excel offers it: a page can bring hundreds
        sheet.api.Pictures().Delete()
    for shape in list(sheet.shapes):
        if shape.type not in ("form_control", "comment"):
            shape.delete()


def put_block(sheet: "Sheet", area: Area, values: Mapping[tuple[int, int], NewValue], date1904: bool = False) -> None:
    block = [[_typed(values.get((row, column)), date1904) for column in area.columns] for row in area.rows]
    single = len(area.rows) == len(area.columns) == 1
    sheet.range(str(area)).raw_value = block[0][0] if single else block


def _runs(values: Mapping[tuple[int, int], NewValue], taken: set[tuple[int, int]], box: Area) -> Iterator[Area]:
    """Column by column, the longest stretches of new values that have nothing of the referee's between them."""
    for column in box.columns:
        run: list[int] = []
        for row in (*box.rows, None):
            if row is None or (row, column) in taken:
                if run:
                    yield Area(run[0], column, run[-1], column)
                run = []
            elif (row, column) in values:
                run.append(row)


def _typed(value: NewValue, date1904: bool) -> str | float:
    """Excel reads what it is given as if typed; after an apostrophe, which it drops, everything is text."""
    if isinstance(value, datetime):
        return to_serial(value, date1904)
    if isinstance(value, str):
        return value and f"'{value}"
    return "" if value is None else float(value)


def _matches(found: Value | None, wanted: NewValue, date1904: bool) -> bool:
    if isinstance(wanted, datetime):
        # Excel gives a time as a date or as its serial number, depending on the cell's format.
        serial = to_serial(found, date1904) if isinstance(found, datetime) else found
        return isinstance(serial, float) and abs(serial - to_serial(wanted, date1904)) < _HALF_SECOND
    return found == (None if wanted == "" else wanted)
