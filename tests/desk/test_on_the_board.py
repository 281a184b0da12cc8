"""Logging in, sending and the inbox, through the page, against the stand-in board."""

import time
from datetime import timedelta

import pytest
from selenium.webdriver import Keys

from fengyun.workbook._actions.creating import create
from support.board import CODE, PASSWORD
from support.board import board as board
from support.games import EVENING, SEVEN, sheets_of

NAMES = "甲乙丙丁戊己庚"


@pytest.fixture
def path(tmp_path, board):
    path = tmp_path / "局.xlsx"
    schedule = "轮次,截止时间,每人票数,票出人数\n1,2026-01-06 21:00:00,1,1\n2,2026-01-07 21:00:00,1,1"
    create(path, sheets_of(名单=SEVEN, 进程=schedule))
    board.now = (EVENING - timedelta(hours=5)).replace(tzinfo=board.zone)
    for name in NAMES:
        board.join(name)
    return path


def log_in(referee, board, password=PASSWORD):
    referee.fill(论坛版块=board.address, 用户名="哨子", 密码=password)
    referee.sees(board.section.host, "#form")
    referee.click("登录")


def answer_the_captcha(referee):
    referee.sees("图里的字", "#prompt")
    assert referee.find("#prompt img").get_attribute("src").startswith("data:image/png")
    referee.press(CODE, Keys.ENTER)


def test_a_login_keeps_no_password_and_one_yes_sends_what_is_due(at_the_game, board, path):
    referee = at_the_game
    referee.click("登录论坛")
    log_in(referee, board, "错的")
    referee.until(lambda: referee.text("#form .problem"))
    board.captcha = True
    log_in(referee, board)
    answer_the_captcha(referee)
    referee.sees("已用「哨子」登录", "#toast")
    assert not referee.text("#form")
    assert "pass" not in referee.browser.execute_script("return JSON.stringify(sessionStorage)")
    assert not any(b"=pass" in file.read_bytes() for file in path.parent.rglob("*") if file.is_file())

    referee.click("发到论坛")
    referee.sees("私信给甲", "#question")
    assert not board.threads
    referee.click("确定")
    referee.sees("图里的字", "#prompt")
    board.captcha = False
    answer_the_captcha(referee)
    referee.sees("该发的都发完了", "#toast")
    assert [len(board.received(name)) for name in NAMES] == [1] * len(NAMES)


def test_it_looks_at_the_inbox_by_itself_while_a_spreadsheet_has_the_file(at_the_game, desk, board, path, monkeypatch):
    referee, marker = at_the_game, path.with_name(f"~${path.name}")
    referee.click("登录论坛")
    log_in(referee, board)
    referee.sees("已用「哨子」登录", "#toast")
    board.write("甲", "哨子", "托票 己")
    board.write("乙", "哨子", "<b>哨子</b>，几点截止？")
    board.advance(2)
    marker.touch()
    monkeypatch.setattr(time, "time", lambda clock=time.time: clock() + 600)
    desk.tick()
    referee.sees("<b>哨子</b>，几点截止？", "#inbox")
    assert "2 条私信" in referee.browser.title
    marker.unlink()
    referee.click("记上", "#inbox")
    referee.sees("已有 1 人投票", "#count")
    referee.click("知道了", "#inbox")
    referee.until(lambda: not referee.text("#inbox"))
