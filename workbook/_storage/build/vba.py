"""What makes a workbook an .xlsm: the buttons, the VBA project behind them and the settings that it reads."""

import re
import tempfile
from collections.abc import Mapping
from importlib import metadata, resources
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZipFile

from ..._errors import UnusableError
from ..._render.styles import FONT
from ..._render.toolbars import BUTTON_ROWS, BUTTONS, NEXT_STEP
from ..._sheets.schema import HOME, MESSAGE_CELL
from ..disk import read_shared
from ..interpreter import INSTALLED, interpreter_key, own_interpreter
from ..page_digests import DIGESTS_CELL
from ..xlsx.package import Package

if TYPE_CHECKING:
    from xlsxwriter import Workbook

CONFIG_SHEET = "xlwings.conf"
# With its pop-ups off, xlwings puts what Python printed as it died on the sheet of this name.
ERROR_SHEET = "Error"
MODULES = ("xlwings", "Dictionary", "Buttons")
WORKBOOK_EVENTS = (  # the code of the ThisWorkbook module
    "Private Sub Workbook_SheetFollowHyperlink(ByVal Sh As Object, ByVal Target As Hyperlink)",
    '    If Target.Address = "" Then Buttons.OpenHiddenSheet Target.SubAddress',
    "End Sub",
)


_GAP = 8  # pixels


def settings() -> Mapping[str, str]:
    """The rows of the xlwings.conf sheet: xlwings' own settings, then those that Buttons.bas reads."""
    return {
        "INTERPRETER_WIN": INSTALLED,
        "INTERPRETER_MAC": "",
        interpreter_key(): own_interpreter(),
        # Otherwise a stray .py file beside the workbook would be imported, and a OneDrive path can fail the start.
        "ADD_WORKBOOK_TO_PYTHONPATH": "False",
        "SHOW CONSOLE": "False",
        "SHOW_ERROR_POPUPS": "False",
        "USE UDF SERVER": "False",
        # A blank here overrides whatever the user has set for xlwings elsewhere.
        "CONDA PATH": "",
        "CONDA ENV": "",
        "FENGYUN_SHEET": HOME,
        "FENGYUN_CELL": MESSAGE_CELL,
        "FENGYUN_STARTING": "正在计算……这行字若一直不变，请保存并关闭本文件，用 fengyun doctor 查原因。",
        "FENGYUN_NO_PYTHON": "这台电脑上找不到风云，请先运行安装程序。用 pip 装的，请关闭本文件，运行 fengyun doctor。",
        "FENGYUN_FAILED": "程序没能启动。请保存并关闭，用 fengyun doctor 查原因；用 WPS 的请改用桌面上的「风云」。",
        "FENGYUN_BLOCKED": "程序没能启动，可能被 360 等杀毒软件拦住了。请放行，或改用桌面上的「风云」。",
    }


def add_macros(workbook: "Workbook", page_digests: str) -> None:
    """Call once every other sheet has been added."""
    config = workbook.add_worksheet(CONFIG_SHEET)
    text = workbook.add_format({"num_format": "@"})
    config.set_column(0, 0, 32, text)
    config.set_column(1, 1, 100, text)
    for number, (key, value) in enumerate(settings().items()):
        config.write_string(number, 0, key)
        if value:
            config.write_string(number, 1, value)
    config.write_string(DIGESTS_CELL[0] - 1, DIGESTS_CELL[1] - 1, page_digests)
    config.hide()
    workbook.add_worksheet(ERROR_SHEET).hide()
    for row in BUTTON_ROWS:
        width, height = row.size
        for across, button in enumerate(row.buttons):
            options = {
                "caption": button.caption,
                "description": button.caption,
                "macro": button.macro,
                "width": width,
                "height": height,
                "x_offset": _GAP + across * (width + _GAP),
                "y_offset": _GAP // 2 if row.label else _GAP,
            }
            workbook.get_worksheet_by_name(row.sheet).insert_button(row.row - 1, 1 if row.label else 0, options)
    workbook.set_vba_name("ThisWorkbook")
    for number, sheet in enumerate(workbook.worksheets(), 1):
        sheet.set_vba_name(f"Sheet{number}")
    try:
        workbook.add_vba_project(BytesIO(_project(len(workbook.worksheets()))), is_stream=True)
    except OSError as error:
        raise UnusableError("没能生成工作簿：临时文件夹写不进去，多半是磁盘已满。请腾出空间后再试。") from error


