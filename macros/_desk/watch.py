"""For referees without macros: recompute at every save, and show the output sheets in a browser.

The page is a file beside the workbook. It holds every secret of the game, so no server offers it to anyone.
"""

import os
import shlex
import sys
import tempfile
import threading
import time
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ...workbook._errors import UnusableError
from ...workbook._render.page import Page
from ...workbook._render.web_page import pulse_script, web_page

# All in seconds.
_GLANCE = 0.25  # between looks at the file
_RECOMPUTE = 60.0  # debts fall due without any save
_RETRY = 2.0  # after a failure
_SAVE_TAKES = 1.5  # a failure this soon after a change is a save in progress, and no cause for alarm
_BEAT = 3.0
_TRUSTED = 12.0  # a page that hears nothing for this long says that the watcher has stopped

_LAUNCHER_MARK = "fengyun launcher: rewritten when needed, safe to delete"

_Signature = tuple[int, int, int] | None


def watch(path: Path, pages: Callable[[], Sequence[Page]], *, open_browser: bool = True, once: bool = False) -> None:
    """Keep the page current until interrupted. With `once`, write one dated page, or raise UnusableError."""
    if once:
        html = web_page(f"{path.stem}（{time.strftime('%m-%d %H:%M')} 的结果）", pages(), live=False)
        page = _first_page(path, html)
        _announce(page)
        if open_browser:
            webbrowser.open(page.as_uri())
        return
    if _signature(path) is None or path.is_dir():
        raise UnusableError(f"找不到工作簿「{path}」。请检查文件名和所在的文件夹。")
    watcher = Watcher(path, pages)
    try:
        _announce(watcher.page)
        if open_browser:  # in a thread, since some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[watcher.page.as_uri()], daemon=True).start()
        _say("每次保存工作簿，页面都会自动更新。请让这个窗口开着；用完后关掉它，或按 Ctrl+C。")
        while True:
            time.sleep(_GLANCE)
            watcher.step(time.monotonic())
    except KeyboardInterrupt:
        _say("已停止。")
    finally:
        watcher.stop()


class Watcher:
    """Keeps the page in step with the workbook, as long as `step` is called."""

    def __init__(self, path: Path, pages: Callable[[], Sequence[Page]]) -> None:
        self._path = path
        self._compute = pages
        self._pages: Sequence[Page] = ()
        self._notice = self._status = self._html = ""
        self._signature = _signature(path)
        now = time.monotonic()
        self._changed = now - _SAVE_TAKES
        self._due = self._next_beat = now
        self._recompute(now)
        self.page = _first_page(path, self._html)
        self._beat(now)

    def step(self, now: float) -> None:
        if (signature := _signature(self._path)) != self._signature:
            # Wait for one quiet glance: a save is several writes and renames.
            self._signature, self._changed, self._due = signature, now, now
        elif now >= self._due:
            self._recompute(now)
        if now >= self._next_beat:
            self._beat(now)

    def stop(self) -> None:
        with suppress(OSError):
            self._pulse(until=0)

    def _recompute(self, now: float) -> None:
        try:
            self._pages, notice = self._compute(), ""
        except UnusableError as error:
            notice = str(error)
        except Exception as error:  # whatever one save holds, the next may be sound
            notice = f"程序出错了（{type(error).__name__}）。请撤销刚才的改动再保存；工作簿本身没有被改动。"
        if notice and now - self._changed < _SAVE_TAKES:
            return
        if notice != self._notice:
            _say(notice or "已恢复正常。")
        self._notice, self._status = notice, f"保存即更新 · {time.strftime('%H:%M:%S')} 算过"
        self._html = web_page(self._path.stem, self._pages, live=True, notice=notice)
        self._due, self._next_beat = now + (_RETRY if notice else _RECOMPUTE), now

    def _beat(self, now: float) -> None:
        # No page, no pulse: if writing keeps failing, the open page falls silent and says so.
        with suppress(OSError):
            _put(self.page, self._html, like=self._path)
            self._pulse(until=time.time() + _TRUSTED)
            self._next_beat = now + _BEAT

    def _pulse(self, until: float) -> None:
        _put(self.page.with_suffix(".js"), pulse_script(self._html, self._status, until), like=self._path)


def _signature(path: Path) -> _Signature:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _first_page(path: Path, html: str) -> Path:
    """Write the page beside the workbook or, if that folder is read-only, in a private temporary one."""
    try:
        return _put(path.absolute().with_name(f"{path.name} 看板（保密）.html"), html, like=path)
    except OSError:
        try:
            return _put(Path(tempfile.mkdtemp(prefix="fengyun-"), "看板（保密）.html"), html, like=path)
        except OSError:
            raise UnusableError("页面写不出来：磁盘已满或是只读的。请腾出空间后再试。") from None


def _put(file: Path, text: str, like: Path) -> Path:
    """Swap the file in whole, for no more readers than the workbook has."""
    data = text.encode()
    with suppress(OSError):
        if file.read_bytes() == data:
            return file
    draft = file.with_name(f".fengyun-page-{os.getpid()}.tmp")
    try:
        with draft.open("wb") as stream:
            with suppress(OSError):
                draft.chmod(0o600)
                draft.chmod(0o600 | like.stat().st_mode & 0o044)
            stream.write(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    return file


def _announce(page: Path) -> None:
    _say(f"结果在这个页面里，请用浏览器打开；它含有全部身份，不要外传：\n{page}")


def _say(text: str) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def write_launcher(path: Path) -> Path:
    """A script beside the workbook that starts watching it at a double click. The two can be moved together."""
    suffix, script = launcher_script(sys.platform, sys.executable, path.name)
    launcher = path.with_name(f"{path.name} 打开看板{suffix}")
    try:
        if launcher.is_symlink() or (launcher.exists() and _LAUNCHER_MARK.encode() not in launcher.read_bytes()[:200]):
            raise UnusableError(f"「{launcher}」已经存在，而且不是程序生成的，没有覆盖它。请先给它改个名字。")
        launcher.write_bytes(script.encode("utf-8", "surrogateescape"))
    except OSError:
        raise UnusableError(f"「{launcher}」没能写入。请检查文件夹是否只读、磁盘是否已满。") from None
    with suppress(OSError):  # some drives keep no permissions
        launcher.chmod(0o755)
    return launcher


def launcher_script(platform: str, python: str, name: str) -> tuple[str, str]:
    """The launcher's suffix and text."""
    if platform == "win32":
        # A button runs Python without a console, but the launcher's window is how a referee stops the watcher.
        python = python[: -len("w.exe")] + ".exe" if python.lower().endswith("pythonw.exe") else python
        python, name = python.replace("%", "%%"), name.replace("%", "%%")
        lines = (
            "@echo off",
            f"rem {_LAUNCHER_MARK}",
            "setlocal DisableDelayedExpansion",
            "chcp 65001 >nul",  # cmd reads each line in the current code page: ASCII up to here, then UTF-8
            f'"{python}" -m fengyun.macros watch "%~dp0{name}"',
            "if errorlevel 1 pause",
        )
        return ".bat", "\r\n".join(lines) + "\r\n"
    command = shlex.join([python, "-m", "fengyun.macros", "watch", f"./{name}"])
    script = f'#!/bin/sh\n# {_LAUNCHER_MARK}\ncd -- "$(dirname -- "$0")" || exit\nexec {command}\n'
    return ".command" if platform == "darwin" else ".sh", script
