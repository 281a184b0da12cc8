"""The edits that put input sheets back as they were: wholly, or by one step with later typing kept."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time, timedelta
from itertools import count

from .._errors import UnusableError
from .grid import BadCell, Edit, Grid, Sheets, Value
from .schema import ARCHIVE, INPUT_SHEETS, PASTE, InputSheet
from .table import excerpt, open_table
from .values import as_text

_Row = Mapping[int, Value]
REVERTED = tuple(sheet for sheet in INPUT_SHEETS if sheet is not ARCHIVE)  # 存档 only ever gains rows
_MOST_QUOTED = 2  # rows
_HALF_SECOND = timedelta(milliseconds=500)


def plain(sheets: Sheets) -> Sheets:
    """With only such values as an edit can set, which are the same from a file as from live Excel."""
    return {name: Grid(_plain_rows(grid), grid.date1904) for name, grid in sheets.items()}


def _plain_rows(grid: Grid) -> dict[int, _Row]:
    return {
        number: {column: value if type(value) is str else _plain(value) for column, value in sorted(row.items())}
        for number, row in grid.rows.items()
    }


def _plain(value: Value) -> str | int | float | datetime:
    if isinstance(value, datetime):
        return (value + _HALF_SECOND).replace(microsecond=0) if value.microsecond else value
    if isinstance(value, bool | date | BadCell):
        return as_text(value)
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta):
        return round(value.total_seconds()) / 86_400
    return int(value) if isinstance(value, float) and value.is_integer() else value


def restoring(present: Sheets, target: Sheets) -> list[Edit]:
    """Both are plain."""
    return [edit for sheet in REVERTED for edit in _as_it_was(sheet, _rows(present, sheet), _rows(target, sheet))]


def undoing(present: Sheets, after: Sheets, before: Sheets) -> list[Edit]:
    """All are plain. A row is known by what it holds, so it may have been moved since."""
    edits: list[Edit] = []
    for sheet in REVERTED:
        now, new, old = (_rows(sheets, sheet) for sheets in (present, after, before))
        if now == new:
            edits += _as_it_was(sheet, now, old)
        elif new != old and sheet is not PASTE:  # a later paste stays
            top = _header_row(sheet, present, after, before)
            edits += _around_typing(
                sheet, now, _only_in(new, old, top), _only_in(old, new, top), _only_in(now, new, top)
            )
    return edits


def changes_told(present: Sheets, target: Sheets) -> Iterator[str]:
    """For each sheet, how many rows would go and come, or which cells of a few rows would change."""
    for sheet in REVERTED:
        now, then = _rows(present, sheet), _rows(target, sheet)
        if now == then:
            continue
        going, coming = _only_in(now, then), _only_in(then, now)
        altered = [n for n in going if n in coming and _is_alike(going[n], coming[n])]
        table = open_table(present, sheet, [])
        headings = {column: heading for heading, column in table.columns.items()} if table else {}
        kinds = {
            "去掉": [_quoted(row) for n, row in going.items() if n not in altered],
            "添回": [_quoted(row) for n, row in coming.items() if n not in altered],
            "改回": [_contrasted(n, going[n], coming[n], headings) for n in altered],
        }
        parts = (
            f"{verb} {len(rows)} 行（{'；'.join(rows[:_MOST_QUOTED])}{'……' if rows[_MOST_QUOTED:] else ''}）"
            for verb, rows in kinds.items()
            if rows
        )
        yield f"「{sheet.name}」{'，'.join(parts) or '各行回到原来的位置'}。"


def _is_alike(one: _Row, other: _Row) -> bool:
    return max(_likeness(one, other), _likeness(other, one)) > 0.5


def _quoted(row: _Row) -> str:
    return excerpt(" ".join(as_text(value) for value in row.values() if not isinstance(value, datetime)), 18)


def _contrasted(number: int, row: _Row, into: _Row, headings: Mapping[int, str]) -> str:
    going, coming = ({c: v for c, v in one.items() if other.get(c) != v} for one, other in ((row, into), (into, row)))
    old, new = (excerpt(" ".join(map(as_text, cells.values())), 19) or "空" for cells in (going, coming))
    named = "、".join(headings[column] for column in sorted(going | coming) if column in headings)
    return f"第 {number} 行{named}：{old} → {new}"


def _rows(sheets: Sheets, sheet: InputSheet) -> Mapping[int, _Row]:
    return sheets.get(sheet.name, Grid()).rows


def _as_it_was(sheet: InputSheet, now: Mapping[int, _Row], then: Mapping[int, _Row]) -> Iterator[Edit]:
    for number in sorted(now.keys() | then.keys()):
        yield from _changing(sheet, number, now.get(number, {}), then.get(number, {}))


def _changing(sheet: InputSheet, number: int, row: _Row, into: _Row) -> list[Edit]:
    columns = sorted(column for column in row.keys() | into.keys() if row.get(column) != into.get(column))
    return [Edit(sheet.name, number, c, _plain(into[c]) if c in into else None) for c in columns]


def _only_in(rows: Mapping[int, _Row], others: Mapping[int, _Row], top: int = 0) -> dict[int, _Row]:
    """The rows below `top` that have no twin among the others. Twins in the same place pair off first."""
    spare = Counter(tuple(row.items()) for number, row in others.items() if rows.get(number) != row)
    lone = {}
    for number, row in rows.items():
        if others.get(number) != row:
            spare[tuple(row.items())] -= 1
            if number > top and spare[tuple(row.items())] < 0:
                lone[number] = row
    return lone


def _header_row(sheet: InputSheet, present: Sheets, after: Sheets, before: Sheets) -> int:
    """Columns may have been added, but none may have moved."""
    now, new, old = (open_table(sheets, sheet, []) for sheets in (present, after, before))
    if now and new and all(each.columns.items() <= now.columns.items() for each in (new, old or new)):
        return new.header_row
    raise UnusableError(f"「{sheet.name}」表的列后来动过")


def _around_typing(
    sheet: InputSheet, now: Mapping[int, _Row], made: dict[int, _Row], unmade: dict[int, _Row], typed: dict[int, _Row]
) -> Iterator[Edit]:
    """The step turned the rows `unmade` into the rows `made`. The rows `typed` are the referee's work since."""
    free, below = dict(now), count(max(now.keys() | unmade.keys()) + 1)
    for number in sorted(made.keys() | unmade.keys()):
        new, old = made.get(number, {}), unmade.get(number, {})
        if old and old in typed.values():  # he has put it back himself
            continue
        if not new:
            yield from _changing(sheet, next(below) if number in now else number, {}, old)
        elif place := _find(new, number, free, typed):
            row = free.pop(place)
            edits = _changing(sheet, place, new, old)
            if any(row.get(e.column) not in (new.get(e.column), e.value) for e in edits) or (not old and row != new):
                raise UnusableError(f"「{sheet.name}」表第 {place} 行后来又改过")
            yield from edits
        elif old or any(_likeness(new, row) > 0.5 for row in typed.values()):
            raise UnusableError(f"「{sheet.name}」表原来的第 {number} 行后来改过或删掉了")


def _find(row: _Row, number: int, free: Mapping[int, _Row], typed: Mapping[int, _Row]) -> int | None:
    """The row itself, else the one that only adds to it, else one in its place that is mostly the same."""
    if twins := [place for place, other in free.items() if other == row]:
        return number if number in twins else twins[-1]
    grown = [place for place, other in typed.items() if place in free and _likeness(row, other) == 1]
    if len(grown) == 1:
        return grown[0]
    return number if number in free and _likeness(row, typed.get(number, {})) > 0.5 else None


def _likeness(row: _Row, other: _Row) -> float:
    return len(row.items() & other.items()) / len(row)
