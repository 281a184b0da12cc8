"""The game as the forum may know it. Posts are rendered from this view, which holds no secret to leak."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from .._model.names import in_name_order
from .._model.play import Play
from .._model.records import Channel, Game, Ruling, RulingKind
from .._model.rulebook import Cause, Weight
from .._model.rules import Rules
from .._model.seats import Handover
from .._model.verdict import Count, Ending, Exit, PostResult, PostState, Revival, RoundResult, Verdict
from .draw import roster_changes
from .kill_posts import Opening, open_round, with_effects
from .public_kill_posts import PublicPost, public_kill_posts
from .ranking import count_votes
from .replay import play_behind
from .round import bring_back


class PublicVoter(NamedTuple):
    name: str
    half: bool
    by_proxy: bool


class PublicTally(NamedTuple):
    player: str
    full: int
    half: int
    voters: tuple[PublicVoter, ...]  # in order of arrival


class PublicCount(NamedTuple):
    tally: tuple[PublicTally, ...]
    cut_reason: str
    void: tuple[tuple[str, str], ...]  # voter, and why his ballot or a name on it does not count
    absent: tuple[str, ...]


class PublicVote(NamedTuple):
    """The terms of a vote that is still open."""

    candidates: tuple[str, ...]  # they also have a full vote
    optional: tuple[str, ...]  # this round's victims, where they keep a full vote
    half: tuple[str, ...]
    proxies_end: datetime | None
    compulsory: bool
    ties: str  # the rule, as a sentence


@dataclass(frozen=True)
class PublicRound:
    number: int
    deadline: datetime
    votes_each: int
    places: int
    closed: bool
    starters: tuple[str, ...]  # those whom the last result left in
    substitutions: tuple[tuple[str, str, Handover], ...]  # old name and new
    posts: tuple[PublicPost, ...]
    forfeits: tuple[str, ...]  # the signatures whose targets came too late
    revivals: tuple[Revival, ...]
    rulings: tuple[tuple[str, RulingKind], ...]
    count: PublicCount | None
    vote: PublicVote | None = None  # an open round's
    exits: tuple[Exit, ...] = ()  # a closed round's
    alive: tuple[str, ...] = ()
    roles_left: tuple[tuple[str, int], ...] = ()


class Unmasked(NamedTuple):
    player: str  # the seat's last name
    names: str  # and all that it bore
    role: str
    code_name: str
    fate: str


class Finale(NamedTuple):
    ending: Ending
    players: tuple[Unmasked, ...]
    hidden_bomb_floor: int | None
    passed_over: tuple[tuple[Unmasked, int], ...]  # the sign-ups from that floor up to the first holder's
    hidden_bombs: tuple[tuple[Unmasked, int], ...]  # each with the floor that gave him the role


class PublicGame(NamedTuple):
    rounds: tuple[PublicRound, ...]
    finale: Finale | None


def public_view(verdict: Verdict) -> PublicGame:
    rounds = tuple(
        _closed_round(verdict, result) if result.closed else _open_round(verdict, result) for result in verdict.rounds
    )
    return PublicGame(rounds, _finale(verdict, verdict.ending) if verdict.ending else None)


def public_void(verdict: Verdict, result: RoundResult) -> tuple[tuple[str, str], ...]:
    """A round's voters whose ballot, or a name on it, does not count, with why, as far as the forum may know."""
    if result.closed:
        return _count(result.count).void if result.count else ()
    count = _open_round(verdict, result).count
    return count.void if count else ()


def seats(game: Game) -> dict[str, int]:
    """Each role's head count. A hidden role's is the rulebook's, since the moment it is filled would point to him.

    Once a player has come or gone there are none, since any count would differ from the first by his role.
    """
    if any(roster_changes(game)):
        return {}
    counts = Counter(player.role.disguise or player.role.name for player in game.players.values())
    for role in game.roles:
        if role.disguise:
            counts[role.name] = min(role.count, counts[role.disguise])
            counts[role.disguise] -= counts[role.name]
    return {role.name: counts[role.name] for role in game.roles if counts[role.name]}


