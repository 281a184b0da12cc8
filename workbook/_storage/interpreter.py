"""Which Python a workbook's buttons start."""

import os
import sys
from pathlib import Path

# Where the installer puts it, spelt so that it holds on every Windows computer. Buttons.bas looks there first.
INSTALLED = r"%LOCALAPPDATA%\fengyun\python.exe"


def installed_python() -> Path | None:
    folder = os.environ.get("LOCALAPPDATA")
    python = Path(folder or "", "fengyun", "python.exe")
    return python if folder and python.is_file() else None


def interpreter_key() -> str:
    """The setting that names Python on this kind of computer."""
    return "INTERPRETER_MAC" if sys.platform == "darwin" else "INTERPRETER_WIN"


def own_interpreter() -> str:
    """This Python, as a workbook records it."""
    installed = installed_python()
    if installed and installed.parent == Path(sys.executable).parent:
        return INSTALLED
    # Not resolved: a virtual environment's Python is a link, and its target knows nothing of fengyun.
    return sys.executable
