"""A judged poem, and the marks on it."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    """What a fault or a doubt is about, by the name poets use."""

    TONE = "平仄"
    LONE_LEVEL = "孤平"
    THREE_LEVEL = "三平尾"
    THREE_OBLIQUE = "三仄尾"
    BROKEN_PAIR = "失对"
    BROKEN_LINK = "失粘"
    OFF_RHYME = "出韵"
    REPEATED_RHYME = "重韵"
    REFRAIN = "叠韵"
    TWO_TONES = "两读"
    RARE_READING = "罕读"
    WORD_READING = "词义"
    UNLISTED = "韵书未收"
    PHRASING = "句读"
    FORM = "体式"


@dataclass(frozen=True)
class Fault:
    """One 出律. `index` counts from 0 among the Han characters of the post's body."""

    index: int
    kind: Kind
    reason: str


@dataclass(frozen=True)
class Doubt:
    """A place that the referee must decide. It is not counted as a fault."""

    index: int
    kind: Kind
    reason: str


@dataclass(frozen=True)
class Poem:
    """One poem of a post. Every position counts from the start of the post's body."""

    form: str
    """七律, 浣溪沙 and so on; empty when the poem cannot be judged."""
    start: int
    text: str
    tones: str
    """For each character 平, 仄, 中 when it has both, or ？ when the tables lack it."""
    line_ends: tuple[int, ...]
    """The position of the last character of each line."""
    book: str = ""
    """What it was judged by, such as 平水韵 or 内置词谱、词林正韵."""
    pattern: str = ""
    """平, 仄 or 中 for each character: what the form asks there."""
    rhymes: tuple[tuple[int, str], ...] = ()
    """Each rhyming position, with the rhyme group it should be in."""
    faults: tuple[Fault, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    remark: str = ""
    """Why it cannot be judged, or what is notable in how it was: a 拗救, the variant used."""

    @property
    def recognised(self) -> bool:
        return bool(self.form)


@dataclass(frozen=True)
class Aside:
    """Part of a post that is not counted. `role` is 标题, 序, 注 or 署名."""

    role: str
    text: str
