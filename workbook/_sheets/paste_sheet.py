"""The 粘贴 sheet: where its options stand, whatever the referee has inserted, and keeping it fit for the next paste."""

from collections.abc import Collection, Iterator, Mapping

from ...engine._model.columns import Heading
from ...engine._model.names import fold
from .._journal.entries import NOTHING, ChannelOption, LastFloorOption, PasteOption, RoundOption
from .._journal.journal import Journal
from .grid import Edit, Grid, Sheets, Value
from .schema import HEADER_ROW, PASTE, PASTE_FIRST_ROW
from .table import excerpt
from .values import as_text, is_blank

ROUND, CHANNEL, LAST_FLOOR = PASTE.headings
_ENTRIES: Mapping[Heading, type[PasteOption]] = {
    ROUND: RoundOption,
    CHANNEL: ChannelOption,
    LAST_FLOOR: LastFloorOption,
}


def find_headings(rows: Mapping[int, Mapping[int, Value]]) -> tuple[int, dict[Heading, int]]:
    """The row and columns of the options' headings. A paste at A1 may have left some of them, or none."""
    for number in sorted(n for n in rows if n < 2 * PASTE_FIRST_ROW):
        words = {fold(value): column for column, value in rows[number].items() if isinstance(value, str)}
        if ROUND in words or LAST_FLOOR in words:  # 来源 alone may be a heading of the pasted table
            return number, {heading: words[heading] for heading in PASTE.headings if heading in words}
    return 0, {}


def has_paste(sheets: Sheets) -> bool:
    rows = sheets.get(PASTE.name, Grid()).rows
    top, _ = find_headings(rows)
    return max(rows, default=0) > (top or HEADER_ROW) + 1


def emptying(sheets: Sheets) -> list[Edit]:
    """Old lines would trail after a shorter paste and be read as part of it. 导入 lists each one that goes."""
    rows = sheets[PASTE.name].rows
    top, columns = find_headings(rows)
    # Nothing was pasted over the headings, or to the left of them.
    intact = len(columns) == len(PASTE.headings) and min(rows[top]) in columns.values()
    first = top + 2 if intact else 1
    cells: dict[tuple[int, int], str | None] = {(n, c): None for n, row in rows.items() if n >= first for c in row}
    if not intact:
        cells |= {(1, 1): PASTE.hint, **{(HEADER_ROW, n): heading for n, heading in enumerate(PASTE.headings, 1)}}
    return [Edit(PASTE.name, row, column, value) for (row, column), value in cells.items()]


def resetting_options(sheets: Sheets, headings: Collection[Heading] = PASTE.headings) -> list[Edit]:
    """They hold for the pages of one round: last night's 最后有效楼层 would let tonight's late ballots in."""
    return [Edit(PASTE.name, *cell, None) for heading, (cell, _) in _options(sheets).items() if heading in headings]


def option_entries(sheets: Sheets, journal: Journal, round: int) -> Iterator[PasteOption]:
    """Log the round in which each option took its value, since a round that is closed by typing 是 resets nothing."""
    filled = _options(sheets)
    for heading, kind in _ENTRIES.items():
        typed = filled[heading][1] if heading in filled else NOTHING
        if typed != _last_logged(journal, heading).text:
            yield kind(round, typed)


def stale_options(sheets: Sheets, journal: Journal, closed: int) -> Iterator[Heading]:
    """The options that have stood unchanged since a round that is now closed."""
    for heading, (_, typed) in _options(sheets).items():
        logged = _last_logged(journal, heading)
        if typed == logged.text and logged.round <= closed:
            yield heading


def _options(sheets: Sheets) -> dict[Heading, tuple[tuple[int, int], str]]:
    """Each filled option's cell and text."""
    rows = sheets.get(PASTE.name, Grid()).rows
    top, columns = find_headings(rows)
    below = rows.get(top + 1, {})
    return {h: ((top + 1, c), excerpt(as_text(below[c]))) for h, c in columns.items() if not is_blank(below.get(c))}


def _last_logged(journal: Journal, heading: Heading) -> PasteOption:
    return journal.last(_ENTRIES[heading]) or PasteOption(0, NOTHING)
