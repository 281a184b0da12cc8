"""Logging in, and what is kept of it."""

import logging
import os
import subprocess
import sys

import pytest

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._forum.addresses import Section, section_of
from fengyun.workbook._forum.board_errors import Challenge, Puzzle, Refused, SessionExpired, Unreachable
from fengyun.workbook._forum.board_forms import Answer
from fengyun.workbook._forum.inbox_pages import conversations
from fengyun.workbook._forum.logging_in import log_in
from fengyun.workbook._forum.session import Account, Session
from support.board import PASSWORD, PICTURE, QUESTION, RIGHT
from support.board import board as board


def attempt(board, password=PASSWORD, **more):
    """Each with a session of its own, as each request to the desk has."""
    return log_in(Session(board.section), "哨子", password, **more)


@pytest.mark.parametrize(
    "path",
    [
        "forum.php?mod=forumdisplay&fid=42&page=3#top",
        "forum-42-2.html",
        "archiver/?fid-42.html",
        "forum.php?mod=post&action=newthread&fid=42",
    ],
)
def test_a_sections_address_gives_its_board(path):
    section = section_of(f" https://BBS.example.com/bbs/{path} ")
    assert (section, section.host) == (Section("https://bbs.example.com/bbs/", 42), "bbs.example.com")


@pytest.mark.parametrize(
    "address", ["https://example.com/thread-7-1-1.html", "风云版", "https://a:b@example.com/?fid=2"]
)
def test_any_other_address_is_refused(address):
    with pytest.raises(UnusableError, match=r"不是.*网址"):
        section_of(address)


@pytest.mark.parametrize("charset", ["utf-8", "gbk"])
def test_a_login_is_kept_for_him_alone_without_the_password_until_he_logs_out(board, tmp_path, caplog, charset):
    board.charset = charset
    with caplog.at_level(logging.DEBUG):
        assert attempt(board) == Session(board.section).account == Account("哨子", 1)
    [kept] = tmp_path.rglob("*.json")
    assert os.name == "nt" or kept.stat().st_mode & 0o777 == 0o600
    assert "pass" not in kept.read_text() + caplog.text
    assert Session(Section("http://127.0.0.1:1/", 2)).account is None
    Session(board.section).log_out()
    assert not kept.exists() and Session(board.section).account is None


def test_asking_who_is_logged_in_loads_nothing_slow(tmp_path):
    script = (
        "import sys; from fengyun.workbook._forum import addresses, session;"
        "session.Session(addresses.Section('http://127.0.0.1:1/', 2)).account;"
        "sys.exit(bool({'httpx', 'bs4', 'truststore'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0


def test_a_damaged_file_is_no_login(board, tmp_path):
    attempt(board)
    next(tmp_path.rglob("*.json")).write_text("[1")
    assert Session(board.section).account is None


def test_a_wrong_password_or_security_answer_gets_the_boards_words(board):
    board.security[1] = (3, "扬州")
    with pytest.raises(Refused, match="还可以尝试"):
        attempt(board, "wrong")
    with pytest.raises(Refused, match="安全提问"):
        attempt(board)
    assert attempt(board, security=(3, "扬州")).uid == 1


def test_a_dropped_login_carries_no_password(board):
    board.drop("before")
    with pytest.raises(Unreachable) as failure:
        attempt(board)
    assert failure.value.__context__.__context__ is None and "pass" not in repr(failure.value)


def test_a_captcha_and_a_question_are_shown_and_answered_in_a_later_call(board):
    board.captcha = board.question = True
    with pytest.raises(Challenge) as first:
        attempt(board)
    assert vars(first.value) == {"picture": PICTURE, "picture_type": "image/png", "question": QUESTION, "again": False}
    assert all(request.method == "GET" for request in board.requests)
    with pytest.raises(Challenge) as second:
        attempt(board, answer=Answer("XXXX", RIGHT.question))
    assert second.value.again
    assert attempt(board, answer=RIGHT).uid == 1


def test_a_captcha_that_comes_only_after_the_password(board):
    board.late_captcha = True
    with pytest.raises(Challenge):
        attempt(board)
    assert attempt(board, answer=RIGHT).uid == 1


def test_a_puzzle_is_named(board):
    board.puzzle = True
    with pytest.raises(Puzzle, match="复制"):
        attempt(board)


def test_another_account_can_take_over(board):
    board.session("哨子")
    assert board.session("副哨").account == Session(board.section).account == Account("副哨", 2)


def test_no_login_and_an_expired_one_ask_for_a_login(board):
    with pytest.raises(SessionExpired, match="还没有登录"):
        conversations(Session(board.section), board.now)
    session = board.session()
    board.expire()
    with pytest.raises(SessionExpired, match="过期"):
        conversations(session, board.now)
    assert conversations(board.session(), board.now) == []
