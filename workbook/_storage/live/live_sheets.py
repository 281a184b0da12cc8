"""The program's sheets in a workbook that is open in Excel, and what to do when one cannot be written."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from ....engine._model.names import fold
from ..._errors import UnusableError
from ..._sheets.grid import Value
from ..build.new_workbook import TAB_ORDER
from ..build.vba import CONFIG_SHEET
from .live_cells import filled_cells
from .survey import UsedRange, survey

if TYPE_CHECKING:
    import xlwings

_log = logging.getLogger(__name__)


class LiveSheets:
    """By standard name, whatever the referee has made of their titles."""

    def __init__(self, book: "xlwings.Book") -> None:
        self._book = book

    def __contains__(self, name: str) -> bool:
        return name in self.titles

    def __getitem__(self, name: str) -> "xlwings.Sheet":
        """A missing one is added."""
        if name not in self:
            sheet = self._book.sheets.add(**self._place(name))
            sheet.name = name  # given to `add`, it would be checked against every title, two calls each
            self._adopt(name, sheet)
        return self._titled[self.titles[name]]

    @cached_property
    def titles(self) -> dict[str, str]:
        """The titles of the program's sheets, by standard name."""
        return {name: title for name in (*TAB_ORDER, CONFIG_SHEET) if (title := self._title(name))}

    def add_copy(self, name: str, source: "xlwings.Sheet") -> None:
        self._adopt(name, source.copy(**self._place(name)))

    def used(self, name: str) -> UsedRange:
        sheet = self[name]
        return self._survey.get(self.titles[name]) or UsedRange.asked_of(sheet)

    def values(self, name: str) -> dict[tuple[int, int], Value]:
        return {(row, column): value for row, column, value in filled_cells(self[name], self.used(name))}

    def unhide(self, name: str) -> None:
        surveyed = self._survey.get(self.titles[name])
        if not (surveyed and surveyed.known_visible):
            self[name].visible = True

    def forget_contents(self) -> None:
        self.__dict__.pop("_survey", None)

    @cached_property
    def _survey(self) -> dict[str, UsedRange]:
        return survey(self._book)

    @cached_property
    def _titled(self) -> dict[str, "xlwings.Sheet"]:
        sheets = list(iter(self._book.sheets))  # without iter, list would ask Excel for the length too
        return dict(zip(self._survey or [sheet.name for sheet in sheets], sheets, strict=True))

    def _title(self, name: str) -> str | None:
        """The name itself, or else the one title that differs from it only in spaces or script."""
        titles = [name] if name in self._titled else [title for title in self._titled if fold(title) == name]
        if len(titles) > 1:
            raise UnusableError(f"有 {len(titles)} 张表的名字都像「{name}」，分不清用哪张。请只留一张叫「{name}」。")
        return titles[0] if titles else None

    def _adopt(self, name: str, sheet: "xlwings.Sheet") -> None:
        self.titles[name], self._titled[name] = name, sheet

    def _place(self, name: str) -> dict[str, "xlwings.Sheet"]:
        """Where a missing sheet's tab belongs, in xlwings' words."""
        earlier = [self[tab] for tab in TAB_ORDER[: TAB_ORDER.index(name)] if tab in self]
        return {"after": earlier[-1]} if earlier else {"before": self._book.sheets[0]}


@contextmanager
def logging_failure(what: str) -> Iterator[None]:
    """For a step that the action can do without."""
    try:
        yield
    except Exception:
        _log.exception(what)


@contextmanager
def naming_failure(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Windows and Mac share no error type
        remedy = "如果这张表或工作簿设了保护，请在「审阅」里撤销保护，再点一次按钮。"
        raise UnusableError(f"写不进「{name}」表，它的内容没有更新。{remedy}") from error
