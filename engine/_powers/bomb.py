"""A bomb (蛋): posted while he is armed, he takes every author of those posts with him (烟花)."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._model.columns import Column, Kind, OwnHeading
from .._model.phrasing import listed, quoted
from .._model.play import Play
from .._model.role import Role
from .._model.rulebook import Cause
from .._model.rules import Rules
from .._model.seats import Player
from .._model.verdict import Exit
from .power import Power


@dataclass(frozen=True)
class Bomb(Power):
    COLUMNS = (
        Column(OwnHeading("烟花轮数"), Kind.NUMBER, 10, "前几轮被贴时与出帖人同归。"),
        Column(OwnHeading("失效后称"), Kind.ALIAS, 17, "烟花过期后公布的身份。"),
    )
    special = True

    rounds: int
    expired_name: str

    def notice(self, role: Role, rules: Rules) -> str:
        return f"前 {self.rounds} 轮你若被贴，就与出帖人同归于尽。" if self.rounds else ""

    def revealed_as(self, round: int) -> str:
        return self.expired_name if round > self.rounds else ""

    def when_posted(self, play: Play, holder: Player, authors: Sequence[Player]) -> list[Exit]:
        disarmed = play.rules.revival_disarms and holder.name in play.before.revived
        if disarmed or play.round.number > self.rounds:
            return []
        clause, signed = play.rules.cite("烟花"), quoted(author.signature for author in authors)
        together = listed((author.name for author in authors if author is not holder), "（即本人）")
        exits = [play.exit(holder.name, Cause.FIREWORK, f"被{signed}贴中，烟花，与出帖人{together}同归{clause}。")]
        for author in authors:
            reason = f"以「{author.signature}」出帖，贴中{holder.role.name}{holder.name}，烟花同归{clause}。"
            exits.append(play.exit(author.name, Cause.FIREWORK, reason))
        return exits

    def when_revived(self, rules: Rules, round: int) -> str:
        lost = rules.revival_disarms and round < self.rounds
        return f"他的烟花从此失效{rules.cite(Rules.revival_disarms)}。" if lost else ""
