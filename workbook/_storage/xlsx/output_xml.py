"""Draws a page on a sheet's XML. The sheet keeps its code name, tab colour, buttons and drawings."""

from collections.abc import Iterator

from ..._render.page import Cell, Page
from ..._sheets.grid import column_letter
from .package import Package, Tab
from .style_sheet import StyleSheet
from .xml_text import Element, escaped, inline_text

# CT_Worksheet of ECMA-376, as far as the last element written here. Excel refuses any other order.
SHEET_ORDER = (
    *("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "sheetCalcPr", "sheetProtection"),
    *("protectedRanges", "scenarios", "autoFilter", "sortState", "dataConsolidate", "customSheetViews", "mergeCells"),
    *("phoneticPr", "conditionalFormatting", "dataValidations", "hyperlinks", "printOptions", "pageMargins"),
    *("pageSetup", "headerFooter", "rowBreaks", "colBreaks", "customProperties", "cellWatches", "ignoredErrors"),
)
_PROPERTIES_ORDER = ("tabColor", "outlinePr", "pageSetUpPr")
# These describe the old cells. A table whose headings are gone makes Excel call the file corrupt.
_OUTDATED = ("cols", "mergeCells", "hyperlinks", "rowBreaks", "colBreaks", "tableParts")
_MOST_BREAKS, _MOST_LINKS = 1023, 65_530  # Excel's limits
_A4 = 9
# Excel does not follow a link to a hidden sheet. The workbook's macro does, where macros run.
_HIDDEN_TIP = "点了没反应，是因为这张表隐藏着：请右键点下方任一表名，选「取消隐藏」。"


def with_page(sheet: Element, page: Page, package: Package, styles: StyleSheet) -> Element:
    properties = sheet.child("sheetPr")
    fitting = properties.child("pageSetUpPr").with_attributes(fitToPage=1)
    return sheet.with_children(
        SHEET_ORDER,
        properties.with_children(_PROPERTIES_ORDER, fitting),
        _views(sheet.child("sheetViews"), page),
        *map(sheet.new, (*_cells(page, package, styles), *_printing(page))),
        without=_OUTDATED,
    )


def columns_xml(widths: dict[int, float]) -> str:
    """A stored width includes five pixels of padding, at seven to a digit."""
    columns = (f'<col min="{n}" max="{n}" width="{w + 5 / 7:.4f}" customWidth="1"/>' for n, w in sorted(widths.items()))
    return f"<cols>{''.join(columns)}</cols>"


def _views(views: Element, page: Page) -> Element:
    """Keep the zoom and which tab is selected; scroll back to the top, where the news is."""
    rows, columns = page.frozen_rows, page.frozen_columns
    panes = []
    if rows or columns:
        active = "bottomRight" if rows and columns else "bottomLeft" if rows else "topRight"
        corner = f"{column_letter(columns + 1)}{rows + 1}"
        pane = views.new("<pane/>").with_attributes(xSplit=columns or None, ySplit=rows or None, topLeftCell=corner)
        panes = [pane.with_attributes(activePane=active, state="frozen"), views.new(f'<selection pane="{active}"/>')]
    windows = [view for view in views.children() if view.name == "sheetView"]
    windows = windows or [views.new('<sheetView workbookViewId="0"/>')]
    reset = (view.with_attributes(showGridLines=0, view=None, topLeftCell=None) for view in windows)
    return views.with_content([view.with_content(panes) for view in reset])


def _cells(page: Page, package: Package, styles: StyleSheet) -> Iterator[str]:
    width = max([1, *(sum(cell.span for cell in row.cells) for row in page.rows)])
    letters = [column_letter(column + 1) for column in range(width)]
    numbers: dict[str, int] = {}
    xml, merges, links = [], [], []
    for n, row in enumerate(page.rows, 1):
        xml.append(f'<row r="{n}" ht="{row.height:g}" customHeight="1">')
        column = 0
        for cell in row.cells:
            if (style := numbers.get(cell.style.name)) is None:
                style = numbers[cell.style.name] = styles.number_of(cell.style.value)
            address = f"{letters[column]}{n}"
            xml.append(_cell(address, style, cell))
            if cell.span > 1:
                covered = letters[column + 1 : column + cell.span]
                xml += (f'<c r="{letter}{n}" s="{style}"/>' for letter in covered)  # they carry the border
                merges.append(f'<mergeCell ref="{address}:{covered[-1]}{n}"/>')
            if cell.link and (tab := package.tab(cell.link.sheet)):
                links.append(_link(address, tab, cell.link.cell))
            column += cell.span
        xml.append("</row>")
    area = f"A1:{letters[-1]}{max(1, len(page.rows))}"
    yield f'<dimension ref="{area}"/>'
    yield f"<sheetData>{''.join(xml)}</sheetData>"
    yield f'<ignoredErrors><ignoredError sqref="{area}" numberStoredAsText="1" twoDigitTextYear="1"/></ignoredErrors>'
    if page.widths:
        yield columns_xml(dict(enumerate(page.widths, 1)))
    if merges:
        yield f'<mergeCells count="{len(merges)}">{"".join(merges)}</mergeCells>'
    if links:
        yield f"<hyperlinks>{''.join(links[:_MOST_LINKS])}</hyperlinks>"


def _cell(address: str, style: int, cell: Cell) -> str:
    if not isinstance(cell.value, str):
        return f'<c r="{address}" s="{style}"><v>{cell.value:.15g}</v></c>'
    if not cell.value:
        return f'<c r="{address}" s="{style}"/>'
    return f'<c r="{address}" s="{style}" t="inlineStr">{inline_text(cell.value)}</c>'


def _link(address: str, tab: Tab, target: str | None) -> str:
    title = tab.title.replace("'", "''")
    location = escaped(f"'{title}'!{target or 'A1'}")
    tip = f' tooltip="{_HIDDEN_TIP}"' if tab.hidden else ""
    return f'<hyperlink ref="{address}" location="{location}"{tip}/>'


def _printing(page: Page) -> Iterator[str]:
    orientation = "landscape" if page.landscape else "portrait"
    yield '<printOptions horizontalCentered="1"/>'
    yield '<pageMargins left="0.5" right="0.5" top="0.6" bottom="0.7" header="0.3" footer="0.35"/>'
    yield f'<pageSetup paperSize="{_A4}" fitToWidth="1" fitToHeight="0" orientation="{orientation}"/>'
    yield "<headerFooter><oddFooter>&amp;C&amp;A　第 &amp;P 页，共 &amp;N 页</oddFooter></headerFooter>"
    if rows := sorted({row for row in page.breaks if 0 < row < len(page.rows)})[:_MOST_BREAKS]:
        breaks = "".join(f'<brk id="{row}" max="16383" man="1"/>' for row in rows)
        yield f'<rowBreaks count="{len(rows)}" manualBreakCount="{len(rows)}">{breaks}</rowBreaks>'
