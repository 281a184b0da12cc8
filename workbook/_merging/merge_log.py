"""The entries of 存档 that remember merged rows, so that one deleted afterwards does not come back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256

from .._journal.entries import Merged
from .._journal.journal import Journal
from .._sheets.dates import Stamp
from .._sheets.stamps import stamp_text
from .copy_rows import CopyRow
from .likeness import key_of

_MARKS_IN_A_CELL = 500


def mark_of(row: CopyRow) -> str:
    """A short digest of which row it is. Saved workbooks hold these."""
    values = (row.values.get(heading, "") for heading in key_of(row))
    words = (stamp_text(value) if isinstance(value, Stamp) else str(value) for value in values)
    return sha256("|".join((row.sheet.name, *words)).encode("utf-8", "replace")).hexdigest()[:10]


def merged_marks(journal: Journal) -> set[str]:
    return {mark for entry in journal.of(Merged) for mark in entry.marks}


def merge_entries(rows: Iterable[CopyRow], other: str) -> Iterator[Merged]:
    """Rows that belong to no round are filed under the first."""
    marks: dict[tuple[int, str], list[str]] = defaultdict(list)
    for row in rows:
        marks[row.round or 1, row.sheet.name].append(mark_of(row))
    for (round, sheet), group in marks.items():
        for start in range(0, len(group), _MARKS_IN_A_CELL):
            part = group[start : start + _MARKS_IN_A_CELL]
            yield Merged(round, f"从「{other}」添入{sheet} {len(part)} 行", tuple(part))
