"""What a write changes in a workbook, and what it must leave alone."""

import io
import subprocess
from datetime import datetime
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._render.page import Page
from fengyun.workbook._sheets.grid import Edit, edited
from fengyun.workbook._sheets.paste_sheet import emptying
from fengyun.workbook._sheets.schema import PASTE
from fengyun.workbook._storage.file_book import FileBook, patched, read_any
from support.tools import need
from support.xlsx import SHEET, by_hand, child_names, parts_of, result_page, rows, small_game, written, zipped

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:openpyxl")  # it names each extension that it would lose

MOMENT = datetime(2026, 1, 6, 20, 59, 59)
AWKWARD = ["=1+1", "007", "_x0041_", "a\x0bb", " 甲 ", '<&">', "'引", "一\n二", "😀"]
EDITS = [Edit("投票", 3, 2, "=1+1"), Edit("投票", 3, 3, MOMENT), Edit("投票", 3, 1, 2), Edit("存档", 2, 1, "内容")]


def loaded(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options)


def referees_file(**options):
    def fill(workbook):
        ballots = workbook.add_worksheet("投票")
        ballots.write_row(1, 0, ["轮次", "投票人", "时间"])
        ballots.set_column(1, 2, 20, workbook.add_format({"num_format": "@", "bg_color": "#FFFF00"}))
        ballots.set_row(5, None, workbook.add_format({"bold": True}))
        ballots.write("B5", "旧", workbook.add_format({"italic": True}))
        ballots.data_validation("B3:B99", {"validate": "list", "source": ["甲", "乙"]})
        results = workbook.add_worksheet("结果")
        results.set_tab_color("#2B3A55")
        results.set_vba_name("Sheet2")
        results.merge_range("A9:F9", "旧结果")
        results.insert_button("A3", {"macro": "Check", "caption": "检查"})
        results.insert_textbox("D1", "便签")
        notes = workbook.add_worksheet("笔记")
        notes.write_formula("A1", "=COUNTA(投票!B:B)", None, 2)
        notes.insert_textbox("C3", "别删")
        notes.conditional_format("A1:A9", {"type": "data_bar", "data_bar_2010": True})

    return written(fill, **options)


def by_openpyxl():
    out = io.BytesIO()
    loaded(referees_file()).save(out)
    return out.getvalue()


CONTROLS = (
    '<mc:AlternateContent><mc:Choice Requires="x14"><controls><mc:AlternateContent><mc:Choice Requires="x14">'
    '<control shapeId="1025" name="a>b"/></mc:Choice></mc:AlternateContent></controls></mc:Choice>'
    "</mc:AlternateContent>"
)
VALIDATIONS = '<extLst><ext uri="{CCE6A557}"><x14:dataValidations count="0"/></ext></extLst>'


def as_excel_saves(prefix=""):
    results = (
        '<sheetPr codeName="Sheet2"><tabColor rgb="FF2B3A55"/></sheetPr><sheetFormatPr defaultRowHeight="14"/>'
        f'<!-- <sheetViews> --><sheetData/><phoneticPr fontId="0"/>{CONTROLS}{VALIDATIONS}'
    )
    ballots = rows('<row r="2" spans="1:1"><c r="A2" t="s"><v>0</v></c></row>') + VALIDATIONS
    notes = rows('<row r="1"><c r="A1"><f>1+1</f><v>2</v></c></row>')
    sheets = {"投票": ballots, "结果": results, "笔记": notes}
    return zipped(by_hand(sheets, strings="<si><t>轮次</t></si>", prefix=prefix, chain=True))


SOURCES = {
    "XlsxWriter": referees_file,
    "1904": lambda: referees_file(date_1904=True),
    "openpyxl": by_openpyxl,
    "Excel": as_excel_saves,
    "prefixed": lambda: as_excel_saves("x"),
}


def check_write(path):
    before, old = FileBook(path).read(), parts_of(path.read_bytes())
    FileBook(path).write(EDITS, [result_page(), result_page(name="检查")])
    data = path.read_bytes()
    after = FileBook(path).read()
    assert {name: grid.rows for name, grid in after.items()} == {n: g.rows for n, g in edited(before, EDITS).items()}
    book = loaded(data)
    assert [cell.value for cell in book["投票"][3]] == [2, "=1+1", MOMENT]
    assert book["投票"]["B3"].data_type == "s"
    assert "ss" in book["投票"]["C3"].number_format
    assert (
        list(book["结果"].values)
        == list(book["检查"].values)
        == [("第一轮", None), ("投票 B2", "丁出局"), ("007", 2.5)]
    )
    assert book.calculation.fullCalcOnLoad
    new = parts_of(data)
    listings = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}
    assert {name for name in old if old[name] != new[name]} == {*listings, SHEET.format(1), SHEET.format(2)}
    assert patched(data, EDITS, [result_page(), result_page(name="检查")]) == data


@pytest.mark.parametrize("source", SOURCES)
def test_a_write_changes_only_its_own_parts_and_only_once(tmp_path, source):
    path = tmp_path / "局.xlsx"
    path.write_bytes(SOURCES[source]())
    check_write(path)


