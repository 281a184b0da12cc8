"""A desk served on loopback, and a referee who works its page with mouse and keyboard."""

import socket
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from selenium.common.exceptions import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from fengyun.macros._desk.desk_state import Desk
from fengyun.macros._desk.server import listen

from .browser import wait

CONTROL = Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL


@contextmanager
def served(now=None):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        desk = Desk(listener.getsockname()[1], "the-key", now)
        stop = listen(desk, listener)
        try:
            yield desk
        finally:
            stop()


def set_clock(desk, now):
    desk.now = now
    for game in desk.games.values():
        with game._viewing:  # or a read that is under way would stand, with the old time
            game.now = now
            game.read_again()


class Referee:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector="body"):
        """What can be seen of it; nothing if it is not there."""
        script = "const e = document.querySelector(arguments[0]); return e?.checkVisibility() ? e.innerText : ''"
        return self.browser.execute_script(script, selector)

    def sees(self, words, selector="body"):
        self.until(lambda: words in self.text(selector))

    def until(self, condition):
        try:
            return wait(self.browser, condition)
        except TimeoutException:
            raise AssertionError(f"waited in vain; the page reads: {' | '.join(self.text().splitlines())}") from None

    def control(self, label, within=""):
        """The visible button, link or label with these words, in the dialog if one is open."""
        script = """
            const [label, within] = arguments, dialog = [...document.querySelectorAll("dialog[open]")].pop();
            const scope = dialog || document.querySelector(within || "body");
            const words = e => e.innerText.replace(/^\\d(?=\\D)/, "").trim().split("\\n")[0];
            const found = [...scope.querySelectorAll("button, a, label, summary")];
            const control = found.find(e => e.checkVisibility({visibilityProperty: true}) && words(e) === label);
            control?.scrollIntoView({block: "center"});
            return control"""
        return self.browser.execute_script(script, label, within)

    def click(self, label, within=""):
        self.until(lambda: (control := self.control(label, within)) and (control.click() or True))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def chord(self, key):
        ActionChains(self.browser).key_down(CONTROL).send_keys(key).key_up(CONTROL).perform()

    def field(self, label):
        return self.browser.find_element("id", self.until(lambda: self.control(label)).get_attribute("for"))

    def fill(self, **typed):
        for label, text in typed.items():
            field = self.field(label)
            if field.tag_name == "select":
                Select(field).select_by_visible_text(text)
            else:
                field.clear()
                field.send_keys(text, Keys.TAB)

    def insert(self, label, text):
        """As a paste does, in one go."""
        script = "arguments[0].focus(); document.execCommand('insertText', false, arguments[1])"
        self.browser.execute_script(script, self.field(label), text)

    def step(self):
        return self.browser.execute_script("return document.querySelector('[data-step]')?.dataset.step")

    def copy_and_paste(self, html):
        """Select all of a page in another tab, copy it, come back and paste."""
        own = self.browser.current_window_handle
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "thread.html")
            page.write_text('<meta charset="utf-8">' + html, "utf-8")
            self.browser.switch_to.new_window("tab")
            self.browser.get(page.as_uri())
            self.chord("a")
            self.chord("c")
            self.browser.close()
        self.browser.switch_to.window(own)
        self.chord("v")

    def clipboard(self):
        box = self.browser.execute_script("return document.body.appendChild(document.createElement('textarea'))")
        box.send_keys(CONTROL, "v")
        return self.browser.execute_script("arguments[0].remove(); return arguments[0].value", box)

    def script_errors(self):
        return [entry["message"] for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]
