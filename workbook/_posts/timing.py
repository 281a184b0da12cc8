"""When a post that has not been sent is due, when it must wait, and when its time has passed."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property

from ...engine._model.phrasing import listed, when
from ...engine._model.records import Channel
from ...engine._play.quotas import allowances
from .._sheets.archive import ANNOUNCE_ITEM, OUTCOME, RESULT
from .._sheets.assessment import Assessment
from .draft import Genre, Key
from .sent_log import Mark

_WITH_A_RESULT = (Genre.RESULT, Genre.FINALE, Genre.UNION)
_BEFORE_PLAY = (Genre.OPENING, Genre.ROLE, Genre.SIGN_UP)
_SNAPSHOTS = (Genre.COUNT, Genre.ROLL_CALL, Genre.SIGN_UP_COMPLAINT, Genre.SCHEDULE)  # true when they were sent
_KEPT_AFTER_ITS_ROUND = (*_WITH_A_RESULT, *_BEFORE_PLAY, Genre.KILL)
_HEAD_START = timedelta(minutes=30)  # before the first round opens
_PATIENCE = timedelta(hours=1)  # after a result, for kill posts that may never come


class State(StrEnum):
    DUE = "该发了"
    WAITING = "暂不发"
    SENT = "已发"
    PAST = "已过"  # never marked, and it counts as sent


@dataclass(frozen=True)
class Timing:
    assessment: Assessment

    def state(self, key: Key) -> State:
        if self._is_past(key):
            return State.PAST
        return State.WAITING if self.reason_to_wait(key) else State.DUE

    def _is_past(self, key: Key) -> bool:
        if key.genre in _WITH_A_RESULT:
            return key.round < self._closed or key.round not in self.results_to_announce
        if key.genre in (*_BEFORE_PLAY, Genre.REQUEST) and key.round in self._voting:
            return True
        return key.round in self._once_closed

    def reason_to_wait(self, key: Key) -> str:
        verdict = self.assessment.verdict
        if key.genre is Genre.COUNT:
            return "票况想发才发"
        if key.genre in _BEFORE_PLAY and not verdict.rounds:
            return "还没有分配身份"
        if key.genre not in (Genre.KILL, Genre.VOTE) or key.round in self._voting:
            return ""
        opens = verdict.game.rounds[0].opens
        if key.round == 1 and verdict.now < opens - _HEAD_START:
            return f"第1轮 {when(opens)} 才开始"
        if key.genre is Genre.VOTE and self.missing_posts and verdict.now <= self._posts_given_up(key.round):
            return self.missing_posts
        return ""

    def was_mistake(self, mark: Mark) -> bool:
        """A post that was sent has no draft any more: say whether that is because it should never have gone out."""
        verdict, key = self.assessment.verdict, mark.key
        if key.genre in _SNAPSHOTS or (key.genre is Genre.REVIVAL and verdict.now < mark.time):
            return False
        if key.round <= self._closed:
            return key.genre in _KEPT_AFTER_ITS_ROUND
        if key.round > len(verdict.rounds):  # either the game ended before it, or an earlier round is reopened
            return bool(verdict.ending) and key.genre in _WITH_A_RESULT
        return key.genre not in _WITH_A_RESULT  # those wait until the round is closed again

    @cached_property
    def missing_posts(self) -> str:
        verdict = self.assessment.verdict
        if not (result := verdict.open_round):
            return ""
        quotas = allowances(verdict.game, result.round, result.before, (judged.post for judged in result.posts))
        missing = listed(f"{each.quota} {each.unused} 篇" for each in quotas if each.unused)
        return missing and f"「杀帖」表里还差{missing}"

    def _posts_given_up(self, number: int) -> datetime:
        verdict = self.assessment.verdict
        posted = verdict.game.rounds[number - 2].result_posted if number > 1 else None
        if not posted:
            return datetime.max
        limit = verdict.game.targets_due(verdict.game.rounds[number - 1])
        some_are_in = any(post.round == number for post in verdict.game.posts)
        return limit if limit and some_are_in else max(posted + _PATIENCE, limit or posted)

    @cached_property
    def results_to_announce(self) -> set[int]:
        """The rounds closed by a version that keeps an outbox. An older one's results count as sent."""
        archive = self.assessment.reading.archive
        notes = (*archive.on_sheet, *archive.waiting, *self.assessment.notes_due())
        return {note.round for note in notes if (note.item, note.content) == (ANNOUNCE_ITEM, RESULT)}

    @cached_property
    def _closed(self) -> int:
        return len(self.assessment.verdict.closed_rounds)

    @cached_property
    def _once_closed(self) -> set[int]:
        """The rounds that have been closed, even if an error now holds them up or they have been reopened."""
        reading = self.assessment.reading
        on_record = {note.round for note in reading.archive.on_sheet if note.item in OUTCOME}
        return on_record | {round.number for round in reading.schedule.rounds if round.closed}

    @cached_property
    def _voting(self) -> set[int]:
        """The rounds in which players have voted for themselves, so that the thread must be up."""
        return {ballot.round for ballot in self.assessment.verdict.game.ballots if ballot.channel is not Channel.PROXY}
