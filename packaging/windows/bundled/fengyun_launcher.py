"""What the 风云 shortcut runs: the desk, with no console, and a dialog if it fails.

It imports fengyun late and needs only the standard library, so that it can also report a damaged installation.
"""

import ctypes
import io
import runpy
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

_ERROR_IN_FRONT = 0x10 | 0x10000  # MB_ICONERROR, MB_SETFOREGROUND
_LONGEST_MESSAGE = 1000  # characters; a dialog taller than the screen hides its button


def main() -> None:
    """A workbook dropped on the shortcut arrives as an argument."""
    sys.argv = ["fengyun", "desk", *sys.argv[1:]]
    sys.stdout = io.StringIO()  # pythonw has no streams
    sys.stderr = complaints = io.StringIO()
    try:
        runpy.run_module("fengyun.macros", run_name="__main__")
    except SystemExit as ending:
        if ending.code:
            _alert(complaints.getvalue().strip()[-_LONGEST_MESSAGE:] or "风云没能启动。请再试一次。")
        raise
    except Exception:
        log = Path(tempfile.gettempdir(), "fengyun.log")
        with suppress(OSError), log.open("a", encoding="utf-8", errors="backslashreplace") as stream:
            traceback.print_exc(file=stream)
        _alert(
            "风云没能启动，可能是程序文件缺损，或被杀毒软件删掉了。请重新运行安装程序，你的工作簿不受影响。\n\n"
            f"若仍不行，请把这个文件发给维护者：{log}"
        )
        sys.exit(2)


def _alert(message: str) -> None:
    ctypes.windll.user32.MessageBoxW(None, message, "风云", _ERROR_IN_FRONT)


if __name__ == "__main__":
    main()
