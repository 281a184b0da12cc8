"""Everything that the input sheets amount to."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from ...engine._model.findings import Finding, Level
from ...engine._model.verdict import Verdict
from ...engine._pipeline import judge
from .._journal.entries import Acknowledged, Enrolled, JournalEntry
from .archiving import entries_due
from .finding_key import finding_key
from .grid import Sheets, cell_address
from .paste_sheet import option_entries
from .readers.game import Reading, read_game
from .readers.wording_sheet import read_wording
from .schema import INPUT_SHEETS, PASTE, ROLES, ROSTER, RULES
from .surroundings import Surroundings

_SHEET_ORDER = {sheet.name: n for n, sheet in enumerate(INPUT_SHEETS)}


@dataclass(frozen=True)
class Assessment:
    sheets: Sheets
    around: Surroundings
    reading: Reading
    verdict: Verdict
    wording: Mapping[str, str]
    findings: tuple[Finding, ...]  # the most pressing first
    acknowledged: frozenset[Finding]  # those of them that would else be critical

    @property
    def alarms(self) -> tuple[Finding, ...]:
        return (*self.errors, *self.critical)

    @cached_property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.level is Level.ERROR)

    @property
    def set_up_errors(self) -> tuple[Finding, ...]:
        """Those that put the rules or the players in doubt. Roles that are yet to be dealt do not."""
        sheets = (RULES.name, ROLES.name, ROSTER.name)
        return tuple(error for error in self.errors if error.place.sheet in sheets and error.code != "no-roles")

    @property
    def drift(self) -> tuple[Finding, ...]:
        """Where a closed round no longer comes out as it was published."""
        return tuple(finding for finding in self.findings if finding.code == "published-differs" and finding.critical)

    @property
    def critical(self) -> tuple[Finding, ...]:
        """What the referee should look at before anything is published, and has not acknowledged."""
        return tuple(finding for finding in self.findings if finding.critical)

    @property
    def round_of_the_paste(self) -> int | None:
        """The round whose ballots still lie on 粘贴."""
        return next((error.round for error in self.errors if error.place.sheet == PASTE.name), None)

    def key_of(self, finding: Finding) -> str:
        return finding_key(self.sheets, finding)

    @cached_property
    def entries_due(self) -> tuple[JournalEntry, ...]:
        """What the journal should gain."""
        journal, verdict = self.reading.journal, self.verdict
        options = option_entries(self.sheets, journal, len(verdict.closed_rounds) + 1)
        newcomers = {entry.player for entry in verdict.game.sign_ups} - journal.signed_up
        signed_up = [Enrolled(1, tuple(newcomers))] if newcomers and not self.reading.roster.dealt else []
        return (*entries_due(journal, verdict, self.reading.schedule.reopened), *options, *signed_up)

    def errors_in(self, round: int) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.errors if finding.holds_up(round))

    def is_settled(self, finding: Finding) -> bool:
        """It is a mere warning that has been looked at, or is about a round whose result is already out."""
        if finding.level is Level.ERROR or finding.critical:
            return False
        return finding in self.acknowledged or 0 < (finding.round or 0) <= len(self.verdict.closed_rounds)


def assess(
    sheets: Sheets, around: Surroundings, now: datetime | None = None, known: Iterable[Finding] = ()
) -> Assessment:
    """`known` holds what was found outside the game's own sheets. An error among them holds its round open too."""
    found: list[Finding] = []
    reading = read_game(sheets, around, now, found)
    wording = read_wording(sheets, found)
    found += known
    verdict = judge(reading.game, reading.now, found)
    # `found` again, because a tune book's file is read, and found faulty, only when a poem needs it.
    findings = _one_alarm_a_cell(verdict, dict.fromkeys((*verdict.findings, *found)))
    keys = {entry.key for entry in reading.journal.of(Acknowledged)}
    seen = {f: replace(f, critical=False) for f in findings if f.critical and keys and finding_key(sheets, f) in keys}
    findings = sorted((seen.get(finding, finding) for finding in findings), key=_urgency)
    return Assessment(sheets, around, reading, verdict, wording, tuple(findings), frozenset(seen.values()))


def _one_alarm_a_cell(verdict: Verdict, findings: Collection[Finding]) -> list[Finding]:
    """Of those at one cell, the one that names the stakes stays critical. None does once its result is long out."""
    changed = {finding.round for finding in findings if finding.code == "published-differs"}
    long_out = {number for number in range(1, len(verdict.rounds)) if verdict.is_past(number)} - changed
    live = [finding for finding in findings if finding.critical and finding.round not in long_out]
    told = {finding.place for finding in live if finding.stakes}
    kept = {finding for finding in live if finding.stakes or finding.place not in told}
    return [finding if finding in kept else replace(finding, critical=False) for finding in findings]


def _urgency(finding: Finding) -> tuple[int, bool, bool, float, int, int]:
    row, _ = cell_address(finding.place.cell or "A0")
    return (
        list(Level).index(finding.level),
        not finding.critical,
        finding.code != "published-differs",
        -(finding.round or float("inf")),
        _SHEET_ORDER.get(finding.place.sheet, 0),
        row,
    )
