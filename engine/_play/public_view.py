"""The game as the forum may know it. Posts are rendered from this view, which holds no secret to leak."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from .._model.names import in_name_order
from .._model.records import Channel, Game, Ruling, RulingKind
from .._model.rulebook import Cause, Weight
from .._model.verdict import Count, Ending, Exit, PostResult, PostState, Revival, RoundResult, Verdict
from .kill_posts import Opening, open_round
from .ranking import count_votes
from .replay import play_behind
from .round import bring_back


@dataclass(frozen=True, slots=True)
class Firework:
    author: str
    author_role: str
    bomb_role: str


@dataclass(frozen=True, slots=True)
class PublicPost:
    signature: str
    target: str
    text: str
    text_due: datetime | None  # for a 白条 whose text has not come
    firework: Firework | None


@dataclass(frozen=True, slots=True)
class PublicTally:
    player: str
    full: tuple[str, ...]  # voters, in order of arrival
    half: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PublicCount:
    tally: tuple[PublicTally, ...]
    cut_reason: str
    void: tuple[tuple[str, str], ...]  # voter, reason
    absent: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PublicVote:
    """The terms of a vote that is still open."""

    candidates: tuple[str, ...]  # they also have a full vote, and must cast it
    optional: tuple[str, ...]  # this round's victims, where they keep a full vote
    half: tuple[str, ...]
    proxies_end: datetime | None


@dataclass(frozen=True)
class PublicRound:
    number: int
    deadline: datetime
    votes_each: int
    places: int
    closed: bool
    posts: tuple[PublicPost, ...]
    revivals: tuple[Revival, ...]
    rulings: tuple[tuple[str, RulingKind], ...]
    count: PublicCount | None
    vote: PublicVote | None = None  # an open round's
    exits: tuple[Exit, ...] = ()  # a closed round's
    alive: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Unmasked:
    player: str
    role: str
    code_name: str
    fate: str


@dataclass(frozen=True)
class Finale:
    ending: Ending
    players: tuple[Unmasked, ...]
    hidden_bomb_floor: int | None


@dataclass(frozen=True)
class PublicGame:
    rounds: tuple[PublicRound, ...]
    finale: Finale | None


def public_view(verdict: Verdict) -> PublicGame:
    rounds = tuple(
        _closed_round(verdict.game, result) if result.closed else _open_round(verdict, result)
        for result in verdict.rounds
    )
    return PublicGame(rounds, _finale(verdict, verdict.ending) if verdict.ending else None)


def _closed_round(game: Game, result: RoundResult) -> PublicRound:
    names = in_name_order(game.players)
    voted = [line.player for line in result.count.tally] if result.count else []

    def order(exit: Exit) -> tuple[int, int]:
        return exit.cause.rank, (voted if exit.cause is Cause.VOTED else names).index(exit.player)

    return replace(
        _shared(game, result, result.posts, result.revivals, result.count),
        exits=tuple(sorted(result.exits, key=order)),
        alive=in_name_order(result.after.alive),
    )


def _open_round(verdict: Verdict, result: RoundResult) -> PublicRound:
    """Play the round again from public facts alone.

    Dropping an expelled author from the voters, or his ballot from the count, would tie him to his code name
    before the result does; counting a proxy would publish it.
    """
    game, play = verdict.game, play_behind(verdict, result)
    play = replace(
        play,
        closed=False,
        ballots=tuple(ballot for ballot in play.ballots if ballot.channel is not Channel.PROXY),
        rulings=tuple(r for r in play.rulings if not r.by_code_name or r.kind is RulingKind.REVIVE),
    )
    play, returned, revivable = bring_back(play)
    posts = [_as_announced(post) for post in result.posts]
    opening = open_round(play, posts, revivable)
    revivals = (*opening.revivals, *(revival for revival in result.revivals if revival.player in returned))
    if not play.round.votes_each:
        return _shared(game, result, posts, revivals, None)
    end = game.rules.proxies_end
    optional, half = _victims(opening, Weight.FULL), _victims(opening, Weight.HALF)
    vote = PublicVote(in_name_order(opening.alive), optional, half, play.round.at(end) if end else None)
    return replace(_shared(game, result, posts, revivals, count_votes(play, opening)), vote=vote)


def _as_announced(result: PostResult) -> PostResult:
    """A failed post stands in public until the referee confirms; its author stays hidden unless a 烟花 showed him."""
    if result.state is not PostState.FAILED:
        return result
    if not result.post.revival_confirmed:
        return replace(result, state=PostState.STANDS, penalty=None)
    return result if result.backfires else replace(result, penalty=None)


def _victims(opening: Opening, weight: Weight) -> tuple[str, ...]:
    return in_name_order(exit.player for exit in opening.exits if opening.weights.get(exit.player) is weight)


def _shared(
    game: Game, result: RoundResult, posts: Sequence[PostResult], revivals: Iterable[Revival], count: Count | None
) -> PublicRound:
    """What open and closed rounds have in common."""
    round = result.round
    shown = (_post(game, result, post) for post in posts if post.state not in (PostState.FORFEITED, PostState.VOID))
    by_player = {revival.player: revival for revival in revivals if not revival.secret}
    return PublicRound(
        round.number,
        round.deadline,
        round.votes_each,
        round.places,
        result.closed,
        posts=tuple(sorted(shown, key=lambda post: (post.signature, post.target))),  # the sheet's order may be telling
        revivals=tuple(by_player[name] for name in in_name_order(by_player)),
        rulings=tuple(filter(None, (_ruling(game, ruling, result.closed) for ruling in result.rulings))),
        count=_count(count) if count else None,
    )


def _post(game: Game, round: RoundResult, result: PostResult) -> PublicPost:
    post = result.post
    author, target = game.players[post.author], game.players[post.target]
    firework = Firework(author.name, author.role.name, target.role.name) if result.backfires and result.lands else None
    _, text = post.latest_text or ("", "")
    may_wait = game.rules.iou_in_final or not round.round.deciding
    due = round.round.at(game.rules.iou_due) if post.iou and may_wait and not post.makeup else None
    return PublicPost(author.signature, post.target, text, due, firework)


def _ruling(game: Game, ruling: Ruling, closed: bool) -> tuple[str, RulingKind] | None:
    """The rulings that no exit or revival already tells of, under the name that the referee used."""
    if ruling.kind is RulingKind.CAUTION:
        return game.players[ruling.player].signature if ruling.by_code_name else ruling.player, ruling.kind
    if closed:
        return (ruling.player, ruling.kind) if ruling.kind is RulingKind.EXCUSE else None
    leaves = ruling.kind in (RulingKind.EXPEL, RulingKind.QUIT) and not ruling.by_code_name
    return (ruling.player, ruling.kind) if leaves else None


def _count(count: Count) -> PublicCount:
    tally = tuple(
        PublicTally(
            line.player,
            full=tuple(vote.ballot.voter for vote in line.votes if vote.weight is Weight.FULL),
            half=tuple(vote.ballot.voter for vote in line.votes if vote.weight is Weight.HALF),
        )
        for line in count.tally
    )
    void = tuple(
        (result.ballot.voter, result.remark)
        for result in count.ballots
        if result.weight is Weight.NONE and result.ballot.channel is not Channel.PROXY
    )
    return PublicCount(tally, count.cut_reason, void, count.absent)


def _finale(verdict: Verdict, ending: Ending) -> Finale:
    players = verdict.game.players
    unmasked = (
        Unmasked(name, players[name].role.name, players[name].code_name, verdict.fate(name))
        for role in verdict.game.roles
        for name in in_name_order(name for name, player in players.items() if player.role is role)
    )
    return Finale(ending, tuple(unmasked), verdict.game.rules.hidden_bomb_floor)
