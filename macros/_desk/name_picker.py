"""The roster as a name field offers it, with all that may be typed to find each name."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from ...engine._model.names import fold, in_name_order
from ...workbook._sheets.assessment import Assessment

_MOST_READINGS = 16  # of one name whose characters have several


@dataclass(frozen=True)
class Candidate:
    name: str
    note: str
    keys: tuple[str, ...]
    code_name: str
    code_keys: tuple[str, ...]
    out: bool
    writes: bool
    former: list[str]  # the seat's earlier names


def candidates(assessment: Assessment) -> list[Candidate]:
    verdict = assessment.verdict
    latest = verdict.rounds[-1] if verdict.rounds else None
    number = latest.round.number if latest else 1
    players = verdict.game.players.in_round(number)
    alive = (latest.after if latest.closed else latest.before).alive if latest else players
    found = []
    for player in map(players.__getitem__, in_name_order(players)):
        role = player.role.name if assessment.reading.roster.dealt else ""
        code_name, out = player.code_name, player.name not in alive
        former = [change.old for change in verdict.game.players.changes_of(player.name) if change.round <= number]
        note = " · ".join(filter(None, (role, code_name, *(f"原{name}" for name in former), "已出局" if out else "")))
        keys = tuple(key for spelling in (player.name, *player.aliases, *former) for key in _keys(spelling))
        writes = bool(player.role.quota)
        found.append(Candidate(player.name, note, keys, code_name, _keys(code_name), out, writes, former))
    return found


@lru_cache(maxsize=2048)
def _keys(spelling: str) -> tuple[str, ...]:
    """The name itself, its initials in each reading, and its pinyin in full."""
    from pypinyin import Style, lazy_pinyin, pinyin

    folded = fold(spelling)
    initials = islice(product(*pinyin(folded, style=Style.FIRST_LETTER, heteronym=True)), _MOST_READINGS)
    keys = (spelling, folded, *map("".join, initials), "".join(lazy_pinyin(folded)))
    return tuple(dict.fromkeys(filter(None, keys)))
