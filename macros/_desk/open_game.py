"""One workbook on the desk: what its file last amounted to, and running an action on it exactly once."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Literal

from ...workbook._actions import Confirm, HeldBook, Outcome
from ...workbook._actions.importing import pasted_page
from ...workbook._actions.outcome import summary
from ...workbook._actions.saved_as import newer_copy
from ...workbook._actions.viewing import look
from ...workbook._errors import UnusableError
from ...workbook._pages.all_pages import all_pages
from ...workbook._render.page import Page
from ...workbook._sheets.assessment import Assessment
from ...workbook._sheets.paste_sheet import has_paste
from ...workbook._sheets.readers.rules_sheet import board_time
from ...workbook._sheets.schema import HOME, IMPORT_REPORT
from ...workbook._storage.book import Book
from ...workbook._storage.file_book import FileBook
from .._log import log_failure
from .file_state import Signature, is_held, signature

_SAVE_TAKES = 1.5  # seconds; a failure this soon after a change is a save in progress
_RETRY = 2.0  # seconds after a failure

Action = Callable[[Book, Confirm], Outcome]


@dataclass(frozen=True)
class Reply:
    """What the page is told of an action. One that is `waiting` is sent again once the file is free."""

    state: Literal["done", "refused", "question", "waiting"]
    message: str = ""
    details: str = ""
    answer: str = ""  # to be sent with the action again, to say yes to this very question
    field: str = ""  # the one that was refused
    sheet: str = ""  # worth a look
    go: str = ""  # the address to show next


@dataclass(frozen=True)
class View:
    """The game as last read. With a `problem`, the file has changed since and cannot be read."""

    assessment: Assessment | None = None
    problem: str = ""
    version: int = 0

    @cached_property
    def newer_copy(self) -> Path | None:
        return newer_copy(self.assessment) if self.assessment else None

    @cached_property
    def pages(self) -> dict[str, Page]:
        pages = all_pages(self.assessment, summary(self.assessment), watched=True) if self.assessment else ()
        return {page.name: page for page in pages if page.name != HOME}


@dataclass
class _Asking:
    """A Confirm that says yes only to the very questions that the referee has read and agreed to."""

    answers: str  # their digests
    unanswered: str = ""

    def __call__(self, question: str) -> bool:
        agreed = digest(question) in self.answers
        if not agreed:
            self.unanswered = self.unanswered or question
        return agreed


@dataclass
class OpenGame:
    path: Path
    now: datetime | None = None  # a fixed time, for rehearsal
    imported_at: datetime | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.id = digest(str(self.path))[:8]
        self._lock = threading.RLock()
        self._view = View()
        self._signature: Signature = None
        self._changed = self._due = 0.0
        self._failure = self._log_advice = ""
        self._done: dict[str, Reply] = {}
        self._import_page: Page | None = None

    def view(self) -> View:
        """Read again after a save, and when a minute begins, since debts fall due without any."""
        with self._lock:
            moment = time.monotonic()
            if (found := signature(self.path)) != self._signature:
                self._signature, self._changed, self._due = found, moment, moment
            if moment >= self._due:
                self._read(moment)
            return self._view

    def read_again(self) -> None:
        self._due = 0.0

    def _read(self, moment: float) -> None:
        try:
            self._view = View(look(FileBook(self.path), self.now), "", self._view.version + 1)
            self._due = moment + 60 - time.time() % 60
            return
        except UnusableError as error:
            problem = str(error)
        except Exception as error:  # whatever one save holds, the next may be sound
            if repr(error) != self._failure:  # each retry would log it again
                self._failure, self._log_advice = repr(error), log_failure("desk")
            problem = f"程序出错了，工作簿本身没有被改动。请撤销刚才的改动再保存。{self._log_advice}"
        if moment - self._changed >= _SAVE_TAKES or not self._view.assessment:
            if problem != self._view.problem:
                self._view = View(self._view.assessment, problem, self._view.version + 1)
            self._due = moment + _RETRY

    def clock(self) -> datetime | None:
        """The board's time at this moment."""
        assessment = self._view.assessment
        return board_time(assessment.verdict.game.rules, self.now) if assessment else None

    def import_page(self, assessment: Assessment) -> Page:
        """What waits on 粘贴, or else the report of the last import made here."""
        return pasted_page(assessment) if has_paste(assessment.sheets) or not self._import_page else self._import_page

    def perform(self, action: Action, ticket: str, answer: str) -> Reply:
        """A ticket that has been done gets its reply again. Nothing is written unless the action goes through."""
        with self._lock:
            if ticket in self._done:
                return self._done[ticket]
            reply = self._attempt(action, _Asking(answer))
            if ticket and reply.state == "done":
                self._done[ticket] = reply
            return reply

    def _attempt(self, action: Action, asking: _Asking) -> Reply:
        # What has been typed in the spreadsheet but not saved may change the outcome, so nothing is decided yet.
        if is_held(self.path):
            return Reply("waiting")
        book, seen = HeldBook(FileBook(self.path)), signature(self.path)
        try:
            outcome = action(book, asking)
            if outcome.done and not asking.unanswered:
                book.release()
        except UnusableError:
            if is_held(self.path) or signature(self.path) != seen:
                return Reply("waiting")
            raise
        if asking.unanswered:
            again = "情况和刚才问的不一样了，请再看一遍。" if asking.answers else ""
            return Reply("question", asking.unanswered, again, answer=asking.answers + digest(asking.unanswered))
        if not outcome.done:
            return Reply("refused", outcome.message, sheet=outcome.sheet)
        self.read_again()
        if report := next((page for page in book.pages if page.name == IMPORT_REPORT), None):
            self._import_page, self.imported_at = report, outcome.assessment.verdict.now
            return Reply("done", outcome.message, sheet=IMPORT_REPORT)
        return Reply("done", outcome.message, outcome.details.removeprefix(outcome.message).strip())


def digest(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()
