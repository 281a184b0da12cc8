"""What a referee, or another program, does on the Windows desktop."""

import sys
import time
import winreg
from contextlib import contextmanager, suppress
from pathlib import Path

import pywintypes
import win32api
import win32clipboard
import win32con
import win32file
import win32gui
import win32process

DIALOG = "#32770"
HTML_HEADER = "Version:0.9\r\nStartHTML:{0:010}\r\nEndHTML:{1:010}\r\nStartFragment:{0:010}\r\nEndFragment:{1:010}\r\n"


def answer_dialog(*buttons):
    """If a message box is up, press the first of these buttons that it has, and give its text."""
    try:
        dialog = win32gui.FindWindow(DIALOG, None)
        if not (dialog and win32gui.IsWindowVisible(dialog)):
            return None
        controls = {}
        win32gui.EnumChildWindows(dialog, lambda child, _: controls.update({win32gui.GetDlgCtrlID(child): child}), None)
        text = win32gui.GetWindowText(controls[0xFFFF])
    except (pywintypes.error, KeyError):
        return None
    pressed = next(button for button in buttons if button in controls and win32gui.IsWindowVisible(controls[button]))
    win32gui.PostMessage(dialog, win32con.WM_COMMAND, pressed, 0)
    while win32gui.IsWindow(dialog) and win32gui.IsWindowVisible(dialog):
        win32gui.PumpWaitingMessages()
        time.sleep(0.02)
    return text


def dismiss_dialog():
    while not (text := answer_dialog(win32con.IDOK)):
        time.sleep(0.1)
    return text


def programs():
    """The file names of the running programs."""
    names = []
    for number in win32process.EnumProcesses():
        with suppress(pywintypes.error):
            process = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, number)
            names.append(Path(win32process.GetModuleFileNameEx(process, 0)).name)
    return names


def note_what_is_opened(notes):
    """Stand in for the browser, the viewer and the spreadsheet: note each address or file that is opened."""
    script = "import sys; print(sys.argv[2], file=open(sys.argv[1], 'a', encoding='utf-8'), flush=True)"
    command = f'"{sys.executable}" -c "{script}" "{notes}" "%1"'
    for suffix in (".html", ".png", ".xlsm"):
        winreg.SetValue(winreg.HKEY_CLASSES_ROOT, suffix, winreg.REG_SZ, "noted")
    for kind in ("http", "noted"):
        winreg.SetValue(winreg.HKEY_CLASSES_ROOT, rf"{kind}\shell\open\command", winreg.REG_SZ, command)


@contextmanager
def _clipboard():
    win32clipboard.OpenClipboard()
    try:
        yield win32clipboard
    finally:
        win32clipboard.CloseClipboard()


def copy_page(path):
    """As a browser does: the page's HTML, beside a plain text that holds less."""
    page = Path(path).read_bytes()
    start = len(HTML_HEADER.format(0, 0))
    with _clipboard() as board:
        board.EmptyClipboard()
        board.SetClipboardText("投票楼", board.CF_UNICODETEXT)
        html = HTML_HEADER.format(start, start + len(page)).encode() + page
        board.SetClipboardData(board.RegisterClipboardFormat("HTML Format"), html)


def copy_text(path):
    with _clipboard() as board:
        board.EmptyClipboard()
        board.SetClipboardText(Path(path).read_text("utf-8").replace("\n", "\r\n"), board.CF_UNICODETEXT)


def paste():
    with _clipboard() as board:
        return board.GetClipboardData(board.CF_UNICODETEXT)


def hold(path, may_delete):
    """Keep a file open as Excel does, until standard input ends. On OneDrive it also takes the right to delete."""
    access = win32con.GENERIC_READ | win32con.GENERIC_WRITE | (win32con.DELETE if may_delete else 0)
    handle = win32file.CreateFile(path, access, win32con.FILE_SHARE_READ, None, win32con.OPEN_EXISTING, 0, None)
    print("held", flush=True)
    sys.stdin.read()
    handle.Close()


def user_path(new=None):
    """The user's own PATH, as the registry has it."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        if new:
            winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, new)
        return winreg.QueryValueEx(key, "Path")[0]
