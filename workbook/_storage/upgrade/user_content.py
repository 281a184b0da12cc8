"""What the referee has added to a workbook, copied into a new one: own sheets, formulas, comments and marks.

Every cell keeps its address, so formulas keep their meaning.
"""

import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..._errors import UnusableError
from ..._sheets.grid import BadCell, Grid, Sheets, Value
from ..._sheets.schema import INPUT_SHEETS, OUTPUT_SHEETS, PASTE, InputSheet
from ..build.input_format import InputWriter, is_marked, layout_of, write_value
from ..build.vba import CONFIG_SHEET, ERROR_SHEET
from ..disk import read_shared
from ..file_book import read_any
from ..xlsx.package import Package
from .user_formats import UserFormats

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

_Loaded = Any  # an openpyxl sheet or cell; its stubs do not cover what a loaded file holds

_LINKED_PARTS = {
    "drawing": "图片、图表或形状",
    "table": "表格样式",
    "pivotTable": "数据透视表",
    "oleObject": "嵌入的文件",
}
_QUOTED = re.compile(r'("[^"]*")')
_STILL_THERE = "没有搬过来，还在原文件里。"


class UserContent:
    def __init__(self, path: Path, sheets: Sheets) -> None:
        self.notes: list[str] = []
        self._sheets = sheets
        self._values = read_any(path)
        data = read_shared(path)
        self._package = Package(data)
        self._old = _loaded(path, data)
        standard = (*(sheet.name for sheet in INPUT_SHEETS), *OUTPUT_SHEETS)
        self._names = {tab.title: name for name in standard if (tab := self._package.tab(name))}  # by old title

    @property
    def hidden_sheets(self) -> list[str]:
        """Those of the program's own sheets that the old workbook does not show."""
        return [self._names[tab.title] for tab in self._package.tabs if tab.hidden and tab.title in self._names]

    def copy_into(self, workbook: "Workbook") -> None:
        """Add it all to a workbook whose input sheets have just been written."""
        self._formats = UserFormats(workbook, self._old.loaded_theme)
        own = [old for old in self._old.worksheets if old.title not in self._names and not _is_for_macros(old)]
        targets = [self._add_sheet(workbook, old.title) for old in own]  # first, since formulas need the new titles
        for old, target in zip(own, targets, strict=True):
            self._own_sheet(old, target)
        inputs = {sheet.name: sheet for sheet in INPUT_SHEETS}
        writer = InputWriter(workbook, self._sheets)
        for old in self._old.worksheets:
            name = self._names.get(old.title, "")
            if name in inputs:
                self._input_sheet(old, inputs[name], workbook.get_worksheet_by_name(name), writer)
            elif name in OUTPUT_SHEETS and any(cell.comment for cell in _cells(old)):
                self.notes.append(f"「{name}」表每次都重新生成，上面的批注{_STILL_THERE}")
        self._defined_names(workbook)
        self.notes += self._left_behind()

    def _add_sheet(self, workbook: "Workbook", title: str) -> "Worksheet":
        taken = {CONFIG_SHEET, ERROR_SHEET.lower(), *(sheet.name.lower() for sheet in workbook.worksheets())}
        is_forbidden = re.search(r"[\[\]:*?/\\]|^'|'$|.{32}", title)
        name = re.sub(r"[\[\]:*?/\\']", "_", title)[:31] if is_forbidden else title
        while name.lower() in taken:
            name = f"原{name}"[:31]
        if name != title:
            self._names[title] = name
            self.notes.append(f"「{title}」这个表名不能用，已改为「{name}」。")
        return workbook.add_worksheet(name)

    def _own_sheet(self, old: _Loaded, target: "Worksheet") -> None:
        self._formats.copy_layout(old, target)
        for area in old.merged_cells.ranges:
            _merge(target, area, self._formats.of(old.cell(area.min_row, area.min_col)))
        for cell in _cells(old):
            self._cell(cell, target, self._formats.of(cell))
        if len(old.conditional_formatting) or old.data_validations.count:
            self.notes.append(f"「{old.title}」表的条件格式和下拉列表{_STILL_THERE}")

    def _input_sheet(self, old: _Loaded, sheet: InputSheet, target: "Worksheet", writer: InputWriter) -> None:
        layout = layout_of(sheet, self._sheets)
        if sheet is not PASTE:
            self._formats.copy_widths(old, target, except_for=layout.columns)
        for area in old.merged_cells.ranges:
            if area.max_row < layout.header_row:
                _merge(target, area, self._formats.of(old.cell(area.min_row, area.min_col)))
        if any(area.max_row > area.min_row > layout.header_row for area in old.merged_cells.ranges):
            self.notes.append(f"「{sheet.name}」表里合并的单元格已拆开，每一行都填上了原来的内容。")
        for cell in _cells(old):
            own = cell.column not in layout.columns or is_marked(cell.font, self._formats.fill_of(cell))
            value = self._value(cell)
            usual = writer.format_at(sheet, layout, cell.row, cell.column, "" if value is None else value)
            if value is not None or cell.data_type == "f" or cell.comment:
                self._cell(cell, target, self._formats.of(cell) if own and cell.has_style else usual)

    def _value(self, cell: _Loaded) -> Value | None:
        """An input sheet's comes from its upgraded cells."""
        title = cell.parent.title
        grid = self._sheets.get(self._names.get(title, "")) or self._values.get(title, Grid())
        return grid.rows.get(cell.row, {}).get(cell.column)

    def _cell(self, cell: _Loaded, target: "Worksheet", cell_format: "Format") -> None:
        at, value = (cell.row - 1, cell.column - 1), self._value(cell)
        if cell.hyperlink and (link := cell.hyperlink.target or f"internal:{cell.hyperlink.location}"):
            with warnings.catch_warnings(action="ignore"):
                if target.write_url(*at, link, cell_format) != 0:
                    self.notes.append(f"「{cell.parent.title}」表 {cell.coordinate} 的链接{_STILL_THERE}")
        if cell.comment:
            target.write_comment(*at, cell.comment.text, {"author": cell.comment.author or ""})
        if cell.data_type == "f" and self._formula(cell, target, cell_format, value):
            return
        if value is None or (isinstance(value, BadCell) and value.shown.startswith("=")):
            target.write_blank(*at, None, cell_format)
        else:
            write_value(target, cell.row, cell.column, value, cell_format)

    def _formula(self, cell: _Loaded, target: "Worksheet", cell_format: "Format", value: Value | None) -> bool:
        """Write the formula with its saved result, unless it leans on something that stays behind."""
        text = cell.value if isinstance(cell.value, str) else getattr(cell.value, "text", None)
        if (formula := self._renamed(text or "")) is None:
            place = f"「{cell.parent.title}」表 {cell.coordinate}"
            self.notes.append(f"{place} 的公式用到了别的文件或表格，只搬来了它的结果。")
            return False
        result = _result(value, self._package.date1904)
        if isinstance(cell.value, str):
            target.write_formula(cell.row - 1, cell.column - 1, formula, cell_format, result)
        else:
            target.write_array_formula(cell.value.ref, formula, cell_format, result)
        return True

    def _renamed(self, formula: str) -> str | None:
        """The formula with the sheets' new titles; None if it names another file or a table."""
        pieces = _QUOTED.split(formula)
        if not formula or any("[" in piece for piece in pieces[::2]):
            return None
        for title, name in self._names.items():
            if title != name:
                spellings = re.escape("'" + title.replace("'", "''") + "'!") + rf"|(?<![\w.]){re.escape(title)}!"
                pieces[::2] = (re.sub(spellings, f"'{name}'!", piece) for piece in pieces[::2])
        return "".join(pieces)

    def _defined_names(self, workbook: "Workbook") -> None:
        scopes = {"": self._old.defined_names}
        for old in self._old.worksheets:
            if not _is_for_macros(old):
                scopes[f"'{self._names.get(old.title, old.title)}'!"] = old.defined_names
        for scope, names in scopes.items():
            for name, defined in names.items():
                if not name.startswith("_xl"):
                    formula = self._renamed(defined.attr_text or "")
                    with warnings.catch_warnings(action="ignore"):
                        if formula is None or workbook.define_name(scope + name, f"={formula}") != 0:
                            self.notes.append(f"名称「{name}」{_STILL_THERE}")

    def _left_behind(self) -> Iterator[str]:
        for tab in self._package.tabs:
            if not tab.has_cells:
                yield f"「{tab.title}」不是普通的工作表，{_STILL_THERE}"
                continue
            for link in self._package.links_of(tab.part):
                if link.kind in _LINKED_PARTS and not self._only_buttons(link.kind, link.part):
                    yield f"「{tab.title}」表上的{_LINKED_PARTS[link.kind]}{_STILL_THERE}"

    def _only_buttons(self, kind: str, part: str) -> bool:
        """On saving, each button gets a twin in the sheet's drawing, marked as an Office 2010 feature."""
        if kind != "drawing" or part not in self._package.archive:
            return False
        xml = self._package.archive.read(part)
        return len(re.findall(rb"<(?:\w+:)?clientData\b", xml)) <= xml.count(b'Requires="a14"')


