"""The history of a real file: from the commands and the buttons, after a kill, and with released versions' backups."""

import os
import shutil
import sys
from functools import cache
from itertools import count

import pytest

from fengyun.workbook._actions import going_back, pages_of
from fengyun.workbook._actions.creating import create
from fengyun.workbook._sheets.reverting import plain
from fengyun.workbook._situation.situation import read_situation
from fengyun.workbook._storage.build.new_workbook import build
from fengyun.workbook._storage.disk import BACKUP_FOLDER
from fengyun.workbook._storage.file_book import FileBook
from fengyun.workbook._storage.kept_states import History
from support import acting
from support.cli import fengyun
from support.excel import Excel
from support.games import NOWHERE, sheets_of
from support.outbox import FIRST_VOTE, TEN, THREE_ROUNDS

SHEETS = sheets_of(名单=TEN, 进程=THREE_ROUNDS, 投票=FIRST_VOTE)


@cache
def built():
    return build(SHEETS, pages_of(SHEETS, NOWHERE), macros=True)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "局.xlsm").write_bytes(built())
    return tmp_path / "game" / "局.xlsm"


def inputs(book):
    return {name: grid.rows for name, grid in plain(book.read()).items() if name != "存档"}


def test_the_commands(path):
    path.chmod(0o600)
    start = inputs(FileBook(path))
    assert fengyun("history", path, "--json").json == []
    fengyun("resolve", path, "--now", "2026-1-6 21:02")
    closed = inputs(FileBook(path))
    assert fengyun("history", path, "--json").json == [
        {"id": "1", "time": "2026-01-06 21:02:00", "title": "最早的样子"}
    ]
    assert "已撤销「1月6日 21:02 结算第1轮」" in fengyun("undo", path).out and inputs(FileBook(path)) == start
    assert "2　1月6日 21:02 结算第1轮\n　　「进程」改回 1 行（第 3 行已结算：空 → 是）" in fengyun("history", path).out
    assert fengyun("restore", path, "2").code == 0 and inputs(FileBook(path)) == closed
    assert os.name != "posix" or {file.stat().st_mode & 0o077 for file in History(path).folder.iterdir()} == {0}


def test_the_buttons(path):
    excel = Excel(path)
    excel["名单"]["E3"] = "还没保存"
    start = inputs(excel.live())
    excel.press("resolve")
    closed = inputs(excel.live())
    excel.press("undo")
    assert inputs(excel.live()) == start
    excel.press("history")
    assert excel.book.front == "历史" and "结算第1轮" in excel["历史"]["B5"]
    excel.select("历史", 1)
    excel.press("restore")
    assert "选定一条" in excel.dialogs[-1]
    excel.select("历史", 5)
    excel.press("restore")
    assert inputs(excel.live()) == closed
    assert [state.label.found for state in History(path).states()] == [False, False, False, True]
    assert "older-copy" in {finding.code for finding in read_situation(FileBook(path)).critical}  # nothing was saved


def test_a_released_versions_backup_is_listed_and_restored_and_damage_is_passed_over(path):
    start = inputs(FileBook(path))
    acting.resolve(FileBook(path), bool)
    (path.parent / BACKUP_FOLDER / "局 备份007 01月06日21时03分.xlsm").write_bytes(built())
    (path.parent / BACKUP_FOLDER / "局 备份008 01月06日21时04分.xlsm").write_bytes(b"PK")
    first = History(path).state(1).file
    first.write_bytes(first.read_bytes()[:-9])
    assert [state["id"] for state in fengyun("history", path, "--json").json] == ["b7"]
    assert fengyun("restore", path, "b7").code == 0 and inputs(FileBook(path)) == start


def test_a_new_game_under_a_deleted_ones_name_has_its_own_history(path):
    acting.resolve(FileBook(path), bool)
    path.unlink()
    create(path, SHEETS)
    assert not list(History(path).states()) and list(path.parent.rglob("*.state"))


def killed_at(point, path, action):
    """Run the action in a child that dies, with no clearing up, just before its nth change to the disk."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] != 0
    changes = count(1)

    def die(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in ("os.rename", "os.remove")) and next(changes) == point:
            os._exit(9)

    sys.addaudithook(die)
    try:
        acting.run(FileBook(path), action)
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    "action", [going_back.undo, lambda game: going_back.restore(game, "1")], ids=["undo", "restore"]
)
def test_a_kill_at_any_point_leaves_the_file_whole_and_the_history_usable(path, tmp_path, action):
    start = inputs(FileBook(path))
    acting.resolve(FileBook(path), bool)
    closed, outcomes = inputs(FileBook(path)), []
    for point in count(1):
        copy = shutil.copytree(path.parent, tmp_path / str(point)) / path.name
        if not killed_at(point, copy, action):
            break
        outcomes.append(inputs(FileBook(copy)))
        game = read_situation(FileBook(copy))
        assert "older-copy" not in {finding.code for finding in game.findings}
        assert all(state.sheets for state in History(copy).states())
        again = action if outcomes[-1] == closed else lambda game: going_back.restore(game, "2")
        assert acting.run(FileBook(copy), again).done
        assert inputs(FileBook(copy)) == (start if again is action else closed)
    assert start in outcomes and closed in outcomes and all(each in (start, closed) for each in outcomes)
