"""Uninstalling, under Wine. This file comes last, which saves installing again."""

import shutil

from windows.test_installer import LISTING, files
from windows.wine import until


def uninstall(windows):
    """It returns at once and goes on in a copy of itself, which ends by taking the program off Windows' list."""
    windows.run(windows.program / "uninstall.exe", "/S")
    until(lambda: LISTING.removeprefix("HKCU") not in windows.run("reg", "query", r"HKCU\Software", "/s").out)


def test_uninstalling_leaves_the_games_and_nothing_else(windows):
    others = ";".join(rf"%USERPROFILE%\别的程序{n}" for n in range(200))  # longer than NSIS's strings
    windows.call("desktop:user_path", f"{windows.path(windows.program / 'bin')};{others}")
    windows.fengyun("demo", windows.program / "局.xlsm")
    shutil.copy(windows.program / "局.xlsm", windows.program / "Lib/另一局.xlsm")
    uninstall(windows)
    assert files(windows.program) == {"局.xlsm", "Lib", "Lib/另一局.xlsm"}
    assert windows.run("reg", "query", r"HKCU\Environment", "/v", "Path").out.split()[-1] == others
    assert windows.shortcuts() == []
