"""Importing: forum pages, pasted text and a vote machine's record become rows of 投票 and 报道."""

from .rows.ballot_plan import plan_ballots
from .rows.plan import Difference, Fate, Plan, ReportItem
from .rows.sign_up_plan import plan_sign_ups
from .sources.material import Material
from .sources.pasted_cells import Paste, from_paste
from .sources.source_files import decoded, file_bytes, from_file

__all__ = [
    "Difference",
    "Fate",
    "Material",
    "Paste",
    "Plan",
    "ReportItem",
    "decoded",
    "file_bytes",
    "from_file",
    "from_paste",
    "plan_ballots",
    "plan_sign_ups",
]
