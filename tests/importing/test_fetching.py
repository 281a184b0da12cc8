"""A thread read from its address, on a board that each test starts on loopback."""

import socket
import time
from datetime import datetime

import pytest

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._forum import addresses, fetching
from fengyun.workbook._storage import clipboard
from fengyun.workbook._storage.clipboard import Copied
from support import acting
from support.cli import fengyun, sheet_text, type_rows
from support.forum import LOGIN_WALL, VOTE_THREAD, Board, saved
from support.games import OPEN_VOTE, SEVEN, MemoryBook, found, rows_of, sheets_of

NINE = datetime(2026, 1, 6, 21, 1)
FIRST = "forum.php?mod=viewthread&tid=77&from=fengyun"


@pytest.fixture
def board():
    with Board(VOTE_THREAD) as board:
        yield board


@pytest.fixture
def book(board):
    book = MemoryBook(sheets_of("风云76", 名单=SEVEN, 进程=OPEN_VOTE))
    book.type("进程", 1, 投票楼=board.address)
    return book


def test_one_click_reads_every_page_and_nothing_else_fetches(board, book):
    acting.recompute(book, NINE)
    acting.preview(book, NINE)
    assert board.requests == []
    outcome = acting.import_ballots(book, NINE, or_clipboard=True)
    assert [row["投票人"] for row in book.rows("投票")] == list("甲乙丙丁戊己庚")
    assert [cookie for _, cookie in board.requests] == [None, *["sid=1"] * 6]
    assert not found(outcome.situation, "missing-floors")


@pytest.mark.parametrize(
    ("copied", "first"),
    [
        ("forum.php?mod=viewthread&tid=77&page=3&authorid=5&ordertype=1#pid9", FIRST),
        ("forum.php?mod=viewthread&action=printable&tid=77", FIRST),
        ("forum.php?mod=redirect&goto=findpost&ptid=77&pid=9", FIRST),
        ("bbs/archiver/?tid-77.html&page=2", f"bbs/{FIRST}"),
        ("viewthread.php?tid=77&page=2", "viewthread.php?tid=77"),
        ("thread-77-3-1.html", FIRST),
        ("thread-77-2.html", FIRST),
    ],
)
def test_any_view_of_the_thread_is_read_from_its_first_floor(board, copied, first):
    assert len(fetching.from_address(f"{board.root}/{copied}")) == 4
    assert board.requests[0][0] == f"/{first}"


def test_a_board_without_the_usual_address_is_read_as_written(board):
    board.faults[1] = lambda request: request.send(board.page(1), 404 if "forum.php" in request.path else 200)
    board.pages = board.pages[:1]
    assert len(fetching.from_address(f"{board.root}/thread-77-3-1.html")) == 1
    assert board.requests[1][0] == "/thread-77-1-1.html"


def dripping(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nX: ")
    for _ in range(200):
        request.wfile.write(b"x")
        time.sleep(0.05)


FAULTS = {
    "尚未登录": lambda request: request.send(LOGIN_WALL),
    "错误 502": lambda request: request.send("", 502),
    "可能需要登录或验证": lambda request: request.send("<html><body>请输入验证码</body></html>"),
    "中途断了": lambda request: request.send("<html>", **{"Content-Length": 999}),
    "一半": lambda request: request.send(request.server.page(3)[:-80]),
    "绕回": lambda request: request.send(request.server.page(1)),
    "不停地跳转": lambda request: request.send("", 302, Location=request.path),
    "别的地址": lambda request: request.send("", 302, Location="http://["),
    "太大": lambda request: request.send("a" * 5_000_001),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_page_that_fails_is_named_and_nothing_is_imported(board, book, cause):
    board.faults[3] = FAULTS[cause]
    with pytest.raises(UnusableError, match=f"第 [34] 页.*{cause}.*什么也没有导入"):
        acting.import_ballots(book, NINE)
    assert not book.pages


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("MOST_PAGES", 2, "超过了 2 页"), ("MOST_BYTES", 999, "太大"), ("MOST_SECONDS", 0.5, "太久")],
)
def test_the_limits_hold_for_the_whole_thread(board, monkeypatch, limit, value, cause):
    board.faults[4] = dripping
    monkeypatch.setattr(fetching, limit, value)
    with pytest.raises(UnusableError, match=cause):
        fetching.from_address(board.address)


