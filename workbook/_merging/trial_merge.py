"""Tries new rows on this copy, and keeps back those that are in error or would change a published result."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...engine._model.history import Published
from ...engine._model.phrasing import listed
from .._sheets.assessment import Assessment, assess
from .._sheets.grid import Edit, cell_address, edited
from .._sheets.table import Table, writable_table
from .copy_rows import CopyRow


@dataclass(frozen=True)
class Trial:
    rows: dict[tuple[str, int], CopyRow]  # by the sheet and row number that each takes here
    edits: list[Edit]
    after: Assessment


def admit(before: Assessment, rows: Sequence[CopyRow]) -> tuple[Trial, dict[CopyRow, str]]:
    """The rows that may be added, and the reason against each of the others."""
    held: dict[CopyRow, str] = {}
    while True:
        trial = _tried(before, [row for row in rows if row not in held])
        if not (objections := _in_error(trial) or _against_the_published(before, trial)):
            return trial, held
        held |= objections


def _tried(before: Assessment, rows: Sequence[CopyRow]) -> Trial:
    tables: dict[str, Table] = {}
    placed: dict[tuple[str, int], CopyRow] = {}
    edits: list[Edit] = []
    for row in rows:
        if row.sheet.name not in tables:
            tables[row.sheet.name] = writable_table(before.sheets, row.sheet)
        edits += tables[row.sheet.name].append(row.new_cells)
        placed[row.sheet.name, edits[-1].row] = row
    after = assess(edited(before.sheets, edits), before.around, before.verdict.now) if edits else before
    return Trial(placed, edits, after)


def _in_error(trial: Trial) -> dict[CopyRow, str]:
    faulty: dict[CopyRow, str] = {}
    for error in trial.after.errors:
        number, _ = cell_address(error.place.cell or "A0")
        if row := trial.rows.get((error.place.sheet, number)):
            faulty.setdefault(row, f"添入会出错：{error.problem}请改正后再合并，或者自己手填。")
    return faulty


def _against_the_published(before: Assessment, trial: Trial) -> dict[CopyRow, str]:
    """The rows of the earliest round that upsets a published result. Those of no round count as earliest."""
    if not _upset(before, trial.after):
        return {}
    rows = list(trial.rows.values())
    for last in sorted({row.round or 0 for row in rows}):
        if change := _upset(before, _tried(before, [row for row in rows if (row.round or 0) <= last]).after):
            reason = f"{change}确要改判的，请先「撤销结算」，再合并一次。"
            return {row: reason for row in rows if (row.round or 0) == last}
    return {}


def _upset(before: Assessment, after: Assessment) -> str:
    """How a round would come out neither as it was published nor as it does now."""
    then = {result.round.number: result.published for result in before.verdict.closed_rounds}
    now = {result.round.number: result.published for result in after.verdict.closed_rounds}
    for number, published in sorted(before.reading.game.history.published.items()):
        if number not in now:
            if number in then:
                return f"第{number}轮的结果已经发布，添入后却会算不出来。"
        elif (items := _changed(published, now[number])) and (
            number not in then or _changed(then[number], now[number])
        ):
            exits = f"出局名单将是：{listed(now[number].parts()['出局'], '无人')}。" if "出局" in items else ""
            return f"第{number}轮的结果已经发布，添入后{listed(items)}会与发布的不同。{exits}"
    return ""


def _changed(old: Published, new: Published) -> list[str]:
    """The items of 存档 in which two results differ."""
    new_parts = new.parts()
    return [item for item, parts in old.parts().items() if set(parts) != set(new_parts[item])]
