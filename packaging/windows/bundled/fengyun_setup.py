"""The steps that the installer leaves to Python: `python -m fengyun_setup STEP`.

A later installer calls an earlier installation's `stop`, so that name stays.
"""

import importlib
import os
import sys
import winreg
from contextlib import suppress
from pathlib import Path

_HOME = Path(sys.prefix)
_COMMAND_FOLDER = str(_HOME / "bin")
_EXIT_PATIENCE = 10_000  # milliseconds


def finish() -> None:
    """Show that the program loads, and have xlwings generate its wrapper for Excel now and not at the first click."""
    from fengyun.workbook._storage.live.xlwings_import import import_xlwings

    import_xlwings()
    for module in ("fengyun.macros.buttons", "xlwings._xlwindows"):  # xlwings hides a failure to load the second
        importlib.import_module(module)
    _set_on_path(True)


def leave() -> None:
    _set_on_path(False)


def stop() -> None:
    """End the other processes of this Python, which the referee has agreed to."""
    import pywintypes
    import win32api
    import win32con
    import win32event
    import win32process

    access = win32con.PROCESS_QUERY_INFORMATION | win32con.PROCESS_VM_READ | win32con.PROCESS_TERMINATE
    for number in set(win32process.EnumProcesses()) - {os.getpid()}:
        with suppress(pywintypes.error):  # another user's, or gone already
            process = win32api.OpenProcess(access | win32con.SYNCHRONIZE, False, number)
            if Path(win32process.GetModuleFileNameEx(process, 0)) in (_HOME / "python.exe", _HOME / "pythonw.exe"):
                win32api.TerminateProcess(process, 1)
                win32event.WaitForSingleObject(process, _EXIT_PATIENCE)


def _set_on_path(wanted: bool) -> None:
    """Not left to NSIS, which cuts a long PATH short. The folder holds only fengyun.exe, so no Python is hidden."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        folders = path.split(";") if path else []
        if wanted == (_COMMAND_FOLDER in folders):
            return
        folders = [*folders, _COMMAND_FOLDER] if wanted else [each for each in folders if each != _COMMAND_FOLDER]
        if folders:
            winreg.SetValueEx(key, "Path", 0, kind, ";".join(folders))
        else:
            winreg.DeleteValue(key, "Path")


if __name__ == "__main__":
    {"finish": finish, "leave": leave, "stop": stop}[sys.argv[1]]()
