"""What the first page of a game shows, picked from its situation."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cached_property

from ...engine._advice.early_drafts import early_drafts
from ...engine._advice.forecast import Forecast, forecast
from ...engine._advice.todo import tasks
from ...engine._model.findings import Finding, Level, Place
from ...engine._model.records import KillPost
from ...engine._model.rules import Rules
from ...engine._model.verdict import RoundResult, Task
from ...workbook._actions.mending import mends
from ...workbook._errors import UnusableError
from ...workbook._forum.addresses import thread_id
from ...workbook._importing.planning import pasted_plan
from ...workbook._pages.home_page import described
from ...workbook._pages.parts import head_count
from ...workbook._posts.outbox import Item, outbox
from ...workbook._posts.parcels import Parcel, parcels_of
from ...workbook._sheets.adding_roles import ready_role_names
from ...workbook._sheets.paste_sheet import has_paste
from ...workbook._sheets.readers.idle_roles import ready_made
from ...workbook._situation.next_step import read_so_far
from ...workbook._situation.opening_steps import absentees, has_begun, seat_count
from ...workbook._situation.reminders import reasons_to_stop, reminders
from ...workbook._situation.situation import Situation
from ...workbook._situation.step import Do, Step
from .forms import CELL
from .open_game import digest


@dataclass(frozen=True)
class Tonight:
    situation: Situation
    copied: Collection[str] = ()  # the ids of posts whose marking as sent still waits for the file

    @property
    def result(self) -> RoundResult | None:
        return self.situation.verdict.open_round

    @property
    def last_closed(self) -> RoundResult | None:
        return next(reversed(self.situation.verdict.closed_rounds), None)

    @property
    def alive(self) -> str:
        verdict = self.situation.verdict
        return head_count(verdict.game, self.result.before.alive if self.result else verdict.rounds[-1].after.alive)

    @property
    def seats(self) -> int:
        return seat_count(self.situation)

    @property
    def absent(self) -> list[str]:
        return absentees(self.situation)

    @property
    def has_begun(self) -> bool:
        return has_begun(self.situation)

    @property
    def ready_roles(self) -> list[str]:
        """Those that the game does not have."""
        return [name for name in ready_role_names() if name not in map(ready_made, self.situation.verdict.game.roles)]

    @property
    def hidden_floor(self) -> Place | None:
        """Where the floor of a hidden role is set, in a game that has one."""
        game = self.situation.verdict.game
        return game.rules.place(Rules.hidden_bomb_floor) if any(role.disguise for role in game.roles) else None

    @property
    def has_paste(self) -> bool:
        return has_paste(self.situation.sheets)

    @property
    def import_round(self) -> int | None:
        """That of the ballots which wait on 粘贴, or else the open one."""
        number = self.situation.round_of_the_paste or (self.result.round.number if self.result else None)
        with suppress(UnusableError):
            if plan := pasted_plan(self.situation, number):
                return plan.round or number
        return number

    @cached_property
    def step(self) -> Step:
        return self.situation.step_if_due(self.due) if self.copied else self.situation.step

    def read_so_far(self, result: RoundResult) -> str:
        return read_so_far(self.situation.verdict, result)

    @property
    def warnings(self) -> list[Finding]:
        found = (finding for finding in self.situation.findings if finding.level is Level.WARNING)
        return [finding for finding in found if not (finding.critical or self.situation.is_settled(finding))]

    def mends(self, finding: Finding) -> list[dict[str, str]]:
        """For each value that the finding's cell may have been meant to hold, the fields that put it there."""
        return [
            {"label": mend.label, "sheet": mend.sheet, "mark": mend.mark}
            | {CELL + heading: text for heading, text in mend.cells.items()}
            for mend in mends(self.situation, finding)
        ]

    @cached_property
    def due(self) -> list[Item]:
        return [item for item in self.situation.due if item.id not in self.copied]

    @cached_property
    def sent(self) -> list[Item]:
        return [item for item in reversed(outbox(self.situation.mail)) if item.sent]

    @cached_property
    def parcels(self) -> dict[str, Parcel]:
        return {parcel.first.id: parcel for parcel in parcels_of(self.situation.mail, self.due)}

    @property
    def letters(self) -> list[Item]:
        """What is due, with equal notices as one."""
        return [self.as_one(parcel.first) for parcel in self.parcels.values()]

    def as_one(self, item: Item) -> Item:
        return replace(item, to=self.parcels[item.id].readers)

    def as_copied(self, item: Item) -> dict[str, str]:
        return {"id": " ".join(self.parcels[item.id].marks), "copied": digest(item.text)}

    def editor(self, item: Item) -> str:
        """The board's own form with the post in it, for a referee who is not logged in."""
        session, followed = self.situation.session, self.parcels[item.id].follows
        if item.to or not session or session.account or (followed and not followed.link):
            return ""
        return session.section.editor(item.bbcode, thread_id(followed.link) if followed else None)

    def remarks(self, item: Item) -> list[dict[str, str]]:
        """The page asks about the urgent ones before it copies, and shows the others afterwards."""
        mail = self.situation.mail
        return [asdict(remark) for remark in (*reasons_to_stop(mail, item), *reminders(mail, item))]

    @cached_property
    def tasks(self) -> list[Task]:
        return sorted(tasks(self.situation.verdict), key=lambda task: task.due or datetime.max)

    @cached_property
    def forecast(self) -> Forecast | None:
        """Only when it proposes a change that may be made now."""
        ahead = None if self.situation.errors or self.step.do is Do.POSTPONE else forecast(self.situation.verdict)
        return ahead if ahead and ahead.proposal and self.situation.verdict.between_rounds else None

    def proposed_rounds(self, ahead: Forecast) -> Iterator[str]:
        return (f"第{round.number}轮{described(round)}" for round in ahead.proposal if round not in ahead.plan)

    @property
    def early_drafts(self) -> list[KillPost]:
        return early_drafts(self.situation.verdict)

    def awaited(self, post: KillPost) -> str:
        """The form for the text that a post still owes, overdue or not."""
        must_rewrite = post.complained and self.situation.verdict.game.rules.allows_rewrites
        if (must_rewrite or post.refused) and not post.rewrite:
            return "rewrite"
        return "makeup" if post.iou and not post.makeup else ""
