"""The workbook as it stands in Excel, unsaved edits included."""

import logging
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..._errors import UnusableError
from ..._render.page import Page
from ..._sheets import limits
from ..._sheets.grid import Edit, Grid, Sheets
from ..._sheets.schema import HISTORY, INPUT_SHEETS, PASTE
from .. import disk
from ..kept_states import History, Label
from ..paste_leftovers import first_emptied_row
from .live_cells import clear_paste_area, read_grid, set_cells, uses_1904
from .live_pages import refresh, say
from .live_sheets import LiveSheets, logging_failure, naming_failure
from .scratch_files import scratch_folder
from .survey import ON_MAC

if TYPE_CHECKING:
    import xlwings

_log = logging.getLogger(__name__)

_DIALOG_COLUMNS, _DIALOG_ROWS = 32, 36  # what a laptop's screen holds


class LiveBook:
    """A Book over xlwings. It never saves: that is the referee's decision."""

    def __init__(self, book: "xlwings.Book") -> None:
        self._book = book
        self._sheets = LiveSheets(book)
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
        self._sheets.forget_contents()
        grids: dict[str, Grid] = {}
        for name in (sheet.name for sheet in INPUT_SHEETS if sheet.name in self._sheets):
            grids[name] = self._grid(name)
            if sum(len(row) for grid in grids.values() for row in grid.rows.values()) > limits.CELLS:
                raise UnusableError(f"填了内容的单元格太多（上限 {limits.CELLS} 个），请删去与本局无关的内容。")
        return grids

    def write(self, edits: Sequence[Edit], pages: Sequence[Page], show: Collection[str] = ()) -> None:
        try:
            # Calculation is left as it is, so that the referee's own formulas follow the edits.
            with self.app.properties(screen_updating=False, display_alerts=False):
                self._edit(edits)
                with logging_failure("Could not unhide a sheet"):  # as when the workbook's structure is protected
                    for name in (name for name in show if name in self._sheets):
                        self._sheets.unhide(name)
                refresh(self.app, self._sheets, pages)
        finally:
            self._sheets.forget_contents()

    def keep(self, label: Label, sheets: Sheets) -> None:
        try:
            History(self.path).add(label, sheets, self._whole if label.found else None)
        except Exception:  # the evening's result matters more, and the saved file is untouched
            _log.exception("Could not keep a state")
            self.caution = f"注意：没能在「{disk.BACKUP_FOLDER}」里留下备份，可能撤销不了。请核对无误后再保存。"

    def say(self, message: str) -> None:
        """Put a message where 首页 shows one."""
        say(self._sheets, message)

    def show(self, name: str, cell: str | None = None) -> None:
        sheet = self._sheets[name]
        sheet.visible = True
        # Sheet.activate would also insist that this Excel be the foremost of those running, and raise if it is not.
        self._book.impl.activate()
        sheet.impl.activate()
        if cell:
            sheet.range(cell).select()

    def selected_id(self) -> str:
        """What heads the selected row of 历史."""
        if (selection := self.app.selection) is None:  # a picture or a button is selected
            return ""
        return str(self._sheets[HISTORY].range((selection.row, 1)).raw_value or "")

    def ask(self, question: object) -> bool:
        """A dialog cannot scroll, so a long question comes page by page, and needs a yes to each."""
        pages = dialog_pages(str(question))
        for number, page in enumerate(pages, 1):
            more = f"\n\n（第 {number} 页，共 {len(pages)} 页；每页都选「是」才算数）" if len(pages) > 1 else ""
            self.declined = self.app.alert(page + more, "风云", "yes_no") != "yes"
            if self.declined:
                break
        return not self.declined

    def tell(self, message: str, *, alarm: bool = False) -> None:
        self.app.alert(message, "风云", "ok", "critical" if alarm else "info")

    @cached_property
    def app(self) -> "xlwings.App":
        return self._book.app

    @cached_property
    def _date1904(self) -> bool:
        return uses_1904(self._book)

    def _grid(self, name: str) -> Grid:
        return read_grid(self._sheets[name], self._sheets.used(name), self._date1904)

    def _whole(self) -> bytes:
        """With the unsaved edits, except on a Mac, which offers only the file as it was last saved."""
        if ON_MAC:
            return disk.read_shared(self.path)
        with scratch_folder() as folder:
            copy = folder / f"copy{self.path.suffix}"
            self._book.api.SaveCopyAs(str(copy))
            return disk.read_shared(copy)

    def _edit(self, edits: Sequence[Edit]) -> None:
        for name in dict.fromkeys(edit.sheet for edit in edits):
            own = [edit for edit in edits if edit.sheet == name]
            with naming_failure(name):
                if name == PASTE.name and (first := first_emptied_row(self._grid(name), own)):
                    clear_paste_area(self._sheets[name], self._sheets.used(name).area, first)
                    own = [edit for edit in own if edit.row < first]
                if own:
                    set_cells(self._sheets[name], {(edit.row, edit.column): edit.value for edit in own}, self._date1904)


def dialog_pages(text: str) -> list[str]:
    pages, height = [""], 0
    for line in text.splitlines(keepends=True):
        rows = len(line) // _DIALOG_COLUMNS + 1
        if height and height + rows > _DIALOG_ROWS:
            pages, height = [*pages, ""], 0
        pages[-1] += line
        height += rows
    return pages
