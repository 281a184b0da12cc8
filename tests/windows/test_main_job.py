"""A referee's evening with the installed program, under Wine."""

import json
import re

import pytest
from buttons.test_board_buttons import game_on

from support.board import PASSWORD
from support.board import board as board
from support.cli import fengyun, sheet_text
from support.forum import copied, saved
from support.online import PLAYERS
from support.simulation import NAMES

REPORT = "我来报道，" + "江湖夜雨十年灯。" * 40  # the line is 黄庭坚's


def state(windows, book):
    return json.loads(windows.fengyun("check", book, "--json").out)


def page(folder, posts):
    """A thread of posts given as (author, time, body), below the referee's own."""
    path = folder / "帖子.html"
    posts = [("哨子", "2026-1-4 09:00:01", "请跟帖"), *posts]
    path.write_text(saved(*((floor, *post) for floor, post in enumerate(posts, 1))), "utf-8")
    return path


def test_from_a_new_game_to_the_first_result(windows, folder):
    book = folder / "第77届 & 续.xlsm"
    windows.fengyun("new", book, "--rules", "风云76", "--start", "2026-1-6")
    reports = [(name, f"2026-1-4 10:{n:02}:30", REPORT) for n, name in enumerate(NAMES)]
    windows.call("desktop:copy_page", page(folder, reports))
    windows.fengyun("import", book, "--clipboard", "--sign-ups")
    assert re.search("[0-9a-f]{64}", windows.fengyun("draw", book, "--seed", "a seed nobody would guess").out)

    ballots = [(name, f"2026-1-6 20:{n:02}:30", f"投 {NAMES[name == NAMES[0]]}") for n, name in enumerate(NAMES)]
    (folder / "帖子.txt").write_text(copied(*((floor, *post) for floor, post in enumerate(ballots, 2))), "utf-8")
    windows.call("desktop:copy_text", folder / "帖子.txt")
    windows.fengyun("import", book, "--clipboard")
    windows.fengyun("resolve", book, "-y")
    first = state(windows, book)["rounds"][0]
    assert first["closed"] and len(first["votes"]) == len(NAMES)
    assert NAMES[0] in [out["player"] for out in first["out"]]
    assert list((folder / "风云备份").iterdir())

    due = json.loads(windows.fengyun("posts", book, "--json").out)
    assert any(NAMES[0] in post["text"] for post in due)
    windows.fengyun("sent", book, due[0]["id"])
    assert json.loads(windows.fengyun("posts", book, "--json").out) == due[1:]


def test_logging_in_sending_undoing_and_a_calendar(windows, board, folder):
    book = game_on(board, folder)
    windows.fengyun("login", book, "--user", "哨子", "--password-stdin", typed=f"{PASSWORD}\n")
    assert list(windows.user.glob("AppData/Roaming/fengyun/boards/*.json"))
    assert "该发的都发完了" in windows.fengyun("send", book, "-y").out
    assert board.threads and all(board.received(name) for name in PLAYERS)

    board.write("庚", "哨子", "托票 癸")
    board.advance(5)
    windows.fengyun("import", book, "--inbox", "-y")
    assert "癸" in sheet_text(book, "投票")
    windows.fengyun("undo", book, "-y")
    assert "癸" not in sheet_text(book, "投票")
    assert fengyun("posts", book, "--json").json == []  # what was sent stays sent

    windows.fengyun("calendar", book)
    assert "DTSTART:20260106T130000Z" in book.with_name("局-日历.ics").read_text("utf-8")


@pytest.mark.parametrize("may_delete", [False, True], ids=["as Excel does", "on OneDrive"])
def test_a_file_held_open_is_read_and_not_written(windows, demo, may_delete):
    before, neighbours = demo.read_bytes(), set(demo.parent.iterdir())
    with windows.holding(demo, may_delete=may_delete):
        assert state(windows, demo)["winner"] == "白"
        assert "关闭" in windows.fengyun("reopen", demo, "-y", expect=2).err
        assert demo.read_bytes() == before
        assert {path for path in demo.parent.iterdir() if path.is_file()} == neighbours
    windows.fengyun("reopen", demo, "-y")
    assert state(windows, demo)["winner"] is None


def test_doctor_finds_nothing_wrong(windows, demo):
    assert "问题" not in windows.fengyun("doctor", demo, "--no-relink").out


def test_watch_gives_its_page_to_the_browser(windows, demo):
    windows.fengyun("watch", demo, "--once")
    (page,) = demo.parent.glob("*.html")
    assert windows.opened() == windows.path(page)


def test_a_pandas_view_says_how_to_get_pandas(windows, demo):
    script = "import sys; from fengyun.workbook import check; check(sys.argv[1]).crosstab()"
    complaint = windows.run(windows.python, "-c", script, demo, expect=1).err
    assert complaint.rstrip().endswith(f'"{windows.path(windows.python)}" -m pip install pandas')
