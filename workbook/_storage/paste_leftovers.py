"""A pasted page brings merges, formats and pictures. They go with its text, or the next page would land on them."""

from collections.abc import Sequence

from .._sheets.grid import Edit, Grid, edited
from .._sheets.paste_sheet import find_headings, has_paste
from .._sheets.schema import HEADER_ROW, PASTE, PASTE_FIRST_ROW


def first_emptied_row(paste: Grid, edits: Sequence[Edit]) -> int | None:
    """Where the room for pasting begins, if these edits of 粘贴 take away all that was pasted."""
    before = {PASTE.name: paste}
    after = edited(before, edits)
    if not has_paste(before) or has_paste(after):
        return None
    header_row, _ = find_headings(after[PASTE.name].rows)
    return (header_row or HEADER_ROW) + PASTE_FIRST_ROW - HEADER_ROW
