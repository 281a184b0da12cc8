"""Each button, through xlwings' Book.caller(), against the same action on the file."""

import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from datetime import date

import pytest

from fengyun.macros import buttons
from fengyun.workbook._actions.creating import create
from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._sheets.grid import Edit, Grid, edited
from fengyun.workbook._sheets.presets import preset_sheets
from fengyun.workbook._sheets.schema import BALLOTS, HOME, MESSAGE_CELL, OUTPUT_SHEETS, PASTE_FIRST_ROW, RULES, SCHEDULE
from fengyun.workbook._sheets.table import writable_table
from fengyun.workbook._storage import clipboard
from fengyun.workbook._storage.build.vba import modules_of
from fengyun.workbook._storage.disk import BACKUP_FOLDER
from fengyun.workbook._storage.file_book import FileBook, read_any
from support import acting
from support.excel import BUTTON, PICTURE, TEXT_BOX, Cell, Excel, Shape

MOST_CALLS = 300
BUILT = {}  # several tests use the same game
ASKING = ("resolve", "reopen", "adjust_schedule", "acknowledge")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The folder for the log and for temporary files."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def with_setting(sheets, name, value):
    table = writable_table(sheets, RULES)
    return edited(sheets, table.set(next(row.source.row for row in table if row.text("设置") == name), {"值": value}))


def last_round_open():
    sheets = demo_sheets()
    table = writable_table(sheets, SCHEDULE)
    return edited(sheets, table.set(list(table)[-1].source.row, {"已结算": None}))


def pasted(sheets, lines):
    rows = enumerate(lines, PASTE_FIRST_ROW)
    return edited(sheets, [Edit("粘贴", row, n, text) for row, line in rows for n, text in enumerate(line, 1)])


def last_ballots_pasted(copies=1):
    """The demo's last evening, with the vote machine's table on 粘贴 in place of that round's ballots."""
    sheets = last_round_open()
    ballots = list(writable_table(sheets, BALLOTS))
    last = [ballot for ballot in ballots if ballot.cells["轮次"] == ballots[-1].cells["轮次"]]
    kept = {n: row for n, row in sheets["投票"].rows.items() if n < last[0].source.row}
    lines = [
        (ballot.text("投票人"), ballot.text("票一"), f"2026-01-11 20:{copy:02}:{n:02}")
        for copy in range(copies)
        for n, ballot in enumerate(last, 1)
    ]
    return pasted({**sheets, "投票": Grid(kept)}, [("投票人", "票一", "时间"), *lines])


def doubted():
    """The demo's last evening, with a ballot that an import was unsure of."""
    sheets = last_round_open()
    table = writable_table(sheets, BALLOTS)
    return edited(sheets, table.set(list(table)[-1].source.row, {"备注": "待核对：看不清"}))


def overbooked():
    """The demo after its first round, with a last round that would leave nobody."""
    sheets = dict(demo_sheets())
    for name in ("投票", "杀帖", "裁定"):
        sheets[name] = Grid({n: row for n, row in sheets[name].rows.items() if row[1] in ("轮次", 1)})
    table = writable_table(sheets, SCHEDULE)
    later = [entry.source.row for entry in table][1:]
    edits = [edit for row in later for edit in table.set(row, {"已结算": None, "结果帖时间": None})]
    return edited(sheets, edits + table.set(later[-1], {"票出人数": 9}))


def fresh():
    return preset_sheets("风云76", date(2026, 1, 6))


def sign_ups_pasted():
    lines = [(str(n + 2), f"2026-01-04 10:00:{n:02}", name, "报道") for n, name in enumerate(["007", "=1+1", "丙"])]
    return pasted(fresh(), [("楼层", "时间", "马甲", "正文"), *lines])


def undealt():
    sheets = edited(fresh(), [Edit("名单", n + 3, 1, f"玩家{n}") for n in range(36)])
    return with_setting(sheets, "抽签种子", "0123456789012345")


def made(folder, sheets):
    folder.mkdir(exist_ok=True)
    path = folder / "局.xlsm"
    if repr(sheets) not in BUILT:
        create(path, with_setting(sheets, "当前时间", "2030-1-1 21:30:00"))
        BUILT[repr(sheets)] = path.read_bytes()
    path.write_bytes(BUILT[repr(sheets)])
    return path


