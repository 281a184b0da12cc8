"""Why a workbook's buttons do not work on this computer, and linking it to this computer's Python.

The workbook may come from anyone, so nothing that it names is ever run.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from .._errors import UnusableError
from .._render.toolbars import BUTTONS
from .._sheets.grid import Edit, Grid
from .._sheets.values import as_text
from .build.vba import CONFIG_SHEET, ERROR_SHEET, macros_on_buttons, modules_of, settings
from .disk import read_shared
from .file_book import FileBook, read_any
from .interpreter import INSTALLED, installed_python, interpreter_key
from .xlsx.zip_file import ZipParts

_UPGRADE = "请用 fengyun upgrade 把内容搬进一个新的 .xlsm 文件。"
_RELINK = "需要重新连接到这台电脑上的 Python。"
_ADVICE = (
    "在 Excel 里打开后，若上方出现黄色提示条，请点「启用内容」；点按钮前，先按回车结束正在编辑的单元格。",
    "WPS 和 LibreOffice 里不能用按钮，请改用 fengyun desk（或桌面上的「风云」），在网页里点同样的按钮。",
)
_INTERNET_ZONES = re.compile(rb"ZoneId=[34]")
_PROPERTIES = "docProps/app.xml"
_START_PATIENCE = 60  # seconds


class _State(Enum):
    WELL = auto()
    FAULT = auto()
    UNLINKED = auto()  # a fault that `relink` mends


_Check = tuple[_State, str]


class Diagnosis(NamedTuple):
    lines: tuple[str, ...]  # Chinese, for the referee
    well: bool
    needs_relink: bool


def diagnose(path: Path) -> Diagnosis:
    FileBook(path).read()  # refuses what is no game
    if path.suffix.lower() != ".xlsm":
        checks = [(_State.FAULT, f"只有 .xlsm 文件才有按钮。{_UPGRADE}")]
    else:
        sheets, modules = read_any(path), modules_of(path)
        button_macros = modules.get("Buttons", "")
        checks = [
            _macros(modules),
            *([_buttons(path, button_macros)] if button_macros else []),
            *_link(_settings_on(sheets.get(CONFIG_SHEET, Grid())), button_macros),
            *_blocking(path),
            *_this_computer(path),
            *_last_failure(sheets.get(ERROR_SHEET, Grid())),
        ]
    states = {state for state, _ in checks}
    lines = (f"{'正常' if state is _State.WELL else '问题'}：{text}" for state, text in checks)
    return Diagnosis(
        (*lines, *(f"提示：{text}" for text in _ADVICE)), states == {_State.WELL}, _State.UNLINKED in states
    )


def relink(path: Path) -> None:
    """Record this interpreter. The one for the other kind of computer stays, so a Mac and a PC can share a file."""
    book = FileBook(path)
    book.read()
    if path.suffix.lower() != ".xlsm":
        raise UnusableError(f"「{path}」没有按钮，不用连接。要加上按钮，{_UPGRADE}")
    grid = read_any(path).get(CONFIG_SHEET, Grid())
    rows = dict(settings())
    for key, value in _settings_on(grid).items():
        if key not in rows or (key.startswith("INTERPRETER_") and key != interpreter_key()):
            rows[key] = value
    # xlwings stops reading at a gap and fails on a repeated key, so the whole list is written afresh.
    cells: dict[tuple[int, int], str | None] = {(row, column): None for row in grid.rows for column in (1, 2)}
    for row, (key, value) in enumerate(rows.items(), 1):
        cells[row, 1], cells[row, 2] = key, value or None
    zone = _zone(path)
    book.write([Edit(CONFIG_SHEET, row, column, value) for (row, column), value in cells.items()], [])
    if zone:  # saving drops Windows' mark, but whether to trust the file's macros is for the referee to say
        Path(f"{path}:Zone.Identifier").write_bytes(zone)


def _settings_on(grid: Grid) -> Mapping[str, str]:
    return {as_text(row[1]).upper(): as_text(row.get(2, "")) for row in grid.rows.values() if 1 in row}


def _macros(modules: Mapping[str, str]) -> _Check:
    embedded = re.search(r'XLWINGS_VERSION As String = "([\d.]+)"', modules.get("xlwings", ""))
    if not embedded or "Buttons" not in modules:
        return _State.FAULT, f"文件里的宏丢了或损坏了，多半是用别的软件保存过。{_UPGRADE}"
    if embedded[1] != (installed := metadata.version("xlwings")):
        return _State.FAULT, f"文件里的 xlwings 是 {embedded[1]} 版，这台电脑上的是 {installed} 版。{_UPGRADE}"
    return _State.WELL, f"宏完好，xlwings 的版本（{installed}）与这台电脑上的一致。"


def _buttons(path: Path, button_macros: str) -> _Check:
    archive = ZipParts(read_shared(path))
    if _PROPERTIES in archive and b"<Application>LibreOffice" in archive.read_small(_PROPERTIES):
        return _State.FAULT, f"文件被 LibreOffice 保存过，按钮和宏的连接已被改动。{_UPGRADE}"
    newer = []
    for sheet, buttons in BUTTONS.items():
        present = macros_on_buttons(path, sheet)
        absent = [button for button in buttons if button.macro not in present]
        if lost := [button.caption for button in absent if f"Sub {button.macro}(" in button_macros]:
            return _State.FAULT, f"「{sheet}」表上少了按钮：{'、'.join(lost)}。{_UPGRADE}"
        newer += [button.caption for button in absent]
    if newer:
        return _State.WELL, f"按钮齐全。新版另有{'、'.join(dict.fromkeys(newer))}；想用的话，{_UPGRADE}"
    return _State.WELL, "按钮齐全。"


def _link(recorded: Mapping[str, str], button_macros: str) -> Iterator[_Check]:
    interpreter = recorded.get(interpreter_key(), "")
    shown = _printable(interpreter)
    # The macros of a newer workbook prefer the installer's Python to the recorded one.
    if (installed := installed_python()) and (interpreter == INSTALLED or INSTALLED in button_macros):
        yield _started(installed)
    elif not interpreter:
        yield _State.UNLINKED, f"文件里没有记下这种电脑该用哪个 Python。{_RELINK}"
    elif os.path.normcase(interpreter) == os.path.normcase(sys.executable):
        yield _started(Path(sys.executable))
    elif interpreter.replace("\\", "/").startswith("//"):  # even looking would log in to that host
        yield _State.UNLINKED, f"文件里记的 Python（{shown}）在网络上的另一台电脑里。{_RELINK}"
    elif not os.path.isfile(interpreter):  # noqa: PTH113 - unlike Path.is_file, it never raises
        yield _State.UNLINKED, f"这台电脑上没有文件里记的 Python（{shown}），文件多半来自另一位哨子。{_RELINK}"
    elif Path(interpreter).parent == Path(sys.executable).parent and Path(interpreter).samefile(sys.executable):
        yield _started(Path(sys.executable))
    else:
        yield _State.UNLINKED, f"文件里记的是另一个 Python（{shown}），那里不一定装有这一版 fengyun。{_RELINK}"
    if recorded and not settings().keys() <= recorded.keys():
        yield _State.UNLINKED, f"按钮的设置不全。{_RELINK}"


def _started(python: Path) -> _Check:
    """Start it as a click would: without the terminal's folder and PYTHONPATH."""
    engine = {"win32": "xlwings._xlwindows", "darwin": "xlwings._xlmac"}.get(sys.platform, "xlwings")
    code = f"from fengyun.macros.buttons import import_xlwings; import_xlwings(); import {engine}"
    # No pipes: one that is left open would keep this waiting, past the time limit too.
    silent = subprocess.DEVNULL
    try:
        command = [str(python), "-E", "-P", "-c", code]
        subprocess.run(command, stdin=silent, stdout=silent, stderr=silent, check=True, timeout=_START_PATIENCE)
    except (OSError, subprocess.SubprocessError):
        return _State.FAULT, f"Python（{python}）载入不了 fengyun 或 xlwings。请照说明重新安装一遍。"
    return _State.WELL, f"已连接到这台电脑上的 Python（{python}），它能载入 fengyun。"


