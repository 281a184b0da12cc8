"""A role that its holder does not know he has (暗蛋). The sign-up floor picks him, not the draw."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .._model.columns import Column, Kind, OwnHeading
from .._model.findings import Finding, Place, info, warning
from .._model.records import Game, SignUp
from .._model.role import Power, Role
from .._model.rules import Rules
from .._model.verdict import Task, Verdict


@dataclass(frozen=True)
class HiddenRole(Power):
    COLUMNS = (Column(OwnHeading("自认为"), Kind.ROLE, 9, "本人不知情、以为自己是的身份；这样的身份由报道楼层决定。"),)

    believes: str

    def disguise(self) -> str:
        return self.believes

    @classmethod
    def before_play(cls, game: Game) -> tuple[Game, list[Finding]]:
        """Give each such role that nobody holds to the first sign-ups at or after the floor."""
        floor, players, findings = game.rules.hidden_bomb_floor, dict(game.players), []
        if floor is None:
            return game, []
        for role in _vacant(game):
            entries = [e for e in game.sign_ups if not e.edited and players[e.player].role.name == role.disguise]
            for entry in entries:
                if entry.floor is None:
                    problem = f"{entry.player}的报道没有楼层，定{role.name}时跳过了它。"
                    findings.append(warning("no-floor", entry.source.at("楼层"), problem, "请补上楼层。"))
            first: dict[str, SignUp] = {}
            for entry in sorted(entries, key=lambda entry: entry.floor or 0):
                if (entry.floor or 0) >= floor:
                    first.setdefault(entry.player, entry)
            for seat, (name, entry) in zip(range(role.count), first.items(), strict=False):
                players[name] = replace(players[name], role=role, code_name=role.code_name(seat))
                problem = f"{name}在 {entry.floor} 楼报道，成为{role.name}{game.rules.cite(Rules.hidden_bomb_floor)}。"
                findings.append(info("hidden-bomb", entry.source.at("楼层"), problem, "请保密，对他本人也不要说。"))
        return replace(game, players=players), findings

    @classmethod
    def tasks(cls, verdict: Verdict) -> Iterator[Task]:
        for role in _vacant(verdict.game) if verdict.rounds else ():
            if verdict.game.rules.hidden_bomb_floor is None:
                yield Task(role.name, f"还没有{role.name}：请在「规则」表填上「暗蛋楼层」。", Place("规则"))
            else:
                text = f"还没有{role.name}：「报道」表里要有那一楼或以后的{role.disguise}报道。"
                yield Task(role.name, text, Place("报道"))


def _vacant(game: Game) -> list[Role]:
    held = {player.role.name for player in game.players.values()}
    return [role for role in game.roles if role.disguise and role.count and role.name not in held]
