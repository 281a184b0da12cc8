"""What an action gives for a situation: the edits that it would make, or first a question."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ...engine._model.findings import Level, Place
from .._journal.entries import ArchiveLost, JournalEntry, Reopened
from .._render.page import Page
from .._sheets.archiving import archive_edits
from .._sheets.assessment import Assessment
from .._sheets.grid import Edit, edited
from .._sheets.schema import CHECKS, HOME
from .._situation.record_findings import lacks_archive
from .._situation.remarks import Question, Remark
from .._situation.situation import Situation, situation_of

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome:
    situation: Situation  # as it is with the edits
    message: str = ""  # for the referee; 首页 shows it too
    place: Place = Place(HOME)  # to bring to the front  # noqa: RUF009 (it is frozen)
    edits: Sequence[Edit] = ()
    done: bool = True  # False if the action was refused or declined
    remarks: Sequence[Remark] = ()
    pages: Sequence[Page] = ()  # besides those that every action redraws
    report: str = ""  # takes the message's place in a terminal, which has no sheet to look at
    obstacle: Situation | None = None  # what a refused action would have brought, where that is why it was refused
    then: "Callable[[Situation], Outcome | Asking | None] | None" = None  # what follows once this is written

    def saying(self, message: str, sheet: str = HOME, remarks: Iterable[Remark] = ()) -> "Outcome":
        return replace(self, message=message, place=Place(sheet), remarks=tuple(remarks))

    @property
    def text(self) -> str:
        return "\n".join((self.message, *map(str, self.remarks)))


@dataclass(frozen=True)
class Asking:
    question: Question
    answered: "Callable[[bool], Outcome | Asking]"


Action = Callable[[Situation], Outcome | Asking]


def applied(
    before: Situation, edits: Iterable[Edit] = (), entries: Sequence[JournalEntry] = (), *, on_record: bool = False
) -> Outcome:
    """A 重开 that was typed goes on record first, since the edits may overwrite it.

    `on_record` takes in the entries that wait beside the file, even if there are no others.
    """
    edits = list(edits)
    reopenings = [entry for entry in before.entries_due if isinstance(entry, Reopened) and entry not in entries]
    if entries or reopenings or on_record:
        edits += recording(before, (*reopenings, *entries))
    if not edits:
        return Outcome(before)
    after = situation_of(edited(before.sheets, edits), before.path, before.now)
    return Outcome(replace(after, origin=before.origin or before), edits=edits)


def recording(situation: Situation, entries: Sequence[JournalEntry]) -> list[Edit]:
    """The edits that put the entries on 存档, after those that waited beside the file."""
    notes = [*situation.reading.journal.waiting, *(entry.note(situation.now) for entry in entries)]
    if notes and lacks_archive(situation):
        notes.insert(0, ArchiveLost(1, "原来的「存档」表不见了，从这里重新记起").note(situation.now))
    return archive_edits(situation.sheets, notes)


def refuse(situation: Situation, message: str) -> Outcome:
    return Outcome(situation, message, Place(CHECKS if situation.errors else HOME), done=False)


def if_agreed(question: Question, outcome: Outcome, before: Situation, declined: str) -> Asking:
    return Asking(question, lambda yes: outcome if yes else refuse(before, declined))


def followed_by(result: Outcome | Asking, action: Action) -> Outcome | Asking:
    if isinstance(result, Asking):
        return Asking(result.question, lambda yes: followed_by(result.answered(yes), action))
    return replace(result, then=action)


def one_by_one(
    offers: Sequence[tuple[Question, T]], then: Callable[[Sequence[T]], Outcome], taken: Sequence[T] = ()
) -> Outcome | Asking:
    """Ask about each offer, and go on with those that were taken."""
    if not offers:
        return then(taken)
    (question, offer), *rest = offers
    return Asking(question, lambda yes: one_by_one(rest, then, (*taken, offer) if yes else taken))


def summary(assessment: Assessment) -> str:
    if assessment.errors:
        return f"有 {len(assessment.errors)} 处错误，请看「检查」表。"
    if assessment.critical:
        return critical_summary(assessment)
    fresh = sum(f.level is Level.WARNING and not assessment.is_settled(f) for f in assessment.findings)
    return f"没有错误，有 {fresh} 条提醒，见「检查」表。" if fresh else "没有错误。"


def critical_summary(assessment: Assessment) -> str:
    if assessment.drift:
        return "注意：已发布的结果被改动了，请看「检查」表。"
    return f"注意：有 {len(assessment.critical)} 处要紧的提醒，请看「检查」表。"
