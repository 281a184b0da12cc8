"""Who unites with whom at a round's result."""

from dataclasses import dataclass
from enum import StrEnum

from .._model.columns import Column, Kind, OwnHeading
from .._model.phrasing import listed
from .._model.records import Game
from .._model.rules import Rules
from .._model.verdict import Alliance, Standing
from .power import Power


class Part(StrEnum):
    BLACK = "杀刺"
    JOINS_BLACK = "出局后并入杀刺"
    SWORDS = "剑"
    JOINS_SWORDS = "并入剑"


@dataclass(frozen=True)
class Union(Power):
    COLUMNS = (Column(OwnHeading("联合"), Kind.TEXT, 17, "联合时的位置；永不联合的留空。", tuple(Part)),)

    part: Part

    @classmethod
    def at_result(cls, game: Game, round: int, standing: Standing) -> tuple[Standing, list[Alliance]]:
        """The standing with its unions brought up to date, and those that are new. A union is never undone."""
        if all(role.power(cls) != cls(Part.BLACK) for role in game.roles):
            return standing, []  # every other union waits for black's
        rules, alliances = game.rules, []
        players = game.players.in_round(round)
        parts = {name: union.part for name, player in players.items() if (union := player.role.power(cls))}
        group = {part: tuple(name for name in parts if parts[name] == part) for part in Part}
        out = frozenset(players).difference(standing.alive)
        black = group[Part.BLACK]

        def roles(names: tuple[str, ...]) -> str:
            return listed(dict.fromkeys(game.players[name].role.name for name in names))

        if not standing.black_united:
            if not (reason := _why_black_unites(game, round, len(out.intersection(black)))):
                return standing, []
            standing = standing._replace(black_united=True)
            alliances.append(Alliance("杀刺联合", reason, black))

        if joining := tuple(name for name in group[Part.JOINS_BLACK] if name in out - standing.joined_black):
            standing = standing._replace(joined_black=standing.joined_black.union(joining))
            reason = f"杀刺已联合，{roles(joining)}已出局{rules.cite(Rules.unite_when_out)}。"
            alliances.append(Alliance(f"{roles(joining)}并入杀刺", reason, black + joining))

        bombs = group[Part.JOINS_SWORDS]
        may_join = out.issuperset(bombs) or not rules.bomb_joins_once_out
        if bombs and may_join and not standing.bomb_joins_swords:
            standing = standing._replace(bomb_joins_swords=True)
            condition = f"，{roles(bombs)}已出局" if rules.bomb_joins_once_out else ""
            members = group[Part.SWORDS] + bombs
            reason = f"杀刺已联合{condition}{rules.cite(Rules.bomb_joins_once_out)}。"
            alliances.append(Alliance(f"{roles(bombs)}与剑联合", reason, members))
        return standing, alliances


def _why_black_unites(game: Game, number: int, gone: int) -> str:
    rules = game.rules
    if rules.unite_when_out is not None and gone >= rules.unite_when_out:
        return f"杀刺已出局 {gone} 人{rules.cite(Rules.unite_when_out)}。"
    if rules.unite_after_round is not None and number >= rules.unite_after_round:
        return f"第{rules.unite_after_round}轮已出结果{rules.cite(Rules.unite_after_round)}。"
    return ""
