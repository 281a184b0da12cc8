"""What an assessment needs from outside the workbook's cells. It is handed this, and opens no file itself."""

from pathlib import Path
from typing import Protocol

from ...engine._model.findings import Finding, Place
from ...engine._model.rulebook import GoverningBook
from ...engine.prosody import TuneBook
from .._journal.entries import Note


class Surroundings(Protocol):
    @property
    def path(self) -> Path:
        """The workbook's own."""

    def waiting_notes(self, findings: list[Finding]) -> list[Note]:
        """Entries for 存档 that were made while the workbook could not be written."""

    def tune_books(self, typed: str, governing: GoverningBook, place: Place, findings: list[Finding]) -> list[TuneBook]:
        """The books at a path typed on 规则; a relative path starts at the workbook."""
