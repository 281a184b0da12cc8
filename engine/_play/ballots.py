"""Which ballots count, and for whom."""

from collections.abc import Sequence
from datetime import timedelta

from .._model.arrival import doubt_about, in_arrival_order, lacks_seconds
from .._model.phrasing import listed, when
from .._model.play import Play
from .._model.records import Ballot, Channel
from .._model.rulebook import Repeat, Weight
from .._model.rules import Rules
from .._model.verdict import BallotResult
from .kill_posts import Opening

_FAR_TOO_LATE = timedelta(hours=3)  # by then, a wrong date or round is likelier than a slow voter


def judge_ballots(play: Play, opening: Opening) -> tuple[BallotResult, ...]:
    ordered = in_arrival_order(play.ballots)
    results: dict[Ballot, BallotResult] = {}
    valid: dict[str, list[Ballot]] = {}
    for ballot in ordered:
        if refusal := _refusal(play, opening, ballot):
            results[ballot] = refusal
        else:
            valid.setdefault(ballot.voter, []).append(ballot)
    candidates = opening.defaulters.union(opening.alive)
    for voter, ballots in valid.items():
        chosen = _governing(play, ballots)
        results[chosen] = _counted(play, chosen, opening.weights[voter], candidates)
        at, counted = ballots.index(chosen), set(chosen.distinct_names[: play.round.votes_each])
        for n, ballot in enumerate(ballots):
            if n != at:
                results[ballot] = _passed_over(play, ballot, chosen)
                if set(ballot.distinct_names[: play.round.votes_each]) != counted:
                    _warn_of_repeat(play, (ballot, chosen) if n < at else (chosen, ballot), chosen)
    return tuple(results[ballot] for ballot in ordered)


def _refusal(play: Play, opening: Opening, ballot: Ballot) -> BallotResult | None:
    rules = play.rules
    if (holder := play.game.players.name_in(ballot.round, ballot.voter)) != ballot.voter:
        why = f"本轮在场的是{holder}，这个账号没有票权{rules.cite('换人')}"
        has_voted = any(other.voter == holder for other in play.ballots)
        report, remedy = play.warn if has_voted else play.doubt_count, "请核对「换人」表的轮次和方式。"
        if rules.absentees_go_out and not has_voted:
            remedy += f"没有错的，{holder}不投票就算自杀：可以裁定「免自杀」，或者确认这条提醒。"
        report("no-vote", ballot.source.at("投票人"), f"{ballot.voter}的票不计：{why}。", remedy)
        return BallotResult(ballot, Weight.NONE, remark=why + "。", present=False)
    if ballot.voter not in opening.weights:
        why = opening.no_vote.get(ballot.voter) or f"投票人此前已经出局，没有票权{rules.cite('投票权')}"
        play.warn("no-vote", ballot.source.at("投票人"), f"{ballot.voter}的票不计：{why}。", "如果没有录错，不用处理。")
        return BallotResult(ballot, Weight.NONE, remark=why + "。", present=False)
    if late := _lateness(play, ballot):
        return BallotResult(ballot, Weight.NONE, remark=late + "。", present=False)
    spared = "，不算自杀" if rules.absentees_go_out else ""
    if ballot.struck:
        why = f"哨子判为废票{spared}{rules.cite('裁定')}。"
    elif ballot.channel is Channel.BOARD and rules.board_ballots_void:
        why = f"没有用投票机，是废票{spared}{rules.cite(Rules.board_ballots_void)}。"
    elif ballot.edited and rules.edited_ballots_void:
        why = f"投票帖编辑过，是无效票{spared}{rules.cite(Rules.edited_ballots_void)}。"
    elif not ballot.names:
        why = "这张票没有写投给谁。"
        remedy = "请补上；确是空票的，在「作废」下选「是」；没投的，删掉这一行。"
        play.fail("empty-ballot", ballot.source.at("票一"), why, remedy)
    else:
        return None
    return BallotResult(ballot, Weight.NONE, remark=why)