def _zone(path: Path) -> bytes:
    """The mark that Windows keeps with a downloaded file."""
    with suppress(OSError):
        return Path(f"{path}:Zone.Identifier").read_bytes()
    return b""


def _blocking(path: Path) -> Iterator[_Check]:
    if _INTERNET_ZONES.search(_zone(path)):
        remedy = "如果信得过发文件的人，请关闭文件，右键点它，选「属性」，勾上「解除锁定」。"
        yield _State.FAULT, f"文件是从网上收到的，Excel 会禁用它的宏。{remedy}"


def _this_computer(path: Path) -> Iterator[_Check]:
    """What xlwings' way of starting Python cannot carry."""
    if "=" in path.name or path.name.count("%") > 1:
        yield _State.FAULT, "文件名里有 = 或 %，按钮会找不到这个文件。请改个名字。"
    system: str = sys.platform
    if system == "darwin":
        script = f"Library/Application Scripts/com.microsoft.Excel/xlwings-{metadata.version('xlwings')}.applescript"
        if not (Path.home() / script).is_file():
            yield _State.FAULT, "Mac 上还差一步：请在终端里运行一次 xlwings runpython install。"
        if not path.name.isascii():
            yield _State.FAULT, "在 Mac 上，文件名带中文时按钮可能失灵。请改成只有英文字母和数字的名字。"
        if " " in sys.executable:
            yield _State.FAULT, "Python 所在的文件夹名带空格，Mac 上的按钮启动不了它。请装到不带空格的文件夹里。"
    elif system == "win32" and sys.executable.encode("mbcs", "replace").decode("mbcs") != sys.executable:
        yield _State.FAULT, "Python 所在的文件夹名里有宏认不得的字。请装到只有英文字母的文件夹里。"


def _last_failure(grid: Grid) -> Iterator[_Check]:
    if said := as_text(grid.rows.get(1, {}).get(1, "")):
        yield _State.WELL, f"以前有一次没能启动，若已解决可不必理会。当时的报错是：{_printable(said.splitlines()[-1])}"


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))[:200]
