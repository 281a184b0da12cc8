"""Who unites with whom at a round's result."""

from dataclasses import replace

from .._model.phrasing import listed
from .._model.records import Game
from .._model.rulebook import Union
from .._model.verdict import Alliance, Standing


def unite(game: Game, number: int, standing: Standing) -> tuple[Standing, tuple[Alliance, ...]]:
    """The standing with its unions brought up to date, and those that are new. A union is never undone."""
    rules, alliances = game.rules, []
    group = {part: tuple(name for name, p in game.players.items() if p.role.union is part) for part in Union}
    out = frozenset(game.players).difference(standing.alive)
    black = group[Union.BLACK]

    def roles(names: tuple[str, ...]) -> str:
        return listed(dict.fromkeys(game.players[name].role.name for name in names))

    if not standing.black_united:
        if not (reason := _why_black_unites(game, number, len(out.intersection(black)))):
            return standing, ()
        standing = replace(standing, black_united=True)
        alliances.append(Alliance("杀刺联合", reason, black))

    if joining := tuple(name for name in group[Union.JOINS_BLACK] if name in out - standing.joined_black):
        standing = replace(standing, joined_black=standing.joined_black.union(joining))
        reason = f"杀刺已联合，{roles(joining)}已出局{rules.cite('联合所需出局数')}。"
        alliances.append(Alliance(f"{roles(joining)}并入杀刺", reason, black + joining))

    bombs = group[Union.JOINS_SWORDS]
    if bombs and not standing.bomb_joins_swords and (out.issuperset(bombs) or not rules.bomb_joins_once_out):
        standing = replace(standing, bomb_joins_swords=True)
        condition = f"，{roles(bombs)}已出局" if rules.bomb_joins_once_out else ""
        members = group[Union.SWORDS] + bombs
        reason = f"杀刺已联合{condition}{rules.cite('明蛋出局才联剑')}。"
        alliances.append(Alliance(f"{roles(bombs)}与剑联合", reason, members))
    return standing, tuple(alliances)


def _why_black_unites(game: Game, number: int, gone: int) -> str:
    rules = game.rules
    if rules.unite_when_out is not None and gone >= rules.unite_when_out:
        return f"杀刺已出局 {gone} 人{rules.cite('联合所需出局数')}。"
    if rules.unite_after_round is not None and number >= rules.unite_after_round:
        return f"第{rules.unite_after_round}轮已出结果{rules.cite('第几轮后必联合')}。"
    return ""
