"""Buttons.bas as it is embedded, run by pyOpenVBA's interpreter against an xlwings that only takes notes."""

from datetime import date

import pytest
from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter._objects import MemberSpec

from fengyun.workbook._sheets.presets import preset_sheets
from fengyun.workbook._sheets.schema import HOME, MESSAGE_CELL
from fengyun.workbook._storage.build.new_workbook import build
from fengyun.workbook._storage.build.vba import modules_of, settings
from support.excel import Excel

XLWINGS = """
Function RunPython(command As String)
End Function
Function ExecuteWindows(IsFrozen As Boolean, program As String, python As String, _
                        Optional path As String, Optional arguments As String) As Integer
    If IsFrozen Then Debug.Print program & " " & arguments
    {run}
End Function
Function FileExists(ByVal path As String) As Boolean
    FileExists = InStr("{existing}", path) > 0
End Function
Function ExpandEnvironmentStrings(ByVal path As String)
    ExpandEnvironmentStrings = Replace(path, "%LOCALAPPDATA%", "C:\\Local")
End Function
"""
INSTALLED, RECORDED = r"C:\Local\fengyun\python.exe", r"D:\venv\python.exe"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("vba") / "局.xlsm"
    path.write_bytes(build(preset_sheets("风云76", date(2026, 1, 6)), [], macros=True))
    return path


def opened(path, run="", existing=RECORDED):
    excel = ExcelApplication.open(path, with_vba=False)
    excel.add_module(XLWINGS.format(run=run, existing=existing), name="xlwings")
    excel.add_module(modules_of(path)["Buttons"], name="Buttons")
    excel.application.vba_add_member(MemberSpec("EnableCancelKey", "property", setter=lambda application, value: None))
    return excel


def clicked(path, *, run="", existing=RECORDED, recorded=RECORDED):
    excel = opened(path, run, existing)
    excel.sheet("xlwings.conf").set_value("B1", recorded)
    excel.evaluate('Worksheets("粘贴").Activate')
    excel.run("OnResolve")
    return excel.console, excel.sheet(HOME).value(MESSAGE_CELL), excel.evaluate("ActiveSheet.Name")


def test_a_click_starts_python_and_leaves_word_in_case_it_never_answers(path):
    command = f"""{RECORDED} -P -c "from fengyun.macros.buttons import press; press('resolve')\""""
    assert clicked(path) == ([command], settings()["FENGYUN_STARTING"], "粘贴")


@pytest.mark.parametrize("recorded", [RECORDED, r"E:\another referee\python.exe", ""])
def test_the_installers_python_is_used_whichever_is_recorded(path, recorded):
    (command,), *_ = clicked(path, existing=f"{INSTALLED} {RECORDED}", recorded=recorded)
    assert command.startswith(INSTALLED)


@pytest.mark.parametrize("fault", [{"existing": ""}, {"recorded": ""}])
def test_a_missing_interpreter_is_reported_in_chinese(path, fault):
    assert clicked(path, **fault) == ([], settings()["FENGYUN_NO_PYTHON"], HOME)


def test_a_python_that_fails_is_reported_in_chinese(path):
    assert clicked(path, run="ExecuteWindows = -1")[1:] == (settings()["FENGYUN_FAILED"], HOME)


def test_a_start_that_is_blocked_keeps_its_number_and_text(path):
    assert clicked(path, run="Err.Raise 70")[1:] == (settings()["FENGYUN_BLOCKED"] + " (70: Permission denied)", HOME)


def test_no_cell_is_written_while_a_table_is_copied(path):
    excel = opened(path, existing=INSTALLED)
    before = excel.sheet(HOME).value(MESSAGE_CELL)
    excel.evaluate('Worksheets("投票").Range("A2:C2").Copy')
    excel.run("OnImportBallots")
    assert excel.console and excel.sheet(HOME).value(MESSAGE_CELL) == before


def test_a_link_opens_its_hidden_sheet(path):
    excel = opened(path)
    excel.add_module('Sub HideReview()\nWorksheets("复盘").Visible = False\nEnd Sub', name="Test")
    excel.run("HideReview")
    assert excel.evaluate('Worksheets("复盘").Visible') == 0
    excel.run("OpenHiddenSheet", "不是位置")
    excel.run("OpenHiddenSheet", "'复盘'!B7")
    shown = ('Worksheets("复盘").Visible', "ActiveSheet.Name", "Selection.Address")
    assert [excel.evaluate(expression) for expression in shown] == [-1, "复盘", "$B$7"]
    assert "Buttons.OpenHiddenSheet Target.SubAddress" in modules_of(path)["ThisWorkbook"]


def test_the_survey_answers_as_the_stand_in_imitates_it(path):
    def filled(answers):
        """The two differ in how far formatting stretches a used range."""
        return {
            title: (address.partition(":")[0], merged, values and [list(row) for row in values if any(row)])
            for title, _, address, merged, values in answers
            if title in ("投票", "进程", "规则")
        }

    real, imitated = filled(opened(path).run("Survey", 150)), filled(Excel(path).book.survey(150))
    assert (real["投票"], real["规则"]) == (imitated["投票"], imitated["规则"])
    assert real["投票"][2] and real["规则"][2] is None
    assert real["进程"][2][2][1] == imitated["进程"][2][2][1].replace(tzinfo=None)
