"""The whole pipeline: a game's records in, its verdict out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from .._advice.what_if import with_alternatives
from .._checks.metre import check_verse
from .._checks.sign_ups import check_roster, check_sign_ups, seat_hidden_bomb
from .._checks.slips import check_ballot_times, check_closing
from .._checks.texts import check_texts, texts_of
from .._model.findings import Finding, Level, Place, info, warning
from .._model.play import Play
from .._model.records import Ballot, Game, KillPost, Ruling
from .._model.verdict import RoundResult, Standing, Verdict
from .round import play_round


def replay(game: Game, now: datetime, known: Iterable[Finding] = ()) -> Verdict:
    """Play every round up to the first open one. An error, `known` or found here, leaves its round open."""
    findings = list(known)
    game = seat_hidden_bomb(game, findings)
    results: list[RoundResult] = []
    standing = Standing(tuple(game.players))
    for index in range(len(game.rounds)):
        play = play_of(game, index, standing, now)
        result = play_round(play)
        findings += play.findings
        if play.closed and any(f.level is Level.ERROR and (f.round or 0) <= play.round.number for f in findings):
            play = replace(play, closed=False, now=datetime.max, findings=[])
            result = play_round(play)
        is_latest = not any(later.closed for later in game.rounds[index + 1 :])
        results.append(with_alternatives(play, result, every_switch=is_latest))
        if result.count:
            findings += check_ballot_times(result, result.count, now)
            findings += check_closing(result, result.count, now) if result.closed and is_latest else ()
        if result.ending or not result.closed:
            break
        standing = result.after

    texts = texts_of(game)
    findings += (*check_sign_ups(game), *check_texts(game, texts))
    if results:
        findings += (*check_roster(game), *_unplayed(game, results))
    if results and not results[-1].closed:
        number = results[-1].round.number
        findings += (info("switch-matters", Place("规则"), text, round=number) for text in results[-1].what_ifs)
    checked = check_verse(game, texts, findings)
    return Verdict(game, now, tuple(results), tuple(dict.fromkeys(findings)), checked)


def play_of(game: Game, index: int, before: Standing, now: datetime) -> Play:
    round = game.rounds[index]
    return Play(
        game,
        round,
        before,
        posts=tuple(post for post in game.posts if post.round == round.number),
        ballots=tuple(ballot for ballot in game.ballots if ballot.round == round.number),
        rulings=tuple(ruling for ruling in game.rulings if ruling.round == round.number),
        closed=round.closed,
        now=now,
    )


def _unplayed(game: Game, results: Sequence[RoundResult]) -> Iterator[Finding]:
    """Warn of what was typed for rounds that the replay did not reach."""
    if results[-1].round.closed and not results[-1].closed:
        return  # an error stopped it, and says so itself
    last = results[-1].round.number
    why = f"游戏在第{last}轮已经结束" if results[-1].ending else f"第{last}轮还没有结算"
    entries: tuple[KillPost | Ballot | Ruling, ...] = (*game.posts, *game.ballots, *game.rulings)
    firsts = {(entry.round, entry.source.sheet): entry.source for entry in reversed(entries) if entry.round > last}
    for (number, sheet), source in sorted(firsts.items(), key=lambda item: item[0]):
        yield warning("unplayed", source.at("轮次"), f"{why}，第{number}轮的{sheet}没有计入。", "请核对轮次。", number)
    for round in game.rounds[len(results) :]:
        if round.closed and not results[-1].ending:
            problem = f"{why}，所以第{round.number}轮的「已结算」不起作用。"
            yield warning("unplayed", round.source.at("已结算"), problem, "请按顺序结算。", round.number)
