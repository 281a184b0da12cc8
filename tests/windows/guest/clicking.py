"""A whole click, with this process in Excel's place.

The command line that the VBA builds really starts Python, which finds this process by its window and works on the
stand-in through COM.
"""

import subprocess
import tempfile
import time
from pathlib import Path

import pythoncom
import win32con
import win32event
from windows.guest import com_server
from windows.guest.desktop import answer_dialog
from windows.guest.vba_host import shell_command
from windows.snapshot import snapshot

from support.excel import Excel

PATIENCE = 120  # seconds


def click(path, agrees, *macro):
    excel = Excel(path)
    command = shell_command(path, com_server.serve(excel), *macro)
    assert command, "the macro did not start Python"
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None:
        assert time.monotonic() < deadline, "xlwings tries for ever to set a property that the stand-in's class lacks"
        win32event.MsgWaitForMultipleObjects([], False, 50, win32event.QS_ALLINPUT)
        pythoncom.PumpWaitingMessages()
        if text := answer_dialog(win32con.IDYES if agrees else win32con.IDNO, win32con.IDOK):
            excel.dialogs.append(text)
    faults = [*com_server.surprises, *_logged()]
    return {"code": process.returncode, "faults": faults, "calls": excel.calls, "book": snapshot(excel)}


def _logged():
    """What fengyun logged, and what Python printed as it died."""
    for log in Path(tempfile.gettempdir()).glob("*.log"):
        if text := log.read_text("utf-8", "replace"):
            yield text
        log.unlink()
