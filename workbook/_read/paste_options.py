"""Where the options of 粘贴 stand, whatever rows or columns the referee has inserted."""

from collections.abc import Mapping

from ...engine._names import fold
from .._grid import Value
from .._schema import PASTE, PASTE_FIRST_ROW

ROUND, CHANNEL, LAST_FLOOR = PASTE.headings


def find_headings(rows: Mapping[int, Mapping[int, Value]]) -> tuple[int, dict[str, int]]:
    """The row and columns of the options' headings. A paste at A1 may have left some of them, or none."""
    for number in sorted(n for n in rows if n < 2 * PASTE_FIRST_ROW):
        words = {fold(value): column for column, value in rows[number].items() if isinstance(value, str)}
        if ROUND in words or LAST_FLOOR in words:  # 来源 alone may be a heading of the pasted table
            return number, {heading: words[heading] for heading in PASTE.headings if heading in words}
    return 0, {}
