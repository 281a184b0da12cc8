"""A copy's rows as what they mean, so that spelling, cell type, epoch and column order make no difference."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from ...engine._model.columns import Column, Heading, Kind
from ...engine._model.findings import Place
from ...engine._model.names import NameBook, fold
from ...engine._model.records import Channel, Hearing
from .._importing.votes.typed_names import listed_names
from .._sheets.assessment import Assessment
from .._sheets.dates import Stamp, as_stamp
from .._sheets.grid import BadCell, Value
from .._sheets.schema import BALLOTS, NAME_HEADINGS, SCHEDULE, InputSheet
from .._sheets.stamps import stamp_text
from .._sheets.table import Entry, NewCells, Table, as_choice, excerpt
from .._sheets.values import as_count, as_flag, as_floor, as_round, as_text, maybe

_SIGNED = ("出帖人", "对象")  # these take a code name as well as a 马甲
_ARROW = re.compile(r"[-—－=]*[>＞]|[→➔➜⇒]")


@dataclass(frozen=True, eq=False)
class CopyRow:
    sheet: InputSheet
    entry: Entry
    values: Mapping[Heading, Hashable]  # blanks are absent; all of a ballot's names stand under 票一

    @property
    def round(self) -> int | None:
        number = self.values.get("轮次")
        return number if isinstance(number, int) else None

    @property
    def place(self) -> Place:
        return Place(self.sheet.name, f"A{self.entry.source.row}")

    def shown(self, heading: Heading) -> str:
        """The cell as it was typed."""
        cells = self.entry.cells
        if heading == "票一":
            return "、".join(as_text(cells[each]) for each in NAME_HEADINGS if each in cells)
        if isinstance(stamp := self.values.get(heading), Stamp):
            return stamp_text(stamp)
        return as_text(cells.get(heading, ""))

    @property
    def content(self) -> str:
        """The row in one line."""
        headings = [heading for heading in self.values if heading not in ("轮次", "导入记录") and self.shown(heading)]
        cells = [f"{'投' if h == '票一' else h} {excerpt(self.shown(h))}" for h in headings]
        return "，".join([f"第{self.round}轮", *cells] if self.round else cells)

    @property
    def new_cells(self) -> NewCells:
        """What to write for it in another workbook. A merge closes no round."""
        return {h: self._portable(h, value) for h, value in self.entry.cells.items() if h != "已结算"}

    def _portable(self, heading: Heading, value: Value) -> str | int | datetime:
        if isinstance(stamp := self.values.get(heading), Stamp) and not isinstance(value, str):
            return datetime.combine(stamp.day, stamp.clock) if stamp.day else stamp_text(stamp)
        if isinstance(value, float) and value.is_integer():
            return int(value)
        return value if isinstance(value, str | int | datetime) and not isinstance(value, bool) else as_text(value)


class RowReader:
    """Reads the rows of both copies with one set of names, in which this copy's come first."""

    def __init__(self, copies: Sequence[Assessment]) -> None:
        self._accounts = [copy.reading.roster.names for copy in copies]
        self._signatures = [_signature_book(copy) for copy in copies]
        roles = [role for copy in copies for role in copy.reading.game.roles]
        self._roles = NameBook((r.name for r in roles), ((alias, r.name) for r in roles for alias in r.aliases))
        self._seats = [copy.reading.roster.players for copy in copies]

    def rows(self, sheet: InputSheet, table: Table | None) -> list[CopyRow]:
        return [CopyRow(sheet, entry, self._values(sheet, entry)) for entry in table or ()]

    def _values(self, sheet: InputSheet, entry: Entry) -> dict[Heading, Hashable]:
        values: dict[Heading, Hashable] = {}
        for column in _columns(sheet, entry):
            if (cell := entry.cells.get(column.heading)) is not None:
                meaning = None if isinstance(cell, BadCell) else self._meaning(column, cell, entry.date1904)
                values[column.heading] = fold(as_text(cell)) if meaning is None else meaning
        if sheet is BALLOTS:
            typed = "、".join(as_text(entry.cells[heading]) for heading in NAME_HEADINGS if heading in entry.cells)
            values = {heading: value for heading, value in values.items() if heading not in NAME_HEADINGS[1:]}
            values["票一"] = self._players(typed, self._accounts)
            values.setdefault("方式", Channel.MACHINE)
        # An upheld complaint is what a blank 举报结果 means.
        return {heading: value for heading, value in values.items() if value and value is not Hearing.UPHELD}

    def _meaning(self, column: Column, cell: Value, date1904: bool) -> Hashable:
        """None for a cell that cannot be read."""
        heading, text = column.heading, as_text(cell)
        if heading in _SIGNED:
            return self._players(_ARROW.sub("、", text), self._signatures)
        if heading == "投票人":  # a dismissed account is not its substitute
            return _owner(text, self._accounts)
        if heading == "已结算" or column.kind is Kind.FLAG:
            return fold(text) == heading or maybe(as_flag, cell)
        if column.choices:
            return maybe(lambda value: as_choice(value, column.choices), cell)
        match column.kind:
            case Kind.PLAYER:
                return self._players(text, self._accounts)
            case Kind.ROLE:
                return _owner(text, [self._roles])
            case Kind.TIME:
                return maybe(lambda value: as_stamp(value, date1904), cell)
            case Kind.ROUND:
                return maybe(as_round, cell)
            case Kind.NUMBER:
                return maybe(as_floor if heading == "楼层" else as_count, cell)
            case Kind.LONG_TEXT:
                return "".join(text.split())
            case _:
                return fold(text)

    def _players(self, typed: str, books: Sequence[NameBook]) -> tuple[str, ...]:
        """The seats that a cell names."""
        owners = (_owner(name, books) for name in listed_names(typed, books[0]))
        return tuple(dict.fromkeys(self._seat(owner) for owner in owners))

    def _seat(self, name: str) -> str:
        return next((seats.first_name(name) for seats in self._seats if name in seats.all_names), name)


def _columns(sheet: InputSheet, entry: Entry) -> Iterator[Column]:
    """The schema's, then any others: the referee's own, and on 进程 the quotas that roles name."""
    yield from sheet.columns
    known = sheet.headings
    kind = Kind.NUMBER if sheet is SCHEDULE else Kind.LONG_TEXT
    yield from (Column(heading, kind, 0) for heading in entry.cells if heading not in known)


def _owner(typed: str, books: Sequence[NameBook]) -> str:
    """The one name that the first book to know it gives, else the spelling itself."""
    return next((owners[0] for book in books if len(owners := book.match(typed)) == 1), fold(typed))


def _signature_book(copy: Assessment) -> NameBook:
    players = copy.reading.roster.players
    spellings = ((other, name) for name, player in players.items() for other in (player.code_name, *player.aliases))
    return NameBook(players.all_names, spellings)