def fix_buttons(package: Package) -> None:
    """Make the buttons keep their place and size when cells change, which XlsxWriter cannot ask for."""
    for part in (part for sheet in BUTTONS for part in _drawings(package, sheet)):
        # VML has these backwards: the element's presence turns the behaviour off.
        drawing = package.archive.read(part).replace(b'"Button">', b'"Button"><x:MoveWithCells/><x:SizeWithCells/>')
        caption = f' color="#000000">{NEXT_STEP.buttons[0].caption}<'.encode()
        drawing = drawing.replace(b'size="220"' + caption, b'size="480"' + caption)  # in twentieths of a point
        package.archive.write(part, drawing.replace(b'face="Calibri"', f'face="{FONT}"'.encode()))


def modules_of(path: Path) -> Mapping[str, str]:
    """The source of each VBA module in a workbook; none if its project is missing or damaged."""
    from pyopenvba import ExcelFile

    try:
        with tempfile.TemporaryDirectory() as folder:  # pyOpenVBA could not open the file itself while Excel holds it
            copy = Path(folder, f"copy{path.suffix}")
            copy.write_bytes(read_shared(path))
            with ExcelFile(copy) as file:
                return dict(file.vba_modules())
    except Exception:  # damage surfaces as whatever the parser trips on
        return {}


def macros_on_buttons(path: Path, sheet: str) -> set[str]:
    package = Package(read_shared(path))
    drawings = b"".join(map(package.archive.read_small, _drawings(package, sheet))).decode("utf-8", "replace")
    return set(re.findall(r"FmlaMacro>[^<]*?(\w+)\s*</", drawings))


def _drawings(package: Package, sheet: str) -> list[str]:
    """The parts that hold a sheet's buttons."""
    links = package.links_of(tab.part) if (tab := package.tab(sheet)) else []
    return [link.part for link in links if link.kind == "vmlDrawing" and link.part in package.archive]


def _project(sheet_count: int) -> bytes:
    """vbaProject.bin for a workbook whose sheets have the code names Sheet1, Sheet2 and so on."""
    from pyopenvba import ExcelFile
    from pyopenvba.vba import VBAModuleKind
    from xlsxwriter import Workbook

    xlwings = Path(str(metadata.distribution("xlwings").locate_file("xlwings")))  # importing it is slow
    sources = (
        (xlwings / "xlwings.bas", VBAModuleKind.standard),
        (xlwings / "addin/Dictionary.cls", VBAModuleKind.other),
        (resources.files("fengyun.macros") / "Buttons.bas", VBAModuleKind.standard),
    )
    empty = BytesIO()
    with Workbook(empty, {"in_memory": True}) as workbook:
        for _ in range(sheet_count):
            workbook.add_worksheet()
    with tempfile.TemporaryDirectory() as folder:
        stub = Path(folder, "stub.xlsm")
        stub.write_bytes(empty.getvalue())
        with ExcelFile(stub) as file:
            project = file.add_vba_project()
            for name, (source, kind) in zip(MODULES, sources, strict=True):
                project.add_module(name, source.read_text(encoding="ascii").replace("\n", "\r\n"), kind=kind)
            file.set_module("ThisWorkbook", "\r\n".join((*WORKBOOK_EVENTS, "")))
            file.save(Path(folder, "made.xlsm"))
        with ZipFile(Path(folder, "made.xlsm")) as made:
            return made.read("xl/vbaProject.bin")
