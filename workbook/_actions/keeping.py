"""What a write adds to the history: the state that it found, if that is new, and the state that it made."""

import secrets
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

from .._journal.entries import JournalEntry, Reopened, Undone, WentBack, entry_of
from .._journal.journal import Journal, without
from .._sheets.archiving import read_journal
from .._sheets.grid import Grid, Sheets
from .._sheets.reverting import REVERTED, plain, restoring
from .._situation.older_copy import lost_states
from .._situation.situation import Situation
from .._storage.book import Book
from .._storage.kept_states import History, Label


class Keeper:
    """Serves one write. A run that is killed between its two calls leaves a state for the next run to find."""

    def __init__(self, book: Book, before: Situation) -> None:
        self._book, self._history, self._before = book, History(book.path), before
        self._cells = plain(before.sheets)
        self._found = _label(before, _digest(self._cells), before.reading.journal)

    def keep_found(self) -> None:
        latest = next(self._history.states(), None)
        if not latest or not self._is_found(latest.label):
            title = "在表格里改过" if latest else "最早的样子"
            self._keep(replace(self._found, title=title, found=True), self._cells)

    def keep_written(self, after: Situation, written: Sheets) -> None:
        """`written` is `after` with the entries that the journal was owed."""
        touched = {name: grid for name, grid in written.items() if grid is not self._before.sheets.get(name)}
        if not touched or not (latest := next(self._history.states(), None)):
            return
        cells = {**self._cells, **plain(touched)}
        label = _label(after, _digest(cells), read_journal(written))
        known = (*self._before.reading.journal.entries, *self._before.entries_due)
        made = without(after.reading.journal.entries, (entry.mark for entry in known))
        went_back = [entry for entry in made if isinstance(entry, WentBack)]
        changes = label.digest != self._found.digest or went_back or any(entry.WITHDRAWN for entry in made)
        if changes and self._is_found(latest.label) and not (went_back and isinstance(went_back[-1], Undone)):
            label = replace(label, step_from=int(latest.id))
        title = _deed(went_back) or self._title(label, made, cells)
        self._keep(replace(label, title=title), cells, went_back=bool(went_back))

    def _is_found(self, label: Label) -> bool:
        return label.digest == self._found.digest and label.marks == self._found.marks

    def _title(self, label: Label, made: list[JournalEntry], cells: Sheets) -> str:
        if label.closed > self._found.closed:
            return f"结算第{label.closed}轮"
        if label.closed < self._found.closed:
            return f"重开第{label.closed + 1}轮"
        if label.deal and label.deal != self._found.deal:
            return "重新抽签" if self._found.deal else "抽签"
        if label.closed and any(isinstance(entry, Reopened) for entry in made):
            return f"重新结算到第{label.closed}轮"
        taken_in = filter(None, map(entry_of, self._before.reading.journal.waiting))
        if deed := _deed(made) or (not made and _deed(taken_in)):
            return deed
        sheets = "、".join(dict.fromkeys(edit.sheet for edit in restoring(self._cells, cells)))
        return f"改动{sheets}表" if sheets else "更新记录"

    def _keep(self, label: Label, cells: Sheets, *, went_back: bool = False) -> None:
        previous = next((state.label for state in self._history.states()), Label("", ""))
        closes = label.closed > previous.closed
        deals = label.deal not in ("", previous.deal)
        self._book.keep(replace(label, for_good=closes or deals), cells)
        if closes and not went_back:
            self._drop_old(label)

    def _drop_old(self, label: Label) -> None:
        """What came before the last close but one goes, apart from the draw and the closes."""
        is_old, states = False, self._history.states()
        if not next((state.label.token == label.token for state in states), False):  # the book keeps no history
            return
        for state in states:
            if is_old and not state.label.for_good and int(state.id) not in label.lacks:
                self._history.drop(state)
            is_old |= state.label.for_good and 0 < state.label.closed < label.closed


def _deed(entries: Iterable[JournalEntry]) -> str:
    deeds = [entry.DEED.format(entry) for entry in entries if entry.DEED]
    return deeds[-1] if deeds else ""


def _digest(cells: Sheets) -> str:
    rows = [cells.get(sheet.name, Grid()).rows for sheet in REVERTED]
    return sha256(repr(rows).encode()).hexdigest()[:16]


def _label(game: Situation, digest: str, journal: Journal) -> Label:
    return Label(
        "",
        game.now.isoformat(" ", "seconds"),
        token=secrets.token_hex(4),
        digest=digest,
        marks=" ".join(journal.marks),
        closed=max((round.number for round in game.reading.schedule.rounds if round.closed), default=0),
        deal=(game.verdict.game.rules.fingerprint or "by hand") if game.reading.roster.dealt else "",
        lacks=tuple(int(state.id) for state in lost_states(game)),
    )
