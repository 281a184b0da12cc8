"""How an input sheet looks and helps: its hint, header, cell formats, dropdowns and print set-up."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from ....engine._model.columns import Column, Kind
from ..._render.page import text_width
from ..._render.styles import AMBER, FONT, GREY, INK, WHITE
from ..._sheets import limits
from ..._sheets.grid import BadCell, Grid, Sheets, Value, column_letter
from ..._sheets.schema import (
    ARCHIVE,
    BALLOTS,
    HEADER_ROW,
    INPUT_SHEETS,
    PASTE,
    PASTE_FIRST_ROW,
    PASTE_OPTIONS_ROW,
    POSTS,
    ROLES,
    ROSTER,
    RULES,
    SCHEDULE,
    SIGN_UPS,
    TRIAL,
    YES,
    InputSheet,
    setting_choices,
)
from ..._sheets.table import open_table
from ..area import LAST_COLUMN, Area
from ..xlsx.package import Package

if TYPE_CHECKING:
    from openpyxl.styles import Font
    from xlsxwriter import Workbook
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

TIME_FORMAT = "[<1]hh:mm:ss;yyyy-mm-dd hh:mm:ss"  # a time with no date is below 1

_HEADER_FILL, _ENTRY_FILL, _RULE = "#F6E3B8", "#FFFDF7", "#E3D7BD"
_LINE_HEIGHT, _TALLEST_ROW = 16.5, 409  # points
_MOST_LINES = 7
# Rows on these sheets have a set height, so that a pasted poem does not fill the screen. Elsewhere they fit their text.
_ROW_HEIGHTS = {BALLOTS: 20, ROSTER: 20, SCHEDULE: 22, SIGN_UPS: 2 * _LINE_HEIGHT, POSTS: 2 * _LINE_HEIGHT}
_PORTRAIT_WIDTH, _LANDSCAPE_WIDTH = 110, 220  # the most that one page prints legibly
_A4 = 9
_UNFILTERED = (PASTE, TRIAL, ARCHIVE)  # the order of their rows is part of what they say
# Sorting moves only the filter's columns, so it also covers this many that the referee or an import may add.
_SPARE_COLUMNS = 12
_ARROW_ROOM = 5  # a filter's arrow covers half of this, and headings are centred


class Layout(NamedTuple):
    """Where a sheet's header and columns are: as the referee left them, or as the schema orders them."""

    header_row: int
    columns: Mapping[int, Column]


def layout_of(sheet: InputSheet, sheets: Sheets) -> Layout:
    if not sheets.get(sheet.name, Grid()).rows or sheet is PASTE:
        return Layout(HEADER_ROW, dict(enumerate(sheet.columns, 1)))
    lenient = replace(sheet, columns=tuple(column._replace(required=False) for column in sheet.columns))
    if (table := open_table(sheets, lenient, [])) is None:
        return Layout(0, {})
    # A missing column is not supplied: it may be there under another heading, and an empty twin would hide it.
    found = {table.columns[column.heading]: column for column in sheet.columns if column.heading in table.columns}
    return Layout(table.header_row if found else 0, found)


