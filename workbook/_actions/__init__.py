"""What the referee can do. A button and its command call the same action, which reads once and writes once."""

from .closing import adjust_schedule, reopen, resolve
from .dealing import draw
from .deciding import accept_ruling, acknowledge
from .exporting import export_review
from .importing import import_ballots, import_either, import_sign_ups
from .merging import compare, merge
from .outcome import Confirm, HeldBook, Outcome
from .sending import copy_next_post, mark_sent, undo_sent
from .viewing import check, pages_of, preview, recompute

__all__ = [
    "Confirm",
    "HeldBook",
    "Outcome",
    "accept_ruling",
    "acknowledge",
    "adjust_schedule",
    "check",
    "compare",
    "copy_next_post",
    "draw",
    "export_review",
    "import_ballots",
    "import_either",
    "import_sign_ups",
    "mark_sent",
    "merge",
    "pages_of",
    "preview",
    "recompute",
    "reopen",
    "resolve",
    "undo_sent",
]
