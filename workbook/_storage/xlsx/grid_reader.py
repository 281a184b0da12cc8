"""Sheets of a workbook file as grids.

openpyxl's read-only mode gives no merges, cannot tell a blank from a formula without a result, lacks the Chinese
date formats, and takes longer to import than this takes to run. The tests hold the two to the same values.
"""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time
from xml.etree.ElementTree import Element

from ..._sheets import limits
from ..._sheets.grid import BadCell, Grid, Sheets, Value, cell_address, column_letter
from ..area import Area
from ..date_serials import DateParts, date_parts_of_styles, from_serial
from .package import Package, Tab
from .xml_text import decoded
from .zip_file import CHUNK, ZipParts, check_content, count_tags, parsed, too_large

_Rows = dict[int, dict[int, Value]]
SHEET_DATA = re.compile(rb"<((?:[\w.-]{1,40}:)?)sheetData\s*>")
_NUMBERED = re.compile(rb"[^>]*\sr\s*=")


def read_tabs(package: Package, tabs: Mapping[str, Tab]) -> Sheets:
    # Everything is measured before anything is parsed, so that a refusal comes at once.
    sources: dict[str, bytes] = {}
    strings, styles = _shared_part(package, "sharedStrings"), _shared_part(package, "styles")
    size, tags, cells = len(strings) + len(styles), count_tags(strings) + count_tags(styles), 0
    for name, tab in tabs.items():
        xml = sources[name] = _without_empty_rows(package.archive, tab)
        size, tags = size + len(xml), tags + count_tags(xml)
        cells += xml.count(b"</c>") + xml.count(b":c>") + xml.count(b"mergeCell ")
        _check_cells(cells)
        check_content(size, tags)
    has_strikes = any(b"strike" in xml for xml in (styles, strings, *sources.values()))
    reader = _Reader(parsed(strings), parsed(styles), package.date1904, has_strikes=has_strikes)
    return {name: reader.grid(name, parsed(xml)) for name, xml in sources.items()}


def _shared_part(package: Package, kind: str) -> bytes:
    part = package.part(kind)
    return package.archive.read_small(part) if part and part in package.archive else b"<absent/>"


def _check_cells(cells: int) -> None:
    if cells > limits.CELLS:
        raise too_large(f"填了内容的单元格超过 {limits.CELLS} 个")


def _check_rows(sheet: str, rows: int) -> None:
    if rows > limits.ROWS:
        raise too_large(f"「{sheet}」表填了超过 {limits.ROWS} 行")


def _without_empty_rows(archive: ZipParts, tab: Tab) -> bytes:
    """A sheet's XML. A large one is thinned as it is unpacked: formatting can make a million rows of nothing."""
    chunks = archive.chunks(tab.part)
    pending = next(chunks, b"")
    kept = bytearray()
    opening = SHEET_DATA.search(pending) if len(pending) == CHUNK else None
    if opening:
        kept += pending[: opening.end()]
        pending = pending[opening.end() :]
    rows = 0
    for chunk in chunks:
        pending += chunk
        if opening and (cut := _last_row(pending, opening[1])) > 0:
            for row in _filled_rows(pending[:cut], opening[1]):
                kept += row
                _check_rows(tab.title, rows := rows + 1)
            pending = pending[cut:]
        check_content(len(kept) + len(pending))
    return bytes(kept + pending)


def _last_row(xml: bytes, prefix: bytes) -> int:
    end = xml.find(b"</%bsheetData" % prefix)
    return xml.rfind(b"<%brow " % prefix, 0, len(xml) if end < 0 else end)


def _filled_rows(xml: bytes, prefix: bytes) -> Iterator[bytes]:
    opening, closing = b"<%brow" % prefix, b"</%brow" % prefix
    if not _NUMBERED.match(xml):  # rows that are known by their position must all stay
        yield xml
        return
    content = re.compile(rb"<%b(?:v|f|is)\b" % re.escape(prefix))
    end = 0
    while found := content.search(xml, end):
        start = xml.rindex(opening, end, found.start())
        end = xml.index(b">", xml.index(closing, found.end())) + 1
        yield xml[start:end]


def _text(item: Element) -> str:
    """A string item's text: all its runs, without phonetic guides."""
    pieces = (run for child in item if not child.tag.endswith("}rPh") for run in child.iter())
    return "".join(decoded(piece.text or "") for piece in pieces if piece.tag.endswith("}t"))


def _is_struck(font: Element) -> bool:
    strike = font.find("{*}strike")
    return strike is not None and strike.get("val") not in ("0", "false")


def _struck_styles(styles: Element) -> set[str]:
    fonts = {str(n) for n, font in enumerate(styles.findall("{*}fonts/*")) if _is_struck(font)}
    return {str(n) for n, style in enumerate(styles.findall("{*}cellXfs/*")) if style.get("fontId") in fonts}


