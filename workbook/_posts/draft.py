"""Something that the referee may send: what it is, what facts it tells, and how to word it."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import NamedTuple, Self

from .._forum.bbcode import Block, Part, message, split_post


class Trait(Flag):
    """What a kind of post does otherwise than the usual, which is to be due until its round is closed."""

    NONE = 0
    NEW_THREAD = auto()  # others will reply to it, so even by hand it must have a thread of its own
    UNDER_ITS_KILL_POST = auto()  # it is a reply in that post's thread
    IN_THE_SIGN_UP_THREAD = auto()
    AFTER_ITS_ROUND = auto()  # it belongs between its round and the next
    WITH_A_RESULT = auto()  # it is due once its round is closed, and until the next is
    BEFORE_PLAY = auto()  # it is due until round 1 has a ballot
    OF_THE_SET_UP = auto()  # an error in any round may make it read differently
    BEFORE_THE_DRAW = auto()  # it can be written while nobody has a role
    NEEDS_THE_DRAW = auto()  # it waits for the roles
    BY_FIRST_NAME = auto()  # it names a seat as the roster does, whoever holds it now
    OF_A_KILL_POST = auto()  # it names a signature and a target; if one of the two is mended, it is the same post
    WAITS_FOR_SAVES = auto()  # which may spare a bomb from being shown
    BY_THE_CLOCK = auto()  # it may follow from an hour having passed
    SNAPSHOT = auto()  # it was true when it was sent, and is never withdrawn
    LASTING = auto()  # it can be withdrawn even after its round
    KEPT_IN_VIEW = auto()  # the others leave 公告 a round after their own


_VERDICT = Trait.AFTER_ITS_ROUND | Trait.WITH_A_RESULT | Trait.LASTING
_PRELUDE = Trait.BEFORE_PLAY | Trait.BY_FIRST_NAME | Trait.LASTING
_ON_A_POST = Trait.OF_A_KILL_POST | Trait.WAITS_FOR_SAVES


class Genre(StrEnum):
    """The kinds of post, in the order in which they go out. Each is an entry of 措辞, and 存档 keeps its name."""

    traits: Trait

    def __new__(cls, name: str, traits: Trait = Trait.NONE) -> Self:
        genre = str.__new__(cls, name)
        genre._value_, genre.traits = name, traits
        return genre

    RESULT = "结果", _VERDICT | Trait.KEPT_IN_VIEW
    FINALE = "大结局", _VERDICT
    CORRECTION = "更正", Trait.AFTER_ITS_ROUND
    OPENING = "开局", _PRELUDE | Trait.NEW_THREAD | Trait.OF_THE_SET_UP | Trait.NEEDS_THE_DRAW | Trait.KEPT_IN_VIEW
    ROLE = "身份通知", _PRELUDE | Trait.NEEDS_THE_DRAW
    SIGN_UP = "报道楼", _PRELUDE | Trait.NEW_THREAD | Trait.OF_THE_SET_UP | Trait.BEFORE_THE_DRAW
    SIGN_UP_COMPLAINT = "报道举报", Trait.BY_FIRST_NAME | Trait.BEFORE_THE_DRAW | Trait.IN_THE_SIGN_UP_THREAD
    ROLL_CALL = "未报道", Trait.SNAPSHOT | Trait.IN_THE_SIGN_UP_THREAD
    SUBSTITUTION = "换人"
    SUBSTITUTE = "接替通知", Trait.BY_FIRST_NAME
    TEAMMATES = "同伴换人"
    REQUEST = "约帖"  # its time limit runs from the result, so it waits for no notice that it can do without
    UNION = "联合通知", _VERDICT
    ANSWER = "查验结果", Trait.SNAPSHOT
    SCHEDULE = "进程调整", Trait.SNAPSHOT
    KILL = "杀帖", _ON_A_POST | Trait.LASTING
    FORFEIT = "放弃贴杀"
    COMPLAINT = "举报", _ON_A_POST | Trait.UNDER_ITS_KILL_POST
    MAKEUP = "补帖", _ON_A_POST | Trait.UNDER_ITS_KILL_POST
    REWRITE = "重写", _ON_A_POST | Trait.UNDER_ITS_KILL_POST
    LAPSE = "救帖失效", Trait.BY_THE_CLOCK | Trait.UNDER_ITS_KILL_POST
    REVIVAL = "复活", Trait.WAITS_FOR_SAVES | Trait.BY_THE_CLOCK | Trait.UNDER_ITS_KILL_POST
    RULING = "裁定"
    VOTE = "投票楼", Trait.NEW_THREAD
    COUNT = "票况", Trait.SNAPSHOT

    @property
    def rank(self) -> int:
        return list(Genre).index(self)


class Key(NamedTuple):
    """Which post this is. No row number goes into it, so it outlasts any sorting."""

    round: int  # 1 for what goes out before the game
    genre: Genre
    about: frozenset[str] = frozenset()  # what tells it from the round's others of its genre; public if the post is

    def has(self, trait: Trait) -> bool:
        return trait in self.genre.traits

    @property
    def id(self) -> str:
        """Safe to type on a command line, whatever the names are."""
        digest = hashlib.sha256("\n".join(sorted(self.about)).encode("utf-8", "replace")).hexdigest()
        return f"{self.round}-{self.genre}" + (f"-{digest[:6]}" if self.about else "")


class Fact(NamedTuple):
    """A value and the players whom it concerns. It holds no sentence, so that no rewording can change it."""

    value: str = ""
    names: tuple[str, ...] = ()


Facts = Mapping[str, tuple[Fact, ...]]  # by a label that a 更正 can show


def stated(value: object) -> tuple[Fact, ...]:
    return () if value in (None, "") else (Fact(str(value)),)


def named(names: Iterable[str]) -> tuple[Fact, ...]:
    return tuple(Fact(names=(name,)) for name in names)


def of_each(values: Iterable[tuple[str, object]]) -> tuple[Fact, ...]:
    return tuple(Fact(str(value), (name,)) for name, value in values)


@dataclass(frozen=True)
class Draft:
    key: Key
    write: Callable[[], list[Block]]  # called only for what is shown
    facts: Facts = field(default_factory=dict)  # a 更正 falls due when these differ from those that were sent
    to: tuple[str, ...] = ()  # empty for a public post
    title: str = ""  # a private message's; a public post's is its first line
    idle: bool = False  # not to be sent now, though if it was sent it was no mistake
    corrects: Key | None = None  # for a 更正, the post as it was sent
    becomes: Key | None = None  # and as it is now, unless it is withdrawn
    declares: Mapping[str, bool] = field(default_factory=dict)  # the players whom it says are out (True), or back

    def parts(self, limit: int) -> list[Part]:
        return [message(self.title, self.write())] if self.to else split_post(self.write(), limit)
