"""Each sheet's used range and what it holds. The workbook's own macro tells it for all sheets in one call."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ..area import Area

if TYPE_CHECKING:
    from xlwings import Book, Sheet

ON_MAC = sys.platform == "darwin"  # where `api` is AppleScript's object model, not COM's
BLOCK = 100_000  # cells fetched in one call
_VISIBLE = -1  # xlSheetVisible


class UsedRange(NamedTuple):
    area: Area
    has_merges: bool
    values: object = None  # as Excel gives them; None if they are still to be fetched
    known_visible: bool = False

    @classmethod
    def asked_of(cls, sheet: "Sheet") -> "UsedRange":
        used = sheet.used_range
        return cls(Area.parse(used.address), used.merge_cells is not False)  # None when only some cells are merged


def survey(book: "Book") -> dict[str, UsedRange]:
    """By title, in the order of the tabs. Empty on a Mac, and for a workbook that was made without the macro."""
    if not ON_MAC:
        with suppress(Exception):  # every sheet can still be asked by itself
            file = book.name.replace("'", "''")
            return {
                title: UsedRange(Area.parse(address), merged is not False, values, visible == _VISIBLE)
                for title, visible, address, merged, values in book.api.Application.Run(f"'{file}'!Survey", BLOCK)
            }
    return {}
