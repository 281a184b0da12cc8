"""Everything that the input sheets amount to. Every action starts here."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from ...engine._model.findings import Finding, Level
from ...engine._model.verdict import Verdict
from ...engine._pipeline import judge
from .archive import Note, notes_due
from .grid import Sheets, cell_address
from .readers.game import Reading, read_game
from .readers.wording_sheet import read_wording
from .schema import INPUT_SHEETS, ROLES, ROSTER, RULES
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

    @property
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
        return tuple(finding for finding in self.findings if finding.code == "published-differs")

    @property
    def reasons_to_wait(self) -> tuple[Finding, ...]:
        """The warnings that should stop the referee from publishing before he has looked."""
        return tuple(f for f in self.findings if f.code in ("hasty-close", "names-author") and not self.is_settled(f))

    def notes_due(self, *, voting: bool = False) -> list[Note]:
        return notes_due(self.reading.archive, self.verdict, self.reading.schedule.reopened, voting=voting)

    def errors_in(self, round: int) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.errors if finding.holds_up(round))

    def is_settled(self, finding: Finding) -> bool:
        """It is a mere warning about a round whose result is already out."""
        if finding.code == "hasty-close":
            return self.verdict.under_way
        closed = len(self.verdict.closed_rounds)
        return (
            finding.level is not Level.ERROR
            and finding.code != "published-differs"
            and 0 < (finding.round or 0) <= closed
        )


def assess(sheets: Sheets, around: Surroundings, now: datetime | None = None) -> Assessment:
    found: list[Finding] = []
    reading = read_game(sheets, around, now, found)
    wording = read_wording(sheets, found)
    verdict = judge(reading.game, reading.now, found)
    # `found` again, because a tune book's file is read, and found faulty, only when a poem needs it.
    findings = sorted(dict.fromkeys((*verdict.findings, *found)), key=_urgency)
    return Assessment(sheets, around, reading, verdict, wording, tuple(findings))


def _urgency(finding: Finding) -> tuple[int, bool, float, int, int]:
    row, _ = cell_address(finding.place.cell or "A0")
    return (
        list(Level).index(finding.level),
        finding.code != "published-differs",
        -(finding.round or float("inf")),
        _SHEET_ORDER.get(finding.place.sheet, 0),
        row,
    )
