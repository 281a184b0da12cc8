"""The desk as the 风云 shortcut starts it, under Wine. This process plays the browser."""

import re

import httpx
from windows.wine import PATIENCE, until


def test_the_shortcut_opens_the_desk_which_waits_for_a_held_file(windows):
    windows.double_click(windows.shortcuts()[-1])
    with httpx.Client(base_url=windows.opened(), trust_env=False, timeout=PATIENCE) as browser:
        start = browser.get("").raise_for_status().text
        assert windows.path(windows.user / "Documents/风云") in start
        for file in re.findall(r'(?:href|src)="(/[^"]+/files/[^"]+)"', start) or ["no script or style"]:
            browser.get(browser.base_url.join(file)).raise_for_status()

        game = browser.base_url.join(browser.post("demo").json()["go"])
        demo = windows.user / "Documents/风云/风云示例.xlsm"
        assert "白方获胜" in browser.get(game).text
        browser.post(game.join("show/workbook")).raise_for_status()
        assert windows.opened() == windows.path(demo)
        with windows.holding(demo):
            assert browser.post(game.join("do/recompute")).json()["state"] == "waiting"
        assert browser.post(game.join("do/recompute")).json()["state"] == "done"
        assert windows.is_running("pythonw.exe")
        browser.post("quit")
    until(lambda: not windows.is_running("pythonw.exe"))


def test_a_refusal_to_start_is_shown_in_a_dialog(windows, folder):
    with windows.started(windows.program / "pythonw.exe", "-m", "fengyun_launcher", folder / "没有.xlsm") as launcher:
        assert "没有.xlsm" in windows.call("desktop:dismiss_dialog")
        assert launcher.wait(PATIENCE) == 2
