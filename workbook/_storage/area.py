"""A rectangle of cells."""

from typing import NamedTuple

from .._sheets.grid import cell_address, column_letter, column_number

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, address: str) -> "Area":
        """From B2:D9 or $B$2, or from $B:$D or $2:$9, as Excel names whole columns and rows."""
        first, _, last = address.replace("$", "").partition(":")
        if first.isalpha() and last.isalpha():
            return cls(1, column_number(first), LAST_ROW, column_number(last))
        if first.isdigit():
            return cls(int(first), 1, int(last), LAST_COLUMN)
        return cls(*cell_address(first), *cell_address(last or first))

    def __str__(self) -> str:
        return f"{column_letter(self.left)}{self.top}:{column_letter(self.right)}{self.bottom}"

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    def covers(self, row: int, column: int) -> bool:
        return row in self.rows and column in self.columns
