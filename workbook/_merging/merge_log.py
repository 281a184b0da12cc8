"""The entries of 存档 that remember merged rows, so that one deleted afterwards does not come back."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256

from .._sheets.archive import Archive, Note
from .._sheets.dates import Stamp
from .._sheets.stamps import stamp_text
from .copy_rows import CopyRow
from .likeness import key_of

_ITEM = "合并"
_MARKS_IN_A_CELL = 500


def mark_of(row: CopyRow) -> str:
    """A short digest of which row it is. Saved workbooks hold these."""
    values = (row.values.get(heading, "") for heading in key_of(row))
    words = (stamp_text(value) if isinstance(value, Stamp) else str(value) for value in values)
    return sha256("|".join((row.sheet.name, *words)).encode("utf-8", "replace")).hexdigest()[:10]


def merged_marks(archive: Archive) -> set[str]:
    contents = (note.content for note in archive.on_sheet if note.item == _ITEM)
    return {mark for content in contents for mark in content.rpartition("：")[2].split()}


def merge_notes(rows: Iterable[CopyRow], other: str, now: datetime) -> list[Note]:
    """Rows that belong to no round are filed under the first."""
    marks: dict[tuple[int, str], list[str]] = defaultdict(list)
    for row in rows:
        marks[row.round or 1, row.sheet.name].append(mark_of(row))
    notes = []
    for (round, sheet), group in marks.items():
        for start in range(0, len(group), _MARKS_IN_A_CELL):
            part = group[start : start + _MARKS_IN_A_CELL]
            notes.append(Note(round, _ITEM, f"从「{other}」添入{sheet} {len(part)} 行：{' '.join(part)}", str(now)))
    return notes
