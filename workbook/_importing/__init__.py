"""Importing: forum pages, pasted text and a vote machine's record become rows of 投票 and 报道."""

from .ballots import plan_ballots
from .files import from_file
from .material import Material
from .paste import Paste, from_paste
from .plan import Difference, Fate, Line, Plan
from .sign_ups import plan_sign_ups

__all__ = [
    "Difference",
    "Fate",
    "Line",
    "Material",
    "Paste",
    "Plan",
    "from_file",
    "from_paste",
    "plan_ballots",
    "plan_sign_ups",
]
