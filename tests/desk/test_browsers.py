"""Browsers other than today's Chromium, and windows smaller than a screen."""

import re
from datetime import datetime

import pytest

from fengyun.templates import FOLDER
from support.browser import resize
from support.cli import type_rows
from support.desk import set_clock

AFTER_CHROMIUM_86 = re.compile(
    r":is\(|:where\(|\binset:|(padding|margin|border)-(block|inline):|aspect-ratio|\d[dsl]vh|@layer|@container|color-mix"
    r"|randomUUID|structuredClone|\.at\(-?\d|\.findLast|\.toSorted|\.toReversed|Object\.(hasOwn\(|groupBy)|checkVisibility"
    r"|AbortSignal\.timeout\(|withResolvers|popover|\binert\b|:not\([^()]*[, ]|^await ",
    re.MULTILINE,
)


def test_the_pages_use_none_of_the_usual_things_that_chromium_86_lacks():
    files = [path for path in FOLDER.rglob("*") if path.suffix in (".js", ".css", ".html")]
    found = [(path.name, use[0]) for path in files for use in AFTER_CHROMIUM_86.finditer(path.read_text("utf-8"))]
    assert files and not found


def test_only_an_older_browser_is_told_which_to_use(at_the_game):
    referee, browser = at_the_game, at_the_game.browser
    assert not browser.find_elements("id", "too-old")
    source = {"source": "delete Element.prototype.replaceChildren"}
    script = browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", source)
    try:
        browser.refresh()
        referee.sees("Edge", "#too-old")
    finally:
        browser.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
        referee.script_errors()


def test_safaris_enter_that_confirms_pinyin_neither_picks_nor_moves_on(at_the_game):
    referee = at_the_game
    referee.press("3")
    field = referee.field("投票人")
    field.send_keys("qsk")
    enter = "new KeyboardEvent('keydown', {key: 'Enter', keyCode: 229, bubbles: true, cancelable: true})"
    referee.browser.execute_script(f"arguments[0].dispatchEvent({enter})", field)
    assert field.get_property("value") == "qsk" and referee.browser.switch_to.active_element == field


@pytest.mark.parametrize("size", [(683, 620), (1366, 620)])
def test_every_entry_of_a_long_folder_can_be_clicked(referee, desk, tmp_path, size):
    for number in range(40):
        (tmp_path / f"第{number:02}届.xlsx").touch()
    resize(referee.browser, *size)
    referee.browser.get(desk.address)
    referee.click("打开别的文件…")
    referee.sees("第39届", "#browser")
    covered = """return [...document.querySelectorAll(".listing button")].filter(entry => {
        entry.scrollIntoView({block: "nearest"});
        const box = entry.getBoundingClientRect();
        return !entry.contains(document.elementFromPoint(box.x + 20, box.y + box.height / 2));
    }).map(entry => entry.innerText)"""
    assert referee.browser.execute_script(covered) == []


def test_at_half_a_laptop_screen_those_who_have_not_voted_are_seen_with_the_button(at_the_game, desk, path):
    referee, voters = at_the_game, {"甲": "己", "乙": "己", "丙": "庚", "己": "甲", "庚": "乙", "长亭柳": "丙"}
    resize(referee.browser, 683, 620)
    ballots = [{"轮次": 1, "时间": f"19:0{n}:05", "投票人": a, "票一": b} for n, (a, b) in enumerate(voters.items())]
    type_rows(path, "投票", ballots)
    type_rows(path, "杀帖", [{"轮次": 1, "出帖人": "甲", "目标": "庚", "正文": "花心动"}])
    set_clock(desk, datetime(2026, 1, 6, 21, 1))
    referee.until(lambda: referee.step() == "close" and "青衫客" in referee.text(".absent"))
    bottom = "return document.querySelector(arguments[0]).getBoundingClientRect().bottom"
    assert all(referee.browser.execute_script(bottom, part) < 620 for part in (".next", ".absent"))