def _loaded(path: Path, data: bytes) -> _Loaded:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):  # in English, about what it drops
            return load_workbook(BytesIO(data), keep_links=False)
    except Exception as error:  # openpyxl has no error type of its own for a part that it dislikes
        raise UnusableError(f"「{path}」里有读不懂的部分。请用 Excel 或 WPS 打开并重新保存后再试。") from error


def _is_for_macros(old: _Loaded) -> bool:
    return bool(old.title == CONFIG_SHEET or (old.title == ERROR_SHEET and old.sheet_state != "visible"))


def _cells(old: _Loaded) -> Iterator[_Loaded]:
    """The cells that the file holds. `iter_rows` would make up every cell as far as the farthest."""
    from openpyxl.cell import MergedCell

    return (cell for _, cell in sorted(old._cells.items()) if not isinstance(cell, MergedCell))


def _merge(target: "Worksheet", area: _Loaded, cell_format: "Format") -> None:
    if area.min_row < area.max_row or area.min_col < area.max_col:
        target.merge_range(area.coord, "", cell_format)


def _result(value: Value | None, date1904: bool) -> str | float:
    """A formula's result as XlsxWriter takes it. To it "" means none yet, so an empty result becomes a space."""
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

    if isinstance(value, BadCell):
        return "" if value.shown.startswith("=") else value.shown
    if isinstance(value, datetime | date | time | timedelta):
        return float(to_excel(value, MAC_EPOCH if date1904 else WINDOWS_EPOCH))  # type: ignore[no-untyped-call]
    return " " if value is None else value
