"""Who may write a round's posts."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from .._model.records import Game, KillPost, Round
from .._model.rulebook import ASSASSINS, EITHER, KILLERS, Quota
from .._model.verdict import Standing

_HEIRS = {KILLERS: ASSASSINS, ASSASSINS: KILLERS}


class Allowance(NamedTuple):
    """One quota of one round, with the posts that fill it."""

    quota: Quota
    size: int
    writers: tuple[str, ...]
    posts: tuple[KillPost, ...]
    verb: str  # what its posts do, if they do not kill
    left: int | None  # how many more its writers may make in the game; where that is limited they may hold back

    @property
    def unused(self) -> int:
        return self.size - len(self.posts)

    @property
    def owed(self) -> int:
        return self.unused if self.left is None else 0


def posts_left_to(game: Game, standing: Standing, names: Iterable[str]) -> int | None:
    """How many more they may make between them. None if one of them has no limit."""
    limits = [game.players[name].role.posts_left(standing.posts_made.count(name)) for name in names]
    return None if None in limits else sum(filter(None, limits))


def writers_of(game: Game, quota: Quota, standing: Standing) -> tuple[str, ...]:
    posting = (name for name in standing.alive if game.players[name].role.quota)
    holders = {name: game.players[name].role.quota for name in posting if posts_left_to(game, standing, [name]) != 0}
    if quota == EITHER:
        return tuple(name for name, held in holders.items() if held in _HEIRS or held == EITHER)
    if quota in _HEIRS and game.rules.quotas_inherited and quota not in holders.values():
        quota = _HEIRS[quota]
    return tuple(name for name, held in holders.items() if held == quota)


def allowances(game: Game, round: Round, standing: Standing, posts: Iterable[KillPost]) -> tuple[Allowance, ...]:
    """The round's quotas that someone alive may fill. 杀刺帖 is filled last, since either group may take it."""
    left, made = list(posts), []
    for quota in sorted(round.quotas, key=lambda quota: quota == EITHER):
        if round.quotas[quota] and (writers := writers_of(game, quota, standing)):
            taken = [post for post in left if post.author in writers][: round.quotas[quota]]
            left = [post for post in left if post not in taken]
            most = posts_left_to(game, standing, writers)
            size = min(round.quotas[quota], most) if most else round.quotas[quota]
            made.append(Allowance(quota, size, writers, tuple(taken), game.players[writers[0]].role.verb, most))
    return tuple(made)


def yet_to_post(game: Game, writers: Iterable[str], have_posted: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in writers if game.players[name].role.takes_turns and name not in have_posted)
