"""FILE.存档.json: the entries that were made while the workbook could not be written."""

import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from .entries import Note

SIDE_SUFFIX = ".存档.json"
DAMAGED = (OSError, ValueError, TypeError, RecursionError)  # what `read_side_file` may raise


def side_file(workbook: Path) -> Path:
    return workbook.with_name(workbook.name + SIDE_SUFFIX)


def read_side_file(workbook: Path) -> list[Note]:
    file = side_file(workbook)
    rows = json.loads(file.read_text("utf-8")) if file.exists() else []
    return [Note(int(round), str(item), str(text), datetime.fromisoformat(time)) for round, item, text, time in rows]


def side_text(notes: Iterable[Note]) -> str:
    rows = (json.dumps([note.round, note.item, note.content, str(note.time)], ensure_ascii=False) for note in notes)
    return "[\n" + ",\n".join(rows) + "\n]\n"
