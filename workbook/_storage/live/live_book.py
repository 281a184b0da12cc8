"""The workbook as it stands in Excel, unsaved edits included."""

import logging
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ....engine._model.names import fold
from ..._errors import UnusableError
from ..._render.page import Page
from ..._sheets import limits
from ..._sheets.grid import Edit, Grid, Sheets
from ..._sheets.schema import HOME, INPUT_SHEETS, MESSAGE_CELL
from ..area import Area
from ..build.new_workbook import TAB_ORDER, page_workbook
from .live_cells import NewValue, put_block, read_grid, set_cells, set_page_breaks, uses_1904

if TYPE_CHECKING:
    import xlwings

_log = logging.getLogger(__name__)


class LiveBook:
    """A Book over xlwings. It never saves: that is the referee's decision."""

    def __init__(self, book: "xlwings.Book") -> None:
        self._book = book
        self.declined = False  # whether the referee answered the last question with no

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
        grids: dict[str, Grid] = {}
        for name in (sheet.name for sheet in INPUT_SHEETS if sheet.name in self._sheets):
            grids[name] = read_grid(self._sheets[name], self._date1904)
            if sum(len(row) for grid in grids.values() for row in grid.rows.values()) > limits.CELLS:
                raise UnusableError(f"填了内容的单元格太多（上限 {limits.CELLS} 个），请删去与本局无关的内容。")
        return grids

    def write(self, edits: Sequence[Edit], pages: Sequence[Page]) -> None:
        # Calculation is left as it is, so that the referee's own formulas follow the edits.
        with self._app.properties(screen_updating=False, display_alerts=False):
            self._edit(edits)
            if pages:
                self._replace(pages)

    def say(self, message: str) -> None:
        """Put a message where 首页 shows one."""
        area = Area.parse(MESSAGE_CELL)
        put_block(self._sheet(HOME), area, {(area.top, area.left): message})

    def show(self, name: str) -> None:
        sheet = self._sheet(name)
        sheet.visible = True
        # Sheet.activate would also insist that this Excel be the foremost of those running, and raise if it is not.
        self._book.impl.activate()
        sheet.impl.activate()

    def ask(self, question: str) -> bool:
        self.declined = self._app.alert(question, "风云", "yes_no") != "yes"
        return not self.declined

    def tell(self, message: str, *, alarm: bool = False) -> None:
        self._app.alert(message, "风云", "ok", "critical" if alarm else "info")

    @cached_property
    def _app(self) -> "xlwings.App":
        return self._book.app

    @cached_property
    def _date1904(self) -> bool:
        return uses_1904(self._book)

    @cached_property
    def _titled(self) -> dict[str, "xlwings.Sheet"]:
        return {sheet.name: sheet for sheet in self._book.sheets}

    @cached_property
    def _sheets(self) -> dict[str, "xlwings.Sheet"]:
        """By standard name."""
        return {name: self._titled[title] for name in TAB_ORDER if (title := self._title(name))}

    def _title(self, name: str) -> str | None:
        """The name itself, or else the one title that differs from it only in spaces or script."""
        titles = [name] if name in self._titled else [title for title in self._titled if fold(title) == name]
        if len(titles) > 1:
            raise UnusableError(f"有 {len(titles)} 张表的名字都像「{name}」，分不清用哪张。请只留一张叫「{name}」。")
        return titles[0] if titles else None

    def _sheet(self, name: str) -> "xlwings.Sheet":
        if name not in self._sheets:
            self._sheets[name] = self._book.sheets.add(name, **self._place(name))
        return self._sheets[name]

    def _place(self, name: str) -> dict[str, "xlwings.Sheet"]:
        """Where a missing sheet's tab belongs, in xlwings' words."""
        earlier = [self._sheets[tab] for tab in TAB_ORDER[: TAB_ORDER.index(name)] if tab in self._sheets]
        return {"after": earlier[-1]} if earlier else {"before": self._book.sheets[0]}

    def _edit(self, edits: Sequence[Edit]) -> None:
        by_sheet: dict[str, dict[tuple[int, int], NewValue]] = {}
        for edit in edits:
            by_sheet.setdefault(edit.sheet, {})[edit.row, edit.column] = edit.value
        for name, values in by_sheet.items():
            with _writing(name):
                set_cells(self._sheet(name), values, self._date1904)

    def _replace(self, pages: Sequence[Page]) -> None:
        """Have Excel copy the pages from a file, whole; failing that, write their bare values."""
        waiting = list(pages)
        try:
            titles = [self._title(name) or name for name in self._sheets]
            with self._opened(page_workbook(pages, titles)) as source:
                sources = source.sheets
                for number, page in enumerate(pages, 1):
                    self._copy(sources(number), page)
                    waiting.remove(page)
        except Exception:
            _log.exception("Could not copy the formatted pages")
        # One protected sheet must not leave the others stale.
        refusals = []
        for page in waiting:
            try:
                self._write_plain(page)
            except UnusableError as refusal:
                refusals.append(refusal)
        if refusals:
            raise refusals[0]

    @contextmanager
    def _opened(self, data: bytes) -> Iterator["xlwings.Book"]:
        """The data as a second workbook in this Excel. Its file holds the game's secrets, and is removed at once."""
        # On a Mac, Excel asks leave to open any file outside its sandbox.
        sandbox = Path.home() / "Library/Containers/com.microsoft.Excel/Data"
        parent = sandbox if sys.platform == "darwin" and sandbox.is_dir() else None
        with tempfile.TemporaryDirectory(prefix="fengyun-", dir=parent, ignore_cleanup_errors=True) as folder:
            path = Path(folder, f"{Path(folder).name}.xlsx")  # Excel cannot hold two open books of one name
            path.write_bytes(data)
            book = self._app.books.open(path, update_links=False, read_only=True, add_to_mru=False)
            try:
                yield book
            finally:
                book.close()

    def _copy(self, source: "xlwings.Sheet", page: Page) -> None:
        if target := self._sheets.get(page.name):
            # The sheet itself stays, and with it the buttons and any formula of the referee's that points here.
            target.clear()
            source.cells.copy(target.range("A1"))
            try:
                set_page_breaks(target, page.breaks)
            except Exception:  # as on a computer with no printer; not worth the page's formatting
                _log.exception("Could not set the page breaks")
        else:
            self._sheets[page.name] = source.copy(**self._place(page.name))

    def _write_plain(self, page: Page) -> None:
        values: dict[tuple[int, int], NewValue] = {}
        for number, row in enumerate(page.rows, 1):
            column = 1
            for cell in row.cells:
                values[number, column] = cell.value
                column += cell.span
        with _writing(page.name):
            sheet = self._sheet(page.name)
            sheet.clear()
            if values:
                put_block(sheet, Area(1, 1, len(page.rows), max(column for _, column in values)), values)


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Windows and Mac share no error type
        remedy = "如果这张表或工作簿设了保护，请在「审阅」里撤销保护，再点一次按钮。"
        raise UnusableError(f"写不进「{name}」表，它的内容没有更新。{remedy}") from error
