"""Each kind of entry of 存档, as a type that writes and reads itself. Saved workbooks hold these texts."""

import json
import re
import zlib
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from ...engine._model.history import LastRead, exit_parts, named_parts, tally_parts
from ...engine._model.names import in_name_order

NOTHING, _AND = "无", "；"
KINDS: dict[str, type["JournalEntry"]] = {}


class Note(NamedTuple):
    """An entry as its row has it."""

    round: int
    item: str
    content: str
    time: datetime  # datetime.min where the cell cannot be read

    @property
    def mark(self) -> str:
        """Tells it from other notes, whenever it was written. Saved workbooks hold these."""
        words = f"{self.round} {self.item} {self.content.strip()}"
        return f"{zlib.crc32(words.encode('utf-8', 'replace')):08x}"


@dataclass(frozen=True)
class JournalEntry:
    """A subclass names its 项目. Unless it says otherwise, its content is its one field of text."""

    ITEM: ClassVar[str]
    # An entry is a fact about the world outside, and outlives an undo or a restore, unless its kind says this.
    WITHDRAWN: ClassVar[bool] = False
    DEED: ClassVar[str] = ""  # what the history calls a step that made such an entry; {0} is the entry

    round: int
    time: datetime = field(default=datetime.min, kw_only=True)  # if not given, the moment at which it is written

    def __init_subclass__(cls, item: str = "") -> None:
        if item:
            cls.ITEM, KINDS[item] = item, cls

    @property
    def subject(self) -> Hashable:
        """A later entry with the same subject takes this one's place."""
        return self.ITEM, self.round

    @cached_property
    def mark(self) -> str:
        return self.note(self.time).mark

    def content(self) -> str:
        raise NotImplementedError

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        """Raises ValueError for a cell that was typed over."""
        return (content,)

    @classmethod
    def read(cls, note: Note) -> Self:
        return cls(note.round, *cls.fields_from(note.content), time=note.time)

    def note(self, now: datetime) -> Note:
        return Note(self.round, self.ITEM, self.content(), now if self.time == datetime.min else self.time)


def entry_of(note: Note) -> JournalEntry | None:
    """None for a kind that this version does not know, and for a cell that was typed over."""
    with suppress(ValueError, TypeError, RecursionError):
        if kind := KINDS.get(note.item):
            return kind.read(note)
    return None


def _joined(parts: list[str]) -> str:
    return _AND.join(parts) or NOTHING


def _parts(content: str) -> list[str]:
    return [] if content in (NOTHING, "") else content.split(_AND)


def _matches(part: str, content: str) -> list[tuple[str, ...]]:
    """Each name with the groups of the pattern that follows it. A name may itself hold a ；."""
    return re.findall(rf"(.+?){part}(?:{_AND}|$)", content)


@dataclass(frozen=True)
class _Text(JournalEntry):
    text: str

    def content(self) -> str:
        return self.text


@dataclass(frozen=True)
class _Named(JournalEntry):
    values: Mapping[str, str]

    def content(self) -> str:
        return _joined(named_parts(self.values))

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        pairs = (part.partition("：") for part in _parts(content))
        return ({name: typed for name, _, typed in pairs},)


@dataclass(frozen=True)
class _Players(JournalEntry):
    names: tuple[str, ...]

    def content(self) -> str:
        return _joined(list(in_name_order(self.names)))

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        return (tuple(_parts(content)),)


# A round's result


class OfResult(JournalEntry):
    WITHDRAWN = True

    @property
    def subject(self) -> Hashable:
        return OfResult, self.round


class Reopened(OfResult, item="重开"):
    def content(self) -> str:
        return "撤销结算，以上记录不再作数"

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        return ()


class ResultPart(OfResult):
    """One of the four entries that a published result makes."""


@dataclass(frozen=True)
class Exits(ResultPart, item="出局"):
    exits: Mapping[str, tuple[str, str]]  # player -> role and cause

    def content(self) -> str:
        return _joined(exit_parts(self.exits))

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        found = _matches(r"（([^（）]*(?:（[^（）]*）)?[^（）]*)，(\w+)）", content)  # a role may read 游侠（原明蛋）
        return ({name: (role, cause) for name, role, cause in found},)


class Revivals(ResultPart, _Players, item="复活"): ...


@dataclass(frozen=True)
class Votes(ResultPart, item="得票"):
    tally: Mapping[str, tuple[int, int]]  # player -> full and half votes

    def content(self) -> str:
        return _joined(tally_parts(self.tally))

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        found = _matches(r" (\d+) 票(?:加 (\d+) 张?半票)?", content)
        return ({name: (int(full), int(half or 0)) for name, full, half in found},)


class Victory(ResultPart, _Text, item="胜负"):
    """The ending's headline, or NOTHING."""


class ToAnnounce(_Text, item="待发"):
    """Format 1's program never wrote it, so a result that lacks it counts as sent."""

    WITHDRAWN = True

    RESULT, SCHEDULE = "结果", "进程"


# What was in force


class RulesInForce(_Named, item="规则"):
    WITHDRAWN = True

    @property
    def subject(self) -> Hashable:
        return self.ITEM


class RoundPlan(_Named, item="进程"):
    """A round's row before it began."""

    WITHDRAWN = True


class RoleTerms(_Named, item="身份设置"):
    """Its names read 明蛋·烟花轮数."""

    WITHDRAWN = True

    OF_ROLE = "·"


@dataclass(frozen=True)
class Deal(JournalEntry, item="身份"):
    WITHDRAWN = True

    seats: Mapping[str, tuple[str, str]]  # player -> role and code name

    def content(self) -> str:
        seats = {name: f"{role}「{code}」" if code else role for name, (role, code) in self.seats.items()}
        return _joined(named_parts(seats))

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        return ({name: (role, code) for name, role, code in _matches("：([^：；「]+)(?:「(.*?)」)?", content)},)


