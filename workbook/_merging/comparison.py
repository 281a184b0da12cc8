"""How two copies of a game differ, as a value and as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ...engine._model.findings import Place


class Line(NamedTuple):
    text: str
    urgent: bool = False  # it is about who goes out


@dataclass(frozen=True)
class LoneRow:
    """A row that only one copy has."""

    place: Place  # in that copy
    content: str
    reason: str = ""  # why it is not added, and what to do


@dataclass(frozen=True)
class CellDifference:
    what: str  # the row and the column, in words
    here: Place
    ours: str
    there: Place
    theirs: str


@dataclass(frozen=True)
class RoundExits:
    """Who goes out in a round. None where a copy cannot tell, because of an error or an earlier open round."""

    round: int
    now: tuple[str, ...] | None
    merged: tuple[str, ...] | None
    theirs: tuple[str, ...] | None

    @property
    def changes(self) -> bool:
        return self.now != self.merged


@dataclass(frozen=True)
class Comparison:
    """It names authors and roles, so it is for referees only."""

    other: str  # the other copy's file name
    new: tuple[LoneRow, ...]  # a yes adds these
    held: tuple[LoneRow, ...]  # the other copy's too, but never added
    differences: tuple[CellDifference, ...]
    only_here: tuple[LoneRow, ...]
    exits: tuple[RoundExits, ...]  # tonight's, and those of any closed round that is not the same throughout
    remarks: tuple[str, ...]
    sent: tuple[str, ...]  # the posts that only the other referee has marked as sent; a yes marks them here

    @property
    def gains(self) -> str:
        """What a yes does. Empty if there is nothing to merge."""
        counts = ((self.new, "添入 {} 行"), (self.sent, "把对方发过的 {} 帖记为已发"))
        return "，".join(words.format(len(items)) for items, words in counts if items)

    @property
    def headline(self) -> str:
        counts = (
            (self.new, "可以添入 {} 行"),
            (self.sent, "有 {} 帖对方已经发了"),
            (self.held, "有 {} 行不会添入，要你来定"),
            (self.differences, "有 {} 格不同"),
            (self.only_here, "有 {} 行只在本表里"),
        )
        found = "；".join(words.format(len(items)) for items, words in counts if items)
        return f"与「{self.other}」相比：{found or '两份填的内容一致'}。"

    @property
    def question(self) -> str:
        unwanted = "不要的行，添入后删掉，就不会再添。" if self.new else ""
        return f"在本表{self.gains}？已有的内容不会改动。{unwanted}"

    @property
    def lines(self) -> Iterator[Line]:
        """What matters most comes first, since a dialog may show only the top."""
        sections = {
            "出局名单": [line for exits in self.exits for line in _exit_lines(exits)],
            "请留意": list(map(Line, self.remarks)),
            "只有对方有，可以添入": [Line(f"对方 {row.place}　{row.content}") for row in self.new],
            "对方已经发了，本表会记为已发": list(map(Line, self.sent)),
            "只有对方有，不会添入": list(map(Line, _held_lines(self.held))),
            "两份填得不同，要改请自己改": [Line(_cell(cell)) for cell in self.differences],
            "只有本表有": [Line(f"{row.place}　{row.content}") for row in self.only_here],
        }
        for title, lines in sections.items():
            if lines:
                yield Line(f"【{title}】")
                yield from (line._replace(text=f"　{line.text}") for line in lines)

    @property
    def text(self) -> str:
        return "\n".join((self.headline, *(line.text for line in self.lines)))


def _held_lines(held: tuple[LoneRow, ...]) -> Iterator[str]:
    for reason, rows in groupby(held, key=lambda row: row.reason):
        yield from (f"对方 {row.place}　{row.content}" for row in rows)
        yield f"↑ {reason}"


def _cell(cell: CellDifference) -> str:
    ours, theirs = (f"是「{text}」" if text else "没有填" for text in (cell.ours, cell.theirs))
    return f"{cell.here}　{cell.what}：本表{ours}，对方（{cell.there}）{theirs}。"


def _exit_lines(exits: RoundExits) -> Iterator[Line]:
    round = f"第{exits.round}轮"
    if exits.changes:
        yield Line(f"{round}的出局名单会变！现在：{_named(exits.now)}。添入后：{_named(exits.merged)}。", urgent=True)
    elif exits.now is None:
        yield Line(f"{round}的出局名单还算不出，请先改正「检查」表里的错误。")
    else:
        yield Line(f"{round}的出局名单不变：{_named(exits.now)}。")
    if exits.theirs is not None and exits.theirs != exits.merged:
        yield Line(f"对方算出的{round}却是：{_named(exits.theirs)}。请核对下面列出的不同之处。", urgent=True)


def _named(exits: tuple[str, ...] | None) -> str:
    return "有错误，算不出" if exits is None else "、".join(exits) or "无人出局"
