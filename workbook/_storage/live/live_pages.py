"""Bringing the output sheets up to date in Excel."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..._errors import UnusableError
from ..._render.page import Page
from ..._sheets.grid import cell_address
from ..._sheets.schema import HOME, MESSAGE_CELL
from ..area import Area
from ..build.new_workbook import page_workbook
from ..build.vba import CONFIG_SHEET
from ..page_digests import DIGESTS_CELL, digest_of, digests_text, parse_digests
from .live_cells import put_block, set_page_breaks
from .live_sheets import LiveSheets, logging_failure, naming_failure
from .scratch_files import opened_in

if TYPE_CHECKING:
    import xlwings

_MESSAGE = cell_address(MESSAGE_CELL)


def say(sheets: LiveSheets, message: str) -> None:
    put_block(sheets[HOME], Area.parse(MESSAGE_CELL), {_MESSAGE: message})


def refresh(app: "xlwings.App", sheets: LiveSheets, pages: Sequence[Page]) -> None:
    """Redraw each page whose sheet differs from it, be it only by something that the referee typed there."""
    has_macros = CONFIG_SHEET in sheets
    recorded = parse_digests(str(sheets.values(CONFIG_SHEET).get(DIGESTS_CELL, ""))) if has_macros else {}
    respelt = [title for name, title in sheets.titles.items() if title != name]
    digests = {page.name: digest_of(page, respelt) for page in pages}
    same_format = {name for name in digests if recorded.get(name) == digests[name]}
    outdated = [page for page in pages if not (page.name in same_format and _brought_up_to_date(sheets, page))]
    unformatted = _copy_pages(app, sheets, outdated) if outdated else []
    digests = recorded | digests | {page.name: "" for page in unformatted}
    if has_macros and digests != recorded:
        with logging_failure("Could not record the digests"):
            area = Area(*DIGESTS_CELL, *DIGESTS_CELL)
            put_block(sheets[CONFIG_SHEET], area, {DIGESTS_CELL: digests_text(digests)})
    _write_plain(sheets, unformatted)


def _brought_up_to_date(sheets: LiveSheets, page: Page) -> bool:
    """Whether the sheet holds the page's values. 首页's message, which every click changes, is set first."""
    if page.name not in sheets:
        return False
    found, wanted = sheets.values(page.name), _values_of(page)
    if page.name == HOME and found.get(_MESSAGE) != wanted.get(_MESSAGE):
        with suppress(Exception):  # redrawing the page will name the trouble
            say(sheets, str(wanted[_MESSAGE]))
            found[_MESSAGE] = wanted[_MESSAGE]
    return found == wanted


def _copy_pages(app: "xlwings.App", sheets: LiveSheets, pages: Sequence[Page]) -> list[Page]:
    """Have Excel copy the pages from a file, whole. Gives those that it could not copy."""
    waiting = list(pages)
    with logging_failure("Could not open the formatted pages"):
        with opened_in(app, page_workbook(pages, [*sheets.titles.values()]), ".xlsx") as (source, _):
            sources = source.sheets
            for number, page in enumerate(pages, 1):
                with logging_failure("Could not copy a formatted page"):
                    _copy(sheets, sources(number), page)
                    waiting.remove(page)
    return waiting


def _copy(sheets: LiveSheets, source: "xlwings.Sheet", page: Page) -> None:
    if page.name not in sheets:
        sheets.add_copy(page.name, source)
        return
    # The sheet itself stays, and with it the buttons and any formula of the referee's that points here.
    target = sheets[page.name]
    target.clear()
    source.cells.copy(target.range("A1"))
    with logging_failure("Could not set the page breaks"):  # as on a computer with no printer
        set_page_breaks(target, page.breaks)


def _write_plain(sheets: LiveSheets, pages: Sequence[Page]) -> None:
    """Write the bare values. One protected sheet must not leave the others stale."""
    refusals = []
    for page in pages:
        try:
            with naming_failure(page.name):
                sheet = sheets[page.name]
                sheet.clear()
                if values := _values_of(page):
                    put_block(sheet, Area(1, 1, len(page.rows), max(column for _, column in values)), values)
        except UnusableError as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]


def _values_of(page: Page) -> dict[tuple[int, int], str | float]:
    values = {}
    for number, row in enumerate(page.rows, 1):
        column = 1
        for cell in row.cells:
            if cell.value != "":
                values[number, column] = cell.value
            column += cell.span
    return values