# Posts


@dataclass(frozen=True)
class _Record(JournalEntry):
    """A line of JSON about the post or message whose id it holds."""

    record: Mapping[str, Any]

    @property
    def id(self) -> str:
        return str(self.record.get("编号"))

    @property
    def subject(self) -> Hashable:
        return self.ITEM, self.id

    def content(self) -> str:
        return json.dumps(self.record, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        return (dict(json.loads(content)),)


class Sent(_Record, item="已发"):
    """One part of a post. If the program sent it, it has the link."""

    DEED = "发出{0.title}"
    DECLARED, LINK = "宣布出局", "链接"

    @property
    def title(self) -> str:
        return str(self.record.get("标题", self.id))


class Unsent(_Text, item="撤销已发"):
    """Its text is the id of the post."""

    DEED = "撤销已发"


class Delivery(_Record, item="发送"):
    """How far a post has got to the board, or to one of its readers, short of being `Sent`, whose record it holds."""

    BEGUN, HELD, FAILED, ARRIVED = "不知发出没有", "等待审核", "没有发出", "已送达"

    @property
    def reader(self) -> str:
        return str(self.record.get("收件人", ""))

    @property
    def state(self) -> str:
        return str(self.record.get("状态"))

    @property
    def subject(self) -> Hashable:
        return self.ITEM, self.id, self.reader


class SignedUp(_Named, item="报道账号"):
    """The uids under which players signed up."""

    WITHDRAWN = True


# The inbox


class Heard(_Record, item="私信"):
    """A player's private message."""


class DealtWith(_Record, item="私信已处理"):
    """The message became a row, or the referee has seen that it will not."""

    WITHDRAWN = True
    DEED = "处理私信"


class InboxRead(_Text, item="已读私信"):
    """Its text is a referee's uid, and the minute before which every player's message to him has been read."""

    @classmethod
    def of(cls, uid: int, minute: datetime) -> "InboxRead":
        return cls(1, f"{uid} {minute:%Y-%m-%d %H:%M}")

    def read_by(self, uid: int) -> datetime | None:
        with suppress(ValueError):  # another referee's, or typed over
            return datetime.strptime(self.text, f"{uid} %Y-%m-%d %H:%M")
        return None


# Imports and merges


class VoteFloors(_Text, item="已读投票楼"):
    """Its text is that of a FloorsRead."""

    WITHDRAWN = True
    DEED = "导入第{0.round}轮的票"


class SignUpFloors(_Text, item="已读报道楼"):
    """It stands under round 1."""

    WITHDRAWN = True
    DEED = "导入报道"


class Enrolled(_Players, item="已报道"):
    """Players who signed up before the draw. One who is no longer on the roster was taken off it by the referee."""

    WITHDRAWN = True


@dataclass(frozen=True)
class ChannelRead(JournalEntry, item="读票"):
    WITHDRAWN = True
    DEED = "导入第{0.round}轮的票"

    channel: str
    reached: LastRead

    def content(self) -> str:
        how = "粘贴于" if self.reached.pasted else "读到"
        return f"{self.channel} {how} {self.reached.time or '不知何时'}"

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        channel, how, time = content.split(" ", 2)
        return channel, LastRead(None if time == "不知何时" else datetime.fromisoformat(time), how == "粘贴于")


class PasteOption(_Text):
    """One of 粘贴's options, in the round in which it took this value."""

    WITHDRAWN = True

    @property
    def subject(self) -> Hashable:
        return self.ITEM


class RoundOption(PasteOption, item="导入到第几轮"): ...


class ChannelOption(PasteOption, item="来源"): ...


class LastFloorOption(PasteOption, item="最后有效楼层"): ...


class LeftOut(_Named, item="未导入"):
    """A doubtful post's author and words. Only format 1's program wrote it."""

    WITHDRAWN = True

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        author, _, words = content.partition("：")
        return ({author: words},)


@dataclass(frozen=True)
class Merged(JournalEntry, item="合并"):
    WITHDRAWN = True
    DEED = "合并另一份"

    what: str
    marks: tuple[str, ...]  # of the rows that were added

    def content(self) -> str:
        return f"{self.what}：{' '.join(self.marks)}"

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        what, _, marks = content.rpartition("：")
        return what, tuple(marks.split())


# Findings, and the record itself


@dataclass(frozen=True)
class Acknowledged(JournalEntry, item="已核对"):
    WITHDRAWN = True
    DEED = "确认提醒"

    key: str
    what: str

    def content(self) -> str:
        return f"{self.key} {self.what}"

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        key, _, what = content.partition(" ")
        return key, what


class Provenance(_Text, item="记录来历"):
    """What became of the entries that waited beside the file, when it was saved under another name."""


class ArchiveLost(_Text, item="存档重建"):
    """The sheet was gone, and this one was begun in its place."""


# Going back


@dataclass(frozen=True)
class WentBack(JournalEntry):
    """The latest entry with each of these marks no longer counts."""

    what: str
    token: str  # of the kept state
    marks: tuple[str, ...]

    def content(self) -> str:
        return f"{self.what}：{' '.join((self.token, *self.marks))}"

    @classmethod
    def fields_from(cls, content: str) -> tuple[Any, ...]:
        what, _, words = content.rpartition("：")
        token, _, marks = words.partition(" ")
        return what, token, tuple(marks.split())


class Undone(WentBack, item="撤销"):
    DEED = "撤销：{0.what}"


class Restored(WentBack, item="恢复"):
    DEED = "恢复：{0.what}"
