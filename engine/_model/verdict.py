"""What the engine decides. Each outcome carries its reason, a sentence that can be quoted to a player.

The reasons of exits and revivals, and those in a Count, go into public posts. They name an author only by
his signature, unless the same event reveals him, and never repeat the free text of a ruling.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Self

from .findings import Finding, Place
from .history import History, Published
from .records import Ballot, Channel, Game, KillPost, Round, RoundEntry, Ruling, RulingKind
from .rulebook import Cause, Side, Weight
from .texts import CheckedText, Text


class Winner(StrEnum):
    BLACK = "黑"
    WHITE = "白"
    DRAW = "平"

    @property
    def headline(self) -> str:
        return "平局" if self is Winner.DRAW else f"{self}方获胜"


class PostState(StrEnum):
    STANDS = "有效"
    PENDING = "待补"  # it stands for now, with a debt not yet due
    FAILED = "失效"  # a debt went unpaid
    VOID = "无效"  # by ruling
    FORFEITED = "放弃"  # the target came late, so it was never posted


class Debt(NamedTuple):
    what: str
    due: datetime


@dataclass(frozen=True, slots=True)
class PostResult:
    post: KillPost
    state: PostState
    reason: str = ""
    penalty: Cause | None = None
    pending: tuple[Debt, ...] = ()
    loses_rewards: bool = False
    backfires: bool = False  # its target takes the author with him (烟花)
    verb: str = ""  # what it does, if it does not kill
    saved_by: tuple[str, ...] = ()  # the signatures of the posts that cancel it

    @property
    def lands(self) -> bool:
        return self.state in (PostState.STANDS, PostState.PENDING)

    @property
    def kills(self) -> bool:
        return self.lands and not self.verb and not self.saved_by


class Learned(NamedTuple):
    by: str
    player: str
    side: Side


class Exit(NamedTuple):
    player: str
    role: str  # as the result shows it
    cause: Cause
    reason: str


class Revival(NamedTuple):
    player: str
    reason: str
    secret: bool = False  # it cancels an expulsion that was never public; telling of it would unmask an author
    saved: bool = False  # he was never out, so he has lost no power


class Vote(NamedTuple):
    """One name on a counted ballot."""

    ballot: Ballot
    weight: Weight
    order: tuple[int, int]  # the ballot's place in the round, then the name's place on the ballot


class BallotResult(NamedTuple):
    ballot: Ballot
    weight: Weight  # NONE for a ballot that does not count
    names: tuple[str, ...] = ()  # those that it counts for
    remark: str = ""  # why it, or a name on it, does not count
    present: bool = True  # it saves its voter from suicide
    valid: bool = False  # it counts, or would but for another ballot of its voter


class TallyLine(NamedTuple):
    player: str
    votes: tuple[Vote, ...]  # in order of arrival
    tie_break: str = ""  # why he ranks above the next line, if the two are level, or the fate that they share

    @property
    def full(self) -> int:
        return sum(vote.weight is Weight.FULL for vote in self.votes)

    @property
    def half(self) -> int:
        return len(self.votes) - self.full


class Count(NamedTuple):
    ballots: tuple[BallotResult, ...]  # in order of arrival
    tally: tuple[TallyLine, ...]
    cut: int  # how many lines of the tally go out
    cut_reason: str
    absent: tuple[str, ...]  # still in, and did not vote
    compulsory: bool  # the absent go out, unless they are excused
    shares_fate: bool  # a tie moved the cut, so that all of those in it go out or none does


class Standing(NamedTuple):
    """All that one round hands on to the next."""

    alive: tuple[str, ...]  # in roster order
    revived: frozenset[str] = frozenset()
    have_posted: frozenset[str] = frozenset()
    posts_made: tuple[str, ...] = ()  # the author of each post that counts towards a limit
    last_targets: frozenset[tuple[str, str]] = frozenset()  # author and target of those of the round before
    black_united: bool = False
    bomb_joins_swords: bool = False
    joined_black: frozenset[str] = frozenset()

    def renamed(self, name_of: Callable[[str], str]) -> Self:
        return self._replace(
            alive=tuple(map(name_of, self.alive)),
            revived=frozenset(map(name_of, self.revived)),
            have_posted=frozenset(map(name_of, self.have_posted)),
            posts_made=tuple(map(name_of, self.posts_made)),
            last_targets=frozenset((name_of(author), name_of(target)) for author, target in self.last_targets),
            joined_black=frozenset(map(name_of, self.joined_black)),
        )


class Alliance(NamedTuple):
    """A union that falls due at a result: its members, in or out, now learn of one another."""

    name: str
    reason: str
    members: tuple[str, ...]


class Ending(NamedTuple):
    winner: Winner
    reason: str


@dataclass(frozen=True)
class RoundResult:
    round: Round
    closed: bool  # False for a provisional standing, and for a round that an error holds up
    before: Standing  # with those whom a ruling brings back
    after: Standing
    posts: tuple[PostResult, ...]
    weights: Mapping[str, Weight]  # of those who have a vote
    count: Count | None  # None when no vote is held
    exits: tuple[Exit, ...]
    revivals: tuple[Revival, ...]
    rulings: tuple[Ruling, ...]
    idle_revivals: frozenset[str]  # players with a 复活 ruling that found no exit to cancel
    learned: tuple[Learned, ...]  # private
    alliances: tuple[Alliance, ...] = ()
    ending: Ending | None = None
    defaults: tuple[str, ...] = ()  # the ◇ defaults that decided who went out; not for the public
    what_ifs: tuple[str, ...] = ()  # those of them that are settings

    @property
    def ballots(self) -> tuple[Ballot, ...]:
        return tuple(judged.ballot for judged in self.count.ballots) if self.count else ()

    @property
    def tally(self) -> tuple[TallyLine, ...]:
        return self.count.tally if self.count else ()

    @property
    def unexcused(self) -> tuple[str, ...]:
        """Those still in who have not voted, and whom no ruling excuses."""
        excused = {ruling.player for ruling in self.rulings if ruling.kind is RulingKind.EXCUSE}
        absent = self.count.absent if self.count else ()
        return tuple(name for name in absent if name not in excused)

    @property
    def facing_suicide(self) -> tuple[str, ...]:
        """The unexcused, where the rules put them out."""
        return self.unexcused if self.count and self.count.compulsory else ()

    def untold(self, history: History) -> tuple[str, ...]:
        """Those who face suicide, and who last heard that they were out."""
        failed = [judged.post for judged in self.posts if judged.state is PostState.FAILED and not judged.verb]
        unconfirmed = {post.target for post in failed} - {post.target for post in failed if post.revival_confirmed}
        revived = {revival.player for revival in self.revivals if not revival.saved}
        declared = history.declared.get(self.round.number, {})
        return tuple(name for name in self.facing_suicide if declared.get(name, name in unconfirmed & revived))

    @property
    def published(self) -> Published:
        return Published(
            exits={exit.player: (exit.role, exit.cause) for exit in self.exits},
            revived=tuple(revival.player for revival in self.revivals),
            tally={line.player: (line.full, line.half) for line in self.tally},
            winner=self.ending.winner.headline if self.ending else "",
        )


class ProposedRuling(NamedTuple):
    """A row for 裁定 that the referee may accept."""

    round: int
    kind: RulingKind
    subject: str
    reason: str


class Task(NamedTuple):
    topic: str
    text: str
    place: Place
    due: datetime | None = None
    ruling: ProposedRuling | None = None


@dataclass(frozen=True)
class Verdict:
    game: Game  # with the hidden bomb in his seat
    now: datetime
    rounds: tuple[RoundResult, ...]
    findings: tuple[Finding, ...]
    texts: tuple[Text, ...] = ()
    verse: tuple[CheckedText, ...] = ()  # those that must keep the metre

    @property
    def ending(self) -> Ending | None:
        return self.rounds[-1].ending if self.rounds else None

    @property
    def open_round(self) -> RoundResult | None:
        return self.rounds[-1] if self.rounds and not self.rounds[-1].closed else None

    @property
    def closed_rounds(self) -> tuple[RoundResult, ...]:
        return tuple(result for result in self.rounds if result.closed)

    @property
    def under_way(self) -> bool:
        """The open round has a post or a ballot."""
        number = self.open_round.round.number if self.open_round else None
        entries: tuple[RoundEntry, ...] = (*self.game.posts, *self.game.ballots)
        return any(entry.round == number for entry in entries)

    @property
    def between_rounds(self) -> bool:
        """The schedule may change. Drafts that were handed in early begin their round only once the result is out."""
        if not (self.under_way and self.open_round):
            return True
        awaits_result = bool(self.closed_rounds) and not self.closed_rounds[-1].round.result_posted
        return bool(self.game.rules.hand_in) and awaits_result and not self.open_round.ballots

    @property
    def last_to_close_again(self) -> int:
        """The latest round that was ever closed, leaving out one that was reopened because its vote is still on."""
        once_closed = self.game.rounds[: self.game.history.last_closed]
        return sum(round.closed or round.deadline <= self.now for round in once_closed)

    def is_past(self, number: int) -> bool:
        """The round's result is out, and play has moved on.

        Targets and proxies may come early, and a ballot or two may stand under the wrong round: those do not show it.
        """
        if number >= len(self.rounds):
            return False
        following = self.rounds[number]
        if following.closed or (self.rounds[number - 1].round.result_posted and (following.ballots or following.posts)):
            return True
        cast = (b for b in following.ballots if b.channel is not Channel.PROXY and (b.time or self.now) <= self.now)
        return len({ballot.voter for ballot in cast}) > 2

    def fate(self, name: str) -> str:
        """第3轮票杀, or 存活."""
        fate = "存活"
        for result in self.closed_rounds:
            then = self.game.players.name_in(result.round.number, name)
            fate = "存活" if then in result.after.alive else fate
            fate = next((f"第{result.round.number}轮{e.cause}" for e in result.exits if e.player == then), fate)
        return fate
