"""Each button under Wine, from its VBA through cmd.exe and real COM, against the same press in this process."""

import re
from datetime import date, datetime, time
from pathlib import Path

import pytest
from buttons import test_press as games
from rules.test_last_clauses import FINAL, SEVEN
from windows.snapshot import snapshot

from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._storage import clipboard
from fengyun.workbook._storage.build.vba import modules_of
from support.cli import fengyun, sheet_text, type_rows
from support.excel import Excel
from support.games import sheets_of


def owing_a_post():
    """A deciding round, in which the rules propose to put out a killer who wrote no post."""
    return sheets_of(名单=SEVEN, 进程=FINAL, 杀帖="轮次,出帖人,目标\n2,甲,丁")


BUTTONS = [
    ("OnCheck", "check", demo_sheets),
    ("OnRecompute", "recompute", games.last_round_open),
    ("OnResolve", "resolve", games.last_round_open),
    ("OnReopen", "reopen", demo_sheets),
    ("OnImportBallots", "import_ballots", games.last_ballots_pasted),
    ("OnImportSignUps", "import_sign_ups", games.sign_ups_pasted),
    ("OnDraw", "draw", games.undealt),
    ("OnAdjustSchedule", "adjust_schedule", games.overbooked),
    ("OnAcknowledge", "acknowledge", games.doubted),
    ("OnAcceptRuling", "accept_ruling", owing_a_post),
]
ODD_NAMES = ["007", 7, True, "#N/A", "𠮷野"]
ODD_TIMES = [datetime(2026, 1, 11, 20, 59, 59), date(2026, 1, 11), time(20, 30), "#REF!", 46033.5]


def clicked(windows, path, *macro, agrees=True):
    click = windows.call("clicking:click", path, agrees, *macro)
    assert (click["code"], click["faults"]) == (0, []), "\n".join(click["faults"])
    assert click["calls"] <= games.MOST_CALLS
    return click["book"]


def pressed(path, action, agrees=True):
    excel = Excel(path)
    excel.agrees = agrees
    excel.press(action)
    return snapshot(excel)


@pytest.mark.parametrize(("macro", "action", "game"), BUTTONS, ids=[action for _, action, _ in BUTTONS])
def test_a_button_in_a_workbook_from_another_machine(windows, folder, macro, action, game):
    path = games.made(folder, game())
    assert clicked(windows, path, macro) == pressed(path, action)


def test_every_button_is_clicked_here(tmp_path):
    macros = re.findall(r"Sub (On[A-Z]\w+)", modules_of(games.made(tmp_path, games.fresh()))["Buttons"])
    assert macros and [macro for macro in macros if f'"{macro}"' not in Path(__file__).read_text("utf-8")] == []


def test_no_in_the_real_dialog_leaves_the_round_open(windows, folder):
    path = games.made(folder, games.last_round_open())
    assert clicked(windows, path, "OnResolve", agrees=False) == pressed(path, "resolve", agrees=False)


def test_text_times_and_errors_cross_com_unchanged(windows, folder):
    path = games.made(folder, games.last_round_open())
    odd = [{"轮次": 6, "投票人": name, "时间": when} for name, when in zip(ODD_NAMES, ODD_TIMES, strict=True)]
    type_rows(path, "投票", odd)
    assert clicked(windows, path, "OnCheck") == pressed(path, "check")


def test_the_result_is_copied_to_the_real_clipboard_and_can_be_put_back(windows, folder, monkeypatch):
    path = games.made(folder, games.last_round_open())
    fengyun("resolve", path)
    copied = []
    monkeypatch.setattr(clipboard, "copy_text", copied.append)
    assert clicked(windows, path, "OnCopyNextPost") == pressed(path, "copy_next_post")
    assert [windows.call("desktop:paste").replace("\r\n", "\n")] == copied
    assert "枕流" in copied[0]

    fengyun("sent", path, fengyun("posts", path, "--json").json[0]["id"])
    assert clicked(windows, path, "OnUndoSent") == pressed(path, "undo_sent")


def test_export(windows, demo):
    clicked(windows, demo, "OnExportReview")
    assert "白方获胜" in sheet_text(demo.with_name("示例-复盘.xlsx"), "复盘")


def test_the_self_check_passes_and_is_copied(windows, demo):
    clicked(windows, demo, "OnSelfCheck")
    report = demo.with_name("风云自检.txt").read_text("utf-8-sig")
    assert windows.call("desktop:paste").splitlines() == report.splitlines()
    assert "全部通过" in report, report


def test_an_older_workbook_reaches_python_through_run_python(windows, demo):
    book = clicked(windows, demo, "RunPython", "from fengyun.macros.buttons import press; press('recompute')")
    assert book["front"] == "结果"
