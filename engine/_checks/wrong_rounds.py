"""Rows that stand under another round than was meant."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise

from .._advice.early_drafts import early_drafts, is_for_next_round, takes_early_drafts
from .._advice.trial import Trial
from .._model.columns import PostTime
from .._model.findings import Finding, Place, critical, info, warning
from .._model.phrasing import when
from .._model.records import Ballot, Game, KillPost, Round, RoundEntry
from .._model.verdict import RoundResult, Verdict
from .._play.quotas import allowances

_UNTIL_POSTED = timedelta(hours=2)  # after its deadline, a result with no 结果帖时间 is taken to be out


def unplayed_entries(verdict: Verdict) -> Iterator[Finding]:
    """Warn of what was typed for rounds that the replay did not reach."""
    game, results = verdict.game, verdict.rounds
    if not results or (results[-1].round.closed and not results[-1].closed):
        return  # an error stopped it, and says so itself
    last = results[-1].round.number
    why = f"游戏在第{last}轮已经结束" if results[-1].ending else f"第{last}轮还没有结算"
    entries: tuple[RoundEntry, ...] = (*game.posts, *game.ballots, *game.rulings)
    firsts = {(entry.round, entry.source.sheet): entry for entry in reversed(entries) if entry.round > last}
    for (number, sheet), entry in sorted(firsts.items(), key=lambda item: item[0]):
        result = verdict.open_round
        if result and not _was_reached(verdict, number) and not _is_early_target(game, result, entry):
            yield _left_uncounted(Trial(verdict, result), entry)
        elif result and entry in early_drafts(verdict) and takes_early_drafts(game, result.round):
            problem = f"第{number}轮先交了 {len(early_drafts(verdict))} 篇稿子，第{last}轮结算以后才生效。"
            yield info("early-draft", entry.source.at("轮次"), problem, round=number)
        else:
            problem = f"{why}，第{number}轮的{sheet}没有计入。"
            yield warning("unplayed", entry.source.at("轮次"), problem, "请核对轮次。", number)
    for round in game.rounds[len(results) :]:
        if round.closed and not results[-1].ending:
            problem = f"{why}，所以第{round.number}轮的「已结算」不起作用。"
            yield warning("unplayed", round.source.at("已结算"), problem, "请按顺序结算。", round.number)


def _is_out(round: Round, now: datetime) -> bool:
    return bool(round.result_posted) or now >= round.deadline + _UNTIL_POSTED


def _was_reached(verdict: Verdict, number: int) -> bool:
    """Play had come to the round before an earlier one was reopened."""
    last_closed = verdict.game.history.last_closed
    if number == last_closed + 1:
        return any(_is_out(round, verdict.now) for round in verdict.game.rounds if round.number == last_closed)
    return number <= last_closed


def _left_uncounted(trial: Trial, entry: RoundEntry) -> Finding:
    """It reads alike before and after the close, so that one acknowledgement serves."""
    round = trial.play.round
    tonight = f"第{round.number}轮"
    problem = f"这一行{entry.source.sheet}记在第{entry.round}轮，没有计入{tonight}。是不是{tonight}的？"
    stakes = trial.if_entry(None, _moved(entry, round))
    finding = critical("unplayed", entry.source.at("轮次"), problem, "请核对轮次。", round.number, stakes)
    return replace(finding, suggestion=str(round.number))


def entries_of_the_round_after(verdict: Verdict) -> Iterator[Finding]:
    """Closing a round opens the next, so what stood there by mistake is no longer unplayed, though it still matters."""
    for result in verdict.closed_rounds[-1:]:
        round, trial = result.round, Trial(verdict, result)
        suspects: list[RoundEntry] = [ballot for ballot in verdict.game.ballots if ballot.voter in result.unexcused]
        if not _is_out(round, verdict.now):
            suspects += verdict.game.rulings
        for entry in (entry for entry in suspects if entry.round == round.number + 1):
            if (finding := _left_uncounted(trial, entry)).stakes:
                yield finding


def _is_early_target(game: Game, result: RoundResult, entry: RoundEntry) -> bool:
    """A post may well come ahead of the next round, if this one has no room for it."""
    if not isinstance(entry, KillPost) or entry.round > result.round.number + 1:
        return False
    if is_for_next_round(game, result.round, entry.submitted):
        return True
    quotas = allowances(game, result.round, result.before, (judged.post for judged in result.posts))
    return not any(quota.unused and entry.author in quota.writers for quota in quotas)


def _moved(entry: RoundEntry, round: Round) -> RoundEntry:
    """A time typed with no date was put on the day of the wrong round, so it is left out."""
    if isinstance(entry, Ballot):
        return replace(entry, round=round.number, time=None)
    if isinstance(entry, KillPost):
        return replace(entry, round=round.number, submitted=None)
    return replace(entry, round=round.number)


def drafts_of_the_round_after(verdict: Verdict) -> Iterator[Finding]:
    """Left in the open round, a post that was handed in for the next kills tonight."""
    if not (result := verdict.open_round):
        return
    number = result.round.number
    for post in (judged.post for judged in result.posts if judged.lands):
        if post.submitted and is_for_next_round(verdict.game, result.round, post.submitted):
            problem = f"{post.author}的这一帖 {when(post.submitted)} 才交，却记在第{number}轮，今晚就会生效。"
            problem += f"是不是为第{number + 1}轮先交的？"
            stakes = Trial(verdict, result).if_entry(post, None)
            finding = critical("wrong-round", post.source.at("轮次"), problem, "请核对轮次。", number, stakes)
            yield replace(finding, suggestion=str(number + 1))


def early_substitutions(verdict: Verdict) -> Iterator[Finding]:
    """The seat has voted already. Once the deadline has passed, the ballot's own finding takes over."""
    result = verdict.open_round
    if not result or verdict.now >= result.round.deadline:
        return
    number, voters = result.round.number, {ballot.voter for ballot in result.ballots if not ballot.struck}
    for change in verdict.game.players.substitutions:
        if change.round == number and change.old in voters and change.new not in voters:
            penalty = "，否则算自杀" if change.new in result.facing_suicide else ""
            problem = f"{change.old}已经投了票。本轮就换人，这张票不算，{change.new}须自己投票{penalty}。"
            remedy = f"要让这张票照算，请把轮次改成 {number + 1}。"
            finding = critical("voided-ballot", change.source.at("轮次"), problem, remedy, number)
            yield replace(finding, suggestion=str(number + 1) if number < len(verdict.game.rounds) else None)


