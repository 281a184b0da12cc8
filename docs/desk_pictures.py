"""Remake the desk's pictures in docs/pictures/ from the demo game. Usage: python docs/desk_pictures.py

Needs Chromium and a Chinese font. The page is as wide as half a laptop's screen.
"""

import sys
import tempfile
from datetime import datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from pictures import PICTURES, fourth_evening

from fengyun.macros._desk.open_game import OpenGame
from fengyun.workbook._actions.creating import create
from support.browser import chromium, resize
from support.desk import Referee, served

POEM = "登高\n风急天高猿啸哀，渚清沙白鸟飞回。\n无边落木萧萧下，不尽长江滚滚来。\n"  # 杜甫
POEM += "万里悲秋常作客，百年多病独登台。\n艰难苦恨繁霜鬓，潦倒新停浊酒杯。\n——花心动"


def main(folder):
    create(folder / "第32届.xlsx", fourth_evening())
    game = OpenGame(folder / "第32届.xlsx", datetime(2026, 1, 9, 21, 1))
    with served() as desk, chromium(folder / "profile") as browser:
        desk.add(game)
        browser.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        resize(browser, 683, 880)
        browser.get(f"{desk.address}{game.id}/")
        referee = Referee(browser)
        referee.sees("已过", ".state")
        browser.save_screenshot(PICTURES / "desk.png")
        referee.press("1")
        referee.fill(出帖人="hxd", 目标="wlq")
        referee.insert("正文", POEM)
        referee.sees("出律", ".measure")
        referee.find("#form").screenshot(str(PICTURES / "desk-form.png"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
