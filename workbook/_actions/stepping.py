"""下一步: doing the next step, or leading to its cell."""

from collections.abc import Mapping
from functools import partial

from .._situation.situation import Situation
from .._situation.step import Do
from .closing import read_and_resolve
from .dealing import draw
from .deciding import confirm_revival
from .exporting import export_review
from .importing import import_ballots, import_sign_ups
from .outcome import Action, Asking, Outcome
from .reclosing import resolve_again
from .rescheduling import adjust_schedule
from .sending import copy_next_post

STEP_ACTIONS: Mapping[Do, Action] = {
    Do.ROSTER: partial(import_sign_ups, or_clipboard=True),
    Do.DRAW: draw,
    Do.SEND: copy_next_post,
    Do.CONFIRM: confirm_revival,
    Do.IMPORT: partial(import_ballots, or_clipboard=True),
    Do.CLOSE: read_and_resolve,
    Do.CLOSE_AGAIN: resolve_again,
    Do.POSTPONE: adjust_schedule,
    Do.EXTEND: adjust_schedule,
    Do.EXPORT: export_review,
}


def take_step(situation: Situation) -> Outcome | Asking:
    step = situation.step
    if action := STEP_ACTIONS.get(step.do):
        return action(situation)
    return Outcome(situation, step.text, step.place)
