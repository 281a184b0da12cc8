"""Chromium copies a thread to the clipboard of its own X server, by hand and with the bookmarklet."""

import os
from datetime import datetime

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

from fengyun.workbook._importing import bookmarklet
from fengyun.workbook._storage.clipboard import copy_text, read_clipboard
from support import acting
from support.cli import fengyun
from support.forum import VOTE_THREAD, Board, own_display
from support.games import OPEN_VOTE, SEVEN, MemoryBook, found, sheets_of
from support.tools import need

NINE = datetime(2026, 1, 6, 21, 1)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Not headless, since that has a clipboard of its own."""
    options = webdriver.ChromeOptions()
    options.binary_location = need("chromium")
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync", "dev-shm-usage")
    flags = ["--no-first-run", "--ozone-platform=x11", f"--user-data-dir={tmp_path_factory.mktemp('chromium')}"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *(f"--disable-{what}" for what in quiet)]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    for flag in flags:
        options.add_argument(flag)
    with pytest.MonkeyPatch.context() as patch, own_display(patch):
        with webdriver.Chrome(options, webdriver.ChromeService(need("chromedriver"))) as driver:
            yield driver


def imported():
    book = MemoryBook(sheets_of("风云76", 名单=SEVEN, 进程=OPEN_VOTE))
    outcome = acting.import_ballots(book, NINE, [read_clipboard()])
    return [(row["投票人"], row["票一"], row["时间"].second) for row in book.rows("投票")], outcome.situation


def use_the_bookmark(browser):
    """Click a link with the bookmark's address, and give what its panel says in the end."""
    add_link = "Object.assign(document.body.appendChild(document.createElement('a')), arguments[0])"
    browser.execute_script(add_link, {"href": bookmarklet(), "id": "bookmark", "textContent": "书签"})
    browser.find_element(By.ID, "bookmark").click()
    WebDriverWait(browser, 30).until(lambda _: browser.find_elements(By.CSS_SELECTOR, "#fengyun-copy-thread button"))
    return browser.find_element(By.ID, "fengyun-copy-thread").text


def test_select_all_and_copy_keeps_exact_times_and_quotes(browser):
    when = '<span title="2026-1-6 20:58:07">3&nbsp;分钟前</span>'
    body = '<div class="quote"><blockquote>票戊<br><br>票己</blockquote></div>票丁<s>庚</s>'
    with Board([VOTE_THREAD[0], (2, "甲", when, body), VOTE_THREAD[2]]) as board:
        browser.get(board.address)
        browser.find_element(By.TAG_NAME, "body").send_keys(Keys.CONTROL, "a", "c")
        votes, assessment = imported()
    assert votes == [("甲", "丁", 7)]
    assert found(assessment, "doubtful-import") and found(assessment, "missing-floors")


def test_the_bookmark_gathers_every_page_behind_a_login(browser):
    with Board(VOTE_THREAD) as board:
        board.needs_login = True
        browser.get(f"{board.address}&page=3")
        assert "尚未登录" in use_the_bookmark(browser)
        browser.add_cookie({"name": "auth", "value": "1"})
        browser.get(f"{board.address}&page=3&authorid=2")
        if "已读完" in use_the_bookmark(browser):  # the click is too long ago for the browser to allow a copy
            browser.find_element(By.CSS_SELECTOR, "#fengyun-copy-thread button").click()
        assert "已复制 4 页，共 8 帖" in browser.find_element(By.ID, "fengyun-copy-thread").text
    votes, assessment = imported()
    assert votes == [(voter, "丁", n) for n, voter in enumerate("甲乙丙丁戊己庚", 2)]
    assert not found(assessment, "missing-floors")


def test_the_bookmark_copies_nothing_if_a_page_fails(browser):
    copy_text("原来的")
    with Board(VOTE_THREAD) as board:
        board.faults[3] = lambda request: request.send("", 502)
        browser.get(board.address)
        assert "读不了第 3 页" in use_the_bookmark(browser)
    assert read_clipboard().text == "原来的"


def test_the_command_gives_the_bookmarks_address(browser):
    assert fengyun("bookmarklet").out.strip() == bookmarklet()
    fengyun("bookmarklet", "--copy")
    assert read_clipboard().text == bookmarklet()
