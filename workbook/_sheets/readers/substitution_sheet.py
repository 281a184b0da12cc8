"""The 换人 sheet."""

from dataclasses import replace

from ....engine._model.findings import Finding
from ....engine._model.seats import Handover, Seats, Substitution
from ..grid import Grid, Sheets
from ..schema import HEADER_ROW, SUBSTITUTIONS
from ..table import open_table
from .roster_sheet import Roster, tidy_name
from .schedule_sheet import Schedule


def with_substitutions(sheets: Sheets, roster: Roster, schedule: Schedule, findings: list[Finding]) -> Roster:
    """A workbook may lack the sheet; but one that has rows on it must be readable."""
    has_rows = any(number > HEADER_ROW for number in sheets.get(SUBSTITUTIONS.name, Grid()).rows)
    entries = list(open_table(sheets, replace(SUBSTITUTIONS, required=has_rows), findings) or ())
    rounds = [(schedule.round_of(entry), entry) for entry in entries]
    for round, entry in sorted(rounds, key=lambda pair: pair[0].number if pair[0] else 0):
        seats, new = roster.players, tidy_name(entry.text("新马甲", required=True))
        old = roster.one(entry, "原马甲", entry.text("原马甲", required=True))
        kind = entry.choice("方式", Handover, required=True)
        if not round or not kind or entry.broken:
            continue
        old, owners = seats.name_in(round.number, old), roster.names.match(new)
        if new == old or any(seats.first_name(owner) != seats.first_name(old) for owner in owners):
            entry.fail("seat-taken", "新马甲", f"{new}已经有位置了。", "请填一个不在场的马甲；这一行重复的，请删掉。")
        else:
            change = Substitution(round.number, old, new, kind, entry.source)
            roster = replace(roster, players=Seats(seats, (*seats.substitutions, change)))
    return roster
