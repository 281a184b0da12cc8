"""The files beside a workbook: entries that wait for 存档, and tune books."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...engine._model.findings import Finding, Place, warning
from ...engine._model.rulebook import GoverningBook
from ...engine.prosody import TuneBook
from .._journal.entries import Note
from .._journal.side_file import DAMAGED, read_side_file, side_file, side_text
from .._sheets.schema import ARCHIVE
from .disk import write_private
from .tune_folder import folder_books


@dataclass(frozen=True)
class Beside:
    path: Path
    carried: tuple[Note, ...] = ()  # they waited beside the file that this one was saved from

    def waiting_notes(self, findings: list[Finding]) -> list[Note]:
        try:
            return read_side_file(self.path) or list(self.carried)
        except DAMAGED:
            problem = f"工作簿旁边的「{side_file(self.path).name}」读不了，其中记下的结果无法核对。"
            findings.append(warning("archive-unreadable", Place(ARCHIVE.name), problem, "请从备份恢复，或把它移走。"))
            return []

    def keep(self, notes: Sequence[Note]) -> list[Finding]:
        """Let just these entries wait. Gives a warning if that fails. A file that cannot be read is left alone."""
        file = side_file(self.path)
        try:
            read_side_file(self.path)
            if notes:
                write_private(file, side_text(notes).encode(), like=self.path)
            elif file.exists():
                file.unlink()
        except DAMAGED:
            problem = f"结算的结果没能记到「{file}」，日后若被改动就无法提醒。"
            remedy = "请检查它是否损坏，以及文件夹是否只读。"
            return [warning("archive-unwritable", Place(ARCHIVE.name), problem, remedy)] if notes else []
        return []

    def tune_books(self, typed: str, governing: GoverningBook, place: Place, findings: list[Finding]) -> list[TuneBook]:
        return folder_books(self.path.parent / typed.strip('"'), governing, place, findings)