@pytest.mark.parametrize("by_link", [False, True])
def test_neither_a_redirect_nor_a_link_leads_to_another_server(board, by_link):
    with Board(VOTE_THREAD) as other:
        page = saved(*VOTE_THREAD[2:4], footer=f'<a class="nxt" href="{other.address}">下一页</a>')
        board.faults[2] = lambda request: request.send(page, 200 if by_link else 302, Location=other.address)
        with pytest.raises(UnusableError, match="别的地址"):
            fetching.from_address(board.address)
        assert other.requests == []


def test_a_dead_board_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # taken, but not listening
        with pytest.raises(UnusableError, match="连不上"):
            fetching.from_address(f"http://127.0.0.1:{ours.getsockname()[1]}/thread-77-1-1.html")


@pytest.mark.parametrize("address", ["file:///thread-77-1-1.html", "http://", "http://[", "第一轮投票楼"])
def test_what_is_no_web_address_is_refused(address):
    with pytest.raises(UnusableError, match="不是网址"):
        addresses.first_page(address)


def test_behind_a_login_the_button_takes_the_copied_thread_and_says_so(board, book, monkeypatch):
    board.needs_login = True
    monkeypatch.setattr(clipboard, "read_clipboard", lambda: Copied(saved(*VOTE_THREAD), "文字"))
    message = acting.import_ballots(book, NINE, or_clipboard=True).message
    assert "尚未登录" in message and "改读了剪贴板" in message
    assert len(book.rows("投票")) == 7


def test_the_address_outranks_a_copied_thread_but_a_machines_table_comes_too(book, monkeypatch):
    monkeypatch.setattr(clipboard, "read_clipboard", lambda: Copied(saved((2, "甲", "2026-1-5 20:00:02", "票戊"))))
    assert "待核对 0" in acting.import_ballots(book, NINE, or_clipboard=True).message
    monkeypatch.setattr(clipboard, "read_clipboard", lambda: Copied(text="投票人\t票一\t时间\n甲\t丁\t20:00:02"))
    acting.import_ballots(book, NINE, or_clipboard=True)
    assert [row["方式"] for row in book.rows("投票")] == ["投票机", *["版面"] * 6]


def test_the_command_takes_an_address_or_the_clipboard(board, tmp_path, monkeypatch):
    path, now = tmp_path / "game.xlsx", ("--now", "2026-1-6 21:01")
    fengyun("new", path, "--rules", "风云76", "--start", "2026-1-6")
    type_rows(path, "名单", rows_of(SEVEN))
    board.needs_login = True
    assert "尚未登录" in fengyun("import", path, board.address, *now, expect=2).err
    assert "没有文字" in fengyun("import", path, "--clipboard", *now, expect=2).err
    board.needs_login = False
    monkeypatch.setattr(clipboard, "read_clipboard", lambda: Copied(text=board.address))
    assert "已导入 7" in fengyun("import", path, "--clipboard", *now).out
    assert "重复 7" in fengyun("import", path, board.address, *now).out
    assert "庚" in sheet_text(path, "投票")
    assert "哨子的工作簿" in fengyun("import", path, path, *now, expect=2).err


def test_an_address_may_hold_a_machines_table_but_not_just_anything(board, book):
    table = "<table><tr><td>投票人</td><td>票一</td><td>时间</td></tr><tr><td>甲</td><td>丁</td><td>20:00:02</td></tr>"
    board.faults[1] = lambda request: request.send(f"<html>{table}</table></html>")
    assert "已导入 1" in acting.import_ballots(book, NINE).message
    board.faults[1] = FAULTS["可能需要登录或验证"]
    with pytest.raises(UnusableError, match="可能需要登录或验证"):
        acting.import_ballots(book, NINE)
