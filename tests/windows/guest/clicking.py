"""Whole clicks, with this process in Excel's place.

The command line that the VBA builds really starts Python, which finds this process by its window and works on the
stand-in through COM.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pythoncom
import win32con
import win32event
from windows.guest import com_server
from windows.guest.desktop import answer_dialog
from windows.guest.vba_host import load_macros, shell_command
from windows.snapshot import snapshot

from support.excel import Excel

PATIENCE = 120  # seconds


class OpenWorkbook:
    """Nothing is saved, so each click finds what the last one left."""

    def open(self, path):
        self.excel = Excel(path)
        self.macros = load_macros(path, com_server.serve(self.excel))

    def select(self, sheet, row):
        self.excel.select(sheet, row)

    def click(self, macro, agrees, typing):
        excel = self.excel
        excel.calls, excel.dialogs, excel.statuses, excel.typing = 0, [], [False], typing
        command = shell_command(self.macros, *macro)
        assert command, "the macro did not start Python"
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + PATIENCE
        while process.poll() is None:
            assert time.monotonic() < deadline, "xlwings tries for ever to set a property that the stand-in lacks"
            win32event.MsgWaitForMultipleObjects([], False, 50, win32event.QS_ALLINPUT)
            pythoncom.PumpWaitingMessages()
            if text := answer_dialog(win32con.IDYES if agrees else win32con.IDNO, win32con.IDOK):
                excel.dialogs.append(text)
        faults, com_server.surprises[:] = [*com_server.surprises, *_logged()], []
        return {"code": process.returncode, "faults": faults, "calls": excel.calls, "book": snapshot(excel)}


def obey():
    """Each line of input names a method of OpenWorkbook and its arguments, and is answered with a line."""
    workbook = OpenWorkbook()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(workbook, method)(*arguments)), flush=True)


def _logged():
    """What fengyun logged, and what Python printed as it died."""
    for log in Path(tempfile.gettempdir()).glob("*.log"):
        if text := log.read_text("utf-8", "replace"):
            yield text
        log.unlink()
