"""A new workbook, made from text sources alone."""

from collections.abc import Callable, Collection, Sequence
from io import BytesIO
from typing import TYPE_CHECKING

from ..._render.page import Page
from ..._render.styles import GREEN, NAVY
from ..._render.toolbars import BUTTONS
from ..._sheets.grid import Sheets
from ..._sheets.schema import ANNOUNCEMENTS, HOME, INPUT_SHEETS, OUTPUT_SHEETS
from ..file_book import patched
from ..page_digests import digest_of, digests_text
from ..xlsx.package import Package
from ..xlsx.patching import patch
from .input_format import InputWriter, free_row_heights, hide_spare_arrows
from .vba import add_macros, fix_buttons

if TYPE_CHECKING:
    from xlsxwriter import Workbook

# What a referee touches every evening comes first, then what is set once, then any sheet that is not named here.
_TABS_FIRST = (
    *("首页", "粘贴", "投票", "杀帖", "裁定", "检查", "结果", "公告", "私信", "态势", "格律", "复盘", "导入"),
    *("待核对", "名单", "报道", "进程", "规则", "身份", "措辞", "试律", "词谱", "存档"),
)
TAB_ORDER = tuple(dict.fromkeys((*_TABS_FIRST, *OUTPUT_SHEETS, *(sheet.name for sheet in INPUT_SHEETS))))
_INPUT_TAB = "E8B04A"
# Column widths count this font's digits. They are 7 pixels everywhere, whereas the theme's font varies by language.
_MEASURING_FONT = {"font_name": "Arial", "font_size": 10}


def build(
    sheets: Sheets,
    pages: Sequence[Page],
    *,
    macros: bool,
    hidden: Collection[str] = (),
    extend: "Callable[[Workbook], None] | None" = None,
) -> bytes:
    """The bytes of an .xlsm, or without `macros` an .xlsx. `extend` may add to it once the input sheets are written."""
    out = BytesIO()
    with _workbook(out, date1904=any(grid.date1904 for grid in sheets.values())) as workbook:
        for name in TAB_ORDER:
            colour = GREEN if name == ANNOUNCEMENTS else NAVY if name in OUTPUT_SHEETS else _INPUT_TAB
            worksheet = workbook.add_worksheet(name)
            worksheet.set_tab_color(f"#{colour}")
            if name in hidden and name != HOME:  # the workbook opens on it
                worksheet.hide()
        writer = InputWriter(workbook, sheets)
        for sheet in INPUT_SHEETS:
            writer.write(sheet)
        if extend:
            extend(workbook)
        if macros:
            _size_cells(workbook, pages)
            add_macros(workbook, digests_text({page.name: digest_of(page) for page in pages}))
    package = Package(out.getvalue())
    fix_buttons(package)
    free_row_heights(package)
    hide_spare_arrows(package)
    patch(package, (), pages)
    return package.archive.saved()


def page_workbook(pages: Sequence[Page], link_targets: Sequence[str] = ()) -> bytes:
    """An .xlsx that holds these pages and no other data.

    A link is kept only if its sheet exists, so `link_targets` are added after the pages, as empty sheets.
    """
    out = BytesIO()
    with _workbook(out) as workbook:
        for title in dict.fromkeys((*(page.name for page in pages), *link_targets)):
            workbook.add_worksheet(title)
    return patched(out.getvalue(), (), pages)


def _workbook(out: BytesIO, *, date1904: bool = False) -> "Workbook":
    from xlsxwriter import Workbook

    options = {"in_memory": True, "date_1904": date1904, "default_format_properties": _MEASURING_FONT}
    workbook = Workbook(out, options)
    workbook.set_size(1920, 1200)
    workbook.set_tab_ratio(88)
    return workbook


def _size_cells(workbook: "Workbook", pages: Sequence[Page]) -> None:
    """A file anchors its buttons to cells, so those cells need their final sizes before the buttons are placed."""
    for page in (page for page in pages if page.name in BUTTONS):
        sheet = workbook.get_worksheet_by_name(page.name)
        for column, width in enumerate(page.widths):
            sheet.set_column(column, column, width)
        for number, row in enumerate(page.rows):
            sheet.set_row(number, row.height)
