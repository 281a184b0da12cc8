"""Sets cells in an input sheet's XML. Rows without an edit stay as they are."""

from collections.abc import Sequence
from datetime import datetime
from html import unescape

from ..._errors import UnusableError
from ..._sheets import limits
from ..._sheets.grid import Edit, cell_address, column_letter
from ..area import LAST_COLUMN, LAST_ROW, Area
from ..date_serials import to_serial
from .output_xml import SHEET_ORDER
from .style_sheet import StyleSheet
from .xml_text import Element, escaped, inline_text


def with_edits(sheet: Element, edits: Sequence[Edit], styles: StyleSheet, date1904: bool) -> Element:
    for edit in edits:
        _check(edit)
    cells = _Cells(sheet)
    merges = sheet.child("mergeCells")
    kept = [merge for merge in merges.children() if not _undo_merge(merge, edits, cells)]
    _free_from_formulas(edits, cells)
    for edit in edits:
        if edit.value is not None or edit.column in cells.of(edit.row):
            style = styles.suited_to(cells.style_at(edit.row, edit.column), edit.value)
            cells.put(edit.row, edit.column, sheet.new(_cell(edit.value, date1904)).with_attributes(s=style or None))
    changed = [cells.data(), *_widened(sheet.child("dimension"), edits)]
    if kept:
        changed.append(merges.with_attributes(count=len(kept)).with_content(kept))
    return sheet.with_children(SHEET_ORDER, *changed, without=["dimension", "mergeCells"])


def _address(row: int, column: int) -> str:
    return f"{column_letter(column)}{row}"


def _refusal(edit: Edit, problem: str) -> UnusableError:
    return UnusableError(f"没有改动：「{edit.sheet}」表 {_address(edit.row, edit.column)} {problem}")


def _check(edit: Edit) -> None:
    if edit.row > LAST_ROW or edit.column > LAST_COLUMN:
        raise _refusal(edit, "超出了表格的范围。请删掉表格最下方或最右侧的内容后再试。")
    if isinstance(edit.value, str) and len(edit.value.encode("utf-16-le", "replace")) > 2 * limits.TEXT_LENGTH:
        raise _refusal(edit, f"要填的文字超过了 {limits.TEXT_LENGTH} 个字，一格放不下。请删短后再试。")


def _cell(value: str | float | datetime | None, date1904: bool) -> str:
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, str):
        return f'<c t="inlineStr">{inline_text(value)}</c>'
    return f"<c><v>{to_serial(value, date1904) if isinstance(value, datetime) else value}</v></c>"


class _Cells:
    """A sheet's rows, each taken apart only when it is asked for."""

    def __init__(self, sheet: Element) -> None:
        self._data = sheet.child("sheetData")
        self._columns = sheet.child("cols").children()
        self._rows: dict[int, Element] = {}
        self._opened: dict[int, dict[int, Element]] = {}
        self._changed: set[int] = set()
        number = 0
        for row in self._data.children():
            number = int(row.get("r") or number + 1)
            if number in self._rows:
                raise ValueError(f"row {number} stands twice")
            self._rows[number] = row if row.get("r") else row.with_attributes(r=number)

    def _row(self, number: int) -> Element:
        return self._rows.get(number) or self._data.new(f'<row r="{number}"/>')

    def of(self, number: int) -> dict[int, Element]:
        if number not in self._opened:
            cells = self._opened[number] = {}
            column = 0
            for cell in self._row(number).children():
                if cell.name == "c":
                    column = cell_address(cell.get("r"))[1] if cell.get("r") else column + 1
                    cells[column] = cell if cell.get("r") else cell.with_attributes(r=_address(number, column))
        return self._opened[number]

    def put(self, number: int, column: int, cell: Element) -> None:
        attributes = f' r="{_address(number, column)}"{cell.with_attributes(r=None).attributes}'
        self.of(number)[column] = Element(cell.tag, attributes, cell.content)
        self._changed.add(number)

    def style_at(self, number: int, column: int) -> int:
        """The style that Excel shows at a position: the cell's, else the row's, else the column's."""
        if cell := self.of(number).get(column):
            return int(cell.get("s") or 0)
        if (row := self._rows.get(number)) and row.get("customFormat") in ("1", "true"):
            return int(row.get("s") or 0)
        spans = (span for span in self._columns if int(span.get("min")) <= column <= int(span.get("max")))
        return next((int(span.get("style") or 0) for span in spans), 0)

    def formulas(self) -> dict[tuple[int, int], Element]:
        """The shared and array formulas, which reach beyond their own cell."""
        numbers = [n for n, row in self._rows.items() if "shared" in row.content or "ref=" in row.content]
        formulas = {(n, column): cell.child("f") for n in numbers for column, cell in self.of(n).items()}
        return {position: formula for position, formula in formulas.items() if formula.get("t")}

    def data(self) -> Element:
        for number in self._changed:
            row = self._row(number)
            cells = [cell for _, cell in sorted(self.of(number).items())]
            self._rows[number] = row.with_attributes(spans=None).with_content(cells)
        return self._data.with_content([row for _, row in sorted(self._rows.items())])


