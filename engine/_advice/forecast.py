"""The rest of the schedule, projected from today's survivors, and a change that would make it come out even."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .._model.records import Game, Round
from .._model.rulebook import EITHER, Quota
from .._model.rules import Rules
from .._model.verdict import Standing, Verdict
from .._play.quotas import allowances


class Planned(NamedTuple):
    """A round still to be played, counting only the quotas that someone alive may fill."""

    number: int
    votes_each: int
    places: int
    quotas: dict[Quota, int]  # of the posts that kill, and must be written
    spare: int = 0  # kills by writers with a limit, taken to come as early as they may
    harmless: tuple[tuple[str, int], ...] = ()  # the verbs and numbers of the posts that do not kill

    @property
    def deaths(self) -> int:
        return self.places + self.spare + sum(self.quotas.values())


class Forecast(NamedTuple):
    alive: int  # before the first planned round
    plan: tuple[Planned, ...]
    proposal: tuple[Planned, ...]  # empty if no change is needed; may add a round

    def left(self, plan: Sequence[Planned]) -> list[int]:
        """The survivors after each round. Below zero, the round cannot be played as planned."""
        return [self.alive - sum(round.deaths for round in plan[: n + 1]) for n in range(len(plan))]

    @property
    def prospect(self) -> str:
        if not self.plan:
            return "进程已经打完，胜负未分。"
        left = self.left(self.plan)[-1]
        return f"照现在的进程，{f'打完会剩 {left} 人' if left > 0 else '最后会一个人也不剩'}。"


def forecast(verdict: Verdict) -> Forecast | None:
    if verdict.ending or not verdict.rounds:
        return None
    last = verdict.rounds[-1]
    ahead = verdict.game.rounds[len(verdict.rounds) :]
    alive = len(last.after.alive)
    if verdict.under_way:
        made = (post.post for post in last.posts)
        to_come = sum(each.owed for each in allowances(verdict.game, last.round, last.before, made) if not each.verb)
        if not last.ballots:
            alive -= to_come
        if last.count and not last.count.shares_fate:
            alive -= last.round.places - last.count.cut
    elif not last.closed:
        ahead = (last.round, *ahead)
    plan = tuple(_planned(verdict.game, ahead, last.after))
    if not plan and last.closed:
        return Forecast(alive, plan, (_extra_round(last.round.number + 1, alive),))
    proposal = _rebalanced(plan, alive - sum(round.deaths for round in plan) - verdict.game.rules.final_survivors)
    return Forecast(alive, plan, () if proposal == plan else proposal)


def unforeseen(rules: Rules) -> str:
    """What may change the numbers, and is left out of a forecast."""
    return "烟花和自杀" if rules.ties.by_arrival else "烟花、自杀和平票"


def _planned(game: Game, ahead: Iterable[Round], standing: Standing) -> Iterator[Planned]:
    spent = Counter[Quota]()
    for round in ahead:
        quotas, spare, harmless = {}, 0, []
        for each in allowances(game, round, standing, ()):
            size = each.size if each.left is None else min(each.size, each.left - spent[each.quota])
            spent[each.quota] += size
            if each.verb:
                harmless += [(each.verb, size)] if size else []
            elif each.left is None:
                quotas[each.quota] = size
            else:
                spare += size
        places = round.places if round.votes_each else 0
        yield Planned(round.number, round.votes_each, places, quotas, spare, tuple(harmless))


def _extra_round(number: int, alive: int) -> Planned:
    return Planned(number, 1, 1, {EITHER: 1} if alive > 3 else {})


def _rebalanced(plan: tuple[Planned, ...], surplus: int) -> tuple[Planned, ...]:
    """Spread the difference thinly: one more place in each late round, or one off the largest number at a time."""
    rounds = list(plan)
    voting = [n for n in reversed(range(len(rounds))) if rounds[n].votes_each]
    for n in voting[: max(surplus, 0)]:
        rounds[n] = rounds[n]._replace(places=rounds[n].places + 1)
    for _ in range(-surplus):
        cuts = [(size, n, cut) for n, round in enumerate(rounds) for size, cut in _cuts(round)]
        if not cuts:
            break
        _, n, cut = max(cuts, key=lambda option: option[:2])
        rounds[n] = cut
    return tuple(rounds)


def _cuts(round: Planned) -> list[tuple[int, Planned]]:
    """The ways to take one death off a round, each with the number it lowers. A round's last place goes last."""
    lowered = [(size, round.quotas | {quota: size - 1}) for quota, size in round.quotas.items() if size]
    cuts = [(size, round._replace(quotas=quotas)) for size, quotas in lowered]
    if round.places > 1:
        return [(round.places, round._replace(places=round.places - 1)), *cuts]
    return [*cuts, (0, round._replace(places=0, votes_each=0))] if round.places else cuts
