"""Who has yet to sign up, or to sign up again."""

from datetime import datetime
from typing import NamedTuple

from .._model.findings import Place
from .._model.names import in_name_order
from .._model.phrasing import when
from .._model.records import Game, SignUp
from .._model.rules import Rules


class OwedSignUp(NamedTuple):
    player: str
    why: str
    place: Place
    due: datetime | None = None


def owed_sign_ups(game: Game) -> tuple[OwedSignUp, ...]:
    """Who has yet to report, or to report again. Nobody, if the referee keeps no 报道 sheet."""
    if not game.sign_ups:
        return ()
    entries: dict[str, list[SignUp]] = {name: [] for name in in_name_order(game.players)}
    for entry in game.sign_ups:
        entries[game.players.first_name(entry.player)].append(entry)
    latest = len(game.rounds)
    owed = (_owed(game, game.players.name_in(latest, name), own) for name, own in entries.items())
    return tuple(filter(None, owed))


def _owed(game: Game, name: str, entries: list[SignUp]) -> OwedSignUp | None:
    rules = game.rules
    if not entries:
        return OwedSignUp(name, "还没有报道", game.players[name].source.at("马甲"))
    good = [entry for entry in entries if not entry.edited and not entry.complained]
    if complaints := [(entry.complained, entry) for entry in entries if entry.complained]:
        complained, entry = max(complaints, key=lambda pair: pair[0])
        due = complained + rules.sign_up_rewrite_window if rules.sign_up_rewrite_window else None
        fresh = [other for other in good if not other.text or other.text != entry.text]
        if any(not due or not other.time or other.time <= due for other in fresh):
            return None
        limit = f"在 {when(due)} 前" if due else ""
        why = f"的报道被举报成立，须{limit}重新创作并报道{rules.cite(Rules.sign_up_rewrite_window)}"
        return OwedSignUp(name, why + ("，但新报道来迟了" if fresh else ""), entry.source.at("举报时间"), due)
    if good:
        return None
    why = f"的报道编辑过，无效，须重新跟帖{rules.cite('报道不得编辑')}"
    return OwedSignUp(name, why, entries[-1].source.at("已编辑"))
