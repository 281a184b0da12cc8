"""The rows of 投票 during an import: what each holds, which sources have shown it, and what must change."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from ....engine._model.columns import Heading
from ....engine._model.findings import Place
from ....engine._model.names import NameBook
from ....engine._model.records import Channel
from ....engine._model.rulebook import Machine
from ..._sheets.dates import as_stamp
from ..._sheets.grid import Edit
from ..._sheets.schema import NAME_HEADINGS, YES
from ..._sheets.stamps import agree, finer, stamp_cell, stamp_text
from ..._sheets.table import Entry, NewCells, Table, as_choice
from ..._sheets.values import as_flag, as_floor, as_round, as_text, maybe
from ..votes.typed_names import listed_names, resolved
from .plan import remarked
from .shown_ballots import ShownBallot, from_import_note, import_note, merged


@dataclass(eq=False)
class BallotRow:
    seen: dict[Channel, ShownBallot]
    number: int | None = None  # None until a new row has been given its place
    cells: ShownBallot | None = None  # as the sheet has it now; None for a new row
    noted: dict[Channel, ShownBallot] = field(default_factory=dict)  # `seen`, as it was before this import
    texts: dict[Heading, str] = field(default_factory=dict)  # the filled cells as typed, by heading
    changed: bool = False
    conflicts: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # those that this import is the first to raise

    @property
    def is_proxy(self) -> bool:
        return Channel.PROXY in self.seen or (self.cells is not None and self.cells.channel is Channel.PROXY)

    def still_counts(self, post: ShownBallot) -> bool:
        """It was imported from that very post, and has not been marked since."""
        old, cells = self.noted.get(post.channel), self.cells
        return bool(old and cells and old.same_floor(post) and not (cells.edited or cells.struck))

    def place(self, table: Table) -> Place | None:
        return table.place(self.number, "投票人") if self.number else None

    def write(self, table: Table, prevails: Machine) -> list[Edit]:
        """The edits that bring the sheet up to date with `seen`."""
        note = import_note(self.seen.values())
        if note == import_note(self.noted.values()):
            return []
        new = merged(self.seen.values(), prevails)
        if self.cells is None or self.number is None:
            edits = table.append({**_cells(new), "备注": self._remark("") or None, "导入记录": note})
            self.number = edits[-1].row
            return edits
        old = merged(self.noted.values(), prevails) if self.noted else None
        before, after = _cells(self.cells), _cells(self._reconciled(self.cells, old, new))
        changes = {heading: value for heading, value in after.items() if value != before[heading]}
        self.changed = bool(changes)
        if not (changes or self.conflicts or self.noted):
            return []  # the referee has typed this very ballot
        if any(heading in changes for heading in NAME_HEADINGS):
            changes |= {heading: after[heading] for heading in NAME_HEADINGS}  # two names may have shared a cell
        replaced = self._replaced(changes, old)
        if (remark := self._remark(replaced)) != self.texts.get("备注", ""):
            changes["备注"] = remark
        return table.set(self.number, {**changes, "导入记录": note})

    def _remark(self, replaced: str) -> str:
        typed = self.texts.get("备注", "")
        doubts = (doubt for doubt in dict.fromkeys([*self.doubts, *self.conflicts]) if doubt not in typed)
        return remarked(f"{typed} 导入前：{replaced}".strip() if replaced else typed, "".join(doubts))

    def _replaced(self, changes: NewCells, old: ShownBallot | None) -> str:
        """What the changes write over, unless an import put it there."""
        imported = _cells(old) if old and "导入记录" in self.texts else {}
        headings = [h for h in changes if h in self.texts and self.texts[h] != str(imported.get(h))]
        if "导入记录" in self.texts and not self.noted:
            headings.append("导入记录")
        return "，".join(f"{heading} {self.texts[heading]}" for heading in headings)

    def _reconciled(self, cells: ShownBallot, old: ShownBallot | None, new: ShownBallot) -> ShownBallot:
        """The row with what is new. A value that the referee typed or corrected stays, and the conflict is noted."""
        names, time = cells.names, cells.time
        if not old or new.names != old.names:
            if not names or (old and names == old.names):
                names = new.names
            elif not cells.same_names(new):
                self._conflict("所投的人", "、".join(names), "、".join(new.names))
        if new.time and (not old or new.time != old.time):
            if not time or (old and agree(time, old.time)):
                time = new.time
            elif not agree(time, new.time):
                self._conflict("时间", stamp_text(time), stamp_text(new.time))
            elif time.rough and new.time.clock.second:
                time = finer(time, new.time)
        floor_is_imported = cells.floor == (old.floor if old else None)
        return replace(
            cells,
            names=names,
            time=time,
            floor=new.floor if new.floor and floor_is_imported else cells.floor,
            channel=new.channel if old and cells.channel is old.channel else cells.channel,
            edited=cells.edited or (new.edited and not (old and old.edited)),
            struck=cells.struck or (new.struck and not (old and old.struck)),
        )

    def _conflict(self, what: str, typed: str, imported: str) -> None:
        self.conflicts.append(f"表里手填的{what}是「{typed}」，导入的是「{imported}」，保留了手填的。")


def _cells(ballot: ShownBallot) -> dict[Heading, str | int | datetime | None]:
    names = dict(zip(NAME_HEADINGS, ballot.names, strict=False))
    return {
        "轮次": ballot.round,
        "楼层": ballot.floor,
        "时间": stamp_cell(ballot.time),
        "投票人": ballot.voter,
        **{heading: names.get(heading) for heading in NAME_HEADINGS},
        "方式": str(ballot.channel),
        "已编辑": YES if ballot.edited else None,
        "作废": YES if ballot.struck else None,
    }


def existing_rows(table: Table, round: int, roster: NameBook) -> Iterator[BallotRow]:
    """The round's rows, with those that were imported for it and have since been moved to another."""
    for entry in table:
        texts = {heading: as_text(value) for heading, value in entry.cells.items()}
        imported = from_import_note(texts.get("导入记录", ""), roster)
        noted = {seen.channel: seen for seen in imported if seen.round == round}
        if noted or maybe(as_round, entry.cells.get("轮次")) == round:
            yield BallotRow(dict(noted), entry.source.row, _typed(entry, round, roster), noted, texts)


def _typed(entry: Entry, round: int, roster: NameBook) -> ShownBallot:
    cells = entry.cells
    voter = resolved(as_text(cells.get("投票人", "")), roster)
    listed = "、".join(as_text(cells[heading]) for heading in NAME_HEADINGS if heading in cells)
    return ShownBallot(
        round,
        maybe(lambda value: as_choice(value, Channel), cells.get("方式")) or Channel.MACHINE,
        voter,
        tuple(dict.fromkeys(resolved(name, roster) for name in listed_names(listed, roster))),
        maybe(as_floor, cells.get("楼层")),
        maybe(lambda value: as_stamp(value, entry.date1904), cells.get("时间")),
        edited=maybe(as_flag, cells.get("已编辑", "否")) is not False,
        struck=maybe(as_flag, cells.get("作废", "否")) is not False,
    )
