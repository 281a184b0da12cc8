"""The files beside a workbook: entries that wait for 存档, and tune books."""

import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ...engine._model.findings import Finding, Place, warning
from ...engine._model.rulebook import GoverningBook
from ...engine.prosody import TuneBook
from .._journal.entries import Note
from .._journal.journal import Journal
from .._journal.side_file import DAMAGED, read_side_file, side_file, side_text
from .._sheets.schema import ARCHIVE
from .disk import write_private
from .tune_folder import folder_books

_CHANGING = threading.Lock()  # the desk follows the file in one thread while it sends in another


class Beside(NamedTuple):
    path: Path
    carried: tuple[Note, ...] = ()  # they waited beside the file that this one was saved from

    def waiting_notes(self, findings: list[Finding]) -> list[Note]:
        try:
            return read_side_file(self.path) or list(self.carried)
        except DAMAGED:
            problem = f"工作簿旁边的「{side_file(self.path).name}」读不了，其中记下的结果无法核对。"
            findings.append(warning("archive-unreadable", Place(ARCHIVE.name), problem, "请把它移走。"))
            return []

    def keep(
        self, more: Sequence[Note] = (), on_sheet: Sequence[Note] = (), without: Collection[Note] = ()
    ) -> list[Finding]:
        """Let more entries wait, and no longer those that the sheet has. A file that cannot be read is left alone."""
        file = side_file(self.path)
        try:
            with _CHANGING:
                kept = read_side_file(self.path)
                notes = [note for note in (*(kept or self.carried), *more) if note not in without]
                waiting = list(Journal.joined(on_sheet, notes).waiting)
                if not waiting:
                    file.unlink(missing_ok=True)
                elif waiting != kept:
                    write_private(file, side_text(waiting).encode(), like=self.path)
        except DAMAGED:
            problem = f"有记录没能写到「{file}」，结果若被改动就无法提醒。"
            remedy = "请检查它是否损坏，以及文件夹是否只读。"
            return [warning("archive-unwritable", Place(ARCHIVE.name), problem, remedy)] if more else []
        return []

    def tune_books(self, typed: str, governing: GoverningBook, place: Place, findings: list[Finding]) -> list[TuneBook]:
        return folder_books(self.path.parent / typed.strip('"'), governing, place, findings)
