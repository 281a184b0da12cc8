"""Whom to ask for a round's posts. Players who cannot confer are asked one at a time, by rotation."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .._model.names import in_name_order
from .._model.records import Game, KillPost, Round
from .._model.rulebook import Quota
from .._model.verdict import Standing, Verdict
from .._play.quotas import allowances, posts_left_to, yet_to_post
from .._powers.unions import Part, Union


class Turn(NamedTuple):
    """A share of one quota, for players who know one another and can settle it among themselves."""

    quota: Quota
    size: int
    writers: tuple[str, ...]
    first: tuple[str, ...]  # those of them who must go before the others
    answered: bool
    left: int | None  # how many more they may make in the game, where that is limited


def turns(verdict: Verdict, round: Round, standing: Standing, posts: Iterable[KillPost]) -> Iterator[Turn]:
    """Who is asked depends on earlier rounds alone, so it stays put while the posts come in."""
    game = verdict.game
    earlier = [judged.post for result in verdict.rounds[: round.number - 1] for judged in result.posts]
    today = [(game.players.name_in(round.number, post.author), post.round) for post in earlier]
    times, last_round = Counter(author for author, _ in today), dict(today)
    # Code names settle the order: if the 马甲 did, a signature would hint at its owner.
    lot = {name: (game.players[name].signature, game.players.first_name(name)) for name in standing.alive}
    for allowance in allowances(game, round, standing, posts):
        writers = in_name_order(allowance.writers)
        shares: Counter[tuple[str, ...]] = Counter()
        for _ in range(allowance.size):
            next_up = min(writers, key=lambda name: (times[name], last_round.get(name, 0), lot[name]))
            times[next_up] += 1
            shares[_circle(game, standing, next_up, writers)] += 1
        for circle, size in shares.items():
            waiting = yet_to_post(game, circle, standing.have_posted)
            handed_in = sum(post.author in circle for post in allowance.posts)
            answered = handed_in >= size or not allowance.unused
            left = posts_left_to(game, standing, circle)
            if len(waiting) >= size:
                yield Turn(allowance.quota, size, waiting, (), answered, left)
            else:
                yield Turn(allowance.quota, size, circle, waiting if waiting != circle else (), answered, left)


def _circle(game: Game, standing: Standing, name: str, writers: Sequence[str]) -> tuple[str, ...]:
    """The writers with whom a player may confer, himself included."""
    role = game.players[name].role

    def confers(other: str) -> bool:
        theirs = game.players[other].role
        united = standing.black_united and role.power(Union) == theirs.power(Union) == Union(Part.BLACK)
        return other == name or united or (theirs.name in role.knows and role.name in theirs.knows)

    return tuple(filter(confers, writers))
