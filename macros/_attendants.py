"""How a terminal and live Excel show the board's progress and put its questions."""

import mimetypes
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..workbook._actions.attendant import Attendant, Prompt
from ..workbook._storage.live.live_book import dialog_pages
from ..workbook._storage.live.survey import ON_MAC
from ._desk.programs import open_in_browser

if TYPE_CHECKING:
    import xlwings

_ESCAPE = 0x1B  # Windows' code for the key
_LONGEST_PROMPT = 255  # characters; beyond it InputBox shows nothing, and gives an error value


def in_a_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


@contextmanager
def _picture_shown(prompt: Prompt) -> Iterator[str]:
    """Gives where the picture is, for a machine that cannot open it."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder, f"captcha{mimetypes.guess_extension(prompt.picture_type)}")
        if prompt.picture:
            file.write_bytes(prompt.picture)
            open_in_browser(file)
        yield f"（{file}）" if prompt.picture else ""


class InTerminal(Attendant):
    """Ctrl+C stops it."""

    def tell(self, progress: str) -> None:
        if in_a_terminal():
            click.echo(progress, err=True)

    def ask(self, prompt: Prompt) -> str:
        if not in_a_terminal():
            return ""
        numbered = {str(number): choice for number, choice in enumerate(prompt.choices, 1)}
        menu = "".join(f"\n{number} {choice}" for number, choice in numbered.items())
        with _picture_shown(prompt) as where:
            typed = str(click.prompt(f"{prompt.text}{where}{menu}\n不答请直接回车", default="", show_default=False))
        return numbered.get(typed.strip(), "") if numbered else typed

    def stops_within(self, seconds: float) -> bool:
        try:
            return super().stops_within(seconds)
        except KeyboardInterrupt:
            return True


class InExcel(Attendant):
    def __init__(self, app: "xlwings.App") -> None:
        self._app, self._has_told = app, False

    def tell(self, progress: str) -> None:
        self._app.status_bar = progress if ON_MAC else f"{progress}（按住 Esc 停下）"
        self._has_told = True

    def finish(self) -> None:
        if self._has_told:
            self._app.status_bar = False

    def ask(self, prompt: Prompt) -> str:
        if prompt.choices:
            return self._choose(prompt.text, *prompt.choices)
        text, excel = prompt.text[-_LONGEST_PROMPT:], self._app.api
        with _picture_shown(prompt):
            typed = excel.input_box(prompt=text, title="风云") if ON_MAC else excel.InputBox(text, "风云")
        return str(typed or "")  # 取消 gives False

    def _choose(self, text: str, yes: str, no: str) -> str:
        *earlier, last = dialog_pages(text)
        for page in earlier:
            if self._app.alert(f"{page}\n（还有下一页）", "风云", "ok_cancel") != "ok":
                return ""
        button = self._app.alert(f"{last}\n\n是：{yes}\n否：{no}", "风云", "yes_no_cancel")
        return {"yes": yes, "no": no}.get(button, "")

    def stops_within(self, seconds: float) -> bool:
        end = time.monotonic() + seconds
        while not (is_down := _escape_is_down()) and time.monotonic() < end:
            time.sleep(0.1)
        return is_down


def _escape_is_down() -> bool:
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.user32.GetAsyncKeyState(_ESCAPE) & 0x8000)
    return False
