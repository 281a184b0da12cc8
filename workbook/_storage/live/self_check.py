"""自检: tries, on a scratch workbook in the real Excel, each thing that the buttons take for granted.

The referee's own workbook is not read, and a fault is reported by its type and number alone, since its text may name a
folder. So the report can be sent to anyone.
"""

import locale
import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date, datetime, time
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ....engine._model.findings import Place
from ..._render.page import Cell, Page, PageBuilder
from ..._render.styles import NAVY, Style
from ..._render.toolbars import BUTTONS
from ..._sheets.dates import as_stamp
from ..._sheets.grid import BadCell, Edit, Grid, Value
from ..._sheets.paste_sheet import emptying, has_paste
from ..._sheets.schema import BALLOTS, HOME, PASTE, PASTE_FIRST_ROW, REVIEW, ROSTER
from .. import clipboard
from ..build.new_workbook import build
from ..file_book import FileBook
from ..kept_states import History, Label
from .live_book import LiveBook
from .live_cells import read_grid
from .scratch_files import opened_in
from .survey import ON_MAC, UsedRange, survey

if TYPE_CHECKING:
    from xlwings import App, Book

_log = logging.getLogger(__name__)

_MOMENT = datetime(2026, 1, 6, 20, 59, 59)
_LONG_TEXT = "一行𠮷字\n" * 300 + "完"
_LIKE_NUMBERS = ("007", "=1+1", "+86", "20:58", "1-2", "TRUE", "#N/A", "'引", _LONG_TEXT)
_SAVED: tuple[Value, ...] = (1, 2.5, _MOMENT, time(20, 58, 7), date(2026, 1, 6), BadCell("#N/A"), "007", _LONG_TEXT)
_SAVED_ROW, _TEXT_ROW, _TIME_CELL = 3, 4, (3, 2)
_WIDTH, _HEIGHT = 40, 33


class SelfCheckReport(NamedTuple):
    passed: bool
    text: str


def self_check(app: "App") -> SelfCheckReport:
    faults: dict[str, str] = {}
    with ExitStack() as cleanup:

        def try_on_scratch() -> bool:
            cleanup.enter_context(app.properties(screen_updating=False))
            scratch = _Scratch(*cleanup.enter_context(opened_in(app, _scratch_workbook(), ".xlsm")))
            faults.update((label, _fault_of(trial)) for label, trial in scratch.trials().items())
            return True

        opening = _fault_of(try_on_scratch)
    faults = {"打开一个草稿工作簿": opening, **faults, "剪贴板的复制和读取": _fault_of(_clipboard_works)}
    failed = sum(map(bool, faults.values()))
    verdict = f"{len(faults)} 项里有 {failed} 项没有通过" if failed else f"{len(faults)} 项全部通过"
    lines = (f"没通过：{label}（{fault}）" if fault else f"通过：{label}" for label, fault in faults.items())
    return SelfCheckReport(not failed, "\n".join((f"风云自检：{verdict}。", *lines, _versions(app))))


def _fault_of(trial: Callable[[], bool]) -> str:
    """Empty if it passes."""
    try:
        return "" if trial() else "结果不对"
    except Exception as error:
        _log.exception("The self-check failed")
        cause = error.__cause__ or error
        return f"出错 {type(cause).__name__} {getattr(cause, 'hresult', '')}".rstrip()


def _versions(app: "App") -> str:
    try:
        excel = str(app.version)
    except Exception:
        excel = "？"
    program = f"fengyun {metadata.version('fengyun')}，Python {sys.version.split()[0]}"
    return f"版本：Excel {excel}，{program}，{sys.platform}，{locale.getencoding()}"


def _clipboard_works() -> bool:
    clipboard.copy_text("风云自检\n𠮷 007")
    return clipboard.read_clipboard().text.splitlines() == ["风云自检", "𠮷 007"]


def _reads_as(found: Value, wanted: Value) -> bool:
    """A time may also arrive as its serial number, which the readers take as well."""
    if isinstance(wanted, datetime | time):
        return as_stamp(found, False) == as_stamp(wanted, False)
    return found == wanted


def _scratch_workbook() -> bytes:
    ballots = Grid({2: dict(enumerate(BALLOTS.headings, 1)), _SAVED_ROW: dict(enumerate(_SAVED, 1))})
    old_home = PageBuilder(HOME, [110])
    for _ in range(5):
        old_home.line("旧的内容")
    return build({BALLOTS.name: ballots}, [old_home.build()], macros=True, hidden=[REVIEW, ROSTER.name])


def _new_home() -> Page:
    page = PageBuilder(HOME, [_WIDTH, 70])
    page.row(Cell("007", Style.BAND, 2), height=_HEIGHT)
    page.row(Cell("链接", Style.LINK, link=Place(REVIEW, "B2")), 12)
    return page.build()


