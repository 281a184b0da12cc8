"""One round from start to result."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from .._model.play import Play
from .._model.records import RulingKind
from .._model.verdict import Learned, PostResult, PostState, RoundResult
from .._powers import POWERS
from .._powers.power import powers_of
from .kill_posts import judge_posts, open_round, posts_made, ruled_revival
from .ranking import count_votes
from .victory import natural_ending, ruled_ending
from .vote_exits import exits_by_vote


def play_round(play: Play) -> RoundResult:
    """Posts and expulsions, victory check, vote, revenge, suicides, victory check, unions."""
    play, returned, revivable = bring_back(play)
    posts = judge_posts(play)
    opening = open_round(play, posts, revivable)
    revivable -= Counter(opening.spared)

    # While a debt is pending, a post that would end the game may yet fail.
    decided = natural_ending(play.game, opening.alive) and all(post.state is not PostState.PENDING for post in posts)
    # A game that the referee gives to one side before any ballot is cast needs no vote.
    held = bool(play.round.votes_each) and not decided and not (ruled_ending(play) and not play.ballots)
    _check_vote_is_held(play, held)
    count = count_votes(play, opening) if held else None
    falling = exits_by_vote(play, count, opening, revivable) if count else ()
    spared = [exit.player for exit in falling if exit.player in revivable]
    revivable -= Counter(spared)

    fallen = {exit.player: exit for exit in falling if exit.player not in spared}
    exits = (*(exit for exit in opening.exits if exit.player not in fallen), *fallen.values())
    revivals = {revival.player: revival for revival in opening.revivals}
    revivals |= {name: ruled_revival(play, name) for name in (*returned, *spared) if name not in revivals}
    gone = {exit.player for exit in exits}
    after = play.before._replace(
        alive=tuple(name for name in play.before.alive if name not in gone),
        revived=play.before.revived.union(name for name, revival in revivals.items() if not revival.saved),
        posts_made=(*play.before.posts_made, *(post.author for post in posts_made(posts))),
        last_targets=frozenset((post.author, post.target) for post in posts_made(posts)),
        have_posted=play.before.have_posted | {p.post.author for p in posts if p.state is not PostState.FORFEITED},
    )
    weights = opening.weights if held else {}
    result = RoundResult(
        round=play.round,
        closed=play.closed,
        before=play.before,
        after=after,
        posts=posts,
        weights=weights,
        count=count,
        exits=exits,
        revivals=tuple(revivals.values()),
        rulings=play.rulings,
        idle_revivals=frozenset(revivable),
        learned=tuple(_learned(play, posts)),
    )
    _check_rulings_agree(play)
    return _final(play, result) if play.closed else result


def _learned(play: Play, posts: Iterable[PostResult]) -> Iterator[Learned]:
    """An answer cannot be taken back, so it waits until the post's debts are paid."""
    for post in (result.post for result in posts if result.state is PostState.STANDS):
        for power in powers_of(play.game.players[post.author]):
            yield from power.learns(play.game, post)


def _final(play: Play, result: RoundResult) -> RoundResult:
    after, alliances = result.after, []
    for power in POWERS:
        after, new = power.at_result(play.game, play.round.number, after)
        alliances += new
    ending = ruled_ending(play) or natural_ending(play.game, after.alive)
    return replace(result, after=after, alliances=() if ending else tuple(alliances), ending=ending)


def bring_back(play: Play) -> tuple[Play, tuple[str, ...], Counter[str]]:
    """Apply 复活 to those out since an earlier round. Gives them, and the rulings left for this round's exits."""
    revivable = Counter(ruling.player for ruling in play.ruled(RulingKind.REVIVE))
    returned = tuple(name for name in revivable if name not in play.before.alive)
    if returned:
        alive = tuple(name for name in play.players if name in returned or name in play.before.alive)
        play = replace(play, before=play.before._replace(alive=alive, revived=play.before.revived.union(returned)))
    return play, returned, revivable - Counter(returned)


def _check_vote_is_held(play: Play, held: bool) -> None:
    number = play.round.number
    if held and play.closed and not play.ballots:
        outcome = "会让所有人都算自杀" if play.rules.absentees_go_out else "就没有人被票出"
        problem = f"第{number}轮一张票也没有，照此结算{outcome}。"
        remedy = "请先录入投票；本轮确实不投票的，把「每人票数」改成 0。"
        play.fail("no-ballots", play.round.source.at("已结算"), problem, remedy)
    if play.ballots and not held:
        why = "投票之前胜负已分" if play.round.votes_each else "「每人票数」是 0"
        problem = f"第{number}轮{why}，不举行投票，这一轮的 {len(play.ballots)} 张票都不计。"
        report = play.warn if play.round.votes_each else play.alarm
        report("vote-not-held", play.ballots[0].source.at("轮次"), problem, "如果没有录错，不用处理。")


def _check_rulings_agree(play: Play) -> None:
    for kinds in ((RulingKind.DEFEAT, RulingKind.DRAW), (RulingKind.LEADER,)):
        for first, other in pairwise(play.ruled(*kinds)):
            if (other.side, other.player) != (first.side, first.player):
                problem = f"这条裁定与第 {first.source.row} 行的互相矛盾。"
                play.fail("conflicting-rulings", other.source.at("对象"), problem, "请删掉其中一条。")
