"""What the referee can do. An action takes a situation and gives edits, or a question; `perform` writes them."""

from .closing import read_and_resolve, reopen, resolve
from .dealing import draw, redraw
from .deciding import accept_ruling, acknowledge
from .exporting import export_calendar, export_review
from .importing import import_ballots, import_either, import_sign_ups
from .inbox import read_inbox
from .merging import compare, merge
from .outcome import Action, Asking, Outcome
from .performing import follow, perform
from .posting import send
from .reclosing import resolve_again
from .rescheduling import adjust_schedule
from .sending import copy_next_post, mark_sent, undo_sent
from .setting_up import add_players, add_role, drop_players, postpone
from .stepping import take_step
from .viewing import check, pages_of, preview, recompute

__all__ = [
    "Action",
    "Asking",
    "Outcome",
    "accept_ruling",
    "acknowledge",
    "add_players",
    "add_role",
    "adjust_schedule",
    "check",
    "compare",
    "copy_next_post",
    "draw",
    "drop_players",
    "export_calendar",
    "export_review",
    "follow",
    "import_ballots",
    "import_either",
    "import_sign_ups",
    "mark_sent",
    "merge",
    "pages_of",
    "perform",
    "postpone",
    "preview",
    "read_and_resolve",
    "read_inbox",
    "recompute",
    "redraw",
    "reopen",
    "resolve",
    "resolve_again",
    "send",
    "take_step",
    "undo_sent",
]