class InputWriter:
    """Fills the input sheets of one XlsxWriter workbook."""

    def __init__(self, workbook: "Workbook", sheets: Sheets) -> None:
        self._workbook = workbook
        self._sheets = sheets
        self._formats: dict[tuple[tuple[str, object], ...], Format] = {}

    def write(self, sheet: InputSheet) -> None:
        target = self._workbook.get_worksheet_by_name(sheet.name)
        grid, layout = self._sheets.get(sheet.name, Grid()), layout_of(sheet, self._sheets)
        if sheet is PASTE:
            self._paste_area(target)
        else:
            self._entry_area(target, sheet, layout)
        self._header(target, sheet, grid, layout)
        for row, cells in grid.rows.items():
            for column, value in cells.items():
                write_value(target, row, column, value, self.format_at(sheet, layout, row, column, value))
            if sheet is not PASTE and row > layout.header_row:
                target.set_row(row - 1, _row_height(sheet, cells, layout))
        if layout.header_row and sheet not in _UNFILTERED:
            _add_filter(target, grid, layout)
        if sheet is RULES:
            _setting_dropdowns(target, grid, layout)
        _print_set_up(target, layout)

    def format_at(self, sheet: InputSheet, layout: Layout, row: int, column: int, value: Value) -> "Format":
        known = layout.columns.get(column)
        if row == layout.header_row:
            return self._heading()
        if row < layout.header_row:
            return self._format(font_size=10, font_color=f"#{AMBER}", bg_color=f"#{WHITE}", **_number_format(value))
        if known is None or (sheet is PASTE and row != PASTE_OPTIONS_ROW):
            return self._format(**({"num_format": "@"} if isinstance(value, str) else _number_format(value)))
        return self._entry(sheet, known, value)

    def _header(self, target: "Worksheet", sheet: InputSheet, grid: Grid, layout: Layout) -> None:
        if not layout.header_row:
            return
        if layout.header_row > 1:
            target.set_row(0, 26, self._unruled())
            if 1 not in grid.rows:
                # Left to run over its neighbours: a merged cell would stop columns from being moved.
                target.write_string(0, 0, sheet.hint, self.format_at(sheet, layout, 1, 1, sheet.hint))
        target.set_row(layout.header_row - 1, 24, self._unruled() if sheet is PASTE else None)
        for number, column in layout.columns.items():
            target.write_string(layout.header_row - 1, number - 1, column.heading, self._heading())
        first = PASTE_FIRST_ROW if sheet is PASTE else layout.header_row + 1
        target.freeze_panes(first - 1, 0)
        target.set_selection(first - 1, 0, first - 1, 0)

    def _entry_area(self, target: "Worksheet", sheet: InputSheet, layout: Layout) -> None:
        if sheet in _ROW_HEIGHTS:
            target.set_default_row(_ROW_HEIGHTS[sheet])
        for number, column in layout.columns.items():
            width = max(column.width, text_width(column.heading) + _ARROW_ROOM)
            target.set_column(number - 1, number - 1, width, self._entry(sheet, column))
            if not (sheet is RULES and column.heading == "值"):
                last = layout.header_row + limits.ROWS
                _add_validation(target, layout.header_row + 1, last, number, column.hint, self._dropdown(column))
        target.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def _paste_area(self, target: "Worksheet") -> None:
        text = self._format(num_format="@")
        for number, column in enumerate(PASTE.columns, 1):
            target.set_column(number - 1, number - 1, column.width, text)
            target.write_blank(PASTE_OPTIONS_ROW - 1, number - 1, None, self._entry(PASTE, column))
            _add_validation(target, PASTE_OPTIONS_ROW, PASTE_OPTIONS_ROW, number, column.hint, self._dropdown(column))
        target.set_column(len(PASTE.columns), LAST_COLUMN - 1, 20, text)
        target.set_row(PASTE_OPTIONS_ROW - 1, 22, self._unruled())
        target.set_row(PASTE_FIRST_ROW - 2, 39, self._unruled())  # holds the buttons
        _add_validation(target, PASTE_FIRST_ROW, PASTE_FIRST_ROW, 1, "单击这一格，再粘贴。", None)
        target.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def _dropdown(self, column: Column) -> str | list[str] | None:
        if column.kind is Kind.PLAYER:
            return self._names_on(ROSTER)
        if column.kind is Kind.ROLE:
            return self._names_on(ROLES)
        return [YES] if column.kind is Kind.FLAG else [str(choice) for choice in column.choices] or None

    def _names_on(self, sheet: InputSheet) -> str | None:
        """A formula for the sheet's first column, as far as it is filled; it hangs on the header, which stays."""
        layout = layout_of(sheet, self._sheets)
        for number, column in layout.columns.items():
            if column is sheet.columns[0]:
                letter = column_letter(number)
                header = f"'{sheet.name}'!${letter}${layout.header_row}"
                names = f"{header}:${letter}${layout.header_row + limits.PLAYERS}"
                return f'=OFFSET({header},1,0,MAX(1,SUMPRODUCT(MAX(({names}<>"")*ROW({names})))-ROW({header})),1)'
        return None

    def _unruled(self) -> "Format":
        return self._format(bg_color=f"#{WHITE}")

    def _heading(self) -> "Format":
        return self._format(bold=True, align="center", bg_color=_HEADER_FILL, border=1, border_color=_RULE)

    def _entry(self, sheet: InputSheet, column: Column, value: Value = "") -> "Format":
        is_text = column.kind not in (Kind.NUMBER, Kind.ROUND, Kind.TIME, Kind.FLAG)
        number_format = TIME_FORMAT if column.kind is Kind.TIME else "@" if is_text else "General"
        return self._format(
            **{"num_format": number_format, **_number_format(value)},
            **({"align": "left", "indent": 1} if is_text and not column.choices else {"align": "center"}),
            shrink=column.kind is Kind.TIME,  # never ####, whichever font stands in
            valign="top" if column.kind is Kind.LONG_TEXT and sheet in _ROW_HEIGHTS else "vcenter",
            text_wrap=_wraps(sheet, column),
            font_color=f"#{GREY if column.heading == '导入记录' else INK}",
            bg_color=_ENTRY_FILL,
            border=1,
            border_color=_RULE,
        )

    def _format(self, **properties: object) -> "Format":
        properties = {"font_name": FONT, "font_size": 10.5, "font_color": f"#{INK}", "valign": "vcenter", **properties}
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self._workbook.add_format(properties)
        return self._formats[key]


