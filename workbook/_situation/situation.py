"""Everything that one workbook amounts to at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from .._posts.mail import Mail
from .._posts.outbox import Item, due_in
from .._sheets.assessment import Assessment, assess
from .._sheets.grid import Sheets
from .._storage.beside import Beside
from .._storage.book import Book
from .board_login import session_of
from .board_steps import with_the_board
from .mailbox import proposals_of
from .next_step import next_step
from .older_copy import older_copy_findings
from .record_findings import record_findings
from .saved_as import carried_record
from .step import Step
from .unimported import paste_findings

if TYPE_CHECKING:
    from .._forum.session import Session
    from .._importing.messages.proposal import Proposal


@dataclass(frozen=True)
class Situation(Assessment):
    origin: "Situation | None" = None  # what the book still holds, if this one has edits that are yet to be written

    @property
    def now(self) -> datetime:
        return self.verdict.now

    @property
    def path(self) -> Path:
        return self.around.path

    @property
    def beside(self) -> Beside:
        return cast(Beside, self.around)

    @cached_property
    def mail(self) -> Mail:
        return Mail(self)

    @cached_property
    def due(self) -> list[Item]:
        return list(due_in(self.mail))

    @cached_property
    def proposals(self) -> "list[Proposal]":
        return proposals_of(self)

    @property
    def session(self) -> "Session | None":
        return session_of(self.verdict.game.rules)

    @property
    def is_logged_in(self) -> bool:
        return bool((session := self.session) and session.account)

    @cached_property
    def step(self) -> Step:
        return self.step_if_due(self.due)

    def step_if_due(self, due: Sequence[Item]) -> Step:
        return with_the_board(next_step(self.mail, due), self.mail, due, self.proposals, self.session)


def read_situation(book: Book, now: datetime | None = None) -> Situation:
    return situation_of(book.read(), book.path, now)


def situation_of(sheets: Sheets, path: Path, now: datetime | None = None) -> Situation:
    """The game is played once, and again only if something beside its own sheets has a bearing on it."""
    game = assess(sheets, Beside(path), now)
    if carried := carried_record(game):
        game = assess(sheets, Beside(path, carried), game.verdict.now)
    if outside := [*paste_findings(game), *record_findings(game), *older_copy_findings(game)]:
        game = assess(sheets, game.around, game.verdict.now, outside)
    return Situation(*(getattr(game, field.name) for field in fields(game)))
