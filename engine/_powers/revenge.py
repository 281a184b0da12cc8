"""The revenge of a 孤杀: voted out, he takes the first player who voted for him (领票人)."""

from collections.abc import Iterator
from dataclasses import dataclass

from .._model.arrival import doubt_about, lacks_seconds
from .._model.columns import Column, Kind, OwnHeading
from .._model.play import Play
from .._model.records import Game, RulingKind
from .._model.role import Role
from .._model.rulebook import Cause, Weight
from .._model.rules import Rules
from .._model.verdict import Exit, RoundResult, TallyLine
from .power import Power


@dataclass(frozen=True)
class Revenge(Power):
    COLUMNS = (Column(OwnHeading("带走轮数"), Kind.NUMBER, 10, "前几轮被票出时带走领票人。"),)
    special = True

    rounds: int

    def notice(self, role: Role, rules: Rules) -> str:
        return f"前 {self.rounds} 轮你若被票出，会带走领票人。"

    def when_voted_out(self, play: Play, line: TallyLine) -> list[Exit]:
        if play.round.number > self.rounds or not (leader := _leader(play, line)):
            return []
        (name, how), role = leader, play.game.players[line.player].role
        reason = f"{role.name}{line.player}被票出，带走领票人{play.rules.cite('带走')}；{how}。"
        return [play.exit(name, Cause.TAKEN, reason)]

    @classmethod
    def defaults_used(cls, game: Game, result: RoundResult) -> Iterator[str]:
        if any(exit.cause is Cause.TAKEN for exit in result.exits):
            for exit in result.exits:
                if exit.player in result.before.revived and game.players[exit.player].role.power(cls):
                    yield f"{exit.player}复活过，失效的只是烟花，仍能带走领票人；可用「复活」改判。"


def _leader(play: Play, line: TallyLine) -> tuple[str, str] | None:
    """The 领票人, and what makes him so."""
    if rulings := play.ruled(RulingKind.LEADER):
        return rulings[0].player, "领票人由哨子裁定"
    ballots = [vote.ballot for vote in line.votes if vote.weight is Weight.FULL and vote.ballot.voter != line.player]
    if not ballots:
        return None
    doubts = (doubt_about(ballots[0], other, play.floors) or lacks_seconds(ballots[0], other) for other in ballots[1:])
    if unsure := next(filter(None, doubts), None):
        problem = f"这张票的时间不全，分不清谁第一个投{line.player}；现在按{ballots[0].voter}是领票人算。"
        play.doubt_count("unsure-order", unsure.source.at("时间"), problem, "请补上精确到秒的时间，或裁定「领票人」。")
    return ballots[0].voter, f"{ballots[0].voter}是第一个投他全票的人{play.rules.cite('领票人')}"