def write_value(target: "Worksheet", row: int, column: int, value: Value, cell_format: "Format") -> None:
    """Write by type, where XlsxWriter's own `write` would take some text for a formula or a link."""
    at = row - 1, column - 1
    if isinstance(value, BadCell):
        target.write_formula(*at, value.shown, cell_format, "" if value.shown.startswith("=") else value.shown)
    elif isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
        target.write_rich_string(*at, "<", "r", value[2:], cell_format)  # as one string, it would be taken for XML
    elif isinstance(value, str):
        target.write_string(*at, value, cell_format)
    else:
        target.write(*at, value, cell_format)


def is_marked(font: "Font", fill: str | None) -> bool:
    """Whether the referee has picked out an input cell by hand."""
    return bool(font.i or font.strike or fill not in (None, _ENTRY_FILL, _HEADER_FILL))


def _number_format(value: Value) -> Mapping[str, str]:
    if isinstance(value, datetime | time):
        return {"num_format": TIME_FORMAT}
    if isinstance(value, date | timedelta):
        return {"num_format": "yyyy-mm-dd" if isinstance(value, date) else "[h]:mm:ss"}
    return {}


def _wraps(sheet: InputSheet, column: Column) -> bool:
    return column.kind is Kind.LONG_TEXT or (column.kind in (Kind.TEXT, Kind.ALIAS) and sheet not in _ROW_HEIGHTS)


def _row_height(sheet: InputSheet, cells: Mapping[int, Value], layout: Layout) -> float:
    counts = (
        sum(max(1, ceil(text_width(line) / (column.width - 3))) for line in str(cells[number]).split("\n"))
        for number, column in layout.columns.items()
        if _wraps(sheet, column) and number in cells
    )
    lines = max(counts, default=1)
    if sheet in _ROW_HEIGHTS:
        return max(_ROW_HEIGHTS[sheet], _LINE_HEIGHT * min(lines, _MOST_LINES))
    return min(_LINE_HEIGHT * lines + 4, _TALLEST_ROW)


def free_row_heights(package: Package) -> None:
    """Let rows that should fit their text fit it again after an edit. XlsxWriter can only fix a height for good."""
    for sheet in INPUT_SHEETS:
        if sheet not in (PASTE, *_ROW_HEIGHTS) and (tab := package.tab(sheet.name)):
            package.archive.write(tab.part, package.archive.read(tab.part).replace(b' customHeight="1"', b""))


def _add_filter(target: "Worksheet", grid: Grid, layout: Layout) -> None:
    """A filter tells Excel which row is the header, so that sorting leaves it on top. It covers rows yet to come."""
    used = max((*layout.columns, *(column for cells in grid.rows.values() for column in cells)))
    right = min(used + _SPARE_COLUMNS, LAST_COLUMN)
    target.autofilter(layout.header_row - 1, 0, layout.header_row + limits.ROWS - 1, right - 1)


def hide_spare_arrows(package: Package) -> None:
    """A filter's spare columns have no heading yet, and need no arrow. XlsxWriter cannot hide one."""

    def with_arrows_hidden(found: re.Match[bytes]) -> bytes:
        right = Area.parse(found[1].decode()).right
        spare = (b'<filterColumn colId="%d" hiddenButton="1"/>' % n for n in range(right - _SPARE_COLUMNS, right))
        return b'<autoFilter ref="%b">%b</autoFilter>' % (found[1], b"".join(spare))

    for tab in package.tabs:
        xml = package.archive.read(tab.part)
        package.archive.write(tab.part, re.sub(rb'<autoFilter ref="([^"]+)"/>', with_arrows_hidden, xml))


def _add_validation(
    target: "Worksheet", first: int, last: int, column: int, hint: str, choices: str | list[str] | None
) -> None:
    """Give cells a hint and a dropdown. Any other value is only queried, since it may be an alias."""
    options: dict[str, object] = {"validate": "any", "input_message": hint}
    if choices:
        options |= {
            "validate": "list",
            "source": choices,
            "error_type": "warning",
            "error_title": "不在下拉列表里",
            "error_message": "确定要这样填就选「是」。程序认不出的话，会在「检查」表里指出。",
        }
    if hint or choices:
        target.data_validation(first - 1, column - 1, last - 1, column - 1, options)


def _setting_dropdowns(target: "Worksheet", grid: Grid, layout: Layout) -> None:
    numbers = {column.heading: number for number, column in layout.columns.items()}
    if "设置" in numbers and "值" in numbers:
        choices = setting_choices()
        for row, cells in grid.rows.items():
            if options := choices.get(str(cells.get(numbers["设置"]))):
                _add_validation(target, row, row, numbers["值"], "", [str(option) for option in options])


def _print_set_up(target: "Worksheet", layout: Layout) -> None:
    width = sum(column.width for column in layout.columns.values())
    target.set_paper(_A4)
    target.fit_to_pages(1 + int(width // _LANDSCAPE_WIDTH), 0)
    target.set_margins(0.5, 0.5, 0.6, 0.7)
    target.set_footer("&C&A　第 &P 页")
    if layout.header_row:
        target.repeat_rows(layout.header_row - 1)
    if width > _PORTRAIT_WIDTH:
        target.set_landscape()
