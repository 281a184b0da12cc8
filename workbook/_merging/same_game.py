"""Whether two workbooks are copies of one game."""

from ...engine._model.names import fold
from ...engine._model.phrasing import listed
from ...engine._model.seats import Player
from .._sheets.assessment import Assessment

_MOST_NAMED = 6


def why_another_game(ours: Assessment, theirs: Assessment) -> str:
    """The sign that they are two games, or nothing. No one sign will do: a file may be reused, fingerprint and all."""
    return _by_draw(ours, theirs) or _by_dates(ours, theirs) or _by_players(ours, theirs)


def _by_draw(ours: Assessment, theirs: Assessment) -> str:
    here, there = ours.reading.game.rules, theirs.reading.game.rules
    if here.fingerprint and there.fingerprint:
        return "" if fold(here.fingerprint) == fold(there.fingerprint) else "两份的抽签指纹不同，不是同一次抽签"
    if fold(here.edition) != fold(there.edition):
        return f"本局名称一个是「{here.edition}」，一个是「{there.edition}」"
    return ""


def _by_dates(ours: Assessment, theirs: Assessment) -> str:
    """A game may be put off by a day or two in one copy only, so its days need only overlap."""
    here, there = ours.reading.schedule.rounds, theirs.reading.schedule.rounds
    if here and there and (here[-1].deadline < there[0].opens or there[-1].deadline < here[0].opens):
        return f"第一轮一个在 {here[0].deadline.date()}，一个在 {there[0].deadline.date()}"
    return ""


def _by_players(ours: Assessment, theirs: Assessment) -> str:
    here, there = (
        {fold(name): player for name, player in copy.reading.roster.players.items()} for copy in (ours, theirs)
    )
    dealt = ours.reading.roster.dealt and theirs.reading.roster.dealt
    common = [(player, there[name]) for name, player in here.items() if name in there]
    sizes = len(here), len(there)
    expected = max(sizes) if dealt else min(sizes)  # before the draw, a roster is still growing
    if expected and len(common) * 2 <= expected:
        return f"两份名单上相同的玩家只有 {len(common)} 人"
    reseated = [one.name for one, other in common if dealt and _is_reseated(one, other)]
    if len(reseated) > 1:  # one may be a slip that has been mended; a second draw moves at least two
        more = f"等 {len(reseated)} 人" if len(reseated) > _MOST_NAMED else ""
        return f"{listed(reseated[:_MOST_NAMED])}{more}的身份或代号在两份里不同"
    return ""


def _is_reseated(one: Player, other: Player) -> bool:
    if one.code_name and other.code_name:
        return fold(one.code_name) != fold(other.code_name)
    readable = one.role.count and other.role.count  # a role that cannot be read has no seats
    return bool(readable) and one.role.name != other.role.name
