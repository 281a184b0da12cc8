"""The workbook as it stands in Excel, unsaved edits included."""

import logging
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ....engine._model.names import fold
from ..._errors import UnusableError
from ..._render.page import Page
from ..._sheets import limits
from ..._sheets.grid import Edit, Grid, Sheets, Value, cell_address
from ..._sheets.schema import ARCHIVE, HOME, INPUT_SHEETS, MESSAGE_CELL, PASTE
from .. import disk
from ..area import Area
from ..build.new_workbook import TAB_ORDER, page_workbook
from ..build.vba import CONFIG_SHEET
from ..page_digests import DIGESTS_CELL, digest_of, digests_text, parse_digests
from ..paste_leftovers import first_emptied_row
from .live_cells import (
    clear_paste_area,
    filled_cells,
    put_block,
    read_grid,
    set_cells,
    set_page_breaks,
    uses_1904,
)
from .survey import ON_MAC, UsedRange, survey

if TYPE_CHECKING:
    import xlwings

_log = logging.getLogger(__name__)
_MESSAGE = cell_address(MESSAGE_CELL)


class LiveBook:
    """A Book over xlwings. It never saves: that is the referee's decision."""

    def __init__(self, book: "xlwings.Book") -> None:
        self._book = book
        self.declined = False  # whether the referee answered the last question with no
        self.caution = ""  # something that went wrong without stopping the action

    @cached_property
    def path(self) -> Path:
        """For a OneDrive book whose local folder xlwings cannot find, a place for what would be kept beside it."""
        from xlwings import XlwingsError

        try:
            return Path(self._book.fullname)
        except XlwingsError:
            documents = Path.home() / "Documents"
            return (documents if documents.is_dir() else Path.home()) / str(self._book.name)

    def read(self) -> Sheets:
        self._forget_survey()
        grids: dict[str, Grid] = {}
        for name in (sheet.name for sheet in INPUT_SHEETS if sheet.name in self._titles):
            grids[name] = self._grid(name)
            if sum(len(row) for grid in grids.values() for row in grid.rows.values()) > limits.CELLS:
                raise UnusableError(f"填了内容的单元格太多（上限 {limits.CELLS} 个），请删去与本局无关的内容。")
        return grids

    def write(self, edits: Sequence[Edit], pages: Sequence[Page], show: Collection[str] = ()) -> None:
        # 存档 only ever gains rows, at nearly every click; backups for those would crowd out the ones that matter.
        if any(edit.sheet != ARCHIVE.name for edit in edits):
            self._back_up()
        try:
            # Calculation is left as it is, so that the referee's own formulas follow the edits.
            with self.app.properties(screen_updating=False, display_alerts=False):
                self._edit(edits)
                self._unhide(show)
                self._refresh(pages)
        finally:
            self._forget_survey()

    def say(self, message: str) -> None:
        """Put a message where 首页 shows one."""
        put_block(self._sheet(HOME), Area.parse(MESSAGE_CELL), {_MESSAGE: message})

    def show(self, name: str) -> None:
        sheet = self._sheet(name)
        sheet.visible = True
        # Sheet.activate would also insist that this Excel be the foremost of those running, and raise if it is not.
        self._book.impl.activate()
        sheet.impl.activate()

    def ask(self, question: str) -> bool:
        self.declined = self.app.alert(question, "风云", "yes_no") != "yes"
        return not self.declined

    def tell(self, message: str, *, alarm: bool = False) -> None:
        self.app.alert(message, "风云", "ok", "critical" if alarm else "info")

    @cached_property
    def app(self) -> "xlwings.App":
        return self._book.app

    @cached_property
    def _date1904(self) -> bool:
        return uses_1904(self._book)

    @cached_property
    def _survey(self) -> dict[str, UsedRange]:
        return survey(self._book)

    def _forget_survey(self) -> None:
        self.__dict__.pop("_survey", None)

    @cached_property
    def _titled(self) -> dict[str, "xlwings.Sheet"]:
        sheets = list(iter(self._book.sheets))  # without iter, list would ask Excel for the length too
        return dict(zip(self._survey or [sheet.name for sheet in sheets], sheets, strict=True))

    @cached_property
    def _titles(self) -> dict[str, str]:
        """The titles of the program's sheets, by standard name."""
        return {name: title for name in (*TAB_ORDER, CONFIG_SHEET) if (title := self._title(name))}

    def _title(self, name: str) -> str | None:
        """The name itself, or else the one title that differs from it only in spaces or script."""
        titles = [name] if name in self._titled else [title for title in self._titled if fold(title) == name]
        if len(titles) > 1:
            raise UnusableError(f"有 {len(titles)} 张表的名字都像「{name}」，分不清用哪张。请只留一张叫「{name}」。")
        return titles[0] if titles else None

    def _sheet(self, name: str) -> "xlwings.Sheet":
        if name not in self._titles:
            self._adopt(name, self._book.sheets.add(name, **self._place(name)))
        return self._titled[self._titles[name]]

    def _adopt(self, name: str, sheet: "xlwings.Sheet") -> None:
        self._titles[name], self._titled[name] = name, sheet

    def _used(self, name: str) -> UsedRange:
        sheet = self._sheet(name)
        return self._survey.get(self._titles[name]) or UsedRange.asked_of(sheet)

    def _grid(self, name: str) -> Grid:
        return read_grid(self._sheet(name), self._used(name), self._date1904)

    def _values(self, name: str) -> dict[tuple[int, int], Value]:
        return {(row, column): value for row, column, value in filled_cells(self._sheet(name), self._used(name))}

    def _place(self, name: str) -> dict[str, "xlwings.Sheet"]:
        """Where a missing sheet's tab belongs, in xlwings' words."""
        earlier = [self._sheet(tab) for tab in TAB_ORDER[: TAB_ORDER.index(name)] if tab in self._titles]
        return {"after": earlier[-1]} if earlier else {"before": self._book.sheets[0]}

    def _back_up(self) -> None:
        """Writing a cell empties Excel's Undo, so a copy, unsaved edits included, is the referee's only way back."""
        try:
            with _scratch_folder() as folder:
                copy = self.path if ON_MAC else folder / f"copy{self.path.suffix}"  # a Mac offers only the saved file
                if not ON_MAC:
                    self._book.api.SaveCopyAs(str(copy))
                disk.keep_backup(self.path, disk.read_shared(copy))
        except Exception:  # the evening's result matters more, and the saved file is untouched
            _log.exception("Could not keep a backup")
            self.caution = f"注意：改动之前没能在「{disk.BACKUP_FOLDER}」文件夹里留下备份。请核对无误后再保存。"

    def _edit(self, edits: Sequence[Edit]) -> None:
        for name in dict.fromkeys(edit.sheet for edit in edits):
            own = [edit for edit in edits if edit.sheet == name]
            with _writing(name):
                if name == PASTE.name and (first := first_emptied_row(self._grid(name), own)):
                    clear_paste_area(self._sheet(name), self._used(name).area, first)
                    own = [edit for edit in own if edit.row < first]
                if own:
                    set_cells(self._sheet(name), {(edit.row, edit.column): edit.value for edit in own}, self._date1904)

    def _unhide(self, names: Collection[str]) -> None:
        with _logging_failure("Could not unhide a sheet"):  # as when the workbook's structure is protected
            for title in (self._titles[name] for name in names if name in self._titles):
                if title not in self._survey or not self._survey[title].known_visible:
                    self._titled[title].visible = True

    def _refresh(self, pages: Sequence[Page]) -> None:
        """Redraw each page whose sheet differs from it, be it only by something that the referee typed there."""
        has_macros = CONFIG_SHEET in self._titles
        recorded = parse_digests(str(self._values(CONFIG_SHEET).get(DIGESTS_CELL, ""))) if has_macros else {}
        respelt = [title for name, title in self._titles.items() if title != name]
        digests = {page.name: digest_of(page, respelt) for page in pages}
        outdated = [p for p in pages if recorded.get(p.name) != digests[p.name] or not self._brought_up_to_date(p)]
        unformatted = self._copy_pages(outdated) if outdated else []
        digests = recorded | digests | {page.name: "" for page in unformatted}
        if has_macros and digests != recorded:
            with _logging_failure("Could not record the digests"):
                area = Area(*DIGESTS_CELL, *DIGESTS_CELL)
                put_block(self._sheet(CONFIG_SHEET), area, {DIGESTS_CELL: digests_text(digests)})
        self._write_plain(unformatted)

    def _brought_up_to_date(self, page: Page) -> bool:
        """Whether the sheet holds the page's values. 首页's message, which every click changes, is set first."""
        if page.name not in self._titles:
            return False
        found, wanted = self._values(page.name), _values_of(page)
        if page.name == HOME and found.get(_MESSAGE) != wanted.get(_MESSAGE):
            with suppress(Exception):  # redrawing the page will name the trouble
                self.say(str(wanted[_MESSAGE]))
                found[_MESSAGE] = wanted[_MESSAGE]
        return found == wanted

    def _copy_pages(self, pages: Sequence[Page]) -> list[Page]:
        """Have Excel copy the pages from a file, whole. Gives those that it could not copy."""
        waiting = list(pages)
        with _logging_failure("Could not open the formatted pages"):
            with opened_in(self.app, page_workbook(pages, [*self._titles.values()]), ".xlsx") as (source, _):
                sources = source.sheets
                for number, page in enumerate(pages, 1):
                    with _logging_failure("Could not copy a formatted page"):
                        self._copy(sources(number), page)
                        waiting.remove(page)
        return waiting

    def _copy(self, source: "xlwings.Sheet", page: Page) -> None:
        if page.name not in self._titles:
            self._adopt(page.name, source.copy(**self._place(page.name)))
            return
        # The sheet itself stays, and with it the buttons and any formula of the referee's that points here.
        target = self._sheet(page.name)
        target.clear()
        source.cells.copy(target.range("A1"))
        with _logging_failure("Could not set the page breaks"):  # as on a computer with no printer
            set_page_breaks(target, page.breaks)

    def _write_plain(self, pages: Sequence[Page]) -> None:
        """Write the bare values. One protected sheet must not leave the others stale."""
        refusals = []
        for page in pages:
            try:
                with _writing(page.name):
                    sheet = self._sheet(page.name)
                    sheet.clear()
                    if values := _values_of(page):
                        put_block(sheet, Area(1, 1, len(page.rows), max(column for _, column in values)), values)
            except UnusableError as refusal:
                refusals.append(refusal)
        if refusals:
            raise refusals[0]