class _Reader:
    def __init__(self, strings: Element, styles: Element, date1904: bool, *, has_strikes: bool) -> None:
        self._has_strikes = has_strikes  # most workbooks have none, and no cell of theirs need be asked
        self._date1904 = date1904
        self._cells = self._characters = 0
        self._items = strings.findall("{*}si")
        self._strings: dict[int, str] = {}
        by_style = enumerate(date_parts_of_styles(styles))
        self._dates = {str(n): shows for n, shows in by_style if shows is not DateParts.NUMBER}
        self._struck_styles = _struck_styles(styles)

    def grid(self, name: str, sheet: Element) -> Grid:
        namespace = sheet.tag.removesuffix("worksheet")
        rows: _Rows = {}
        struck: set[tuple[int, int]] = set()
        number = 0
        for row in sheet.findall("{*}sheetData/{*}row"):
            number, column = int(row.get("r") or number + 1), 0
            for cell in row.findall(namespace + "c"):
                address = cell.get("r")
                number, column = cell_address(address) if address else (number, column + 1)
                if len(cell) and (value := self._value(cell, namespace)) != "":
                    self._count(name, number, column, value)
                    rows.setdefault(number, {})[column] = value
                    if self._has_strikes and not isinstance(value, BadCell) and self._is_struck(cell):
                        struck.add((number, column))
            _check_rows(name, len(rows))
        for merge in sheet.findall("{*}mergeCells/{*}mergeCell"):
            self._fill_down(name, rows, Area.parse(merge.attrib["ref"]))
        return Grid({n: dict(sorted(rows[n].items())) for n in sorted(rows)}, self._date1904, frozenset(struck))

    def _is_struck(self, cell: Element) -> bool:
        """The whole cell, or some of its words."""
        if cell.get("s", "0") in self._struck_styles:
            return True
        text = self._items[int(cell.findtext("{*}v", ""))] if cell.get("t") == "s" else cell
        return any(map(_is_struck, text.iterfind(".//{*}rPr")))

    def _fill_down(self, name: str, rows: _Rows, merge: Area) -> None:
        if (value := rows.get(merge.top, {}).get(merge.left)) is not None:
            _check_rows(name, len(merge.rows))
            for number in merge.rows[1:]:
                self._count(name, number, merge.left, value)
                rows.setdefault(number, {})[merge.left] = value
            _check_rows(name, len(rows))

    def _count(self, sheet: str, row: int, column: int, value: Value) -> None:
        """A small file can hold a vast text, by sharing or merging one string over many cells."""
        self._cells += 1
        _check_cells(self._cells)
        if isinstance(value, str):
            self._characters += len(value)
            if len(value) > limits.TEXT_LENGTH:
                raise too_large(f"「{sheet}」表 {column_letter(column)}{row} 的文字超过 {limits.TEXT_LENGTH} 个字")
            if self._characters > limits.CHARACTERS:
                raise too_large(f"各表的文字加起来超过 {limits.CHARACTERS} 个字")

    def _value(self, cell: Element, namespace: str) -> Value:
        """The cell's value, or an empty string for a blank."""
        kind, stored = cell.get("t"), cell.findtext(namespace + "v")
        if kind == "inlineStr" and (item := cell.find(namespace + "is")) is not None:
            return _text(item)
        if kind in ("str", "inlineStr") and stored is not None:
            return decoded(stored)
        if not stored:
            formula = cell.findtext(namespace + "f")
            return "" if formula is None else BadCell(f"={formula}")
        if kind == "s":
            return self._string(int(stored))
        if kind == "b":
            return stored.strip().lower() in ("1", "true")
        if kind == "e":
            return BadCell(stored)
        shows = self._dates.get(cell.get("s", "0"))
        if kind == "d":
            return _iso_moment(stored, shows)
        number = _number(stored)
        return number if shows is None or isinstance(number, BadCell) else from_serial(number, shows, self._date1904)

    def _string(self, index: int) -> str:
        if index not in self._strings:
            if index < 0:
                raise IndexError(index)
            self._strings[index] = _text(self._items[index])
        return self._strings[index]


def _number(stored: str) -> int | float | BadCell:
    with suppress(ValueError):
        if math.isfinite(number := float(stored)):
            return int(stored) if stored.lstrip("-").isdigit() else number
    return BadCell("#NUM!")


def _iso_moment(stored: str, shows: DateParts | None) -> datetime | date | time | BadCell:
    try:
        if "-" not in stored:
            return time.fromisoformat(stored).replace(tzinfo=None)
        moment = datetime.fromisoformat(stored).replace(tzinfo=None)
    except ValueError:
        return BadCell("#VALUE!")
    dateless = ":" not in stored or (shows is DateParts.DAY and moment.time() == time.min)
    return moment.date() if dateless else moment
