"""Buttons.bas as it is embedded, run by pyOpenVBA's interpreter against a RunPython that only takes notes."""

import sys

import pytest
from pyopenvba.apps.excel import ExcelApplication

from fengyun.workbook._sheets.schema import HOME, MESSAGE_CELL
from fengyun.workbook._storage.build.new_workbook import build
from fengyun.workbook._storage.build.vba import modules_of, settings

XLWINGS = """
Function RunPython(command As String)
    Debug.Print command
    {run}
End Function
Function FileExists(ByVal path As String) As Boolean
    FileExists = {exists}
End Function
Function ExpandEnvironmentStrings(ByVal path As String)
    ExpandEnvironmentStrings = path
End Function
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("vba") / "局.xlsm"
    path.write_bytes(build({}, [], macros=True))
    return path


def clicked(path, *, run="", exists=True, interpreter=sys.executable):
    excel = ExcelApplication.open(path, with_vba=False)
    excel.add_module(XLWINGS.format(run=run, exists=exists), name="xlwings")
    excel.add_module(modules_of(path)["Buttons"], name="Buttons")
    excel.sheet("xlwings.conf").set_value("B1", interpreter)
    excel.evaluate('Worksheets("粘贴").Activate')
    excel.run("OnResolve")
    return excel.console, excel.sheet(HOME).value(MESSAGE_CELL), excel.evaluate("ActiveSheet.Name")


def test_a_click_starts_python_and_leaves_word_in_case_it_never_answers(path):
    command = "from fengyun.macros.buttons import press; press('resolve')"
    assert clicked(path) == ([command], settings()["FENGYUN_STARTING"], "粘贴")


@pytest.mark.parametrize("fault", [{"exists": False}, {"interpreter": ""}])
def test_a_missing_interpreter_is_reported_in_chinese(path, fault):
    assert clicked(path, **fault) == ([], settings()["FENGYUN_NO_PYTHON"], HOME)


@pytest.mark.parametrize("run", ["RunPython = -1", "Err.Raise 429"])
def test_a_failure_to_start_is_reported_in_chinese(path, run):
    assert clicked(path, run=run)[1:] == (settings()["FENGYUN_FAILED"], HOME)
