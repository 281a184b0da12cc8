"""One workbook on the desk: what its file last amounted to, and running an action on it exactly once."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from itertools import count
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
from ...workbook._sheets.grid import Sheets
from ...workbook._sheets.paste_sheet import has_paste
from ...workbook._sheets.schema import BALLOTS, HOME, IMPORT_REPORT
from ...workbook._storage.book import Book
from ...workbook._storage.file_book import FileBook
from .file_state import Signature, is_held, signature
from .following import Follower

Action = Callable[[Book, Confirm, Assessment], Outcome]  # the assessment is the one that the page shows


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
    """The game as it was read once."""

    assessment: Assessment
    book: FileBook  # it refuses to write a file that has changed since
    signature: Signature
    version: int  # tells a page that there is a newer one

    @cached_property
    def newer_copy(self) -> Path | None:
        return newer_copy(self.assessment)

    @cached_property
    def pages(self) -> dict[str, Page]:
        pages = all_pages(self.assessment, summary(self.assessment), watched=True)
        return {page.name: page for page in pages if page.name != HOME}


class _Unanswered(Exception):
    """Ends an action at a question that the referee has not yet agreed to. It is run again with his answer."""


@dataclass
class _AsShown(HeldBook):
    """The book as the page shows it, so that an action need not read it again. A write still checks the file."""

    sheets: Sheets

    def read(self) -> Sheets:
        return self.sheets


@dataclass
class OpenGame:
    path: Path
    now: datetime | None = None  # a fixed time, for rehearsal
    imported_at: datetime | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.id = digest(str(self.path))[:8]
        self._lock = threading.RLock()
        self._follower = Follower(self.path, self._read)
        self._versions = count(1)
        self._minute = 0
        self._done: dict[str, Reply] = {}
        self._import_page: Page | None = None

    @property
    def problem(self) -> str:
        """Why the file cannot be read, so that the view is stale."""
        return self._follower.problem

    def view(self) -> View:
        """It is read again after a save, and as each minute begins, which is when deadlines pass."""
        with self._lock:
            if (minute := int(time.time() // 60)) != self._minute:
                self._minute = minute
                self.read_again()
            self._follower.step(time.monotonic())
            if not self._follower.latest:
                raise UnusableError(self.problem or "工作簿正在保存，请稍后刷新这一页。")
            return self._follower.latest

    def read_again(self) -> None:
        self._follower.read_again()

    def _read(self) -> View:
        book, seen = FileBook(self.path), signature(self.path)
        return View(look(book, self.now), book, seen, next(self._versions))

    def import_page(self, assessment: Assessment) -> Page:
        """What waits on 粘贴, or else the report of the last import made here."""
        return pasted_page(assessment) if has_paste(assessment.sheets) or not self._import_page else self._import_page

    def perform(self, action: Action, ticket: str, answer: str) -> Reply:
        """A ticket that has been done gets its reply again. Nothing is written unless the action goes through."""
        with self._lock:
            if ticket in self._done:
                return self._done[ticket]
            reply = self._attempt(action, answer)
            if ticket and reply.state == "done":
                self._done[ticket] = reply
            return reply

    def _attempt(self, action: Action, answers: str) -> Reply:
        def confirm(question: str) -> bool:
            if digest(question) not in answers:  # a yes holds only for the very words that were read
                raise _Unanswered(question)
            return True

        # What has been typed in the spreadsheet but not saved may change the outcome, so nothing is decided yet.
        if is_held(self.path):
            return Reply("waiting")
        view = self.view()
        if self.problem:
            raise UnusableError(self.problem)
        if view.signature != signature(self.path):  # it is being saved at this moment
            return Reply("waiting")
        book = _AsShown(view.book, view.assessment.sheets)
        try:
            outcome = action(book, confirm, view.assessment)
            if outcome.done:
                self.read_again()
                book.release()
        except _Unanswered as stop:
            again = "情况和刚才问的不一样了，请再看一遍。" if answers else ""
            return Reply("question", str(stop), again, answer=answers + digest(str(stop)))
        except UnusableError:
            if is_held(self.path) or signature(self.path) != view.signature:
                return Reply("waiting")
            raise
        if not outcome.done:
            return Reply("refused", outcome.message)
        if report := next((page for page in book.pages if page.name == IMPORT_REPORT), None):
            self._import_page = report
            if outcome.imported_to == BALLOTS.name:
                self.imported_at = outcome.assessment.verdict.now
            return Reply("done", outcome.message, sheet=IMPORT_REPORT)
        return Reply("done", outcome.message, outcome.details.removeprefix(outcome.message).strip())


def digest(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()
