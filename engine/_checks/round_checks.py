"""Signs that a round was entered or closed by mistake, though no rule is broken."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from .._advice.trial import Trial
from .._model.columns import PostTime
from .._model.findings import Finding, Place, critical, info, warning
from .._model.phrasing import when
from .._model.records import Ballot, Channel, Game, KillPost, Round, RoundEntry
from .._model.rulebook import Cause
from .._model.verdict import RoundResult, Verdict
from .._play.quotas import allowances

_FEWEST_SUSPICIOUS = 3  # players


def hasty_close(verdict: Verdict) -> Iterator[Finding]:
    """For the round closed last. Typing 是 closes it without the questions that the button asks."""
    result = verdict.closed_rounds[-1] if verdict.closed_rounds else None
    if not result or not result.count:
        return
    round, absent = result.round, result.count.absent
    suicides = sum(exit.cause is Cause.SUICIDE and exit.player in absent for exit in result.exits)
    problems = []
    if round.opens <= verdict.now < round.deadline:
        problems.append(f"第{round.number}轮还没到截止时间（{when(round.deadline)}）就结算，后来的票就算不上了。")
    if suicides >= max(_FEWEST_SUSPICIOUS, len(result.weights) / 3):
        problems.append(f"第{round.number}轮有 {suicides} 人因为没投票算自杀，票可能没有录全。")
    counted = {each.ballot.voter for each in result.count.ballots if each.valid}
    on_board = {ballot.voter for ballot in result.ballots if ballot.channel is Channel.BOARD} - counted
    if verdict.game.rules.board_ballots_void and len(on_board) >= max(_FEWEST_SUSPICIOUS, len(counted)):
        problems.append(f"第{round.number}轮有 {len(on_board)} 人只有版面票，都是废票；投票机的记录可能还没有导入。")
    for problem in problems:
        yield critical(
            "hasty-close", round.source.at("已结算"), problem, "不是有意的，请先别发结果，撤销结算。", round.number
        )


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
        place, problem = entry.source.at("轮次"), f"{why}，第{number}轮的{sheet}没有计入。"
        if (result := verdict.open_round) and not _is_early_target(game, result, entry):
            stakes = Trial(verdict, result).if_entry(None, _moved(entry, result.round))
            finding = critical("unplayed", place, f"{problem}是不是第{last}轮的？", "请核对轮次。", last, stakes)
            yield replace(finding, suggestion=str(last))
        else:
            yield warning("unplayed", place, problem, "请核对轮次。", number)
    for round in game.rounds[len(results) :]:
        if round.closed and not results[-1].ending:
            problem = f"{why}，所以第{round.number}轮的「已结算」不起作用。"
            yield warning("unplayed", round.source.at("已结算"), problem, "请按顺序结算。", round.number)


def switches_that_matter(verdict: Verdict) -> Iterator[Finding]:
    if result := verdict.open_round:
        yield from (info("switch-matters", Place("规则"), text, round=result.round.number) for text in result.what_ifs)


def _is_early_target(game: Game, result: RoundResult, entry: RoundEntry) -> bool:
    """A post may well come ahead of the next round, if this one has no room for it."""
    if not isinstance(entry, KillPost) or entry.round > result.round.number + 1:
        return False
    quotas = allowances(game, result.round, result.before, (judged.post for judged in result.posts))
    return not any(quota.unused and entry.author in quota.writers for quota in quotas)


def _moved(entry: RoundEntry, round: Round) -> RoundEntry:
    """A time typed with no date was put on the day of the wrong round, so it is left out."""
    if isinstance(entry, Ballot):
        return replace(entry, round=round.number, time=None)
    if isinstance(entry, KillPost):
        return replace(entry, round=round.number, submitted=None)
    return replace(entry, round=round.number)


def idle_substitutions(verdict: Verdict) -> Iterator[Finding]:
    for change in verdict.game.players.substitutions:
        for result in verdict.rounds[change.round - 1 : change.round]:
            if verdict.game.players.name_in(change.round, change.new) not in result.before.alive:
                problem = f"{change.old}在第{change.round}轮之前已经出局，{change.new}接不了他的位置。"
                yield critical(
                    "idle-substitution", change.source.at("原马甲"), problem, "请核对原马甲和轮次。", change.round
                )


def _meant_for(result: RoundResult, place: Place, problem: str, stakes: str) -> Finding:
    number = result.round.number
    return critical("wrong-round", place, f"{problem}是不是第{number}轮的？", "请核对。", number, stakes)


def rulings_of_the_round_before(verdict: Verdict) -> Iterator[Finding]:
    """A ruling that did nothing in its own round, and would do something in the next."""
    for earlier, result in pairwise(verdict.rounds):
        then, now = Trial(verdict, earlier), Trial(verdict, result)
        for ruling in earlier.rulings if not verdict.is_past(result.round.number) else ():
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
