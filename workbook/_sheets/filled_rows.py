"""The rows of an input sheet as text, for a form to show and to find again."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from ...engine._model.columns import Column, Heading, Kind
from .dates import as_stamp
from .grid import Grid, Sheets, Value
from .schema import HEADER_ROW, NAME_HEADINGS, YES, InputSheet
from .table import Entry, Table, writable_table
from .values import as_flag, as_text, maybe

Typed = Mapping[Heading, str]


class Record(NamedTuple):
    """A filled row as a form shows it."""

    row: int
    mark: str  # finds the row again wherever it is moved, and no longer once it is changed
    shown: Typed


def table_of(sheets: Sheets, sheet: InputSheet) -> Table:
    """An optional sheet whose header is damaged is refused too: a fresh header would relabel the rows below it."""
    has_rows = any(number > HEADER_ROW for number in sheets.get(sheet.name, Grid()).rows)
    return writable_table(sheets, replace(sheet, required=sheet.required or has_rows))


def columns_of(sheet: InputSheet, table: Table) -> dict[Heading, Column]:
    """The sheet's own columns, then any that were added to it."""
    columns = {column.heading: column for column in sheet.columns}
    for heading in table.columns:
        kind = Kind.PLAYER if heading in NAME_HEADINGS else Kind.TEXT
        columns.setdefault(heading, Column(heading, kind, 14, required=False))
    return columns


def records(sheets: Sheets, sheet: InputSheet) -> list[Record]:
    table = table_of(sheets, sheet)
    columns = columns_of(sheet, table)
    rows = {
        entry.source.row: {heading: _shown(columns[heading], entry, value) for heading, value in entry.cells.items()}
        for entry in _entries(table)
    }
    texts = {row: repr(sorted(shown.items())) for row, shown in rows.items()}
    twins = Counter(texts.values())  # so that a change to one of two equal rows cannot be repeated on the other
    digests = {row: sha256(f"{twins[text]}{text}".encode()).hexdigest()[:16] for row, text in texts.items()}
    return [Record(row, f"{row}:{digests[row]}", shown) for row, shown in rows.items()]


def _entries(table: Table) -> Iterator[Entry]:
    """Also the rows that are no entries yet, such as one with only a remark."""
    return iter(replace(table, own=frozenset(table.columns) - {"轮次"}))


def _shown(column: Column, entry: Entry, value: Value) -> str:
    if column.kind is Kind.FLAG and (flag := maybe(as_flag, value)) is not None:
        return YES if flag else ""
    if column.kind is Kind.TIME and not isinstance(value, str):
        if stamp := maybe(lambda cell: as_stamp(cell, entry.date1904), value):
            return f"{stamp.day or ''} {stamp.clock}".strip()
    return as_text(value)
