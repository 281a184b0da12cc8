"""When a post that has not been sent is due, when it must wait, and when its time has passed."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property

from ...engine._model.phrasing import listed, when
from ...engine._model.records import Channel
from ...engine._play.quotas import Allowance, allowances
from .._journal.entries import ToAnnounce
from .._sheets.assessment import Assessment
from .draft import Genre, Key, Trait
from .sent_log import Mark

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
        if key.has(Trait.WITH_A_RESULT):
            return key.round < self._closed or key.round not in self.results_to_announce
        if key.genre is Genre.ANSWER:
            return key.round < self._closed
        if key.genre is Genre.SIGN_UP and self.assessment.verdict.game.sign_ups:
            return True
        precedes_the_vote = key.has(Trait.BEFORE_PLAY) or key.genre is Genre.REQUEST
        if precedes_the_vote and key.round in self._voting:
            return True
        return key.round in self._once_closed

    def reason_to_wait(self, key: Key) -> str:
        verdict = self.assessment.verdict
        if key.genre is Genre.COUNT:
            return "票况想发才发"
        if key.has(Trait.NEEDS_THE_DRAW) and not verdict.rounds:
            return "还没有分配身份"
        opens_the_round = key.has(Trait.WAITS_FOR_SAVES) or key.genre is Genre.VOTE
        if not opens_the_round or key.round in self._voting:
            return ""
        opens = verdict.game.rounds[0].opens
        if key.round == 1 and verdict.now < opens - _HEAD_START:
            return f"第1轮 {when(opens)} 才开始"
        missing = self.missing_posts(key.genre)
        return missing if missing and verdict.now <= self._posts_given_up(key.round) else ""

    def was_mistake(self, mark: Mark) -> bool:
        """A post that was sent has no draft any more: say whether that is because it should never have gone out."""
        verdict, key = self.assessment.verdict, mark.key
        if key.has(Trait.SNAPSHOT) or (key.has(Trait.BY_THE_CLOCK) and verdict.now < mark.time):
            return False
        if key.round <= self._closed:
            return key.has(Trait.LASTING)
        if key.round > max(len(verdict.rounds), 1):  # either the game ended before it, or an earlier round is reopened
            return bool(verdict.ending) and key.has(Trait.WITH_A_RESULT)
        return not key.has(Trait.WITH_A_RESULT)  # those wait until the round is closed again

    def missing_posts(self, genre: Genre) -> str:
        """Those that the genre waits for. A kill post waits for a save, which may spare its bomb from being shown."""
        saves = [each for each in self._owed if each.verb and Trait.WAITS_FOR_SAVES in genre.traits]
        awaited = self._owed if genre is Genre.VOTE else saves
        missing = listed(f"{each.quota} {each.owed} 篇" for each in awaited)
        return missing and f"「杀帖」表里还差{missing}"

    @cached_property
    def _owed(self) -> list[Allowance]:
        """The open round's quotas that still lack a public post."""
        verdict = self.assessment.verdict
        if not (result := verdict.open_round):
            return []
        quotas = allowances(verdict.game, result.round, result.before, (judged.post for judged in result.posts))
        return [each for each in quotas if each.owed and not verdict.game.players[each.writers[0]].role.posts_in_secret]

    def _posts_given_up(self, number: int) -> datetime:
        verdict = self.assessment.verdict
        posted = verdict.game.rounds[number - 2].result_posted if number > 1 else None
        if not posted:
            return datetime.max
        limit = verdict.game.targets_due(verdict.game.rounds[number - 1])
        authors = (verdict.game.players[post.author] for post in verdict.game.posts if post.round == number)
        some_are_in = any(not author.role.posts_in_secret for author in authors)
        return limit if limit and some_are_in else max(posted + _PATIENCE, limit or posted)

    @cached_property
    def results_to_announce(self) -> set[int]:
        """The rounds closed by a version that keeps an outbox. An older one's results count as sent."""
        entries = (*self.assessment.reading.journal.entries, *self.assessment.entries_due)
        return {each.round for each in entries if isinstance(each, ToAnnounce) and each.text == ToAnnounce.RESULT}

    @cached_property
    def _closed(self) -> int:
        return len(self.assessment.verdict.closed_rounds)

    @cached_property
    def _once_closed(self) -> set[int]:
        """The rounds that have been closed, even if an error now holds them up or they have been reopened."""
        reading = self.assessment.reading
        return reading.journal.ever_closed | {round.number for round in reading.schedule.rounds if round.closed}

    @cached_property
    def _voting(self) -> set[int]:
        """The rounds in which players have voted for themselves, so that the thread must be up."""
        return {ballot.round for ballot in self.assessment.verdict.game.ballots if ballot.channel is not Channel.PROXY}
