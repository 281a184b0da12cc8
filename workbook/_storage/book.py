"""What an action needs from a workbook, be it a file or open in Excel."""

from collections.abc import Collection, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Protocol

from .._render.page import Page
from .._sheets.grid import Edit, Sheets
from .kept_states import Label


class Book(Protocol):
    @property
    def path(self) -> Path: ...

    def read(self) -> Sheets:
        """The input sheets that exist, by their standard names."""

    def write(self, edits: Sequence[Edit], pages: Sequence[Page], show: Collection[str] = ()) -> None:
        """Set the input cells, replace the output sheets, adding any that is missing, and unhide those in `show`."""

    def keep(self, label: Label, sheets: Sheets) -> None:
        """Add what the book now holds to its history: the plain cells and, if it was found so, the whole file."""


def free_name(path: Path) -> Path:
    """The path itself if nothing is there, else the first of name2, name3… that is free."""
    numbered = (path.with_stem(f"{path.stem}{n}") for n in count(2))
    return next(candidate for candidate in chain([path], numbered) if not candidate.exists())