@pytest.mark.parametrize(
    ("action", "game"),
    [
        ("check", demo_sheets),
        ("recompute", demo_sheets),
        ("resolve", last_round_open),
        ("reopen", demo_sheets),
        ("import_ballots", last_ballots_pasted),
        ("import_sign_ups", sign_ups_pasted),
        ("draw", undealt),
        ("adjust_schedule", overbooked),
        ("acknowledge", doubted),
    ],
)
def test_a_button_leaves_the_cells_that_its_command_leaves(tmp_path, scratch, action, game):
    path, excel = made(tmp_path, game()), Excel(made(tmp_path / "另一份", game()))
    assert excel.press(action) <= MOST_CALLS
    outcome = getattr(acting, action)(FileBook(path), *([lambda question: True] if action in ASKING else []))
    assert outcome.done
    assert excel.live().read() == FileBook(path).read()
    saved = Excel(path)
    for name in OUTPUT_SHEETS:
        assert (excel[name].cells, excel[name].merges) == (saved[name].cells, saved[name].merges), name
    assert excel[HOME][MESSAGE_CELL] == outcome.text
    assert excel.book.front == outcome.place.sheet or action in ("import_ballots", "resolve")
    assert not list(scratch.iterdir())  # no traceback logged, no secrets left


@pytest.mark.parametrize(("version", "front", "dialogs"), [(2, HOME, 1), (1, "公告", 4)])
def test_an_evening_stays_on_the_home_sheet_if_the_next_button_is_there(tmp_path, monkeypatch, version, front, dialogs):
    excel = Excel(made(tmp_path, with_setting(last_ballots_pasted(), "格式版本", version)))
    copied = []
    monkeypatch.setattr(clipboard, "copy_text", lambda text: copied.append((text, len(excel.opened))))
    for action in ("import_ballots", "resolve", "copy_next_post"):
        assert excel.press(action) <= MOST_CALLS
    assert (excel.book.front, len(excel.dialogs)) == (front, dialogs)
    ((text, redraws),) = copied
    assert redraws == len(excel.opened)  # a later redraw would empty the clipboard
    assert excel.press("undo_sent") <= MOST_CALLS
    excel.press("copy_next_post")
    assert copied[-1][0] == text


def test_every_macro_names_an_action(tmp_path):
    path = made(tmp_path, fresh())
    excel = Excel(path)
    excel.agrees = False
    for action in set(re.findall(r'Press "(\w+)"', modules_of(path)["Buttons"])) - {"self_check"}:
        excel.press(action)
        assert not re.search("更新的版本|出了意外", excel[HOME][MESSAGE_CELL]), action


def test_calls_do_not_grow_with_the_ballots(tmp_path):
    def calls(copies):
        excel = Excel(made(tmp_path / str(copies), last_ballots_pasted(copies)))
        return excel.press("import_ballots"), excel.press("recompute"), len(excel.live().read()["投票"].rows)

    few, many = calls(2), calls(40)
    assert many[:2] == few[:2]
    assert many[2] > few[2] + 100


@pytest.mark.parametrize("times_as_numbers", [False, True])
def test_a_recompute_that_changes_nothing_redraws_nothing(tmp_path, times_as_numbers):
    excel = Excel(made(tmp_path, demo_sheets()))
    excel.times_as_numbers = times_as_numbers
    for _ in range(2):
        excel[HOME][MESSAGE_CELL] = "正在计算……"  # as the macro does
        assert excel.press("recompute") <= 80
        assert excel[HOME][MESSAGE_CELL].startswith("各表已更新")
    assert len(excel.opened) == 1


def test_a_workbook_made_before_the_survey_macro_and_the_digests_works_within_the_calls(tmp_path):
    old, new = (Excel(made(tmp_path / name, last_ballots_pasted())) for name in ("旧", "新"))
    old.book.macros, old["xlwings.conf"]["D1"] = "", ""
    assert new.press("import_ballots") < old.press("import_ballots") <= MOST_CALLS
    for name in (*OUTPUT_SHEETS, "投票"):
        assert old[name].cells == new[name].cells, name


def test_a_sheet_that_was_typed_over_or_deleted_is_redrawn_and_no_other(tmp_path):
    excel = Excel(made(tmp_path, demo_sheets()))
    before = {name: dict(excel[name].cells) for name in OUTPUT_SHEETS}
    excel["公告"]["A1"], excel["检查"]["Z900"] = "改" * len(excel["公告"]["A1"]), "远处"
    excel.book.sheets.remove(excel["私信"])
    excel["结果"].protected = True  # a redraw would be refused
    excel.press("recompute")
    assert {name: excel[name].cells for name in OUTPUT_SHEETS} == before


