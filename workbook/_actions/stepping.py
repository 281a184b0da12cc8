"""下一步: doing the next step, or leading to its cell."""

from collections.abc import Mapping
from functools import partial

from .._situation.situation import Situation
from .._situation.step import Do
from .attendant import NOBODY, Attendant
from .closing import read_and_resolve
from .dealing import draw, redraw
from .deciding import confirm_revival
from .exporting import export_review
from .going_back import recover
from .importing import import_ballots, import_sign_ups
from .inbox import offer, read_inbox
from .outcome import Action, Asking, Outcome
from .posting import send
from .reclosing import resolve_again
from .rescheduling import adjust_schedule
from .sending import copy_next_post
from .setting_up import add_role, drop_players

STEP_ACTIONS: Mapping[Do, Action] = {
    Do.RECOVER: recover,
    Do.ROSTER: partial(import_sign_ups, or_clipboard=True),
    Do.ABSENT: drop_players,
    Do.ROLE: add_role,
    Do.DRAW: partial(draw, adjust=True),
    Do.REDRAW: partial(redraw, adjust=True),
    Do.SEND: copy_next_post,
    Do.CONFIRM: confirm_revival,
    Do.IMPORT: partial(import_ballots, or_clipboard=True),
    Do.CLOSE_AGAIN: resolve_again,
    Do.POSTPONE: adjust_schedule,
    Do.EXTEND: adjust_schedule,
    Do.EXPORT: export_review,
}


def take_step(situation: Situation, attendant: Attendant = NOBODY) -> Outcome | Asking:
    step = situation.step
    if step.do is Do.CLOSE:
        return read_and_resolve(situation, attendant, and_send=True)
    if step.do is Do.SEND and step.by_board:
        return send(situation, attendant=attendant)
    if step.by_board:
        return read_inbox(situation, attendant=attendant)
    if step.do is Do.INBOX:
        return offer(situation, attendant)
    if action := STEP_ACTIONS.get(step.do):
        return action(situation)
    return Outcome(situation, step.text, step.place)