def test_libreoffice_opens_what_is_written_and_its_own_file_can_be_written(tmp_path):
    path = tmp_path / "局.xlsx"
    texts = [Edit("投票", row, 2, text) for row, text in enumerate(AWKWARD, 7)]
    path.write_bytes(patched(referees_file(), [*texts, Edit("投票", 7, 3, MOMENT)], [result_page("旧")]))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [need("soffice"), profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved", path]
    subprocess.run(command, check=True, capture_output=True, timeout=180)
    saved = tmp_path / "saved" / path.name
    assert FileBook(saved).read() == FileBook(path).read()
    assert read_any(saved)["结果"] == read_any(path)["结果"]
    check_write(saved)


def test_a_page_is_drawn_with_its_layout_and_the_sheet_keeps_its_buttons():
    data = patched(referees_file(), [], [result_page()])
    sheet = loaded(data)["结果"]
    assert (str(sheet.merged_cells), sheet.freeze_panes, sheet.sheet_view.showGridLines) == ("A1:B1", "B2", False)
    assert sheet.column_dimensions["B"].width == pytest.approx(30.71, abs=0.01)
    assert sheet.row_dimensions[1].height == result_page().rows[0].height
    assert sheet["A2"].hyperlink.location == "'投票'!B2"
    assert (sheet["A3"].font.b, sheet["A3"].fill.fgColor.rgb, sheet["A3"].border.top.style) == (
        True,
        "FFFCE9E7",
        "thin",
    )
    setup = sheet.page_setup
    assert (setup.paperSize, setup.orientation, setup.fitToWidth, setup.fitToHeight) == (9, "landscape", 1, 0)
    assert [page_break.id for page_break in sheet.row_breaks.brk] == [2]
    assert "&P" in sheet.oddFooter.center.text
    properties = sheet.sheet_properties
    assert (properties.codeName, properties.tabColor.rgb, properties.pageSetUpPr.fitToPage) == ("Sheet2", "FF2B3A55", 1)
    assert child_names(parts_of(data)[SHEET.format(2)])[-2:] == ["drawing", "legacyDrawing"]


def test_elements_stand_in_the_order_of_the_schema():
    parts = parts_of(patched(as_excel_saves(), EDITS, [result_page()]))
    assert child_names(parts[SHEET.format(2)]) == [
        *("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "mergeCells", "phoneticPr"),
        *("hyperlinks", "printOptions", "pageMargins", "pageSetup", "headerFooter", "rowBreaks", "ignoredErrors"),
        *("AlternateContent", "extLst"),
    ]
    assert child_names(parts["xl/workbook.xml"]) == ["workbookPr", "AlternateContent", "sheets", "calcPr", "extLst"]
    assert child_names(parts["xl/styles.xml"]) == [
        *("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "dxfs")
    ]
    for entries in ElementTree.fromstring(parts["xl/styles.xml"])[:-1]:
        assert int(entries.get("count")) == len(entries)
    assert f"{CONTROLS}{VALIDATIONS}".encode() in parts[SHEET.format(2)]
    assert VALIDATIONS.encode() in parts[SHEET.format(1)]


def test_new_text_reuses_the_styles_and_an_empty_page_leaves_nothing_behind():
    first = patched(small_game(), EDITS, [result_page()])
    second = patched(first, [Edit("投票", 4, 3, MOMENT)], [result_page("丙出局")])
    assert parts_of(second)["xl/styles.xml"] == parts_of(first)["xl/styles.xml"]
    blank = parts_of(patched(second, [], [Page("结果", (), ())]))[SHEET.format(2)]
    assert not {"cols", "mergeCells", "hyperlinks", "rowBreaks"} & set(child_names(blank))
    assert "出局".encode() not in blank


def test_an_edit_takes_the_style_of_its_cell_or_row_or_column():
    edits = [Edit("投票", 5, 2, "格"), Edit("投票", 6, 2, "行"), Edit("投票", 7, 2, "列"), Edit("投票", 7, 3, MOMENT)]
    sheet = loaded(patched(referees_file(), edits, []))["投票"]
    assert sheet["B5"].font.i
    assert sheet["B6"].font.b
    assert sheet["B7"].fill.fgColor.rgb == sheet["C7"].fill.fgColor.rgb == "FFFFFF00"
    assert sheet["B7"].number_format == "@"


def test_readers_that_trust_the_dimension_see_new_rows():
    sheet = loaded(patched(small_game(), [Edit("投票", 9, 4, 1)], []), read_only=True)["投票"]
    assert list(sheet.values)[-1] == (None, None, None, 1)


VALUES = st.one_of(
    st.none(),
    st.sampled_from([*AWKWARD, "_x0041\x01", "\r\n"]),
    st.text(min_size=1),
    st.integers(-(10**9), 10**9),
    st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)).map(lambda moment: moment.replace(microsecond=0)),
)


@given(st.lists(st.builds(Edit, st.just("投票"), st.integers(1, 7), st.integers(1, 4), VALUES), min_size=1))
def test_a_file_reads_back_as_edited(tmp_path_factory, edits):
    cells = '<row><c s="1"/><c><v>1</v></c></row><row r="4"><c r="A4"><f>1</f><v>1</v></c></row><row/>'
    merges = '<mergeCells count="2"><mergeCell ref="A4:A6"/><mergeCell ref="B1:D1"/></mergeCells>'
    path = tmp_path_factory.getbasetemp() / "edits.xlsx"
    path.write_bytes(zipped(by_hand({"投票": rows(cells) + merges}, formats=[14])))
    book = FileBook(path)
    expected = edited(book.read(), edits)
    book.write(edits, [])
    assert book.read() == expected


def formulas(kind):
    first = f'<row r="1"><c r="A1"><f t="{kind}" ref="A1:A3" si="0">B1&amp;$C$1</f><v>1</v></c></row>'
    rest = '<f t="shared" si="0"/>' if kind == "shared" else ""
    cells = first + "".join(f'<row r="{n}"><c r="A{n}">{rest}<v>{n}</v></c></row>' for n in (2, 3))
    return zipped(by_hand({"投票": rows(cells)}, chain=True))


def test_overwriting_a_filled_down_formula_spares_the_others():
    data = patched(formulas("shared"), [Edit("投票", 1, 1, "是")], [])
    assert list(loaded(data)["投票"].values) == [("是",), ("=B2&$C$1",), ("=B3&$C$1",)]
    assert list(loaded(data, data_only=True)["投票"].values) == [("是",), (2,), (3,)]
    assert not [name for name, part in parts_of(data).items() if "calcChain" in name or b"calcChain" in part]


def test_the_calculation_chain_stays_while_every_formula_does():
    assert "xl/calcChain.xml" in parts_of(patched(formulas("shared"), [Edit("投票", 1, 2, "是")], [result_page()]))


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (Edit("投票", 2, 1, "是"), "A2 在一个数组公式里"),
        (Edit("投票", 1_048_577, 1, "是"), "超出了表格的范围"),
        (Edit("投票", 9, 1, "😀" * 20_000), "一格放不下"),
    ],
)
def test_an_edit_that_would_corrupt_the_file_is_refused(edit, words):
    with pytest.raises(UnusableError, match=words):
        patched(formulas("array"), [edit], [])


