"""One workbook on the desk: what its file last amounted to, and running an action on it exactly once."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Literal

from ...workbook._actions import Action, Asking, Outcome, follow
from ...workbook._actions.importing import pasted_page, read_addresses
from ...workbook._actions.inbox import fetch_messages, minutes_between_looks
from ...workbook._actions.outcome import refuse, summary
from ...workbook._actions.performing import advance
from ...workbook._errors import UnusableError
from ...workbook._pages.all_pages import all_pages
from ...workbook._render.page import Page
from ...workbook._sheets.paste_sheet import has_paste
from ...workbook._sheets.schema import HOME, IMPORT_REPORT
from ...workbook._situation.next_step import addresses_to_read
from ...workbook._situation.remarks import Remark, urgent
from ...workbook._situation.saved_as import newer_copy
from ...workbook._situation.situation import Situation
from ...workbook._storage.file_book import FileBook
from .attending import OnThePage
from .file_state import Signature, is_held, signature
from .following import Follower

_DEADLINE_WATCH = timedelta(minutes=5)


@dataclass(frozen=True)
class Reply:
    """What the page is told of an action. One that is `waiting` has found the file held."""

    state: Literal["done", "refused", "question", "waiting"]
    message: str = ""
    remarks: Sequence[Remark] = ()
    answer: str = ""  # to be sent with the action again, to say yes to this very question
    field: str = ""  # the one that was refused
    sheet: str = ""  # worth a look
    go: str = ""  # the address to show next


@dataclass(frozen=True)
class View:
    """The game as it was read once."""

    situation: Situation
    book: FileBook  # it refuses to write a file that has changed since
    signature: Signature
    version: int  # tells a page that there is a newer one

    @cached_property
    def newer_copy(self) -> Path | None:
        return newer_copy(self.situation)

    @cached_property
    def pages(self) -> dict[str, Page]:
        pages = all_pages(self.situation, summary(self.situation), watched=True)
        return {page.name: page for page in pages if page.name != HOME}


@dataclass(frozen=True)
class _Pending:
    """An action that waits for a yes. It goes on from there only while the file and the minute are the same."""

    asking: Asking
    book: FileBook
    state: tuple[Signature, int]


@dataclass
class OpenGame:
    path: Path
    now: datetime | None = None  # a fixed time, for rehearsal

    def __post_init__(self) -> None:
        self.id = digest(str(self.path))[:8]
        self.attendant = OnThePage()
        self._viewing = threading.RLock()
        self._acting = threading.Lock()  # apart, so that a slow board holds up no page
        self._pending: dict[str, _Pending] = {}  # by the answer that would take it further
        self._follower = Follower(self.path, self._read)
        self._versions = count(1)
        self._minute = self._looked = 0  # since the epoch: when the file was last read, and the inbox
        self._done: dict[str, Reply] = {}
        self._import_page: Page | None = None

    @property
    def problem(self) -> str:
        """Why the file cannot be read, so that the view is stale."""
        return self._follower.problem

    def view(self) -> View:
        """It is read again after a save, and as each minute begins, which is when deadlines pass."""
        with self._viewing:
            if (minute := _minute()) != self._minute:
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
        return View(follow(book, self.now), book, seen, next(self._versions))

    def import_page(self, situation: Situation) -> Page:
        """What waits on 粘贴, or else the report of the last import made here."""
        return pasted_page(situation) if has_paste(situation.sheets) or not self._import_page else self._import_page

    def perform(self, action: Action, ticket: str, answer: str) -> Reply:
        """A ticket that has been done gets its reply again. Nothing is written unless the action goes through."""
        with self._acting:
            if ticket in self._done:
                return self._done[ticket]
            try:
                reply = self._attempt(action, answer)
            finally:
                self.attendant.finish()
            if ticket and reply.state == "done":
                self._done[ticket] = reply
            return reply

    def mind_the_deadline(self) -> None:
        """Read the round's pages once its vote has closed. Call it each minute: the board's clock may lag."""

        def read(situation: Situation) -> Outcome:
            result = situation.verdict.open_round
            just_ended = result and timedelta(0) <= situation.now - result.round.deadline < _DEADLINE_WATCH
            if result and just_ended and (addresses := addresses_to_read(situation.verdict, result)):
                return read_addresses(situation, addresses, self.attendant.tell)
            return refuse(situation, "")

        with suppress(UnusableError):  # closing the round tries again, and says why it failed
            self.perform(read, "", "")

    def mind_the_inbox(self) -> None:
        """Call it each minute. What it finds waits beside the file, so a spreadsheet may hold the workbook."""
        with suppress(UnusableError), self._acting:  # 读私信 and closing the round say why it failed
            situation = self.view().situation
            can_look = situation.is_logged_in and situation.verdict.open_round
            if not can_look or _minute() < self._looked + minutes_between_looks(situation):
                return
            self._looked = _minute()
            try:
                fetch_messages(situation, lambda progress: None)
            finally:
                self.read_again()

    def _attempt(self, action: Action, answers: str) -> Reply:
        # What has been typed in the spreadsheet but not saved may change the outcome, so nothing is decided yet.
        if is_held(self.path):
            return Reply("waiting")
        seen = signature(self.path)
        try:
            pending = self._pending.pop(answers, None)
            if pending and pending.state == (seen, _minute()):
                return self._carry_on(pending.book, pending.asking, answers)
            view = self.view()
            if self.problem:
                raise UnusableError(self.problem)
            if view.signature != seen:  # it is being saved at this moment
                return Reply("waiting")
            return self._carry_on(copy(view.book), action(view.situation), answers)
        except UnusableError:
            if is_held(self.path) or signature(self.path) != seen:
                return Reply("waiting")
            raise

    def _carry_on(self, book: FileBook, result: Outcome | Asking, answers: str) -> Reply:
        yes_is_unused = bool(answers)
        while isinstance(result := advance(book, result, self.now), Asking):
            question, token = result.question, digest(str(result.question))
            if token not in answers:  # a yes holds only for the very words that were read
                self._pending = {answers + token: _Pending(result, book, (signature(self.path), _minute()))}
                again = [urgent("情况和刚才问的不一样了，请再看一遍。")] if yes_is_unused else []
                return Reply("question", question.title, (*again, *question.remarks), answer=answers + token)
            yes_is_unused &= not answers.endswith(token)
            result = result.answered(True)
        if not result.done:
            return Reply("refused", result.message, result.remarks)
        self.read_again()
        report = next((page for page in result.pages if page.name == IMPORT_REPORT), None)
        self._import_page = report or self._import_page
        return Reply("done", result.message, result.remarks, sheet=IMPORT_REPORT if report else "")


def _minute() -> int:
    return int(time.time() // 60)


def digest(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()
