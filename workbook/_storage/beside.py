"""The files beside a workbook: entries that wait for 存档, and tune books."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import datetime
from pathlib import Path

from ...engine._model.findings import Finding, Place, warning
from ...engine._model.rulebook import GoverningBook
from ...engine.prosody import TuneBook
from .._sheets.archive import Note
from .._sheets.schema import ARCHIVE
from .tune_folder import folder_books

_DAMAGED = (OSError, ValueError, TypeError, RecursionError)


def side_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.存档.json")


@dataclass(frozen=True)
class Beside:
    path: Path

    def waiting_notes(self, findings: list[Finding]) -> list[Note]:
        try:
            return self._notes()
        except _DAMAGED:
            problem = f"工作簿旁边的「{side_file(self.path).name}」读不了，其中记下的结果无法核对。"
            findings.append(warning("archive-unreadable", Place(ARCHIVE.name), problem, "请从备份恢复，或把它移走。"))
            return []

    def keep(self, notes: Sequence[Note]) -> list[Finding]:
        """Add to the waiting entries. Gives a warning if that fails."""
        file = side_file(self.path)
        draft = file.with_suffix(".tmp")
        try:
            rows = (json.dumps(astuple(note), ensure_ascii=False) for note in (*self._notes(), *notes))
            draft.write_text("[\n" + ",\n".join(rows) + "\n]\n", "utf-8")
            draft.replace(file)
        except _DAMAGED:
            problem = f"结算的结果没能记到「{file}」，日后若被改动就无法提醒。"
            return [
                warning("archive-unwritable", Place(ARCHIVE.name), problem, "请检查它是否损坏，以及文件夹是否只读。")
            ]
        return []

    def _notes(self) -> list[Note]:
        file = side_file(self.path)
        rows = json.loads(file.read_text("utf-8")) if file.exists() else []
        return [Note(int(n), str(item), str(text), str(datetime.fromisoformat(time))) for n, item, text, time in rows]

    def tune_books(self, typed: str, governing: GoverningBook, place: Place, findings: list[Finding]) -> list[TuneBook]:
        return folder_books(self.path.parent / typed.strip('"'), governing, place, findings)
