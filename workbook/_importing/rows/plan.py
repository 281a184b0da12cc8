"""What an import would do, and what became of every post or line."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from ....engine._model.findings import Place
from ....engine._model.records import Channel
from ..._forum.forum_post import Contents, Post
from ..._sheets.grid import Edit, column_letter
from ..._sheets.schema import DOUBT
from ..._sheets.table import Table, excerpt
from .floors_read import FloorsRead


class Fate(StrEnum):
    IMPORTED = "已导入"
    MERGED = "已合并"
    DUPLICATE = "重复"
    NOT_A_VOTE = "不是投票"
    NOT_A_SIGN_UP = "不是报道"
    NEEDS_LOOK = DOUBT


@dataclass(frozen=True, slots=True)
class ReportItem:
    """What became of one post, or of one line of a table."""

    source: str  # the material's label
    post: Post
    fate: Fate
    why: str = ""
    read: str = ""  # what was taken from it, such as the names voted for
    place: Place | None = None  # its row on the input sheet; None if it has none

    @property
    def is_left_out(self) -> bool:
        return self.fate is Fate.NEEDS_LOOK and not self.place


class Difference(NamedTuple):
    """A ballot that the machine and the board do not show alike."""

    voter: str
    machine: str
    board: str
    outcome: str
    place: Place


class Doubt(NamedTuple):
    """A post that got no row but may deserve one. With no author, it stands for several, or for a whole source."""

    post: Post
    why: str


class Read(NamedTuple):
    """The latest moment up to which an import proves a channel read."""

    channel: Channel
    time: datetime
    pasted: bool  # only the moment of the paste vouches for it, and the page may have been older


@dataclass(frozen=True)
class Plan:
    sheet: str  # 投票 or 报道
    round: int | None  # None for sign-ups
    edits: tuple[Edit, ...]
    lines: tuple[ReportItem, ...]
    summary: str
    new_rows: tuple[tuple[str, ...], ...]  # each from column A of `sheet`
    changes: tuple[tuple[Place, str], ...]  # to the rows that were there already
    differences: tuple[Difference, ...] = ()
    new_players: tuple[str, ...] = ()
    warns: bool = False  # the summary holds a warning about the import as a whole
    doubts: tuple[Doubt, ...] = ()
    floors: FloorsRead = field(default_factory=FloorsRead)  # by this import and the earlier ones
    missing_floors: frozenset[int] | None = None  # None if this import brings no numbered floors
    channels: frozenset[Channel] = frozenset()  # of the ballots that it brought
    reads: tuple[Read, ...] = ()  # at most one a channel
    lacking_in: int | None = None  # the round before, if the source has ballots from before this one that it lacks

    @property
    def needs_look(self) -> int:
        return sum(line.fate is Fate.NEEDS_LOOK for line in self.lines)


def remarked(remark: str, doubts: str) -> str:
    """A row's 备注 with the doubts in front, where they outlast the 导入 sheet and 检查 finds them."""
    return f"{Fate.NEEDS_LOOK}：{doubts} {remark}".strip() if doubts else remark


def doubts_of(sources: Iterable[Contents], left_out: Sequence[ReportItem]) -> list[Doubt]:
    doubts = [Doubt(item.post, item.why) for item in left_out if item.post.author]
    doubts += as_one_doubt([item for item in left_out if not item.post.author], "认不出是谁发的")
    return doubts + [Doubt(Post("", source.warning), source.warning) for source in sources if source.warning]


def as_one_doubt(items: Sequence[ReportItem], cause: str) -> list[Doubt]:
    """Posts that were left out for one cause are dealt with all at once."""
    if not items:
        return []
    words = " / ".join(excerpt(item.post.raw or f"{item.post.author} {item.post.text}", 30) for item in items[:5])
    return [Doubt(Post("", words), f"有 {len(items)} 条{cause}，没有导入，如「{excerpt(words, 60)}」。")]


def counts(lines: Sequence[ReportItem], chat: Fate) -> str:
    fates = Counter(line.fate for line in lines)
    order = (Fate.IMPORTED, Fate.MERGED, Fate.DUPLICATE, chat, Fate.NEEDS_LOOK)
    left_out = sum(line.is_left_out for line in lines)
    rest = f"（其中 {left_out} 条没有写入）" if left_out else ""
    return f"共 {len(lines)} 条，{'，'.join(f'{fate} {fates[fate]}' for fate in order)}{rest}。"


def added_rows(table: Table, edits: Iterable[Edit]) -> tuple[tuple[str, ...], ...]:
    """The rows that the edits put below the table, as text."""
    last = max(table.header_row, *table.grid.rows)
    rows: dict[int, dict[int, str]] = {}
    for edit in edits:
        if edit.row > last and edit.value is not None:
            rows.setdefault(edit.row, {})[edit.column] = str(edit.value)
    width = max(table.columns.values())
    return tuple(tuple(row.get(column, "") for column in range(1, width + 1)) for row in rows.values())


def changed_cells(table: Table, edits: Iterable[Edit]) -> tuple[tuple[Place, str], ...]:
    """The cells above the new rows that the edits set, but for the program's own notes."""
    last, notes = max(table.header_row, *table.grid.rows), table.columns.get("导入记录")
    return tuple(
        (Place(table.name, f"{column_letter(edit.column)}{edit.row}"), "" if edit.value is None else str(edit.value))
        for edit in edits
        if edit.row <= last
        and edit.column != notes
        and edit.value != table.grid.rows.get(edit.row, {}).get(edit.column)
    )