def _undo_merge(merge: Element, edits: Sequence[Edit], cells: _Cells) -> bool:
    """Undo a merge that would hide an edit or spread it over other rows. Each row keeps the value that it showed."""
    area = Area.parse(merge.get("ref"))
    inside = (edit for edit in edits if area.covers(edit.row, edit.column))
    if not any(len(area.rows) > 1 or edit.column != area.left for edit in inside):
        return False
    if (first := cells.of(area.top).get(area.left)) and first.content:
        value = first.with_content([child for child in first.children() if child.name != "f"]).with_attributes(cm=None)
        for number in area.rows[1:]:
            cells.put(number, area.left, value)
    return True


def _free_from_formulas(edits: Sequence[Edit], cells: _Cells) -> None:
    """Make sure that no other cell's formula depends on one that is about to be overwritten."""
    formulas = cells.formulas()
    for position, formula in formulas.items():
        if not formula.get("ref"):
            continue
        area = Area.parse(formula.get("ref"))
        inside = [edit for edit in edits if area.covers(edit.row, edit.column)]
        if formula.get("t") == "shared":
            if any((edit.row, edit.column) == position for edit in inside):
                _unshare(position, formulas, cells, inside[0])
        elif inside and len(area.rows) * len(area.columns) > 1:
            raise _refusal(inside[0], "在一个数组公式里，不能单独改。请把那片公式复制后粘贴为数值，再试一次。")


def _unshare(first: tuple[int, int], formulas: dict[tuple[int, int], Element], cells: _Cells, edit: Edit) -> None:
    """Only the first cell of a filled-down formula holds its text; give each of the others its own."""
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    group = [p for p, f in formulas.items() if f.get("t") == "shared" and f.get("si") == formulas[first].get("si")]
    try:
        translator = Translator(f"={unescape(formulas[first].content)}", _address(*first))
        texts = [translator.translate_formula(_address(*position)) for position in group]
    except (TokenizerError, TranslatorError):
        raise _refusal(edit, "是一个公式，程序改不了。请先清空这一格再试。") from None
    for (number, column), text in zip(group, texts, strict=True):
        cell = cells.of(number)[column]
        cells.put(number, column, cell.with_children(["f"], cell.new(f"<f>{escaped(text[1:])}</f>")))


def _widened(dimension: Element, edits: Sequence[Edit]) -> list[Element]:
    """Some readers stop where this optional tag says that the sheet ends. An unreadable one is left out."""
    try:
        area = Area.parse(dimension.get("ref"))
    except ValueError:
        return []
    bottom = max(area.bottom, *(edit.row for edit in edits))
    right = max(area.right, *(edit.column for edit in edits))
    return [dimension.with_attributes(ref=f"A1:{_address(bottom, right)}")]
