"""When the game is over, and who has won."""

from collections.abc import Sequence

from .._model.play import Play
from .._model.records import Game, RulingKind
from .._model.rulebook import Side
from .._model.rules import Rules
from .._model.verdict import Ending, Winner

_BEATS = {Side.BLACK: Winner.WHITE, Side.WHITE: Winner.BLACK}


def natural_ending(game: Game, alive: Sequence[str]) -> Ending | None:
    cite = game.rules.cite
    survivors = [game.players[name] for name in alive]
    gone = [side for side in Side if all(player.role.side is not side for player in survivors)]
    if len(gone) == len(Side):
        return Ending(Winner.DRAW, f"黑白双方都已全部出局，平局{cite('双方全灭')}。")
    if gone:
        return Ending(_BEATS[gone[0]], f"{gone[0]}方已全部出局{cite('胜负')}。")
    if not game.rules.duel_table or len(survivors) != 2:
        return None
    black, white = sorted(survivors, key=lambda player: player.role.side is Side.WHITE)
    duel = f"只剩{black.role.name}{black.name}对{white.role.name}{white.name}"
    if any(power.draws_duel() for power in white.role.powers):
        return Ending(Winner.DRAW, f"{duel}，平局{cite(Rules.duel_table)}。")
    clause = cite("暗蛋单挑") if white.role.disguise else cite(Rules.duel_table)
    return Ending(Winner.BLACK, f"{duel}，黑方胜{clause}。")


def ruled_ending(play: Play) -> Ending | None:
    rulings = play.ruled(RulingKind.DEFEAT, RulingKind.DRAW)
    if not rulings:
        return None
    side = rulings[0].side
    verdict = f"判{side}方负" if side else "判为平局"
    return Ending(_BEATS[side] if side else Winner.DRAW, f"经哨子裁定，{verdict}{play.rules.cite('裁定')}。")
