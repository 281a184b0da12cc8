"""The clipboard of an X server that the test starts, and those of Windows and macOS through stand-ins."""

import sys
from types import SimpleNamespace

import pytest

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._storage import clipboard
from fengyun.workbook._storage.clipboard import Copied, copy_text, read_clipboard
from support.forum import own_display

POST = "[b]第一轮[/b] 𠮷野 😀\n" * 800


def test_copied_text_outlives_the_call_and_is_read_back(monkeypatch):
    with own_display(monkeypatch):
        assert read_clipboard() == Copied()
        copy_text("旧的")
        copy_text(POST)
        assert read_clipboard().text == POST


def test_with_no_display_the_remedy_is_named(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    for use in (read_clipboard, lambda: copy_text("甲")):
        with pytest.raises(UnusableError, match="图形桌面"):
            use()


def windows(monkeypatch, content, busy=0):
    refusals = [OSError()] * busy

    def open_clipboard():
        if refusals:
            raise refusals.pop()

    board = SimpleNamespace(
        CF_UNICODETEXT=13,
        OpenClipboard=open_clipboard,
        CloseClipboard=lambda: None,
        EmptyClipboard=content.clear,
        RegisterClipboardFormat=str,
        IsClipboardFormatAvailable=content.__contains__,
        GetClipboardData=content.__getitem__,
        SetClipboardText=lambda text, form: content.update({form: text}),
    )
    monkeypatch.setattr(clipboard, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(clipboard, "time", SimpleNamespace(sleep=lambda _: None))
    monkeypatch.setitem(sys.modules, "win32clipboard", board)
    monkeypatch.setitem(sys.modules, "pywintypes", SimpleNamespace(error=OSError))


def test_windows_html_loses_its_header_and_a_copy_leaves_only_text(monkeypatch):
    content = {"HTML Format": "Version:0.9\r\nStartHTML:0000000105\r\n<html>票甲</html>\0x".encode(), 13: "票甲"}
    windows(monkeypatch, content, busy=3)
    assert read_clipboard() == Copied("<html>票甲</html>", "票甲")
    copy_text("甲\n乙")
    assert content == {13: "甲\r\n乙"}


def test_a_windows_clipboard_that_stays_busy_is_named(monkeypatch):
    windows(monkeypatch, {}, busy=99)
    with pytest.raises(UnusableError, match="占用"):
        copy_text("甲")


def test_macos_gives_html_in_hex(monkeypatch):
    printed = {"osascript": f"«data HTML{'<b>票甲</b>'.encode().hex().upper()}»\n", "pbpaste": "票甲"}
    monkeypatch.setattr(clipboard, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(clipboard, "_output", lambda command: printed[command[0]])
    assert read_clipboard() == Copied("<b>票甲</b>", "票甲")
