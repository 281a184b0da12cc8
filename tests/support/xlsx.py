"""Workbook files for tests: by XlsxWriter, or from XML written as Excel and WPS write it."""

import io
import re
import zipfile
from xml.etree import ElementTree

import xlsxwriter

from fengyun.engine._model.findings import Place
from fengyun.workbook._render.page import Cell, PageBuilder
from fengyun.workbook._render.styles import Style

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
NAMESPACES = (
    f'xmlns="{MAIN}" xmlns:r="{LINKS}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    ' xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main" mc:Ignorable="x14"'
)
SHEET = "xl/worksheets/sheet{}.xml"


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def child_names(xml):
    return [child.tag.rpartition("}")[2] for child in ElementTree.fromstring(xml)]


def written(fill, **options):
    """The file that XlsxWriter makes once `fill(workbook)` has run."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, **options}) as workbook:
        fill(workbook)
    return out.getvalue()


def small_game():
    def fill(workbook):
        workbook.add_worksheet("投票").write_row(1, 0, ["轮次", "投票人"])
        workbook.add_worksheet("结果")

    return written(fill)


def rows(xml):
    return f"<sheetData>{xml}</sheetData>"


def by_hand(sheets, *, formats=(), strings="", prefix="", chain=False):
    """The parts of a workbook. `sheets` maps titles to XML; style n has the nth of `formats`, a number or a code."""

    def part(root, content):
        xml = f"<{root} {NAMESPACES}>{content}</{root}>"
        if prefix:
            xml = re.sub(r"<(/?)(\w+[\s/>])", rf"<\1{prefix}:\2", xml).replace("xmlns=", f"xmlns:{prefix}=", 1)
        return '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n' + xml

    codes = {200 + n: code for n, code in enumerate(formats) if isinstance(code, str)}
    custom = "".join(f"<numFmt numFmtId=\"{n}\" formatCode='{code}'/>" for n, code in codes.items())
    numbers = [0, *(200 + n if 200 + n in codes else code for n, code in enumerate(formats))]
    styles = "".join(f'<xf numFmtId="{n}" fontId="0" fillId="0" borderId="0"/>' for n in numbers)
    tabs = "".join(f'<sheet name="{title}" sheetId="{n}" r:id="rId{n}"/>' for n, title in enumerate(sheets, 1))
    linked = {SHEET.format(n): ("worksheet", part("worksheet", xml)) for n, xml in enumerate(sheets.values(), 1)}
    linked["xl/sharedStrings.xml"] = "sharedStrings", part("sst", strings)
    number_formats = f"<numFmts>{custom}</numFmts>" if custom else ""
    lists = '<fonts count="1"><font><sz val="11"/></font></fonts><borders><border/></borders>'
    linked["xl/styles.xml"] = "styles", part("styleSheet", f"{number_formats}{lists}<cellXfs>{styles}</cellXfs><dxfs/>")
    if chain:
        linked["xl/calcChain.xml"] = "calcChain", part("calcChain", '<c r="A1" i="1"/>')
    kinds = {"xl/workbook.xml": "sheet.main"} | {name: kind for name, (kind, _) in linked.items()}
    content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
    types = "".join(f'<Override PartName="/{n}" ContentType="{content_type.format(k)}"/>' for n, k in kinds.items())
    rels = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    origin = '<mc:AlternateContent><mc:Choice Requires="x14"/></mc:AlternateContent>'
    return {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">{rels}{types}</Types>',
        "_rels/.rels": links({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": part("workbook", f"<workbookPr/>{origin}<sheets>{tabs}</sheets><extLst/>"),
        "xl/_rels/workbook.xml.rels": links({name: kind for name, (kind, _) in linked.items()}),
    } | {name: xml for name, (_, xml) in linked.items()}


def links(kinds):
    entry = '<Relationship Id="rId{}" Type="{}/{}" Target="/{}"/>'
    entries = "".join(entry.format(n, LINKS, kind, name) for n, (name, kind) in enumerate(kinds.items(), 1))
    return f'<Relationships xmlns="{PACKAGE}/relationships">{entries}</Relationships>'


def result_page(text="丁出局", name="结果"):
    page = PageBuilder(name, [12, 30])
    page.heading("第一轮")
    page.row(Cell("投票 B2", Style.LINK, link=Place("投票", "B2")), text)
    page.page_break()
    page.row(Cell("007", Style.BAD), Cell(2.5))
    return page.build(frozen_rows=1, frozen_columns=1, landscape=True)
