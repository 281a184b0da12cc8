"""What the vote does to the players: 票杀, the revenge of a 孤杀, and suicides."""

from collections.abc import Collection, Iterator

from .._model.phrasing import when
from .._model.play import Play
from .._model.records import RulingKind
from .._model.rulebook import Cause, Weight
from .._model.verdict import Count, Exit, TallyLine
from .arrival import doubt_about, lacks_seconds
from .ranking import score


def exits_by_vote(play: Play, count: Count, alive: Collection[str], revivable: Collection[str]) -> tuple[Exit, ...]:
    """Each player's first cause of exit. The caller cancels those of the `revivable`, who take no revenge."""
    avengers = [line for line in count.tally[: count.cut] if line.player not in revivable]
    exits: dict[str, Exit] = {}
    for exit in (*_voted_out(play, count), *_taken(play, avengers), *_suicides(play, count)):
        if exit.player in alive:
            exits.setdefault(exit.player, exit)
    return tuple(exits.values())


def _voted_out(play: Play, count: Count) -> Iterator[Exit]:
    for rank, line in enumerate(count.tally[: count.cut], 1):
        reason = f"得 {score(play.rules.half_votes, line)}，列第 {rank}，本轮票出 {play.round.places} 人"
        level_with_safe = all(each.tie_break for each in count.tally[rank - 1 : count.cut])
        tie = line.tie_break if level_with_safe else ""
        yield play.exit(line.player, Cause.VOTED, f"{reason}{play.rules.cite('票杀')}。{tie}")


def _taken(play: Play, voted_out: list[TallyLine]) -> Iterator[Exit]:
    for line in voted_out:
        role = play.game.players[line.player].role
        if play.round.number <= role.revenge_rounds and (leader := _leader(play, line)):
            name, how = leader
            reason = f"{role.name}{line.player}被票出，带走领票人{play.rules.cite('带走')}；{how}。"
            yield play.exit(name, Cause.TAKEN, reason)


def _leader(play: Play, line: TallyLine) -> tuple[str, str] | None:
    """The 领票人, and what makes him so."""
    if rulings := play.ruled(RulingKind.LEADER):
        return rulings[0].player, "领票人由哨子裁定"
    ballots = [vote.ballot for vote in line.votes if vote.weight is Weight.FULL and vote.ballot.voter != line.player]
    if not ballots:
        return None
    doubts = (doubt_about(ballots[0], other, play.ballots) or lacks_seconds(ballots[0], other) for other in ballots[1:])
    if unsure := next(filter(None, doubts), None):
        problem = f"这张票的时间不全，分不清谁第一个投{line.player}；现在按{ballots[0].voter}是领票人算。"
        play.warn("unsure-order", unsure.source.at("时间"), problem, "请补上精确到秒的时间，或裁定「领票人」。")
    return ballots[0].voter, f"{ballots[0].voter}是第一个投他全票的人{play.rules.cite('领票人')}"


def _suicides(play: Play, count: Count) -> Iterator[Exit]:
    if not play.closed:
        return
    excused = {ruling.player for ruling in play.ruled(RulingKind.EXCUSE)}
    too_late = {result.ballot.voter: result.remark for result in count.ballots if not result.present}
    for name in count.absent:
        if name not in excused:
            what = too_late.get(name, f"到 {when(play.round.deadline)} 截止时没有投票。").removesuffix("。")
            yield play.exit(name, Cause.SUICIDE, f"{what}，按自杀论{play.rules.cite('不投票')}。")
