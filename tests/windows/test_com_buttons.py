"""Each button under Wine, from its VBA through cmd.exe and real COM, most against the same press in this process."""

import json
import re
from datetime import date, datetime, time
from pathlib import Path

import httpx
import pytest
from buttons import test_press as games
from buttons.test_board_buttons import game_on
from rules.test_last_clauses import FINAL, SEVEN
from windows.snapshot import snapshot
from windows.wine import PATIENCE

from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._storage import clipboard
from fengyun.workbook._storage.build.vba import modules_of
from support.board import CODE, PASSWORD
from support.board import board as board
from support.cli import fengyun, sheet_text, type_rows
from support.excel import Excel
from support.games import sheets_of
from support.online import PLAYERS
from support.outbox import FIRST_VOTE, TEN, THREE_ROUNDS


def owing_a_post():
    """A deciding round, in which the rules propose to put out a killer who wrote no post."""
    return sheets_of(名单=SEVEN, 进程=FINAL, 杀帖="轮次,出帖人,目标\n2,甲,丁")


BUTTONS = [
    ("OnRecompute", "recompute", games.last_round_open),
    ("OnImportBallots", "import_ballots", games.last_ballots_pasted),
    ("OnImportSignUps", "import_sign_ups", games.sign_ups_pasted),
    ("OnDraw", "draw", games.undealt),
    ("OnAdjustSchedule", "adjust_schedule", games.overbooked),
    ("OnAcknowledge", "acknowledge", games.doubted),
    ("OnAcceptRuling", "accept_ruling", owing_a_post),
]
ODD_NAMES = ["007", 7, True, "#N/A", "𠮷野"]
ODD_TIMES = [datetime(2026, 1, 11, 20, 59, 59), date(2026, 1, 11), time(20, 30), "#REF!", 46033.5]


class ExcelUnderWine:
    """The other end is `guest/clicking.py`."""

    def __init__(self, windows, process):
        self.windows, self.process = windows, process

    def do(self, *order):
        print(json.dumps(order, default=self.windows.path), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline() or pytest.fail(self.process.stderr.read()))

    def click(self, *macro, agrees=True, typing=()):
        click = self.do("click", macro, agrees, typing)
        assert (click["code"], click["faults"]) == (0, []), "\n".join(click["faults"])
        assert click["calls"] <= games.MOST_CALLS
        return click["book"]


class Twins:
    """One game, open under Wine and in this process. Each has a folder of its own, and so its own history."""

    def __init__(self, there, folders, sheets, ballots=()):
        paths = [games.made(folder, sheets) for folder in folders]
        if ballots:
            for path in paths:
                type_rows(path, "投票", ballots)
        self.there, self.here = there, Excel(paths[1])
        there.do("open", paths[0])

    def click(self, macro, action, agrees=True):
        self.here.agrees, self.here.dialogs = agrees, []
        self.here.press(action)
        seen = self.there.click(macro, agrees=agrees)
        assert seen == snapshot(self.here)
        return seen

    def select(self, sheet, row):
        self.here.select(sheet, row)
        self.there.do("select", sheet, row)


@pytest.fixture(scope="module")
def excel(windows):
    with windows.started(*windows.calling("clicking:obey")) as process:
        yield ExcelUnderWine(windows, process)
        process.communicate(timeout=PATIENCE)


@pytest.fixture
def twins(excel, folder, tmp_path):
    return lambda *game: Twins(excel, (folder, tmp_path), *game)


@pytest.mark.parametrize(("macro", "action", "game"), BUTTONS, ids=[action for _, action, _ in BUTTONS])
def test_a_button_in_a_workbook_from_another_machine(twins, macro, action, game):
    twins(game()).click(macro, action)


def test_every_button_is_clicked_here(tmp_path):
    macros = re.findall(r"Sub (On[A-Z]\w+)", modules_of(games.made(tmp_path, games.fresh()))["Buttons"])
    assert macros and [macro for macro in macros if f'"{macro}"' not in Path(__file__).read_text("utf-8")] == []


def test_text_times_and_errors_cross_com_unchanged(twins):
    odd = [{"轮次": 6, "投票人": name, "时间": when} for name, when in zip(ODD_NAMES, ODD_TIMES, strict=True)]
    twins(games.last_round_open(), odd).click("OnCheck", "check")


