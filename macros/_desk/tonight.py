"""What the first page of a game shows, picked from its assessment."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from ...engine._advice.forecast import Forecast, forecast
from ...engine._advice.todo import tasks, unconfirmed_failures
from ...engine._model.findings import Finding, Level, Place
from ...engine._model.records import Channel, KillPost
from ...engine._model.rules import Rules
from ...engine._model.verdict import RoundResult, Task
from ...engine._play.quotas import allowances
from ...workbook._actions.importing import pasted_plan
from ...workbook._actions.mending import mends
from ...workbook._errors import UnusableError
from ...workbook._pages.home_page import described
from ...workbook._pages.parts import head_count
from ...workbook._posts.draft import Genre
from ...workbook._posts.outbox import Item, cautions, outbox
from ...workbook._sheets.assessment import Assessment
from ...workbook._sheets.filled_rows import records
from ...workbook._sheets.grid import cell_address
from ...workbook._sheets.paste_sheet import has_paste
from ...workbook._sheets.schema import PASTE, POSTS, YES
from .forms import CELL
from .open_game import digest


@dataclass(frozen=True)
class Tonight:
    assessment: Assessment
    imported_at: datetime | None  # when ballots were last imported on this desk
    copied: Collection[str] = ()  # the ids of posts whose marking as sent still waits for the file

    @property
    def result(self) -> RoundResult | None:
        return self.assessment.verdict.open_round

    @property
    def last_closed(self) -> RoundResult | None:
        return next(reversed(self.assessment.verdict.closed_rounds), None)

    @property
    def alive(self) -> str:
        verdict = self.assessment.verdict
        return head_count(verdict.game, self.result.before.alive if self.result else verdict.rounds[-1].after.alive)

    @property
    def seats(self) -> int:
        return sum(role.count for role in self.assessment.verdict.game.roles)

    @property
    def hidden_floor(self) -> Place | None:
        """Where the floor of a hidden role is set, in a game that has one."""
        game = self.assessment.verdict.game
        return game.rules.place(Rules.hidden_bomb_floor) if any(role.disguise for role in game.roles) else None

    @property
    def has_paste(self) -> bool:
        return has_paste(self.assessment.sheets)

    @property
    def import_round(self) -> int | None:
        """That of the ballots which wait on 粘贴, or else the open one."""
        waiting = next((error.round for error in self.assessment.errors if error.place.sheet == PASTE.name), None)
        number = waiting or (self.result.round.number if self.result else None)
        with suppress(UnusableError):
            if plan := pasted_plan(self.assessment, number):
                return plan.round or number
        return number

    @cached_property
    def next_step(self) -> str:
        """The name of the one thing to do now. The template has the words and the button for each."""
        assessment, result = self.assessment, self.result
        if self.has_paste and any(error.place.sheet == PASTE.name for error in assessment.errors):
            return "import"
        if assessment.errors:
            return "mend"
        vote_is_over = result and assessment.verdict.now >= result.round.deadline and not self._result_is_unsent
        if result and vote_is_over and self._awaits_ballots(result):  # the ballots may answer a critical finding
            return "import"
        if assessment.critical:
            return "mend"
        if vote_is_over:
            return "close"
        if not assessment.reading.roster.dealt:
            return "draw" if len(assessment.reading.roster.players) >= self.seats else "roster"
        if self.due:
            return "send"
        if not result:
            return "export" if assessment.verdict.ending else "extend"
        if result.ending and not result.count:  # the posts have decided the game, so no vote is held
            return "close"
        if any(unconfirmed_failures(assessment.verdict)):
            return "confirm"
        return "posts" if self._targets_missing(result) else "wait"

    @property
    def _result_is_unsent(self) -> bool:
        return not self.assessment.verdict.under_way and any(item.key.genre is Genre.RESULT for item in self.due)

    def _awaits_ballots(self, result: RoundResult) -> bool:
        """An import from before the deadline may lack the last ballots, even if everyone has one."""
        if not result.count:
            return False
        return self.imported_at < result.round.deadline if self.imported_at else bool(result.unexcused)

    def _targets_missing(self, result: RoundResult) -> bool:
        if any(ballot.channel is not Channel.PROXY for ballot in result.ballots):
            return False
        posts = (judged.post for judged in result.posts)
        return any(each.owed for each in allowances(self.assessment.verdict.game, result.round, result.before, posts))

    @property
    def alarms(self) -> tuple[Finding, ...]:
        return (*self.assessment.errors, *self.assessment.critical)

    @property
    def warnings(self) -> list[Finding]:
        found = (finding for finding in self.assessment.findings if finding.level is Level.WARNING)
        return [finding for finding in found if not (finding.critical or self.assessment.is_settled(finding))]

    def mends(self, finding: Finding) -> list[dict[str, str]]:
        """For each value that the finding's cell may have been meant to hold, the fields that put it there."""
        return [
            {"label": mend.label, "sheet": mend.sheet, "mark": mend.mark}
            | {CELL + heading: text for heading, text in mend.cells.items()}
            for mend in mends(self.assessment, finding)
        ]

    @cached_property
    def _outbox(self) -> list[Item]:
        return outbox(self.assessment)

    @property
    def due(self) -> list[Item]:
        return [item for item in self._outbox if not (item.sent or item.id in self.copied)]

    @property
    def sent(self) -> list[Item]:
        return [item for item in reversed(self._outbox) if item.sent]

    @staticmethod
    def as_copied(item: Item) -> dict[str, str]:
        return {"id": item.id, "copied": digest(item.text)}

    def cautions(self, item: Item) -> list[str]:
        return cautions(self.assessment, item)

    @cached_property
    def tasks(self) -> list[Task]:
        return sorted(tasks(self.assessment.verdict), key=lambda task: task.due or datetime.max)

    @cached_property
    def forecast(self) -> Forecast | None:
        """Only when it proposes a change that may be made now."""
        ahead = None if self.assessment.errors else forecast(self.assessment.verdict)
        return ahead if ahead and ahead.proposal and not self.assessment.verdict.under_way else None

    def proposed_rounds(self, ahead: Forecast) -> Iterator[str]:
        return (f"第{round.number}轮{described(round)}" for round in ahead.proposal if round not in ahead.plan)

    @staticmethod
    def awaited(post: KillPost) -> str:
        """The form for the text that a post still owes, overdue or not."""
        if (post.complained or post.refused) and not post.rewrite:
            return "rewrite"
        return "makeup" if post.iou and not post.makeup else ""

    def revival(self, task: Task) -> dict[str, str]:
        """The fields that confirm the revival which the task is about."""
        row = cell_address(task.place.cell or "A0")[0]
        mark = next(record.mark for record in records(self.assessment.sheets, POSTS) if record.row == row)
        return {"sheet": POSTS.name, "mark": mark, f"{CELL}确认复活": YES}
