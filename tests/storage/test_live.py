from datetime import date, datetime, time

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from fengyun.engine._model.findings import Place
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._render.page import Cell, PageBuilder
from fengyun.workbook._render.styles import Style
from fengyun.workbook._sheets import limits
from fengyun.workbook._sheets.grid import BadCell, Edit, Grid, edited
from fengyun.workbook._sheets.schema import BALLOTS
from fengyun.workbook._storage.build.new_workbook import build
from fengyun.workbook._storage.file_book import FileBook
from support.excel import LAST_COLUMN, LAST_ROW, Excel

MOMENT = datetime(2026, 1, 6, 20, 59, 59)
TRICKY = ["=1+1", "007", "+86", "20:58", "TRUE", "#N/A", "'单引号", " 空格 ", "两\n行"]


def page(name="结果", lines=3):
    builder = PageBuilder(name, (10, 20, 30))
    builder.heading("标题")
    for number in range(lines):
        builder.row(Cell("007", Style.LINK, 2, Place("投票", "D3")), number)
    builder.page_break()
    builder.row("=1+1")
    return builder.build()


@pytest.fixture
def path(tmp_path):
    rows = {2: dict(enumerate(BALLOTS.headings, 1))}
    rows |= {n: {1: 1, 2: n, 3: MOMENT, 4: f"玩家{n}", 5: "甲"} for n in range(3, 13)}
    path = tmp_path / "局.xlsx"
    path.write_bytes(build({"投票": Grid(rows)}, [page(lines=30), page("首页")], macros=False))
    return path


def changed(path, change):
    workbook = openpyxl.load_workbook(path)
    change(workbook)
    workbook.save(path)
    return path


def odd_values(workbook):
    sheet = workbook["投票"]
    sheet["C3"], sheet["C4"], sheet["C5"] = time(20, 58, 7), date(2026, 1, 6), datetime(2026, 1, 7)
    sheet["C4"].number_format = "yyyy-m-d"
    sheet["D3"], sheet["D4"], sheet["D5"], sheet["H3"], sheet["Z9"] = 9527, "#N/A", "007", True, 0.5


def merged_cells(workbook):
    for area in ("A1:K1", "A3:A6", "A7:A15", "D3:E4"):
        workbook["投票"].merge_cells(area)


def other_epoch(workbook):
    odd_values(workbook)
    workbook.epoch = CALENDAR_MAC_1904


def other_titles(workbook):
    workbook["投票"].title, workbook["名单"].title = " 投票", "名單"
    del workbook["存档"]


@pytest.mark.parametrize("change", [odd_values, merged_cells, other_epoch, other_titles])
def test_reads_what_the_file_reader_reads(path, change):
    changed(path, change)
    asked, surveyed = Excel(path), Excel(path)
    surveyed.book.macros = "Function Survey("
    assert asked.live().read() == surveyed.live().read() == FileBook(path).read()
    assert surveyed.calls < asked.calls - 50


def test_reads_unsaved_edits_and_errors(path):
    excel = Excel(path)
    excel["投票"]["D3"], excel["投票"]["B3"] = "改过", "#REF!"
    row = excel.live().read()["投票"].rows[3]
    assert (row[4], row[2]) == ("改过", BadCell("#REF!"))


@pytest.mark.parametrize("corner", [(LAST_ROW, 11), (12, LAST_COLUMN), (LAST_ROW, LAST_COLUMN)])
def test_formatting_to_the_edge_of_the_sheet_costs_few_calls(path, corner):
    plain, vast = Excel(path), Excel(path)
    vast["投票"].formatted_to = corner
    assert vast.live().read() == plain.live().read()
    assert vast.calls < plain.calls + 12


def test_a_stray_cell_in_the_last_row_is_read(path):
    excel = Excel(path)
    excel["投票"][f"D{LAST_ROW}"] = "远"
    assert excel.live().read()["投票"].rows[LAST_ROW] == {4: "远"}


def test_a_number_too_large_for_its_time_cell_spoils_only_that_cell(path):
    excel = Excel(path)
    excel.book.macros = "Function Survey("
    excel["投票"]["C3"] = "20260106205807"
    rows = excel.live().read()["投票"].rows
    assert rows[3][3] == 20260106205807
    assert rows[4][3] == pytest.approx(46028.875, abs=1e-4)


def test_too_many_rows_are_refused(path):
    excel = Excel(path)
    for row in range(13, limits.ROWS + 13):
        excel["投票"][f"D{row}"] = "甲"
    with pytest.raises(UnusableError, match="「投票」表的内容太多"):
        excel.live().read()


def test_two_sheets_that_could_be_the_roster_are_refused(path):
    excel = Excel(path)
    excel["名单"].name, excel["词谱"].name = "名單", "名单 "
    with pytest.raises(UnusableError, match="分不清"):
        excel.live().read()


def test_a_onedrive_book_has_a_local_path(path, monkeypatch):
    excel = Excel(path)
    monkeypatch.setenv("OneDriveConsumer", str(path.parent))
    excel.book.full_name = f"https://d.docs.live.net/0123abcd/{path.name}"
    assert excel.live().path == path
    excel.book.full_name = f"https://example.invalid/{path.name}"
    assert excel.live().path.name == path.name
    assert excel.live().path.parent.is_dir()