def test_a_round_is_closed_copied_and_taken_back_without_a_save(windows, twins, monkeypatch):
    game, copied = twins(sheets_of(名单=TEN, 进程=THREE_ROUNDS, 投票=FIRST_VOTE)), []
    monkeypatch.setattr(clipboard, "copy_text", copied.append)
    assert "没有结算" in game.click("OnResolve", "resolve", agrees=False)["message"]
    assert "已结算" in game.click("OnResolve", "resolve")["message"]
    game.click("OnCopyNextPost", "copy_next_post")
    assert [windows.call("desktop:paste").replace("\r\n", "\n")] == copied
    assert "第1轮结果" in copied[0]
    game.click("OnUndoSent", "undo_sent")
    game.click("OnReopen", "reopen")
    assert "已重新结算" in game.click("OnResolveAgain", "resolve_again")["message"]
    assert "已撤销" in game.click("OnUndo", "undo")["message"]
    assert game.click("OnHistory", "history")["front"] == "历史"
    game.select("历史", 5)
    assert "已恢复" in game.click("OnRestore", "restore")["message"]


def test_an_evening_on_the_board(windows, excel, board, folder):
    excel.do("open", game_on(board, folder))
    assert "登录页" in excel.click("OnLogIn")["message"]
    address, _, form = windows.opened().partition("#")
    with httpx.Client(base_url=address, trust_env=False, timeout=PATIENCE) as browser:
        fields = {"section": board.address, "user": "哨子", "password": PASSWORD, "security_answer": ""}
        assert form == "login" and "已用「哨子」登录" in browser.post("login", data=fields).json()["message"]
        browser.post(browser.base_url.join("../quit")).raise_for_status()

    excel.click("OnNextStep", agrees=False)
    assert not board.threads and not board.messages

    def only_the_first_post_has_a_captcha(request):
        board.captcha = not board.threads
        board.advance(1)

    board.hook = only_the_first_post_has_a_captcha
    seen = excel.click("OnSend", typing=[CODE])
    assert "该发的都发完了" in seen["message"]
    assert sum("图里的字" in dialog for dialog in seen["dialogs"]) == 1 and windows.opened().endswith("captcha.png")
    assert seen["status bar"][-1] is False and seen["status bar"][-2].endswith("正在发（按住 Esc 停下）")
    assert board.threads and all(board.received(name) for name in PLAYERS)

    board.write("庚", "哨子", "托票 癸")
    board.write("辛", "哨子", "几点截止？")
    board.advance(5)
    seen = excel.click("OnReadInbox")
    assert "已记上 1 条" in seen["message"] and "几点截止？\n\n是：" in seen["dialogs"][1]


def test_the_buttons_that_read_and_write_files_beside_the_workbook(excel, board, folder):
    path, other = game_on(board, folder), folder / "乙 传来的.xlsm"
    other.write_bytes(path.read_bytes())
    type_rows(other, "投票", [{"轮次": 1, "投票人": "庚", "票一": "癸"}])
    excel.do("open", path)
    assert f"已合并「{other.name}」" in excel.click("OnMerge")["message"]
    excel.click("OnExportCalendar")
    assert "BEGIN:VEVENT" in (folder / "局-日历.ics").read_text("utf-8")
    excel.click("OnNextGame")
    assert fengyun("next", folder / "局-下一局.xlsm", "--json").json["step"]


def test_the_demo_is_exported_and_passes_the_self_check(windows, excel, folder):
    excel.do("open", games.made(folder, demo_sheets()))
    excel.click("OnExportReview")
    assert "白方获胜" in sheet_text(folder / "局-复盘.xlsx", "复盘")
    excel.click("OnSelfCheck")
    report = (folder / "风云自检.txt").read_text("utf-8-sig")
    assert windows.call("desktop:paste").splitlines() == report.splitlines()
    assert "全部通过" in report, report


def test_an_older_workbook_reaches_python_through_run_python(excel, demo):
    excel.do("open", demo)
    assert excel.click("RunPython", "from fengyun.macros.buttons import press; press('recompute')")["front"] == "结果"