def _lateness(play: Play, ballot: Ballot) -> str:
    rules, deadline, place = play.rules, play.round.deadline, ballot.source.at("时间")
    if not ballot.time:
        return ""
    if ballot.time >= deadline + _FAR_TOO_LATE:
        problem = f"这张票比第{ballot.round}轮的截止时间 {when(deadline)} 晚了很久，按迟到算。"
        play.warn("far-too-late", place, problem, "请核对日期、轮次，以及「进程」表的截止时间。")
    if ballot.channel is Channel.PROXY and rules.proxies_end:
        end = play.round.at(rules.proxies_end)
        if ballot.time > end or (ballot.time == end and not rules.proxies_end_inclusive):
            clause = rules.cite(Rules.proxies_end)
            return f"托票在 {when(ballot.time, seconds=True)} 才到，托票已在 {end:%H:%M} 截止{clause}"
        if ballot.time == end and ballot.rough_time:
            problem = f"这张托票没有写秒，而托票正好在 {when(end, seconds=True)} 截止；现在按有效算。"
            play.alarm("no-seconds", place, problem, "请核对并补上秒数。")
    if ballot.time >= deadline:
        return f"票在 {when(ballot.time, seconds=True)} 才到，没有赶在 {deadline:%H:%M:%S} 之前{rules.cite('投票截止')}"
    return ""


def _governing(play: Play, ballots: Sequence[Ballot]) -> Ballot:
    """Of own ballots and proxies, the kind that came first governs."""
    by_proxy = ballots[0].channel is Channel.PROXY
    same_kind = [ballot for ballot in ballots if (ballot.channel is Channel.PROXY) == by_proxy]
    return same_kind[-1] if by_proxy or play.rules.repeat is Repeat.LAST else same_kind[0]


def _passed_over(play: Play, ballot: Ballot, chosen: Ballot) -> BallotResult:
    cite = play.rules.cite
    if chosen.channel is Channel.PROXY:
        what = "托票后来改过，以最后一次为准" if ballot.channel is Channel.PROXY else "已经托票，本人再投无效"
        why = f"{what}{cite('托票')}。"
    elif ballot.channel is Channel.PROXY:
        why = f"本人已经投过票，不再接受托票{cite('托票')}。"
    else:
        which = "第一" if play.rules.repeat is Repeat.FIRST else "最后一"
        why = f"重复投票，以{which}张有效票为准{cite(Rules.repeat)}。"
    return BallotResult(ballot, Weight.NONE, remark=why, valid=True)


def _warn_of_repeat(play: Play, pair: tuple[Ballot, Ballot], chosen: Ballot) -> None:
    """`pair` is two differing ballots of one voter, in order of arrival."""
    above, below = sorted(pair, key=lambda ballot: ballot.source.row)
    if Channel.PROXY not in (above.channel, below.channel):
        problem = (
            f"{chosen.voter}投了两张不同的票（第 {above.source.row} 行和第 {below.source.row} 行），"
            f"按「{play.rules.repeat}」算第 {chosen.source.row} 行的。"
        )
        play.warn("repeat-ballot", below.source.at("投票人"), problem, "要算另一张，请在这一张的「作废」下选「是」。")
    if unsure := doubt_about(*pair, play.floors) or lacks_seconds(*pair):
        problem = f"{chosen.voter}的两张票分不清先后，现在算的是第 {chosen.source.row} 行的。"
        play.doubt_count("unsure-order", unsure.source.at("时间"), problem, "请补上精确到秒的时间。")


def _counted(play: Play, ballot: Ballot, weight: Weight, candidates: frozenset[str]) -> BallotResult:
    distinct = ballot.distinct_names
    taken, surplus = distinct[: play.round.votes_each], distinct[play.round.votes_each :]
    remarks = []
    if surplus:
        remarks.append(f"本轮每人只有 {len(taken)} 票，多写的{listed(surplus)}不计{play.rules.cite('票杀')}。")
        play.warn("surplus-names", ballot.place_of(surplus[0]), f"{ballot.voter}的票：{remarks[-1]}", "不用处理。")
    if wasted := [name for name in taken if name not in candidates]:
        remarks.append(f"{listed(wasted)}已经出局，投给他的票不计{play.rules.cite('票杀')}。")
        problem = f"{ballot.voter}的票：{remarks[-1]}"
        play.warn("wasted-vote", ballot.place_of(wasted[0]), problem, "如果没有录错，不用处理。")
    names = tuple(name for name in taken if name in candidates)
    return BallotResult(ballot, weight, names, "".join(remarks), valid=True)