def _closed_round(verdict: Verdict, result: RoundResult) -> PublicRound:
    game, tally = verdict.game, result.tally
    players = game.players.in_round(result.round.number)
    names, voted = in_name_order(players), [line.player for line in tally]

    def order(exit: Exit) -> tuple[int, int]:
        return exit.cause.rank, (voted if exit.cause is Cause.VOTED else names).index(exit.player)

    # The count gives the number of places and the tie-break once, for all who were voted out.
    repeated = [f"，本轮票出 {result.round.places} 人", *(line.tie_break for line in tally if line.tie_break)]
    gone = Counter(player.role.name for name, player in players.items() if name not in result.after.alive)
    return replace(
        _shared(verdict, result, result.posts, result.revivals, result.count),
        exits=tuple(_without(repeated, exit) for exit in sorted(result.exits, key=order)),
        alive=in_name_order(result.after.alive),
        roles_left=tuple((Counter(seats(game)) - gone).items()),
    )


def _without(phrases: Sequence[str], exit: Exit) -> Exit:
    reason = exit.reason
    for phrase in phrases:
        reason = reason.replace(phrase, "")
    return exit._replace(reason=reason)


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
    posts = _as_announced(play, result.posts)
    opening = open_round(play, posts, revivable)
    revivals = (*opening.revivals, *(revival for revival in result.revivals if revival.player in returned))
    if not play.round.votes_each:
        return _shared(verdict, result, posts, revivals, None)
    rules = game.rules
    end = play.round.at(rules.proxies_end) if rules.proxies_end else None
    optional, half = _victims(opening, Weight.FULL), _victims(opening, Weight.HALF)
    vote = PublicVote(
        in_name_order(opening.alive), optional, half, end, rules.absentees_go_out, rules.sentence(Rules.ties)
    )
    return replace(_shared(verdict, result, posts, revivals, count_votes(play, opening)), vote=vote)


def _as_announced(play: Play, results: Sequence[PostResult]) -> list[PostResult]:
    """A failed post stands in public until the referee confirms; its author stays hidden unless a 烟花 showed him."""

    def standing(result: PostResult) -> PostResult:
        unconfirmed = result.state is PostState.FAILED and not result.post.revival_confirmed
        return replace(result, state=PostState.STANDS, penalty=None) if unconfirmed else result

    shown = with_effects(play, [standing(result) for result in results])
    return [result if result.backfires else replace(result, penalty=None) for result in shown]


def _victims(opening: Opening, weight: Weight) -> tuple[str, ...]:
    return in_name_order(exit.player for exit in opening.exits if opening.weights.get(exit.player) is weight)


def _shared(
    verdict: Verdict, result: RoundResult, shown: Sequence[PostResult], revivals: Iterable[Revival], count: Count | None
) -> PublicRound:
    """What open and closed rounds have in common."""
    game, round, play = verdict.game, result.round, play_behind(verdict, result)
    posts = public_kill_posts(play, result.posts, shown, verdict.verse)
    late = (game.players[each.post.author] for each in result.posts if each.state is PostState.FORFEITED)
    changes = (change for change in game.players.substitutions if change.round == round.number)
    unmasked = {post.target for post in posts if post.firework and not post.void}
    by_player = {revival.player: revival for revival in revivals if not revival.secret}
    for name in _wrongly_declared_out(play, shown):
        by_player.setdefault(name, Revival(name, "宣布他出局的帖子已经更正或不再作数，他仍在场上。"))

    def with_lost_powers(name: str) -> Revival:
        """Only for a player whose role a 烟花 or an earlier result has shown."""
        was_out = name not in play.before.alive
        powers = game.players[name].role.powers if was_out or name in unmasked else ()
        last_round_armed = round.number - 1 if was_out else round.number
        lost = "".join(power.when_revived(game.rules, last_round_armed) for power in powers)
        return by_player[name]._replace(reason=by_player[name].reason + lost)

    return PublicRound(
        round.number,
        round.deadline,
        round.votes_each,
        round.places,
        result.closed,
        starters=in_name_order(play.before.alive),
        substitutions=tuple(sorted((change.old, change.new, change.kind) for change in changes)),
        posts=posts,
        forfeits=in_name_order({author.signature for author in late if not author.role.posts_in_secret}),
        revivals=tuple(map(with_lost_powers, in_name_order(by_player))),
        rulings=tuple(filter(None, (_ruling(game, ruling, result.closed) for ruling in result.rulings))),
        count=_count(count) if count else None,
    )


