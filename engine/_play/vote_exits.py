"""What the vote does to the players: 票杀, what powers make of it, and suicides."""

from collections.abc import Collection, Iterator

from .._model.phrasing import when
from .._model.play import Play
from .._model.records import RulingKind
from .._model.rulebook import Cause
from .._model.verdict import Count, Exit
from .._powers.power import powers_of
from .kill_posts import Opening
from .ranking import score_of


def exits_by_vote(play: Play, count: Count, opening: Opening, revivable: Collection[str]) -> tuple[Exit, ...]:
    """Each player's first cause of exit. The caller cancels those of the `revivable`, who take no revenge."""
    # 票杀 and 带走 come before the 自杀 of a defaulter, but after a 判罚.
    suicides = {exit.player for exit in opening.exits if exit.cause is Cause.SUICIDE}
    at_risk = (opening.defaulters & suicides).union(opening.alive)
    taken: list[Exit] = []
    for line in count.tally[: count.cut]:
        if line.player in at_risk and line.player not in revivable:
            for power in powers_of(play.game.players[line.player]):
                taken += power.when_voted_out(play, line)
    exits: dict[str, Exit] = {}
    for exit in (*_voted_out(play, count), *taken, *_suicides(play, count)):
        if exit.player in at_risk:
            exits.setdefault(exit.player, exit)
    return tuple(exits.values())


def _voted_out(play: Play, count: Count) -> Iterator[Exit]:
    for rank, line in enumerate(count.tally[: count.cut], 1):
        reason = f"得 {score_of(play.rules.half_votes, line)}，列第 {rank}，本轮票出 {play.round.places} 人"
        level_with_safe = all(each.tie_break for each in count.tally[rank - 1 : count.cut])
        tie = line.tie_break if level_with_safe else ""
        yield play.exit(line.player, Cause.VOTED, f"{reason}{play.rules.cite('票杀')}。{tie}")


def _suicides(play: Play, count: Count) -> Iterator[Exit]:
    if not play.closed or not count.compulsory:
        return
    excused = {ruling.player for ruling in play.ruled(RulingKind.EXCUSE)}
    too_late = {result.ballot.voter: result.remark for result in count.ballots if not result.present}
    for name in count.absent:
        if name not in excused:
            what = too_late.get(name, f"到 {when(play.round.deadline)} 截止时没有投票。").removesuffix("。")
            yield play.exit(name, Cause.SUICIDE, f"{what}，按自杀论{play.rules.cite('不投票')}。")
