"""Everything that the input sheets amount to. Every action starts here."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ...engine._checks.slips import HASTY
from ...engine._checks.texts import BETRAYS_AUTHOR
from ...engine._model.findings import Finding, Level
from ...engine._model.verdict import Verdict
from ...engine._play.draw import check_deal
from ...engine._play.replay import replay
from .._posts.wording import Wording, read_wording
from .grid import Sheets
from .history import DRIFT, Archive, check_archive, read_archive
from .readers.game import Reading, read_game
from .schema import INPUT_SHEETS, ROLES, ROSTER, RULES

_SHEET_ORDER = {sheet.name: n for n, sheet in enumerate(INPUT_SHEETS)}


@dataclass(frozen=True)
class Assessment:
    sheets: Sheets
    path: Path
    reading: Reading
    verdict: Verdict
    archive: Archive
    wording: Wording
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
        return tuple(finding for finding in self.findings if finding.code == DRIFT)

    @property
    def perils(self) -> tuple[Finding, ...]:
        """The warnings that should stop the referee from publishing before he has looked."""
        return tuple(f for f in self.findings if f.code in (HASTY, BETRAYS_AUTHOR) and not self.is_settled(f))

    def errors_in(self, round: int) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.errors if (finding.round or 0) <= round)

    def is_settled(self, finding: Finding) -> bool:
        """It is a mere warning about a round whose result is already out."""
        if finding.code == HASTY:
            return self.verdict.under_way
        closed = len(self.verdict.closed_rounds)
        return finding.level is not Level.ERROR and finding.code != DRIFT and 0 < (finding.round or 0) <= closed


def assess(sheets: Sheets, path: Path, now: datetime | None = None) -> Assessment:
    found: list[Finding] = []
    reading = read_game(sheets, path.parent, found)
    wording = read_wording(sheets, found)
    archive = read_archive(sheets, path, found)
    if reading.game.rounds:
        found += check_deal(reading.options.proof, reading.game.players)
    verdict = replay(reading.game, now or reading.options.now, found)
    # `found` again, because a tune book's file is read, and found faulty, only when a poem needs it.
    findings = sorted(
        dict.fromkeys((*verdict.findings, *found, *check_archive(archive, reading, verdict))), key=_urgency
    )
    return Assessment(sheets, path, reading, verdict, archive, wording, tuple(findings))


def _urgency(finding: Finding) -> tuple[int, bool, float, int, int]:
    row = "".join(filter(str.isdigit, finding.place.cell or ""))
    return (
        list(Level).index(finding.level),
        finding.code != DRIFT,
        -(finding.round or float("inf")),
        _SHEET_ORDER.get(finding.place.sheet, 0),
        int(row or 0),
    )
