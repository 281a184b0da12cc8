"""Something that the referee may send: what it is, what facts it tells, and how to word it."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from .._forum.bbcode import Block, Part, message, split_post


class Genre(StrEnum):
    """The kinds of post, in the order in which they go out. Each is an entry of 措辞, and 存档 keeps its name."""

    RESULT = "结果"
    FINALE = "大结局"
    CORRECTION = "更正"
    OPENING = "开局"
    ROLE = "身份通知"
    SIGN_UP = "报道楼"
    SIGN_UP_COMPLAINT = "报道举报"
    ROLL_CALL = "未报道"
    UNION = "联合通知"
    SUBSTITUTION = "换人"
    SUBSTITUTE = "接替通知"
    TEAMMATES = "同伴换人"
    REQUEST = "约帖"
    ANSWER = "查验结果"
    SCHEDULE = "进程调整"
    KILL = "杀帖"
    FORFEIT = "放弃贴杀"
    COMPLAINT = "举报"
    MAKEUP = "补帖"
    REWRITE = "重写"
    LAPSE = "救帖失效"
    REVIVAL = "复活"
    RULING = "裁定"
    VOTE = "投票楼"
    COUNT = "票况"

    @property
    def rank(self) -> int:
        return list(Genre).index(self)


BEFORE_PLAY = (Genre.OPENING, Genre.ROLE, Genre.SIGN_UP)


class Key(NamedTuple):
    """Which post this is. No row number goes into it, so it outlasts any sorting."""

    round: int  # 1 for what goes out before the game
    genre: Genre
    about: frozenset[str] = frozenset()  # what tells it from the round's others of its genre; public if the post is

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
