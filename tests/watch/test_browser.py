"""The page in a real browser, opened from a file."""

import sys
import time
from itertools import count

import pytest
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from fengyun.engine._model.findings import Place
from fengyun.macros._desk.watch import Watcher
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._render.page import PageBuilder
from fengyun.workbook._render.web_page import pulse_script, web_page

HOSTILE = "</td></script><img src=x onerror=\"document.title='owned'\"> &amp; $title <!-- '"
POST = f"[b]第一轮[/b]\n\n  {HOSTILE}\t\\n😀"


def pages(text):
    home = PageBuilder("首页", [60])
    home.line("去看公告", link=Place("公告", "A150"))
    posts = PageBuilder("公告", [60])
    posts.line(text)
    posts.clip("纯文本", POST)
    posts.clip("BBCode", "另一份")
    for n in range(200):
        posts.line(f"第 {n} 行")
    return [home.build(), posts.build()]


def find(browser, selector):
    return browser.find_element("css selector", selector)


def click(browser, label):
    browser.find_element("xpath", f"//*[text()='{label}']").click()


def wait(browser, condition):
    WebDriverWait(browser, 20, 0.05, [WebDriverException]).until(lambda _: condition())


@pytest.fixture
def static(browser, tmp_path):
    file = tmp_path / "复盘.html"
    file.write_text(web_page(HOSTILE, pages(HOSTILE), live=False, notice=HOSTILE), encoding="utf-8")
    browser.get(file.as_uri())
    return browser


def test_players_text_stays_text(static):
    click(static, "公告")
    assert static.title == find(static, "#notice").text == HOSTILE
    assert HOSTILE in find(static, "main").text
    assert not static.find_elements("css selector", "img, script[src], link")


@pytest.mark.parametrize("has_clipboard_api", [True, False])
def test_a_button_copies_its_text_exactly(static, has_clipboard_api):
    if not has_clipboard_api:
        static.execute_script("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    click(static, "公告")
    for label, text in (("复制BBCode", "另一份"), ("复制纯文本", POST)):
        button = static.find_element("xpath", f"//button[text()='{label}']")
        button.click()
        wait(static, lambda button=button: button.text == "已复制")
        box = static.execute_script("return document.body.appendChild(document.createElement('textarea'))")
        box.send_keys(Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL, "v")
        assert box.get_property("value") == text
        static.execute_script("scrollTo(0, 0)")


def test_a_link_opens_its_tab_at_its_row(static):
    click(static, "去看公告")
    assert find(static, "[aria-selected=true]").text == "公告"
    assert static.execute_script("return scrollY") > 2000


def test_the_page_follows_saves_failures_and_the_end_of_the_watcher(browser, tmp_path):
    path = tmp_path / "第 32 届 #1 100%.xlsx"
    path.write_text("甲出局", encoding="utf-8")

    def compute():
        if not (text := path.read_text(encoding="utf-8")):
            raise UnusableError("是个空文件")
        return pages(text)

    clock = count(time.monotonic(), 2)

    def save(text):
        path.write_text(text, encoding="utf-8")
        watcher.step(next(clock))
        watcher.step(next(clock))

    watcher = Watcher(path, compute)
    browser.get(watcher.page.as_uri())
    click(browser, "公告")
    browser.execute_script("scrollTo(0, 900)")
    save("乙和丙出局")
    wait(browser, lambda: "乙和丙出局" in find(browser, "main").text and "算过" in find(browser, "#status").text)
    assert browser.execute_script("return scrollY") == 900

    save("")
    wait(browser, lambda: "是个空文件" in find(browser, "#notice").text)
    assert not find(browser, ".copy").is_displayed()
    save("丁出局")
    wait(browser, lambda: "丁出局" in find(browser, "main").text and find(browser, ".copy").is_displayed())
    assert not find(browser, "#stopped").is_displayed()

    watcher.stop()
    wait(browser, lambda: find(browser, "#stopped").is_displayed())
    Watcher(path, compute)
    wait(browser, lambda: not find(browser, "#stopped").is_displayed())


def test_the_page_notices_a_watcher_that_was_killed(browser, tmp_path):
    html = web_page("局", pages("甲"), live=True)
    (tmp_path / "局.html").write_text(html, encoding="utf-8")
    (tmp_path / "局.js").write_text(pulse_script(html, "算过", time.time() + 1), encoding="utf-8")
    browser.get((tmp_path / "局.html").as_uri())
    wait(browser, lambda: "已停止更新" in find(browser, "#stopped").text)
