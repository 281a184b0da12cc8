"""The entries of 存档 in their order, and what they amount to."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self, TypeVar

from .entries import (
    Delivery,
    Enrolled,
    JournalEntry,
    Note,
    OfResult,
    Reopened,
    ResultPart,
    Sent,
    Unsent,
    WentBack,
    entry_of,
)

E = TypeVar("E", bound=JournalEntry)


def without(entries: Iterable[E], marks: Iterable[str]) -> list[E]:
    """Each mark takes away the first entry that has it."""
    left, rest = Counter(marks), []
    for entry in entries:
        if left[entry.mark]:
            left[entry.mark] -= 1
        else:
            rest.append(entry)
    return rest


@dataclass(frozen=True)
class Journal:
    on_sheet: tuple[Note, ...]
    waiting: tuple[Note, ...] = ()  # made while the workbook could not be written, and not yet on the sheet

    @classmethod
    def joined(cls, on_sheet: Iterable[Note], kept_beside: Iterable[Note]) -> Self:
        """A note from beside the file no longer waits once the sheet has it, or has a later word on its subject."""
        sheet, beside = cls(tuple(on_sheet)), list(kept_beside)
        if not beside:
            return sheet
        last_word: dict[Hashable, datetime] = {}
        for entry in sheet.entries:
            last_word[entry.subject] = max(entry.time, last_word.get(entry.subject, entry.time))
        unmatched, waiting = list(sheet.on_sheet), []
        for note in beside:
            own = entry_of(note)
            if note in unmatched:
                unmatched.remove(note)
            elif not own or last_word.get(own.subject, note.time) <= note.time:
                waiting.append(note)
        return cls(sheet.on_sheet, tuple(waiting))

    @cached_property
    def entries(self) -> tuple[JournalEntry, ...]:
        """Those that count."""
        counting: list[JournalEntry] = []
        for entry in filter(None, map(entry_of, (*self.on_sheet, *self.waiting))):
            if isinstance(entry, WentBack) and entry.marks:
                counting = without(counting[::-1], entry.marks)[::-1]
            counting.append(entry)
        return tuple(counting)

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """Of every row of the sheet."""
        return tuple(note.mark for note in self.on_sheet)

    def of(self, kind: type[E]) -> list[E]:
        return [entry for entry in self.entries if isinstance(entry, kind)]

    def last(self, kind: type[E]) -> E | None:
        return next(reversed(self.of(kind)), None)

    def by_round(self, kind: type[E]) -> dict[int, E]:
        """The last entry of a kind in each round."""
        return {entry.round: entry for entry in self.of(kind)}

    @cached_property
    def published(self) -> dict[int, list[ResultPart]]:
        """The results that are on record, and have not been reopened since."""
        results: dict[int, list[ResultPart]] = {}
        for entry in self.of(OfResult):
            if isinstance(entry, ResultPart):
                results.setdefault(entry.round, []).append(entry)
            elif isinstance(entry, Reopened):
                results.pop(entry.round, None)
        return results

    @property
    def signed_up(self) -> set[str]:
        return {name for entry in self.of(Enrolled) for name in entry.names}

    @property
    def ever_closed(self) -> set[int]:
        return {entry.round for entry in self.of(ResultPart)}

    @cached_property
    def sent(self) -> list[Sent]:
        """The posts marked as sent and not undone, oldest first."""
        sent: list[Sent] = []
        for entry in self.entries:
            if isinstance(entry, Sent):
                sent.append(entry)
            elif isinstance(entry, Unsent) and (marks := [n for n, each in enumerate(sent) if each.id == entry.text]):
                del sent[marks[-1]]
        return sent

    @cached_property
    def deliveries(self) -> dict[tuple[str, str], Delivery]:
        """The last word on each post that is on its way, by its id and its reader."""
        last: dict[tuple[str, str], Delivery] = {}
        for entry in self.entries:
            if isinstance(entry, Delivery):
                last[entry.id, entry.reader] = entry
            elif isinstance(entry, Sent):
                last = {key: each for key, each in last.items() if each.id != entry.id}
        return last
