"""自检 passes where Excel behaves as assumed, and names the assumption that fails where it does not."""

import tempfile
from dataclasses import replace

import pytest

from fengyun.workbook._actions.creating import create
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._sheets.schema import HOME, MESSAGE_CELL
from fengyun.workbook._storage import clipboard
from support import excel as stand_in
from support.excel import Excel


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("某哨子") / "某局.xlsm"
    create(path, demo_sheets())
    return path


@pytest.fixture
def excel(path, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    excel = Excel(path)
    excel.copied = []
    monkeypatch.setattr(clipboard, "copy_text", excel.copied.append)
    monkeypatch.setattr(clipboard, "read_clipboard", lambda: clipboard.Copied(text=excel.copied[-1]))
    return excel


def failures(excel):
    excel.press("self_check")
    assert excel.books == [excel.book] and excel.ScreenUpdating
    return [line for line in excel.dialogs[-1].splitlines() if line.startswith("没通过")]


@pytest.mark.parametrize("times_as_numbers", [False, True])
def test_it_passes_leaves_the_game_alone_and_reports_none_of_it(excel, path, tmp_path, times_as_numbers):
    excel.times_as_numbers = times_as_numbers
    before = excel.live().read()
    assert excel.press("self_check") <= 300
    report = path.with_name("风云自检.txt").read_text(encoding="utf-8-sig")
    assert report.splitlines()[0] == excel[HOME][MESSAGE_CELL] == "风云自检：14 项全部通过。"
    assert report == excel.copied[-1] and excel.dialogs[0].startswith(report)
    players = [row[1] for number, row in before["名单"].rows.items() if number > 2]
    assert not [secret for secret in (*players, "某哨子", "某局") if secret in report]
    assert excel.live().read() == before
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("member", "words"),
    [("Open", "草稿"), ("Copy", "带格式"), ("SaveCopyAs", "备份"), ("Run", "一次读完"), ("UnMerge", "「粘贴」")],
)
def test_a_call_that_excel_refuses_is_named(excel, member, words):
    excel.failing = {member}
    assert words in failures(excel)[0]


def test_text_that_turns_into_a_number_is_named(excel, monkeypatch):
    typed = stand_in._typed

    def without_apostrophe(value, cell):
        return typed(value.lstrip("'") if isinstance(value, str) else value, replace(cell, number_format="General"))

    monkeypatch.setattr(stand_in, "_typed", without_apostrophe)
    assert "没通过：像数字的文字仍是文字（结果不对）" in failures(excel)


def test_buttons_that_go_with_the_cells_are_named(excel, monkeypatch):
    monkeypatch.setattr(stand_in.Pictures, "Delete", lambda pictures: pictures.sheet.shapes.clear())
    assert failures(excel) == ["没通过：重写之后按钮还在（结果不对）"]


def test_a_copy_that_does_not_outlast_the_click_is_named(excel, monkeypatch):
    monkeypatch.setattr(stand_in.Book, "survey", lambda *_: excel.copied.append(""))
    assert "没通过：点按钮不会清掉刚复制的单元格（结果不对）" in failures(excel)


def test_without_a_clipboard_the_report_is_still_kept_and_the_fault_is_not_quoted(excel, monkeypatch):
    def refuse(text):
        raise UnusableError("某哨子的文件夹")

    monkeypatch.setattr(clipboard, "copy_text", refuse)
    assert failures(excel)[1:] == ["没通过：剪贴板的复制和读取（出错 UnusableError）"]
    assert "风云自检.txt" in excel.dialogs[0] and "复制到剪贴板" not in excel.dialogs[0]
