import os
import subprocess
import sys
from datetime import date, datetime

import openpyxl
import pytest
import xlsxwriter
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from pyopenvba import ExcelFile

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._journal.entries import Note
from fengyun.workbook._render.page import PageBuilder
from fengyun.workbook._render.toolbars import BUTTONS
from fengyun.workbook._sheets.grid import BadCell, Edit, edited
from fengyun.workbook._sheets.presets import preset_sheets
from fengyun.workbook._sheets.schema import FORMAT
from fengyun.workbook._storage.beside import Beside
from fengyun.workbook._storage.build.new_workbook import build
from fengyun.workbook._storage.build.vba import macros_on_buttons
from fengyun.workbook._storage.doctor import diagnose
from fengyun.workbook._storage.file_book import FileBook, read_any
from fengyun.workbook._storage.upgrade.upgrading import upgrade
from support.tools import need

BALLOT = (1, 2, datetime(2026, 1, 6, 20, 59, 59), "007", "=1+1")
SHEETS = edited(
    preset_sheets("诗词32", date(2026, 1, 6)),
    [Edit("投票", row, column, value) for row in (3, 4) for column, value in enumerate(BALLOT, 1)],
)


def pages_of(sheets, path):
    builder = PageBuilder("首页", [110])
    builder.row(len(sheets["投票"].rows))
    return [builder.build()]


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "旧.xlsx"
    path.write_bytes(build(SHEETS, [], macros=False))
    return path


def upgraded(path, change=None):
    if change:
        workbook = openpyxl.load_workbook(path)
        change(workbook)
        workbook.save(path)
    before, out = path.read_bytes(), path.with_name("新.xlsm")
    notes = upgrade(path, out, pages_of)
    assert path.read_bytes() == before
    return out, "\n".join(notes)


def test_an_xlsx_gains_buttons_and_pages_and_loses_nothing(old):
    out, notes = upgraded(old)
    assert FileBook(out).read() == FileBook(old).read()
    assert len(macros_on_buttons(out, "首页")) == len(BUTTONS["首页"])
    assert read_any(out)["首页"].rows == {1: {1: 4}}
    assert not notes


def test_buttons_come_back_after_libreoffice_has_saved_the_file(tmp_path):
    path = tmp_path / "局.xlsm"
    path.write_bytes(build(SHEETS, [], macros=True))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [need("soffice"), profile, "--headless", "--convert-to", "xlsm", "--outdir", tmp_path / "saved", path]
    subprocess.run(command, check=True, capture_output=True, timeout=180)
    assert any("LibreOffice 保存过" in line for line in diagnose(tmp_path / "saved" / path.name).lines)
    out, notes = upgraded(tmp_path / "saved" / path.name)
    assert FileBook(out).read() == FileBook(path).read()
    assert len(macros_on_buttons(out, "首页")) == len(BUTTONS["首页"])
    assert openpyxl.load_workbook(out).sheetnames == openpyxl.load_workbook(path).sheetnames
    assert not notes


def test_a_rearranged_sheet_keeps_every_cell_and_is_typed_where_its_columns_now_are(old):
    def rearrange(workbook):
        sheet = workbook["投票"]
        sheet.insert_rows(1, 2)
        sheet.insert_cols(1)
        sheet["A1"], sheet["A4"], sheet["A5"], sheet["A6"], sheet["F4"] = "第九届", "我的列", "=B5*2", "#N/A", "第一票"
        sheet["E5"].comment = Comment("他说点错了", "哨子")
        sheet["E6"].fill = PatternFill("solid", fgColor="FFFF00")
        workbook.epoch = CALENDAR_MAC_1904

    out, notes = upgraded(old, rearrange)
    assert FileBook(out).read() == FileBook(old).read()
    sheet = openpyxl.load_workbook(out)["投票"]
    assert (sheet["A5"].data_type, sheet["E5"].comment.text, sheet.freeze_panes) == ("f", "他说点错了", "A5")
    assert sheet["E6"].fill.fgColor.rgb == "FFFFFF00"
    assert sheet.column_dimensions["D"].number_format.endswith(":ss")
    assert not notes


def test_rounds_recorded_beside_the_old_file_come_along(old):
    Beside(old).keep([Note(1, "出局", "甲", datetime(2026, 1, 6, 21, 5))])
    out, _ = upgraded(old)
    assert FileBook(out).read()["存档"].rows[3] == {1: 1, 2: "出局", 3: "甲", 4: datetime(2026, 1, 6, 21, 5)}


def test_merged_rounds_are_spelt_out(old):
    out, notes = upgraded(old, lambda workbook: workbook["投票"].merge_cells("A3:A4"))
    assert FileBook(out).read() == FileBook(old).read()
    assert "已拆开" in notes


