"""What the checker is given and what it returns."""

from dataclasses import dataclass
from enum import StrEnum

from ._books import TuneBook


@dataclass(frozen=True)
class Standard:
    """Where schools differ, and which tune books outrank the built-in one.

    A disputed point that is switched off is still shown, as a doubt.
    """

    three_oblique: bool = False
    """三仄尾 counts as a fault."""
    broken_link: bool = True
    """失粘 counts as a fault."""
    repeated_rhyme: bool = True
    """重韵 in a 诗 counts as a fault."""
    books: tuple[TuneBook, ...] = ()
    """Consulted in order, before the built-in book."""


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


@dataclass(frozen=True)
class Report:
    """The judgement of a whole post: length and faults add up over its poems."""

    poems: tuple[Poem, ...]
    left_out: tuple[Aside, ...]

    @property
    def body(self) -> str:
        """The Han characters that count."""
        return "".join(poem.text for poem in self.poems)

    @property
    def length(self) -> int:
        return len(self.body)

    @property
    def recognised(self) -> bool:
        """There is a poem, and every poem fits a known form."""
        return bool(self.poems) and all(poem.recognised for poem in self.poems)

    @property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(fault for poem in self.poems for fault in poem.faults)

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return tuple(doubt for poem in self.poems for doubt in poem.doubts)

    @property
    def verdict(self) -> str:
        """One line that can be sent to the author."""
        from ._verdict import verdict_on

        return verdict_on(self)
