"""login, logout, send and import --inbox, against the stand-in board."""

import io
from unittest import mock

import pytest

from fengyun.workbook._actions.creating import create
from support.board import PASSWORD
from support.board import board as board
from support.cli import fengyun, sheet_text
from support.games import SEVEN, sheets_of

NOW = ("--now", "2026-1-6 20:01")


@pytest.fixture
def path(tmp_path, board):
    path = tmp_path / "局.xlsx"
    create(path, sheets_of(名单=SEVEN, settings={"论坛版块": board.address}))
    for name in "甲乙丙丁戊己庚":
        board.join(name)
    return path


def log_in(path, password=PASSWORD, expect=0):
    with mock.patch("sys.stdin", io.StringIO(f"{password}\n")):
        return fengyun("login", path, "--user", "哨子", "--password-stdin", expect=expect)


def test_nothing_is_sent_without_a_login_and_a_yes(board, path):
    assert "错的" not in log_in(path, "错的", expect=2).err
    assert "还没有登录" in fengyun("send", path, "-y", *NOW, expect=2).err
    log_in(path)
    assert "私信给甲" in fengyun("send", path, *NOW, expect=2).out
    fengyun("logout", path)
    fengyun("send", path, "-y", *NOW, expect=2)
    assert not (board.threads or board.messages)


def test_sending_twice_sends_once_and_the_inbox_prints_what_got_no_row(board, path):
    log_in(path)
    for _ in range(2):
        fengyun("send", path, "-y", *NOW)
    assert len(board.received("甲")) == 1
    board.write("甲", "哨子", "托票 己")
    board.write("乙", "哨子", "几点截止？")
    board.advance(2)
    assert "几点截止？" in fengyun("import", path, "--inbox", "-y", *NOW).out
    assert "托票" in sheet_text(path, "投票")