def _wrongly_declared_out(play: Play, shown: Sequence[PostResult]) -> set[str]:
    """Those whom a sent post put out, and who are in after all. That post named them, so this tells nothing new."""
    out = {ruling.player for ruling in play.ruled(RulingKind.EXPEL, RulingKind.QUIT) if not ruling.by_code_name}
    out |= {each.post.target for each in shown if each.kills}
    out |= {each.post.author for each in shown if each.penalty or (each.kills and each.backfires)}
    return set(play.game.history.declared.get(play.round.number, ())).intersection(play.before.alive) - out


def _ruling(game: Game, ruling: Ruling, closed: bool) -> tuple[str, RulingKind] | None:
    """The rulings that no exit or revival already tells of, under the name that the referee used."""
    if ruling.kind is RulingKind.CAUTION:
        return game.players[ruling.player].signature if ruling.by_code_name else ruling.player, ruling.kind
    if ruling.kind is RulingKind.UPHOLD_POST:
        author = game.players[ruling.player]
        return None if author.role.posts_in_secret else (author.signature, ruling.kind)
    if closed:
        return (ruling.player, ruling.kind) if ruling.kind is RulingKind.EXCUSE else None
    leaves = ruling.kind in (RulingKind.EXPEL, RulingKind.QUIT) and not ruling.by_code_name
    return (ruling.player, ruling.kind) if leaves else None


def _count(count: Count) -> PublicCount:
    tally = []
    for line in count.tally:
        voters = (
            PublicVoter(vote.ballot.voter, vote.weight is Weight.HALF, vote.ballot.channel is Channel.PROXY)
            for vote in line.votes
        )
        tally.append(PublicTally(line.player, line.full, line.half, tuple(voters)))
    # A proxy that does not count was never on the thread, and stays between its voter and the referee.
    seen = (b for b in count.ballots if b.weight is not Weight.NONE or b.ballot.channel is not Channel.PROXY)
    void = tuple((result.ballot.voter, result.remark) for result in seen if result.remark)
    return PublicCount(tuple(tally), count.cut_reason, void, count.absent)


def _finale(verdict: Verdict, ending: Ending) -> Finale:
    game, floor = verdict.game, verdict.game.rules.hidden_bomb_floor
    players, last = game.players, len(verdict.rounds)
    unmasked = {
        name: Unmasked(
            players.name_in(last, name),
            players.told(name, last),
            role.name,
            players[name].code_name,
            verdict.fate(name),
        )
        for role in game.roles
        for name in in_name_order(name for name, player in game.players.items() if player.role is role)
    }
    bombs = tuple((unmasked[name], seated_at) for name, seated_at in _hidden_seats(game))
    skipped = range(floor, bombs[0][1]) if floor and bombs else ()
    passed = sorted((e.floor, players.first_name(e.player)) for e in game.sign_ups if e.floor and e.floor in skipped)
    return Finale(ending, tuple(unmasked.values()), floor, tuple((unmasked[name], at) for at, name in passed), bombs)


def _hidden_seats(game: Game) -> Iterator[tuple[str, int]]:
    """The holders of hidden roles with their floors, as far as the floor, and not the roster, picked them."""
    floor = game.rules.hidden_bomb_floor
    disguises = {role.disguise for role in game.roles}
    valid = sorted((e.floor, game.players.first_name(e.player)) for e in game.sign_ups if e.floor and not e.edited)
    seated = set()
    for signed_up_at, name in valid:
        role = game.players[name].role
        if floor is None or signed_up_at < floor or name in seated:
            continue
        if role.name in disguises:
            return
        if role.disguise:
            seated.add(name)
            yield name, signed_up_at
