"""The system's clipboard: reading what a browser copied, and copying a post as plain text."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from .._errors import UnusableError

_PATIENCE = 10  # seconds that the program which owns the clipboard may take
_WINDOWS_TRIES = 20  # a twentieth of a second apart: only one program can have the clipboard open
_BUSY = "剪贴板正被别的程序占用，请稍等一下再试。"
_NONE = "这台电脑上用不了剪贴板。请在图形桌面里运行；Linux 上请装好 xclip 或 wl-clipboard。"


class Copied(NamedTuple):
    """What was copied, from the clipboard or from a page's paste event. Either form may be empty."""

    html: str = ""
    text: str = ""


def read_clipboard() -> Copied:
    if sys.platform == "win32":
        return _read_on_windows()
    commands = _commands()
    html, text = _output(commands.html), _output(commands.text)
    if in_hex := re.fullmatch(r"«data HTML((?:[0-9A-F]{2})*)»\s*", html):  # as AppleScript prints it
        html = _decoded(bytes.fromhex(in_hex[1]))
    return Copied(html, text)


def copy_text(text: str) -> None:
    """Replace all that the clipboard holds, so that the forum's editor finds no formatting to take."""
    if sys.platform == "win32":
        _copy_on_windows(text)
    # No pipe for the output: on Linux the program stays behind to serve the text, and would hold it open.
    elif _run(_commands().copy, subprocess.DEVNULL, text.encode("utf-8", "replace")).returncode:
        raise UnusableError(_NONE)


def _decoded(data: bytes) -> str:
    is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))  # as older Firefox gives it
    return data.decode("utf-16" if is_wide else "utf-8", "replace").rstrip("\0")


@contextmanager
def _windows_clipboard() -> Iterator[Any]:
    import pywintypes
    import win32clipboard

    for _ in range(_WINDOWS_TRIES):
        try:
            win32clipboard.OpenClipboard()
            break
        except pywintypes.error:
            time.sleep(0.05)
    else:
        raise UnusableError(_BUSY)
    try:
        yield win32clipboard
    except pywintypes.error as fault:
        raise UnusableError(_BUSY) from fault
    finally:
        win32clipboard.CloseClipboard()


def _read_on_windows() -> Copied:
    with _windows_clipboard() as board:
        html_format, text_format = board.RegisterClipboardFormat("HTML Format"), board.CF_UNICODETEXT
        html = board.GetClipboardData(html_format) if board.IsClipboardFormatAvailable(html_format) else b""
        text = board.GetClipboardData(text_format) if board.IsClipboardFormatAvailable(text_format) else ""
    # A header of byte offsets stands before the first tag, and stray bytes may follow the terminator.
    _, bracket, page = html.partition(b"\0")[0].partition(b"<")
    return Copied(_decoded(bracket + page), text)


def _copy_on_windows(text: str) -> None:
    with _windows_clipboard() as board:
        board.EmptyClipboard()
        board.SetClipboardText(re.sub(r"\r?\n", "\r\n", text), board.CF_UNICODETEXT)


class _Commands(NamedTuple):
    html: Sequence[str]
    text: Sequence[str]
    copy: Sequence[str]


def _commands() -> _Commands:
    if sys.platform == "darwin":
        return _Commands(["osascript", "-e", "the clipboard as «class HTML»"], ["pbpaste"], ["pbcopy"])
    if os.environ.get("WAYLAND_DISPLAY") and shutil.which("wl-paste"):
        paste = ["wl-paste", "--no-newline", "--type"]
        return _Commands([*paste, "text/html"], [*paste, "text"], ["wl-copy", "--type", "text/plain"])
    if not os.environ.get("DISPLAY"):
        raise UnusableError(_NONE)
    if shutil.which("xclip"):
        xclip = ["xclip", "-selection", "clipboard"]
        return _Commands([*xclip, "-out", "-target", "text/html"], [*xclip, "-out"], xclip)
    tk = [sys.executable, "-I", str(Path(__file__).with_name("tk_clipboard.py"))]
    return _Commands([*tk, "text/html"], [*tk, "UTF8_STRING"], tk)


def _output(command: Sequence[str]) -> str:
    """Empty if the clipboard lacks that form, for which the programs exit with 1."""
    done = _run(command, subprocess.PIPE)
    if done.returncode not in (0, 1):
        raise UnusableError(_NONE)
    return _decoded(done.stdout)


def _run(command: Sequence[str], output: int, text: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    env = {**os.environ, "LC_ALL": "en_US.UTF-8"}  # pbcopy and pbpaste take their encoding from the locale
    try:
        return subprocess.run(command, input=text, stdout=output, stderr=subprocess.DEVNULL, env=env, timeout=_PATIENCE)
    except subprocess.TimeoutExpired as fault:
        raise UnusableError(_BUSY) from fault
    except OSError as fault:
        raise UnusableError(_NONE) from fault