def test_own_sheets_keep_their_formulas_results_and_look(tmp_path):
    path = tmp_path / "旧.xlsx"
    with xlsxwriter.Workbook(path) as workbook:
        workbook.add_worksheet("名單").write_column(0, 0, ["马甲", "甲"])
        own = workbook.add_worksheet("笔记")
        own.merge_range("A1:C2", "奖品", workbook.add_format({"bold": True, "bg_color": "#00FF00"}))
        own.write_formula("A3", '=名單!A2&"名單!"', None, "甲名單!")
        own.write_formula("A4", "=奖金", None, 8)
        own.write_array_formula("A5:A6", "{=ROW(A1:A2)}", None, 1)
        own.write_formula("A7", "=[1]别处!A1", None, 5)
        own.write_url("A8", "https://forum.example/thread-1", None, "报道楼")
        own.write_formula("A9", "=1/0", None, "#DIV/0!")
        own.set_column("B:B", 30)
        workbook.define_name("奖金", "=8")
    out, notes = upgraded(path)
    assert read_any(out)["笔记"] == read_any(path)["笔记"]
    assert read_any(out)["笔记"].rows[9] == {1: BadCell("#DIV/0!")}
    workbook = openpyxl.load_workbook(out)
    sheet = workbook["笔记"]
    assert (sheet["A3"].value, sheet["A5"].value.ref, sheet["A7"].value) == ("='名单'!A2&\"名單!\"", "A5:A6", 5)
    assert (sheet["A1"].font.b, sheet["A1"].fill.fgColor.rgb, str(sheet.merged_cells)) == (True, "FF00FF00", "A1:C2")
    assert sheet["A8"].hyperlink.target == "https://forum.example/thread-1"
    assert (round(sheet.column_dimensions["B"].width), workbook.defined_names["奖金"].attr_text) == (31, "8")
    assert "「笔记」表 A7 的公式" in notes


def test_what_cannot_be_carried_is_named(old):
    def add(workbook):
        chart = BarChart()
        chart.add_data(Reference(workbook["进程"], 1, 3, 1, 5))
        workbook["进程"].add_chart(chart)
        workbook["结果"]["A1"].comment = Comment("记一笔", "哨子")
        workbook.create_sheet("Error")["A1"] = "我的勘误"
        workbook["Error"]["A1"].font = Font(italic=True)

    out, notes = upgraded(old, add)
    assert "「进程」表上的图片、图表或形状没有搬过来" in notes
    assert "「结果」表每次都重新生成" in notes
    assert read_any(out)["原Error"].rows == {1: {1: "我的勘误"}}


def test_the_referees_own_macros_are_named(tmp_path):
    path = tmp_path / "旧.xlsm"
    path.write_bytes(build(SHEETS, [], macros=True))
    with ExcelFile(path) as file:
        file.vba_project().add_module("Mine", "Sub Hello()\r\nEnd Sub\r\n")
        file.save()
    assert upgraded(path)[1] == "宏「Mine」不是本程序的，没有搬过来，还在原文件里。"


def test_missing_sheets_are_supplied_but_no_rulebook_is_guessed(old):
    def delete(workbook):
        del workbook["规则"], workbook["措辞"]

    out, notes = upgraded(old, delete)
    sheets = FileBook(out).read()
    assert (len(sheets["规则"].rows), sheets["措辞"].rows[3]) == (2, SHEETS["措辞"].rows[3])
    assert "原文件没有「规则」表" in notes


@pytest.mark.parametrize("name", ["旧.xlsx", "新.xls"])
def test_it_never_overwrites_or_misnames(old, name):
    before = old.read_bytes()
    with pytest.raises(UnusableError):
        upgrade(old, old.with_name(name), pages_of)
    assert old.read_bytes() == before
    assert not list(old.parent.glob("新*"))


def test_the_new_workbook_has_the_current_format(old):
    (row,) = (number for number, cells in SHEETS["规则"].rows.items() if cells.get(2) == "格式版本")
    FileBook(old).write([Edit("规则", row, 3, 1)], [])
    assert FileBook(upgraded(old)[0]).read()["规则"].rows[row][3] == FORMAT


@pytest.mark.skipif(os.name != "posix", reason="a limit on file size stands in for the full disk")
@pytest.mark.parametrize("room", [0, 20_000])
def test_a_full_disk_is_named_without_a_traceback(old, room):
    import resource

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-B", "-m", "fengyun.macros", "upgrade", old]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=fill_disk, check=False)
    assert (run.returncode, "磁盘已满" in run.stderr, "Traceback" in run.stderr) == (2, True, False)
    assert list(old.parent.iterdir()) == [old]


def test_hidden_sheets_stay_hidden_and_a_missing_optional_column_is_added_inside_the_filter(old):
    def change(workbook):
        workbook["复盘"].sheet_state = "hidden"
        workbook["名单"]["E2"], workbook["名单"]["H9"] = "我的列", "远处"

    workbook = openpyxl.load_workbook(upgraded(old, change)[0])
    assert (workbook["复盘"].sheet_state, workbook["结果"].sheet_state) == ("hidden", "visible")
    assert (workbook["名单"]["E2"].value, workbook["名单"]["I2"].value) == ("我的列", "备注")
    assert workbook["名单"].auto_filter.ref.startswith("A2:U")
