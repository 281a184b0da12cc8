"""Playing a round again with something changed, to see who would go out instead."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any

from .._model.phrasing import listed
from .._model.play import Play
from .._model.records import Ballot, KillPost, RoundEntry, Ruling
from .._model.verdict import Exit, RoundResult, Verdict
from .._play.replay import play_behind
from .._play.round import play_round
from .postponing import postponed_deadlines

_MOST_TRIES = 60  # in one round by one check, so that a sheet full of nonsense stays quick
_FIELDS: dict[type, str] = {KillPost: "posts", Ballot: "ballots", Ruling: "rulings"}  # of a Play


def exit_difference(actual: Iterable[Exit], other: Iterable[Exit]) -> str:
    """甲不出局，乙会出局, or nothing if the same players go out."""
    before, after = [exit.player for exit in actual], [exit.player for exit in other]
    saved, lost = [name for name in before if name not in after], [name for name in after if name not in before]
    return "，".join(f"{listed(names)}{fate}" for names, fate in ((saved, "不出局"), (lost, "会出局")) if names)


class Trial:
    """A round as it would end if nothing more came in. Each method gives a sentence, or "" if the result stays."""

    def __init__(self, verdict: Verdict, result: RoundResult) -> None:
        self._verdict, self._result, self._tries = verdict, result, 0
        time_is_up = verdict.now >= result.round.deadline
        self.vote_is_over = result.round.closed or (time_is_up and not postponed_deadlines(verdict))

    @cached_property
    def play(self) -> Play:
        play = play_behind(self._verdict, self._result)
        # While ballots may still come, the absent are no suicides.
        return replace(play, closed=self._result.closed or (self.vote_is_over and bool(play.ballots)), now=datetime.max)

    @cached_property
    def _actual(self) -> RoundResult:
        return self.outcome()

    def outcome(self, **changes: Any) -> RoundResult:
        return play_round(replace(self.play, findings=[], **changes))

    def stakes(self, **changes: Any) -> str:
        """`changes` are fields of the Play."""
        self._tries += 1
        if self._tries > _MOST_TRIES:
            return ""
        actual, other = self._actual, self.outcome(**changes)
        if change := exit_difference(actual.exits, other.exits):
            return f"那样的话，{change}。"
        differs = not actual.published.is_like(other.published)
        # A ballot that is still to come may yet turn such a difference into an exit.
        return "那样的话，眼下出局的人不变，但票数或出局的方式不同。" if differs else ""

    def swapped(self, old: RoundEntry | None, new: RoundEntry | None) -> dict[str, Any]:
        """The change that puts one entry in the place of another. Either may be None."""
        field = _FIELDS[type(old or new)]
        kept = [each for each in getattr(self.play, field) if each is not old]
        return {field: (*kept, new) if new else tuple(kept)}

    def if_entry(self, old: RoundEntry | None, new: RoundEntry | None) -> str:
        return self.stakes(**self.swapped(old, new))

    def if_game(self, **changes: Any) -> str:
        return self.stakes(game=replace(self.play.game, **changes))


def latest_trial(verdict: Verdict) -> Trial | None:
    """Of the round whose result is the next to go out, or has just been made."""
    return next((Trial(verdict, r) for r in verdict.rounds if not verdict.is_past(r.round.number)), None)
