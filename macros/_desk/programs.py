"""Handing a page or a file to the program that the referee uses for it."""

import os
import subprocess
import sys
import threading
import webbrowser
from pathlib import Path

from ...workbook._errors import UnusableError


def open_in_browser(page: Path | str, *, wait: bool = False) -> None:
    """`page` is a file or an address. Some browsers do not return until they are closed, so this waits only if told."""
    if sys.platform == "win32":
        # Windows does not decode a file URL, and the page's name is Chinese, so it gets the path itself.
        try:
            os.startfile(page)
        except OSError:
            webbrowser.open(str(page))
    elif wait:
        webbrowser.open(page.as_uri() if isinstance(page, Path) else page)
    else:
        threading.Thread(target=open_in_browser, args=[page], kwargs={"wait": True}, daemon=True).start()


def open_in_its_program(path: Path) -> None:
    """A workbook in the spreadsheet program, or a folder in the file manager."""
    try:
        if sys.platform == "win32":
            os.startfile(path)
        else:
            command = ["open" if sys.platform == "darwin" else "xdg-open", str(path.absolute())]
            quiet = subprocess.DEVNULL
            subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError:
        raise UnusableError(f"没有找到能打开它的程序。请自己打开「{path}」。") from None


def open_desk(workbook: Path, *options: str) -> None:
    """In a process of its own, which outlives the button that asked for it."""
    command = [sys.executable, "-P", "-m", "fengyun.macros", "desk", str(workbook), *options]
    quiet = subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
