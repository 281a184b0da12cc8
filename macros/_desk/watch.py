"""Recompute at every save, and show the output sheets in a browser. It never writes the workbook.

The page is a file beside the workbook, and needs no server.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ...workbook._errors import UnusableError
from ...workbook._render.page import Page
from ...workbook._render.web_page import pulse_script, web_page
from ...workbook._storage.disk import write_private
from .file_state import signature
from .following import Follower
from .programs import open_in_browser

# All in seconds.
_POLL = 0.25  # between looks at the file
_HEARTBEAT = 3.0
_HEARTBEAT_EXPIRES = 12.0  # a page that hears nothing for this long says that the watcher has stopped


def watch(path: Path, pages: Callable[[], Sequence[Page]], *, open_browser: bool = True, once: bool = False) -> None:
    """Keep the page current until interrupted. With `once`, write one dated page, or raise UnusableError."""
    if once:
        html = web_page(f"{path.stem}（{time.strftime('%m-%d %H:%M')} 的结果）", pages(), live=False)
        page = _first_page(path, html)
        _announce(page)
        if open_browser:
            open_in_browser(page, wait=True)
        return
    if signature(path) is None or path.is_dir():
        raise UnusableError(f"找不到工作簿「{path}」。请检查文件名和所在的文件夹。")
    watcher = Watcher(path, pages)
    try:
        _announce(watcher.page)
        if open_browser:
            open_in_browser(watcher.page)
        _say("每次保存工作簿，页面都会自动更新。请让这个窗口开着；用完后关掉它，或按 Ctrl+C。")
        while True:
            time.sleep(_POLL)
            watcher.step(time.monotonic())
    except KeyboardInterrupt:
        _say("已停止。")
    finally:
        watcher.stop()


class Watcher:
    """Keeps the page in step with the workbook, as long as `step` is called."""

    def __init__(self, path: Path, pages: Callable[[], Sequence[Page]]) -> None:
        self._path = path
        self._follower = Follower(path, pages)
        self._notice = self._status = self._html = ""
        now = self._next_heartbeat = time.monotonic()
        self._follow(now)
        self.page = _first_page(path, self._html)
        self._heartbeat(now)

    def step(self, now: float) -> None:
        self._follow(now)
        if now >= self._next_heartbeat:
            self._heartbeat(now)

    def stop(self) -> None:
        with suppress(OSError):
            self._pulse(until=0)

    def _follow(self, now: float) -> None:
        if not self._follower.step(now):
            return
        notice = self._follower.problem
        if notice != self._notice:
            _say(notice or "已恢复正常。")
        self._notice, self._status = notice, f"保存即更新 · {time.strftime('%H:%M:%S')} 算过"
        self._html = web_page(self._path.stem, self._follower.latest or (), live=True, notice=notice)
        self._next_heartbeat = now

    def _heartbeat(self, now: float) -> None:
        # No page, no pulse: if writing keeps failing, the open page falls silent and says so.
        with suppress(OSError):
            _replace_text(self.page, self._html, like=self._path)
            self._pulse(until=time.time() + _HEARTBEAT_EXPIRES)
            self._next_heartbeat = now + _HEARTBEAT

    def _pulse(self, until: float) -> None:
        _replace_text(self.page.with_suffix(".js"), pulse_script(self._html, self._status, until), like=self._path)


def _first_page(path: Path, html: str) -> Path:
    """Write the page beside the workbook or, if that folder is read-only, in a private temporary one."""
    try:
        return _replace_text(path.absolute().with_name(f"{path.name} 看板（保密）.html"), html, like=path)
    except OSError:
        try:
            return _replace_text(Path(tempfile.mkdtemp(prefix="fengyun-"), "看板（保密）.html"), html, like=path)
        except OSError:
            raise UnusableError("页面写不出来：磁盘已满或是只读的。请腾出空间后再试。") from None


def _replace_text(file: Path, text: str, like: Path) -> Path:
    write_private(file, text.encode(), like)
    return file


def _announce(page: Path) -> None:
    _say(f"结果在这个页面里，请用浏览器打开；它含有全部身份，不要外传：\n{page}")


def _say(text: str) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)
