"""Each button, through xlwings' Book.caller(), against the same action on the file."""

import tempfile
from datetime import date

import pytest

from fengyun.workbook import _actions
from fengyun.workbook._actions.creating import create
from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._sheets.grid import Edit, Grid, edited
from fengyun.workbook._sheets.presets import preset_sheets
from fengyun.workbook._sheets.schema import BALLOTS, HOME, MESSAGE_CELL, OUTPUT_SHEETS, PASTE_FIRST_ROW, RULES, SCHEDULE
from fengyun.workbook._sheets.table import writable_table
from fengyun.workbook._storage.file_book import FileBook, read_any
from support.excel import Excel

MOST_CALLS = 300
ASKING = ("resolve", "reopen", "adjust_schedule")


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
        (ballot.text("投票人"), ballot.text("票一"), f"{ballot.cells['时间']:%Y-%m-%d} 20:{copy:02}:{n:02}")
        for copy in range(copies)
        for n, ballot in enumerate(last, 1)
    ]
    return pasted({**sheets, "投票": Grid(kept)}, [("投票人", "票一", "时间"), *lines])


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
    sheets = edited(fresh(), [Edit("名单", n + 3, 1, f"玩家{n}") for n in range(30)])
    return with_setting(sheets, "抽签种子", "0123456789012345")


def made(folder, sheets):
    folder.mkdir(exist_ok=True)
    create(folder / "局.xlsm", with_setting(sheets, "当前时间", "2030-1-1 21:30:00"))
    return folder / "局.xlsm"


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
    ],
)
def test_a_button_leaves_the_cells_that_its_command_leaves(tmp_path, scratch, action, game):
    path = made(tmp_path, game())
    excel = Excel(path)
    assert excel.press(action) <= MOST_CALLS
    outcome = getattr(_actions, action)(FileBook(path), *([lambda question: True] if action in ASKING else []))
    assert outcome.done
    assert excel.live().read() == FileBook(path).read()
    saved = Excel(path)
    for name in OUTPUT_SHEETS:
        assert (excel[name].cells, excel[name].merges) == (saved[name].cells, saved[name].merges), name
    assert (excel.book.front, excel[HOME][MESSAGE_CELL]) == (outcome.sheet, outcome.message)
    assert not list(scratch.iterdir())  # no traceback logged, no secrets left


def test_calls_do_not_grow_with_the_ballots(tmp_path):
    def calls(copies):
        excel = Excel(made(tmp_path / str(copies), last_ballots_pasted(copies)))
        return excel.press("import_ballots"), excel.press("recompute"), len(excel.live().read()["投票"].rows)

    few, many = calls(2), calls(40)
    assert many[:2] == few[:2]
    assert many[2] > few[2] + 100


def test_export_writes_beside_the_workbook(tmp_path):
    excel = Excel(made(tmp_path, demo_sheets()))
    assert excel.press("export_review") <= MOST_CALLS
    assert list(read_any(tmp_path / "局-复盘.xlsx")) == ["复盘"]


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


@pytest.mark.parametrize(("action", "words"), [("import_ballots", "「粘贴」表是空的"), ("from_next_year", "升级")])
def test_a_refusal_is_shown_on_the_home_sheet(tmp_path, action, words):
    excel = Excel(made(tmp_path, fresh()))
    excel.press(action)
    assert excel.book.front == HOME
    assert words in excel[HOME][MESSAGE_CELL]


def test_a_fault_is_shown_in_chinese_and_its_traceback_logged(tmp_path, scratch, monkeypatch, capsys):
    excel = Excel(made(tmp_path, fresh()))
    monkeypatch.setattr(_actions, "check", lambda book: 1 / 0)
    excel.press("check")
    assert excel[HOME][MESSAGE_CELL].startswith("程序出了意外")
    assert excel[HOME][MESSAGE_CELL].endswith(str(scratch / "fengyun.log"))
    assert "ZeroDivisionError" in (scratch / "fengyun.log").read_text(encoding="utf-8")
    assert not capsys.readouterr().err


def test_a_dialog_says_what_a_protected_home_sheet_cannot(tmp_path):
    excel = Excel(made(tmp_path, fresh()))
    excel[HOME].protected = True
    excel.press("recompute")
    assert "写不进「首页」表" in excel.dialogs[0]
