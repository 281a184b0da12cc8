"""What the referee typed, as records. Every name in them is already its seat's 马甲 in that round."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from enum import StrEnum

from ..prosody import Standard
from .columns import Heading, PostTime
from .findings import Place, Source
from .history import History
from .role import Role
from .rulebook import Quota, Side
from .rules import Rules
from .seats import Seats

_DAWN = time(6)


class Channel(StrEnum):
    MACHINE = "投票机"
    BOARD = "版面"
    PROXY = "托票"


class Hearing(StrEnum):
    """What became of a complaint."""

    UPHELD = "成立"
    PENDING = "待审"
    REJECTED = "驳回"


class RulingKind(StrEnum):
    EXPEL = "判出局"
    QUIT = "退出"
    VOID_POST = "杀帖无效"
    UPHOLD_POST = "杀帖有效"
    EXCUSE = "免自杀"
    FIRST_OUT = "平票先出"
    LEADER = "领票人"
    REVIVE = "复活"
    CAUTION = "警告"
    DEFEAT = "判负"
    DRAW = "判平"


def round_numbers(votes_each: int, places: int, quotas: Mapping[Quota, int]) -> dict[Heading, int]:
    """A round's numbers under their headings on 进程."""
    numbers: dict[Heading, int] = {"每人票数": votes_each, "票出人数": places}
    numbers.update(quotas.items())
    return numbers


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    opens: datetime
    deadline: datetime
    votes_each: int
    places: int  # how many are voted out
    quotas: Mapping[Quota, int]
    deciding: bool
    closed: bool
    result_posted: datetime | None
    source: Source
    thread: str = ""  # the address of its vote thread, as typed
    machine: str = ""  # and that of the vote machine's record

    @property
    def numbers(self) -> dict[Heading, int]:
        return round_numbers(self.votes_each, self.places, self.quotas)

    @property
    def plan(self) -> dict[str, object]:
        """What may not change once the round has begun."""
        return {"截止时间": self.deadline, **{heading: size for heading, size in self.numbers.items() if size}}

    def at(self, hour: time) -> datetime:
        """A rule's hour, on the day of the deadline. A deadline in the small hours ends the day before."""
        moment = datetime.combine(self.deadline.date(), hour)
        return moment - timedelta(days=1) if self.deadline.time() < min(hour, _DAWN) else moment


@dataclass(frozen=True, slots=True)
class SignUp:
    player: str
    floor: int | None
    time: datetime | None
    text: str
    edited: bool
    complained: datetime | None
    source: Source
    complaint: Hearing = Hearing.UPHELD  # `complained` is set only for an upheld one


@dataclass(frozen=True, slots=True)
class Makeup:
    """A text handed in to pay a debt: the 补帖 or the 重写."""

    heading: PostTime  # of its time
    time: datetime | None
    text: str

    def __bool__(self) -> bool:
        return bool(self.time or self.text)

    @property
    def name(self) -> str:
        return self.heading.removesuffix("时间")


@dataclass(frozen=True, slots=True)
class KillPost:
    round: int
    author: str
    target: str
    submitted: datetime | None
    text: str
    iou: bool  # a 白条: the target now, the text later
    complained: datetime | None
    makeup: Makeup
    rewrite: Makeup
    revival_confirmed: bool
    source: Source
    refused: bool = False  # the referee sent the text back; until it is rewritten, the post is a 白条
    complaint: Hearing = Hearing.UPHELD  # `complained` is set only for an upheld one
    rough_times: frozenset[PostTime] = frozenset()  # the headings of times that may lack their seconds
    cited: str = ""  # the source that a complaint says it quotes

    @property
    def has_debt(self) -> bool:
        return self.iou or self.refused or bool(self.complained) or self.complaint is not Hearing.UPHELD

    @property
    def latest_text(self) -> tuple[Heading, str] | None:
        """The heading and the words of the text handed in last. What stands under 正文 of a 白条 is no text."""
        if self.rewrite.text:
            return "重写正文", self.rewrite.text
        if self.makeup.text:
            return "补帖正文", self.makeup.text
        return ("正文", self.text) if self.text and not self.iou else None


@dataclass(frozen=True, slots=True)
class Ballot:
    round: int
    voter: str
    names: tuple[str, ...]
    floor: int | None
    time: datetime | None
    channel: Channel
    edited: bool
    struck: bool  # marked 作废
    source: Source
    rough_time: bool = False  # the time may have been typed without seconds
    headings: tuple[Heading, ...] = ()  # the column of each name
    imported: bool = False  # it was not typed by hand

    @property
    def distinct_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.names))

    def place_of(self, name: str) -> Place:
        return self.source.at(dict(zip(self.names, self.headings, strict=False)).get(name, "票一"))


@dataclass(frozen=True, slots=True)
class Ruling:
    round: int
    kind: RulingKind
    reason: str
    source: Source
    player: str = ""
    target: str = ""  # tells apart two posts by one author
    side: Side | None = None
    by_code_name: bool = False  # the referee named him by code name, so his 马甲 is not for the public


RoundEntry = KillPost | Ballot | Ruling


@dataclass(frozen=True)
class Game:
    rules: Rules
    roles: tuple[Role, ...]
    players: Seats
    rounds: tuple[Round, ...]
    sign_ups: tuple[SignUp, ...]
    posts: tuple[KillPost, ...]
    ballots: tuple[Ballot, ...]
    rulings: tuple[Ruling, ...]
    standard: Standard  # of metre
    history: History

    @property
    def deal(self) -> dict[str, tuple[str, str]]:
        """Each player's role and code name."""
        return {name: (player.role.name, player.code_name) for name, player in self.players.items()}

    def targets_due(self, round: Round) -> datetime | None:
        """The last moment for handing in a round's targets, once the previous result has been posted."""
        posted = next((other.result_posted for other in self.rounds if other.number == round.number - 1), None)
        return posted + self.rules.target_window if posted and self.rules.target_window is not None else None
