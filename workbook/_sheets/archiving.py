"""The 存档 sheet: its rows as the journal's notes, and the entries that a verdict is owed."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from ...engine._model.findings import Level
from ...engine._model.history import Published
from ...engine._model.verdict import Verdict
from .._journal import entries
from .._journal.entries import NOTHING, JournalEntry, Note, RoleTerms, ToAnnounce
from .._journal.journal import Journal
from .grid import Edit, Sheets
from .schema import ARCHIVE
from .table import open_table, writable_table
from .values import as_round


def read_journal(sheets: Sheets, kept_beside: Iterable[Note] = ()) -> Journal:
    notes = []
    for row in open_table(sheets, ARCHIVE, []) or ():
        if number := row.read("轮次", as_round):
            stamp = row.stamp("记录时间")
            time = datetime.combine(stamp.day, stamp.clock) if stamp and stamp.day else datetime.min
            notes.append(Note(number, row.text("项目"), row.text("内容"), time))
    return Journal.joined(notes, kept_beside)


def archive_edits(sheets: Sheets, notes: Iterable[Note]) -> list[Edit]:
    table, edits = writable_table(sheets, ARCHIVE), []
    for note in notes:
        edits += table.append({"轮次": note.round, "项目": note.item, "内容": note.content, "记录时间": note.time})
    return edits


def entries_due(journal: Journal, verdict: Verdict, reopened: Iterable[int]) -> Iterator[JournalEntry]:
    yield from (entries.Reopened(number) for number in sorted(reopened) if number in journal.published)
    fresh = [result for result in verdict.closed_rounds if result.round.number not in journal.published]
    for result in fresh:
        yield from _result(result.round.number, result.published)
    is_old_game = len(fresh) > 1 and verdict.game.rules.format == 1
    if fresh and not is_old_game:
        yield ToAnnounce(fresh[-1].round.number, ToAnnounce.RESULT)
    if verdict.rounds:
        yield from _in_force(verdict, just_closed=bool(fresh))


def _result(number: int, result: Published) -> Iterator[JournalEntry]:
    yield entries.Exits(number, result.exits)
    yield entries.Revivals(number, result.revived)
    yield entries.Votes(number, result.tally)
    yield entries.Victory(number, result.winner or NOTHING)


def _in_force(verdict: Verdict, *, just_closed: bool) -> Iterator[JournalEntry]:
    """An import shows that ballots are coming in, which fixes whatever is not yet on record."""
    game, history = verdict.game, verdict.game.history
    number = verdict.rounds[-1].round.number
    voting = number in history.reads
    # A change that has altered this result stays in view until the next.
    accepted = just_closed and not any(f.code == "rules-changed" and f.stakes for f in verdict.findings)
    rules = game.rules.in_force
    if rules != history.rules and (accepted or (voting and history.rules is None)):
        yield entries.RulesInForce(number, {setting.name: setting.shown(value) for setting, value in rules.items()})

    begun = verdict.closed_rounds or voting or verdict.under_way
    if begun and not history.deal:
        yield entries.Deal(1, game.deal)
    if begun and not history.terms and not any(f.level is Level.ERROR for f in verdict.findings):
        terms = ((role.name, heading, value) for role in game.roles for heading, value in role.terms.items())
        yield RoleTerms(1, {role + RoleTerms.OF_ROLE + heading: value for role, heading, value in terms})

    if verdict.open_round:
        plan, recorded = verdict.open_round.round.plan, history.plans.get(number)
        between_rounds = verdict.closed_rounds and not verdict.under_way
        if plan != recorded and (between_rounds or (voting and recorded is None)):
            yield entries.RoundPlan(number, {name: str(value) for name, value in plan.items()})
