"""Puts edits and pages into a workbook's zip, touching no part that need not change."""

import re
from collections.abc import Collection, Sequence
from itertools import chain, pairwise

from ..._render.page import Page
from ..._sheets import limits
from ..._sheets.grid import Edit
from ..._sheets.schema import INPUT_SHEETS, PASTE
from ..paste_leftovers import first_emptied_row
from .grid_reader import SHEET_DATA, read_tabs
from .input_xml import with_edits
from .output_xml import SHEET_ORDER, columns_xml, with_page
from .package import Package, Tab
from .style_sheet import StyleSheet
from .xml_text import document, root_of
from .zip_file import CHUNK, check_content, parsed

_FORMULA = re.compile(rb"<f[\s/>]")
_PREFIXED_FORMULA = re.compile(rb":f[\s/>](?<!xm:f.)")  # xm:f belongs to a validation, not to a cell
_ROW = re.compile(rb"""<(?:[\w.-]+:)?row\s[^>]*?\br=["']([0-9]+)""")


def patch(package: Package, edits: Sequence[Edit], pages: Sequence[Page], show: Collection[str] = ()) -> None:
    package.unhide(show)
    styles = StyleSheet(package)
    edited: dict[str, list[Edit]] = {}
    for edit in edits:
        edited.setdefault(edit.sheet, []).append(edit)
    # All sheets exist before any is drawn, since pages link to one another.
    inputs = [(package.tab(name) or _new_input(package, name, own), own) for name, own in edited.items()]
    outputs = [(package.tab(page.name) or package.add_tab(page.name), page) for page in pages]
    for tab, own in inputs:
        first_emptied = _first_emptied_row(package, tab, own)
        _edit(package, tab, own, styles)
        if first_emptied:
            _clear_paste_area(package, tab, first_emptied)
    for tab, page in outputs:
        _draw(package, tab, page, styles)
    styles.save()
    if package.archive.changed and any(_has_formulas(package, tab) for tab in package.tabs if tab.has_cells):
        package.recalculate_on_opening()


def _edit(package: Package, tab: Tab, edits: Sequence[Edit], styles: StyleSheet) -> None:
    old = package.archive.read(tab.part)
    start, end = _spare_rows(old, max(edit.row for edit in edits))
    xml = _outside(old, start, end)
    new = document(with_edits(root_of(xml), edits, styles, package.date1904))
    if package.part("calcChain") and _count_formulas(xml) != _count_formulas(new):
        package.drop_calculation_chain()
    if start < end:
        cut = _end_of_rows(new)
        new = b"".join((new[:cut], memoryview(old)[start:end], new[cut:]))
    package.archive.write(tab.part, new)


def _first_emptied_row(package: Package, tab: Tab, edits: Sequence[Edit]) -> int | None:
    if edits[0].sheet != PASTE.name:
        return None
    return first_emptied_row(read_tabs(package, {PASTE.name: tab})[PASTE.name], edits)


def _clear_paste_area(package: Package, tab: Tab, first_row: int) -> None:
    """Drop the rows from there down, so that the columns' text format shows again, and every merge and picture."""
    old = package.archive.read(tab.part)
    if package.part("calcChain") and _count_formulas(old):
        package.drop_calculation_chain()
    end = _end_of_rows(old)
    start = next((row.start() for row in _ROW.finditer(old, 0, end) if int(row[1]) >= first_row), end)
    sheet = root_of(_outside(old, start, end))
    package.archive.write(tab.part, document(sheet.with_children(SHEET_ORDER, without=["mergeCells", "hyperlinks"])))
    for link in package.links_of(tab.part):
        if link.kind == "drawing" and link.part in package.archive:
            drawing = root_of(package.archive.read_small(link.part))
            buttons = [child for child in drawing.children() if child.name == "AlternateContent"]  # as Excel saves them
            package.archive.write(link.part, document(drawing.with_content(buttons)))


def _draw(package: Package, tab: Tab, page: Page, styles: StyleSheet) -> None:
    old = package.archive.read(tab.part)
    if package.part("calcChain") and _count_formulas(old):
        package.drop_calculation_chain()
    package.remove_linked(tab.part, "table")
    opening = SHEET_DATA.search(old)
    xml = _outside(old, opening.end(), _end_of_rows(old)) if opening else _outside(old, 0, 0)
    package.archive.write(tab.part, document(with_page(root_of(xml), page, package, styles)))


def _outside(xml: bytes, start: int, end: int) -> bytes:
    """The XML without a stretch of rows, checked to be sound before it is changed as text."""
    check_content(len(xml) - (end - start))
    rest = xml[:start] + xml[end:]
    parsed(rest)
    return rest


def _new_input(package: Package, name: str, edits: Sequence[Edit]) -> Tab:
    """Add an input sheet, with the usual width under each heading that the edits bring."""
    tab = package.add_tab(name)
    usual: dict[str, float] = {
        column.heading: column.width for sheet in INPUT_SHEETS if sheet.name == name for column in sheet.columns
    }
    if widths := {edit.column: usual[str(edit.value)] for edit in edits if edit.value in usual}:
        sheet = root_of(package.archive.read(tab.part))
        package.archive.write(tab.part, document(sheet.with_children(SHEET_ORDER, sheet.new(columns_xml(widths)))))
    return tab


def _spare_rows(xml: bytes, last_edited: int) -> tuple[int, int]:
    """The stretch of a large sheet below all content and all edits, which need not be taken apart."""
    if len(xml) > CHUNK:
        end = _end_of_rows(xml)
        filled = max(xml.rfind(b"</c>", 0, end), xml.rfind(b":c>", 0, end), 0)
        for row in _ROW.finditer(xml, filled, min(end, limits.CONTENT_BYTES)):
            if int(row[1]) > last_edited:
                return row.start(), end
    return 0, 0


def _end_of_rows(xml: bytes) -> int:
    return xml.rindex(b"<", 0, xml.rindex(b"sheetData>"))


def _count_formulas(xml: bytes) -> int:
    return len(_FORMULA.findall(xml)) + len(_PREFIXED_FORMULA.findall(xml))


def _has_formulas(package: Package, tab: Tab) -> bool:
    chunks = chain([b""], package.archive.chunks(tab.part))
    return any(_count_formulas(before[-2:] + chunk) for before, chunk in pairwise(chunks))
