"""An output sheet, described once. Thin writers put it in a file, in live Excel or in a web page."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from ...engine._model.findings import Place
from .._sheets.limits import TEXT_LENGTH
from .styles import Style

_TALLEST_ROW = 409  # points; Excel's limit


class Cell(NamedTuple):
    value: str | int | float = ""  # a string is always text, never a formula or a number
    style: Style = Style.CELL
    span: int = 1  # columns merged
    link: Place | None = None


class Row(NamedTuple):
    cells: tuple[Cell, ...]  # from column A, with no gaps
    height: float  # points


class Clip(NamedTuple):
    """Text that the referee will copy whole. A web page gives it a button at `row`, counted from 1."""

    row: int
    label: str
    text: str


class Page(NamedTuple):
    """Shown without grid lines, and printed on A4 one page wide."""

    name: str
    widths: tuple[float, ...]  # in Excel's unit: one digit is 1, a Han character about 2
    rows: tuple[Row, ...]
    frozen_rows: int = 0
    frozen_columns: int = 0
    landscape: bool = False
    breaks: tuple[int, ...] = ()  # the rows after which a printed page ends
    clips: tuple[Clip, ...] = ()


@lru_cache(maxsize=8192)  # names recur on every sheet, and the desk draws the same lines again and again
def text_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WFA" else 1 for char in text)


class PageBuilder:
    """Collects rows top to bottom and sizes them, because Excel does not fit merged cells by itself."""

    def __init__(self, name: str, widths: Sequence[float]) -> None:
        self._name = name
        self._widths = tuple(widths)
        self._rows: list[Row] = []
        self._breaks: list[int] = []
        self._clips: list[Clip] = []

    def row(self, *cells: Cell | str | int, height: float | None = None) -> None:
        """Add a row; a bare value becomes a ruled cell."""
        made = tuple(_clipped(cell if isinstance(cell, Cell) else Cell(cell)) for cell in cells)
        self._rows.append(Row(made, height or self._height(made)))

    def line(self, text: str, style: Style = Style.TEXT, link: Place | None = None) -> None:
        """Add one text across the whole page."""
        self.row(Cell(text, style, len(self._widths), link))

    def heading(self, text: str, note: str = "") -> None:
        self.line(text, Style.TITLE)
        if note:
            self.line(note, Style.NOTE)

    def section(self, text: str) -> None:
        self.gap(6)
        self.line(text, Style.SECTION)

    def header(self, *headings: str | tuple[str, int]) -> None:
        """Add a table's headings; a pair gives a heading and its span."""
        self.row(*(Cell(h, Style.HEAD) if isinstance(h, str) else Cell(h[0], Style.HEAD, h[1]) for h in headings))

    def gap(self, height: float = 12) -> None:
        self._rows.append(Row((), height))

    def page_break(self) -> None:
        self._breaks.append(len(self._rows))

    def clip(self, label: str, text: str) -> None:
        """Offer a text for copying, at the row added last."""
        self._clips.append(Clip(len(self._rows), label, text))

    def build(self, *, frozen_rows: int = 0, frozen_columns: int = 0, landscape: bool = False) -> Page:
        rows, breaks, clips = tuple(self._rows), tuple(self._breaks), tuple(self._clips)
        return Page(self._name, self._widths, rows, frozen_rows, frozen_columns, landscape, breaks, clips)

    def _height(self, cells: Sequence[Cell]) -> float:
        tallest, column = 0.0, 0
        for cell in cells:
            size = cell.style.value.size
            # A width unit holds one digit at 11 points; the rest is margin for wider fonts and early line breaks.
            width = sum(self._widths[column : column + cell.span]) - (2 if cell.style.value.indented else 1)
            room = max(2.0, width * 10.2 / size)
            text = str(cell.value)
            lines = 1 if len(text) <= 1 else sum(max(1, ceil(text_width(line) / room)) for line in text.split("\n"))
            tallest = max(tallest, lines * size * 1.5 + 5)
            column += cell.span
        return min(round(tallest, 1), _TALLEST_ROW)


def _clipped(cell: Cell) -> Cell:
    if isinstance(cell.value, str) and len(cell.value) > TEXT_LENGTH // 2:  # Excel counts UTF-16 units
        return Cell(cell.value[: TEXT_LENGTH // 2 - 1] + "…", cell.style, cell.span, cell.link)
    return cell