def test_a_change_of_inputs_is_preceded_by_a_backup_with_the_unsaved_edits(tmp_path):
    excel = Excel(made(tmp_path, demo_sheets()))
    excel["名单"]["E3"] = "还没保存"
    before = excel["进程"].values()
    excel.press("reopen")
    (backup,) = (tmp_path / BACKUP_FOLDER).glob("*/*.xlsm")
    kept = FileBook(backup).read()
    assert kept["名单"].rows[3][5] == "还没保存"
    assert sum(map(len, kept["进程"].rows.values())) == len(before) > len(excel["进程"].values())


def test_a_backup_that_fails_is_said_and_does_not_stop_the_result(tmp_path):
    excel = Excel(made(tmp_path, last_round_open()))
    excel.failing = {"SaveCopyAs"}
    excel.press("resolve")
    assert "已结算" in excel.dialogs[-1] and "没能在「风云备份」" in excel.dialogs[-1]


def test_an_import_leaves_the_paste_sheet_fit_for_the_next_page(tmp_path):
    excel = Excel(made(tmp_path, last_ballots_pasted()))
    sheet = excel["粘贴"]
    buttons = list(sheet.shapes)
    sheet.shapes += [Shape(sheet, kind) for kind in [PICTURE] * 200 + [TEXT_BOX]]
    sheet.merges.add("C5:D5")
    sheet.cells[6, 4] = replace(sheet.cell(6, 4), number_format="m/d", look=(9, True, "FFFFFF00"), link="别处")
    assert excel.press("import_ballots") <= MOST_CALLS
    assert sheet.shapes == buttons and {shape.kind for shape in buttons} == {BUTTON}
    assert not sheet.merges
    assert {cell for (row, _), cell in sheet.cells.items() if row >= PASTE_FIRST_ROW} == {Cell(number_format="@")}


def test_a_click_imports_no_pandas_and_kills_no_other_excel():
    script = """
import atexit, sys, types
sys.modules["xlwings._xlwindows"] = types.SimpleNamespace(cleanup=atexit.register(lambda: print("taskkill")))
from fengyun.macros.buttons import press
try:
    press("check")
except Exception:  # no workbook has called
    print(sorted({"xlwings", "pandas", "numpy", "openpyxl"} & set(sys.modules)))
import pandas
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["['xlwings']"]


def test_export_writes_beside_the_workbook(tmp_path):
    excel = Excel(made(tmp_path, demo_sheets()))
    assert excel.press("export_review") <= MOST_CALLS
    assert list(read_any(tmp_path / "局-复盘.xlsx")) == ["复盘"]
    assert (tmp_path / "局-复盘.html").exists()


def test_resolve_asks_first_and_takes_no_for_an_answer(tmp_path):
    excel = Excel(made(tmp_path, last_round_open()))
    before, excel.agrees = excel.live().read(), False
    excel.press("resolve")
    assert len(excel.dialogs) == 1 and "出局：" in excel.dialogs[0]
    assert excel.live().read() == before


def test_an_unsaved_mistake_stops_resolve(tmp_path):
    excel = Excel(made(tmp_path, last_round_open()))
    excel["投票"]["D3"] = "查无此人"
    excel.press("resolve")
    assert excel.book.front == "检查"
    assert excel.dialogs == [excel[HOME][MESSAGE_CELL]]
    assert excel.dialogs[0].startswith("不能结算")


@pytest.mark.parametrize(("action", "words"), [("import_sign_ups", "剪贴板里没有文字"), ("from_next_year", "升级")])
def test_a_refusal_is_shown_on_the_home_sheet(tmp_path, action, words):
    excel = Excel(made(tmp_path, fresh()))
    excel.press(action)
    assert excel.book.front == HOME
    assert words in excel[HOME][MESSAGE_CELL]


def test_a_fault_is_shown_in_chinese_and_its_traceback_logged(tmp_path, scratch, monkeypatch, capsys):
    excel = Excel(made(tmp_path, fresh()))
    monkeypatch.setitem(buttons._ACTIONS, "check", lambda situation: 1 / 0)
    excel.press("check")
    assert excel[HOME][MESSAGE_CELL].startswith("程序出了意外")
    assert excel[HOME][MESSAGE_CELL].endswith(str(scratch / "fengyun.log"))
    assert "ZeroDivisionError" in (scratch / "fengyun.log").read_text(encoding="utf-8")
    assert not capsys.readouterr().err


def test_a_dialog_says_what_a_protected_home_sheet_cannot(tmp_path):
    excel = Excel(made(tmp_path, fresh()))
    excel[HOME][MESSAGE_CELL], excel[HOME].protected = "上一次的消息", True
    excel.press("recompute")
    assert "写不进「首页」表" in excel.dialogs[0]
