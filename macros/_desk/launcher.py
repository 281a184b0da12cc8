"""The script beside a workbook that opens it on the desk at a double click."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path

from ...workbook._errors import UnusableError

_LAUNCHER_MARK = "fengyun launcher: rewritten when needed, safe to delete"


def write_launcher(path: Path) -> Path:
    """The launcher and the workbook can be moved together."""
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
        # A button runs Python without a console, but the launcher's window is where a failure to start is shown.
        python = python[: -len("w.exe")] + ".exe" if python.lower().endswith("pythonw.exe") else python
        python, name = python.replace("%", "%%"), name.replace("%", "%%")
        lines = (
            "@echo off",
            f"rem {_LAUNCHER_MARK}",
            "setlocal DisableDelayedExpansion",
            "chcp 65001 >nul",  # cmd reads each line in the current code page: ASCII up to here, then UTF-8
            f'"{python}" -m fengyun.macros desk "%~dp0{name}"',
            "if errorlevel 1 pause",
        )
        return ".bat", "\r\n".join(lines) + "\r\n"
    command = shlex.join([python, "-m", "fengyun.macros", "desk", f"./{name}"])
    script = f'#!/bin/sh\n# {_LAUNCHER_MARK}\ncd -- "$(dirname -- "$0")" || exit\nexec {command}\n'
    return ".command" if platform == "darwin" else ".sh", script