class _Scratch:
    """The trials, in the order in which they are to run: a later one looks at what an earlier one wrote."""

    def __init__(self, book: "Book", path: Path) -> None:
        self._book, self._path, self._live = book, path, LiveBook(book)
        self._home, self._paste = book.sheets(HOME), book.sheets(PASTE.name)

    def trials(self) -> dict[str, Callable[[], bool]]:
        everywhere = {
            "读出数字、时间和长文": self._reads_as_the_file_does,
            "像数字的文字仍是文字": self._text_stays_text,
            "时间精确到秒": self._times_keep_their_seconds,
            "在工作簿之间复制带格式的表": self._copies_a_page,
            "清空「粘贴」表": self._empties_the_paste_sheet,
            "重写之后按钮还在": self._buttons_survive,
            "显示隐藏的表": self._unhides,
        }
        on_windows = {
            "改动之前留下备份": self._backed_up_unsaved_edits,
            "链接指向本工作簿": self._link_stays_inside,
            "链接能打开隐藏的表": self._link_opens_a_hidden_sheet,
            "一次读完所有的表": self._survey_agrees,
            "点按钮不会清掉刚复制的单元格": self._copied_cells_survive,
        }
        return everywhere if ON_MAC else everywhere | on_windows

    def _reads_as_the_file_does(self) -> bool:
        live, saved = (book.read()[BALLOTS.name].rows[_SAVED_ROW] for book in (self._live, FileBook(self._path)))
        return live.keys() == saved.keys() and all(_reads_as(live[column], saved[column]) for column in saved)

    def _text_stays_text(self) -> bool:
        texts = [Edit(BALLOTS.name, _TEXT_ROW, column, text) for column, text in enumerate(_LIKE_NUMBERS, 1)]
        self._live.write([*texts, Edit(ROSTER.name, *_TIME_CELL, _MOMENT)], [_new_home()], show=[ROSTER.name])
        return tuple(self._live.read()[BALLOTS.name].rows[_TEXT_ROW].values()) == _LIKE_NUMBERS

    def _times_keep_their_seconds(self) -> bool:
        row, column = _TIME_CELL
        return _reads_as(self._live.read()[ROSTER.name].rows[row][column], _MOMENT)

    def _copies_a_page(self) -> bool:
        corner = self._home.range("A1")
        is_sized = abs(corner.column_width - _WIDTH) < 5 and abs(corner.row_height - _HEIGHT) < 2
        is_formatted = corner.merge_cells and corner.color == tuple(bytes.fromhex(NAVY))
        values = read_grid(self._home, UsedRange.asked_of(self._home), False).rows
        return bool(is_sized and is_formatted and values == {1: {1: "007"}, 2: {1: "链接", 2: 12}})

    def _empties_the_paste_sheet(self) -> bool:
        pasted = self._paste.range(f"A{PASTE_FIRST_ROW}:B{PASTE_FIRST_ROW}")
        self._paste.range(f"A{PASTE_FIRST_ROW}").raw_value = "贴来的一页"
        pasted.number_format = "0.00"
        merge = pasted.api.merge if ON_MAC else pasted.api.Merge
        merge()
        self._live.write(emptying(self._live.read()), [])
        return not has_paste(self._live.read()) and pasted.merge_cells is False and pasted.number_format == "@"

    def _buttons_survive(self) -> bool:
        return all(len(self._book.sheets(name).shapes) >= len(buttons) for name, buttons in BUTTONS.items())

    def _unhides(self) -> bool:
        return bool(self._book.sheets(ROSTER.name).visible)

    def _backed_up_unsaved_edits(self) -> bool:
        self._live.keep(Label("自检", str(_MOMENT), found=True), {})
        (whole,) = History(self._path).folder.glob("*.xlsm")
        return _TEXT_ROW in FileBook(whole).read()[BALLOTS.name].rows

    def _link_stays_inside(self) -> bool:
        link = self._home.api.Hyperlinks(1)
        return not link.Address and link.SubAddress.replace("'", "") == f"{REVIEW}!B2"

    def _link_opens_a_hidden_sheet(self) -> bool:
        self._home.api.Hyperlinks(1).Follow()
        return bool(self._book.sheets(REVIEW).visible)

    def _copied_cells_survive(self) -> bool:
        self._book.sheets(BALLOTS.name).range("A2").api.Copy()
        self._book.macro("SayStarting")()
        self._live.read()
        return clipboard.read_clipboard().text.strip() == BALLOTS.headings[0]

    def _survey_agrees(self) -> bool:
        sheet = self._book.sheets(BALLOTS.name)
        surveyed, asked = survey(self._book)[BALLOTS.name], UsedRange.asked_of(sheet)
        return read_grid(sheet, surveyed, False) == read_grid(sheet, asked, False)
