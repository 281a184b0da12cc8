"""One round as it is being played: what every step needs to see."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from .arrival import FloorTimes
from .codes import Code
from .findings import Finding, Place, critical, error, warning
from .records import Ballot, Game, KillPost, Round, Ruling, RulingKind
from .rulebook import Cause
from .rules import Rules
from .seats import Player
from .verdict import Exit, Standing


@dataclass(frozen=True)
class Play:
    game: Game
    round: Round
    before: Standing
    posts: tuple[KillPost, ...]
    ballots: tuple[Ballot, ...]
    rulings: tuple[Ruling, ...]
    closed: bool
    now: datetime  # matters only to an open round
    findings: list[Finding] = field(default_factory=list)

    @property
    def rules(self) -> Rules:
        return self.game.rules

    @property
    def players(self) -> dict[str, Player]:
        return self.game.players.in_round(self.round.number)

    @cached_property
    def floors(self) -> FloorTimes:
        return FloorTimes(self.ballots)

    def ruled(self, *kinds: RulingKind) -> tuple[Ruling, ...]:
        return tuple(ruling for ruling in self.rulings if ruling.kind in kinds)

    def exit(self, player: str, cause: Cause, reason: str) -> Exit:
        return Exit(player, self.game.players[player].role.revealed_as(self.round.number), cause, reason)

    def warn(self, code: Code, place: Place, problem: str, remedy: str) -> None:
        self.findings.append(warning(code, place, problem, remedy, self.round.number))

    def alarm(self, code: Code, place: Place, problem: str, remedy: str) -> None:
        self.findings.append(critical(code, place, problem, remedy, self.round.number))

    def doubt_count(self, code: Code, place: Place, problem: str, remedy: str) -> None:
        """A doubt about the count is critical only once no more ballots can come."""
        report = self.alarm if self.closed or self.now >= self.round.deadline else self.warn
        report(code, place, problem, remedy)

    def fail(self, code: Code, place: Place, problem: str, remedy: str) -> None:
        self.findings.append(error(code, place, problem, remedy, self.round.number))