def late_substitutions(verdict: Verdict) -> Iterator[Finding]:
    """The substitute has voted in the round before his row's."""
    for change in verdict.game.players.substitutions:
        for result in verdict.rounds:
            if result.round.number == change.round - 1 and any(ballot.voter == change.new for ballot in result.ballots):
                others = (ballot for ballot in result.ballots if ballot.voter != change.old)
                ballots = tuple(replace(b, voter=change.old) if b.voter == change.new else b for b in others)
                problem = f"{change.new}从第{change.round}轮起才接替，第{result.round.number}轮却已经有他的票。"
                if stakes := Trial(verdict, result).stakes(ballots=ballots):
                    finding = _meant_for(result, change.source.at("轮次"), problem, stakes)
                    yield replace(finding, suggestion=str(result.round.number))


def _meant_for(result: RoundResult, place: Place, problem: str, stakes: str) -> Finding:
    number = result.round.number
    return critical("wrong-round", place, f"{problem}是不是第{number}轮的？", "请核对。", number, stakes)


def rulings_of_the_round_before(verdict: Verdict) -> Iterator[Finding]:
    """A ruling that did nothing in its own round, and would do something in the next."""
    for earlier, result in pairwise(verdict.rounds):
        if verdict.is_past(result.round.number):
            continue
        then, now = Trial(verdict, earlier), Trial(verdict, result)
        for ruling in earlier.rulings:
            if not then.if_entry(ruling, None) and (stakes := now.if_entry(None, _moved(ruling, result.round))):
                problem = f"{ruling.player}的这条「{ruling.kind}」在第{ruling.round}轮没有起作用，"
                finding = _meant_for(result, ruling.source.at("轮次"), problem, stakes)
                yield replace(finding, suggestion=str(result.round.number))


def debts_of_the_round_before(verdict: Verdict) -> Iterator[Finding]:
    """A complaint or a make-up typed on its author's post of the round before."""
    for earlier, result in pairwise(verdict.rounds):
        authors = {judged.post.author for judged in result.posts}
        for post in (judged.post for judged in earlier.posts if judged.post.author in authors):
            times: dict[PostTime, datetime | None] = {"举报时间": post.complained}
            times |= {makeup.heading: makeup.time for makeup in (post.makeup, post.rewrite)}
            for heading, moment in times.items():
                if moment and result.round.opens < moment <= result.round.deadline:
                    problem = f"{heading} {when(moment)} 填在{post.author}第{post.round}轮的杀帖上，"
                    yield _meant_for(result, post.source.at(heading), problem, "")