@pytest.mark.parametrize("change", [odd_values, other_epoch])
def test_edits_read_back_as_given(path, change):
    book = Excel(changed(path, change)).live()
    before = book.read()
    edits = [Edit("投票", row, column, text) for row, text in enumerate(TRICKY, 13) for column in (2, 4)]
    edits += [Edit("投票", 13, 10, MOMENT), Edit("投票", 14, 1, 2), Edit("投票", 3, 5, None), Edit("名单", 3, 1, "007")]
    book.write(edits, [])
    assert book.read() == edited(before, edits)


def test_edits_spare_the_referees_cells_between_them(path):
    excel = Excel(path)
    excel["投票"]["B14"] = "=A14"
    excel.live().write([Edit("投票", row, column, 1) for row in (13, 15) for column in (1, 2, 3)], [])
    assert excel["投票"].cell(14, 2).formula == "=A14"
    assert excel["投票"]["B13"] == excel["投票"]["B15"] == 1


def test_edits_land_in_their_rows_under_a_filter(path):
    excel = Excel(path)
    excel["投票"].filtered = {4}
    excel.live().write([Edit("投票", 3, 6, "乙"), Edit("投票", 5, 6, "丙")], [])
    assert [excel["投票"][f"F{row}"] for row in (3, 4, 5)] == ["乙", None, "丙"]


@pytest.mark.parametrize("times_as_numbers", [False, True])
def test_calls_do_not_grow_with_the_rows_added(path, times_as_numbers):
    def calls(count):
        excel = Excel(path)
        excel.times_as_numbers = times_as_numbers
        rows = range(13, 13 + count)
        edits = [Edit("投票", row, 3, MOMENT) for row in rows] + [Edit("投票", row, 4 + row % 3, "甲") for row in rows]
        excel.live().write(edits, [page(lines=count)])
        return excel.calls

    assert calls(500) == calls(5)


def test_pages_look_as_they_do_in_a_file(path):
    excel = Excel(path)
    excel.live().write([], [page()])
    FileBook(path).write([], [page()])
    live, saved = excel["结果"], Excel(path)["结果"]
    assert (live.cells, live.merges, live.heights) == (saved.cells, saved.merges, saved.heights)
    assert live.breaks == saved.breaks == {4}
    assert live.cell(2, 1).link == "'投票'!D3"
    assert excel.books == [excel.book]
    assert not excel.opened[-1].parent.exists()


@pytest.mark.parametrize("member", ["Open", "Copy", "PageBreak", "Close"])
def test_a_formatting_failure_leaves_right_values_and_no_stale_ones(path, member):
    excel = Excel(path)
    excel.failing = {member}
    excel.live().write([], [page()])
    FileBook(path).write([], [page()])
    assert excel["结果"].values() == Excel(path)["结果"].values()
    assert excel.ScreenUpdating and excel.DisplayAlerts


@pytest.mark.parametrize("failing", [set(), {"Open"}])
@pytest.mark.parametrize("name", ["首页", "结果"])
def test_a_deleted_output_sheet_comes_back_in_its_place(path, name, failing):
    excel = Excel(path)
    titles = [sheet.name for sheet in excel.book.sheets]
    excel.book.sheets.remove(excel[name])
    excel.failing = failing
    excel.live().write([], [page(name)])
    assert [sheet.name for sheet in excel.book.sheets] == titles
    assert excel[name]["A5"] == "=1+1"


def test_a_protected_output_sheet_is_named_and_the_others_are_written(path):
    excel = Excel(path)
    excel["结果"].protected = True
    with pytest.raises(UnusableError, match="写不进「结果」表"):
        excel.live().write([], [page(), page("检查")])
    assert excel["检查"]["A1"] == "标题"
    assert excel.ScreenUpdating and excel.DisplayAlerts


def test_no_page_reports_an_edit_that_failed(path):
    excel = Excel(path)
    excel["进程"].protected = True
    with pytest.raises(UnusableError, match="写不进「进程」表"):
        excel.live().write([Edit("进程", 3, 11, "是")], [page("检查")])
    assert not excel["检查"].values()


def test_sheets_are_unhidden_when_asked_for_or_shown_and_never_hidden(tmp_path):
    path = tmp_path / "局.xlsx"
    path.write_bytes(build({}, [], macros=False, hidden=["名单", "报道", "结果", "复盘"]))
    excel = Excel(path)
    excel["名单"].name = "名單"
    excel.live().write([Edit("报道", 3, 1, 1)], [page("复盘")], show=["名单", "投票", "没有的表"])
    excel.live().show("结果")
    assert [sheet.name for sheet in excel.book.sheets if sheet.hidden] == ["复盘", "报道"]
    assert excel.book.front == "结果"


def test_a_page_is_redrawn_when_only_a_link_or_a_format_has_changed_or_it_was_left_unformatted(tmp_path):
    def linking(cell, style=Style.LINK):
        builder = PageBuilder("结果", [10])
        builder.row(Cell("位置", style, link=Place("投票", cell)))
        return builder.build()

    path = tmp_path / "局.xlsm"
    path.write_bytes(build({}, [linking("D3")], macros=True))
    excel = Excel(path)
    excel.live().write([], [linking("D4")])
    assert excel["结果"].cell(1, 1).link == "'投票'!D4"
    excel.failing = {"Open"}
    excel.live().write([], [linking("D4", Style.BAD)])
    assert not excel["结果"].cell(1, 1).look
    excel.failing = set()
    excel.live().write([], [linking("D4", Style.BAD)])
    assert excel["结果"].cell(1, 1).look[1]