def _values_of(page: Page) -> dict[tuple[int, int], str | float]:
    values = {}
    for number, row in enumerate(page.rows, 1):
        column = 1
        for cell in row.cells:
            if cell.value != "":
                values[number, column] = cell.value
            column += cell.span
    return values


@contextmanager
def opened_in(app: "xlwings.App", data: bytes, suffix: str) -> Iterator[tuple["xlwings.Book", Path]]:
    """The data as a second workbook in this Excel, and its file."""
    with _scratch_folder() as folder:
        path = folder / f"{folder.name}{suffix}"  # Excel cannot hold two open books of one name
        path.write_bytes(data)
        book = app.books.open(path, update_links=False, read_only=True, add_to_mru=False)
        try:
            yield book, path
        finally:
            book.close()


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """For a file that holds the game's secrets, and is therefore removed at once."""
    # On a Mac, Excel asks leave to open any file outside its sandbox.
    sandbox = Path.home() / "Library/Containers/com.microsoft.Excel/Data"
    parent = sandbox if ON_MAC and sandbox.is_dir() else None
    with tempfile.TemporaryDirectory(prefix="fengyun-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def _logging_failure(what: str) -> Iterator[None]:
    """For a step that the action can do without."""
    try:
        yield
    except Exception:
        _log.exception(what)


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Windows and Mac share no error type
        remedy = "如果这张表或工作簿设了保护，请在「审阅」里撤销保护，再点一次按钮。"
        raise UnusableError(f"写不进「{name}」表，它的内容没有更新。{remedy}") from error