def test_a_table_made_on_an_output_sheet_goes_with_its_cells():
    data = written(lambda workbook: workbook.add_worksheet("结果").add_table("A1:B3"))
    parts = parts_of(patched(data, [], [result_page()]))
    assert not [name for name, part in parts.items() if "table1" in name or b"table1" in part or b"tablePart" in part]


def test_renamed_tabs_are_written_and_linked_under_their_own_titles():
    data = zipped(by_hand({"投票 ": rows(""), "結果": rows("")}))
    book = loaded(patched(data, [Edit("投票", 1, 1, 1)], [result_page()]))
    assert book.sheetnames == ["投票 ", "結果"]
    assert book["結果"]["A2"].hyperlink.location == "'投票 '!B2"


def test_sheets_are_unhidden_when_asked_for_and_a_link_to_a_hidden_one_says_what_to_do():
    def fill(workbook):
        workbook.add_worksheet("结果")
        for title in ("投票", "名單", "笔记"):
            workbook.add_worksheet(title).hide()

    hidden = patched(written(fill), [], [result_page()], show=["名单", "没有的表"])
    assert [sheet.title for sheet in loaded(hidden) if sheet.sheet_state == "hidden"] == ["投票", "笔记"]
    assert "取消隐藏" in loaded(hidden)["结果"]["A2"].hyperlink.tooltip
    assert not loaded(patched(hidden, [], [result_page()], show=["投票"]))["结果"]["A2"].hyperlink.tooltip
    assert patched(hidden, [], [], show=["结果", "名单"]) == hidden


def test_emptying_the_paste_sheet_takes_the_merges_formats_and_pictures_too(tmp_path):
    def fill(workbook):
        sheet = workbook.add_worksheet("粘贴")
        sheet.set_column(0, 9, 20, workbook.add_format({"num_format": "@"}))
        sheet.write_row(1, 0, PASTE.headings)
        sheet.write("A3", 2)
        sheet.insert_button("A4", {"macro": "OnImportBallots"})
        sheet.merge_range("A5:C6", "一楼", workbook.add_format({"num_format": "m/d"}))
        sheet.write_url("A7", "https://forum.example/", None, "甲")
        sheet.insert_textbox("B8", "头像")

    path = tmp_path / "局.xlsx"
    path.write_bytes(written(fill))
    book = FileBook(path)
    book.write([Edit("粘贴", 3, 1, 3)], [])
    assert loaded(path.read_bytes())["粘贴"].merged_cells
    book.write(emptying(book.read()), [])
    sheet, parts = loaded(path.read_bytes())["粘贴"], parts_of(path.read_bytes())
    assert (sheet.max_row, sheet["A3"].value, sheet.merged_cells.ranges) == (3, 3, set())
    assert not child_names(parts["xl/drawings/drawing1.xml"])
    assert "legacyDrawing" in child_names(parts[SHEET.format(1)])
