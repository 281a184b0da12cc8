"""The rounds, one after another."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial

from .._model.findings import Finding
from .._model.play import Play
from .._model.records import Game, Round
from .._model.verdict import RoundResult, Standing, Verdict
from .._powers import POWERS
from .round import play_round


def replay(game: Game, now: datetime, known: Iterable[Finding]) -> Verdict:
    """Play every round up to the first open one. An error, `known` or found here, leaves its round open."""
    findings = list(known)
    for power in POWERS:
        game, found = power.before_play(game)
        findings += found
    results: list[RoundResult] = []
    standing = Standing(tuple(game.players))
    for round in game.rounds:
        play = play_of(game, round, standing, now)
        result = play_round(play)
        findings += play.findings
        if play.closed and any(finding.holds_up(round.number) for finding in findings):
            result = play_round(_held_up(play))
        results.append(result)
        if result.ending or not result.closed:
            break
        standing = result.after
    return Verdict(game, now, tuple(results), tuple(findings))


def _held_up(play: Play) -> Play:
    """A closed round with an error is only a standing, but one whose hours have all passed."""
    return replace(play, closed=False, now=datetime.max, findings=[])


def play_behind(verdict: Verdict, result: RoundResult) -> Play:
    """The play that gave a result, to be tried again with something changed."""
    number = result.round.number
    before = verdict.rounds[number - 2].after if number > 1 else result.before
    play = play_of(verdict.game, result.round, before, verdict.now)
    return play if result.closed == result.round.closed else _held_up(play)


def play_of(game: Game, round: Round, before: Standing, now: datetime) -> Play:
    return Play(
        game,
        round,
        before.renamed(partial(game.players.name_in, round.number)) if game.players.substitutions else before,
        posts=tuple(post for post in game.posts if post.round == round.number),
        ballots=tuple(ballot for ballot in game.ballots if ballot.round == round.number),
        rulings=tuple(ruling for ruling in game.rulings if ruling.round == round.number),
        closed=round.closed,
        now=now,
    )
