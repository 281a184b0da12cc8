"""Who may write a round's posts."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from .._model.records import Game, KillPost, Round
from .._model.rulebook import Quota
from .._model.verdict import Standing

_HEIRS = {Quota.KILLERS: Quota.ASSASSINS, Quota.ASSASSINS: Quota.KILLERS}


@dataclass(frozen=True, slots=True)
class Allowance:
    """One quota of one round, with the posts that fill it."""

    quota: Quota
    size: int
    writers: tuple[str, ...]
    posts: tuple[KillPost, ...]

    @property
    def unused(self) -> int:
        return self.size - len(self.posts)


def writers_of(game: Game, quota: Quota, alive: Iterable[str]) -> tuple[str, ...]:
    holders = {name: game.players[name].role.quota for name in alive}
    if quota is Quota.EITHER:
        return tuple(name for name, held in holders.items() if held in _HEIRS)
    if quota in _HEIRS and game.rules.quotas_inherited and quota not in holders.values():
        quota = _HEIRS[quota]
    return tuple(name for name, held in holders.items() if held is quota)


def allowances(game: Game, round: Round, standing: Standing, posts: Iterable[KillPost]) -> tuple[Allowance, ...]:
    """The round's quotas that someone alive may fill. 杀刺帖 is filled last, since either group may take it."""
    left, made = list(posts), []
    for quota in sorted(round.quotas, key=lambda quota: quota is Quota.EITHER):
        if round.quotas[quota] and (writers := writers_of(game, quota, standing.alive)):
            taken = [post for post in left if post.author in writers][: round.quotas[quota]]
            left = [post for post in left if post not in taken]
            made.append(Allowance(quota, round.quotas[quota], writers, tuple(taken)))
    return tuple(made)


def yet_to_post(game: Game, writers: Iterable[str], have_posted: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in writers if game.players[name].role.takes_turns and name not in have_posted)
