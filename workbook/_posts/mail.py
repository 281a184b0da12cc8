"""Every post and message that the game has produced, each with its state."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial

from ...engine._play.public_view import PublicGame, public_view
from .._forum.bbcode import Part
from .._sheets.assessment import Assessment
from .._sheets.schema import BALLOTS
from .announcements import Announcer
from .corrections import Corrector
from .draft import Draft, Key, Trait
from .notices import Notifier
from .programme import programme_drafts
from .rule_sentences import how_to_vote
from .sent_log import Mark, read_sent_log
from .timing import State, Timing
from .wording import Wording

_SMALLEST_POST = 1000  # bytes


class Mail:
    """The public half and the private half are made apart, so that 公告 never touches the second."""

    def __init__(self, assessment: Assessment) -> None:
        game = assessment.verdict.game
        self.assessment, self.timing = assessment, Timing(assessment)
        self.log = read_sent_log(assessment.reading)
        self._wording = Wording(assessment.wording, game.rules.edition)

    @cached_property
    def public(self) -> list[tuple[Draft, State]]:
        verdict, view = self.assessment.verdict, _publishable(self.assessment)
        rules = verdict.game.rules
        proof = rules.proof if verdict.ending else ""
        announcer = Announcer(self._wording, partial(how_to_vote, rules), rules.makeup_length, proof)
        drafts = (*programme_drafts(self.assessment, self._wording, self.log), *announcer.drafts(view))
        return self._with_states(drafts, (mark for mark in self.log.told.values() if not mark.to), view)

    @cached_property
    def private(self) -> list[tuple[Draft, State]]:
        drafts = Notifier(self.assessment.verdict, self._wording).drafts()
        return self._with_states(drafts, (mark for mark in self.log.told.values() if mark.to), PublicGame((), None))

    def parts(self, draft: Draft) -> list[Part]:
        return draft.parts(max(self.assessment.verdict.game.rules.post_bytes, _SMALLEST_POST))

    def _with_states(self, made: Iterable[Draft], told: Iterable[Mark], view: PublicGame) -> list[tuple[Draft, State]]:
        drafts = {draft.key: draft for draft in made}
        sound = (mark for mark in told if not self._is_in_doubt(mark.key))
        verdict = self.assessment.verdict
        holder = partial(verdict.game.players.name_in, len(verdict.rounds))
        corrections = list(
            Corrector(self._wording, self.log, view, self.timing.was_mistake, holder).drafts(sound, drafts)
        )
        mended = {correction.becomes for correction in corrections if correction.becomes != correction.corrects}
        states = [(correction, State.DUE) for correction in corrections]
        for key, draft in drafts.items():
            if self.log.has(key) or key in mended:
                states.append((draft, State.SENT))
            elif not draft.idle:
                states.append((draft, self.timing.state(key)))
        return states

    def _is_in_doubt(self, key: Key) -> bool:
        """An error, or a roster with no roles, may be all that makes the post read differently."""
        errors = self.assessment.errors
        if not self.assessment.verdict.rounds and not key.has(Trait.BEFORE_THE_DRAW):
            return True
        return bool(errors if key.has(Trait.OF_THE_SET_UP) else self.assessment.errors_in(key.round))


def _publishable(assessment: Assessment) -> PublicGame:
    """Withhold what an error may have made wrong. A bad ballot spoils only the count."""
    view = public_view(assessment.verdict)
    result = assessment.verdict.open_round
    if not result or not (errors := assessment.errors_in(result.round.number)):
        return view
    *closed, current = view.rounds
    if not result.round.closed and all(error.place.sheet == BALLOTS.name for error in errors):
        closed.append(replace(current, count=None))
    return view._replace(rounds=tuple(closed))
