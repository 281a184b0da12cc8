"""Importing: forum pages, pasted text and a vote machine's record become rows of 投票 and 报道."""

from .._forum.bookmarklet import BOOKMARKLET_NAME, bookmarklet
from .._forum.material import Material, decoded
from .rows.ballot_plan import EarlierRoundError, plan_ballots
from .rows.floors_read import FloorsRead
from .rows.lasting_doubts import doubt_edits
from .rows.plan import Fate, Plan, Read, ReportItem
from .rows.sign_up_plan import plan_sign_ups
from .sources.gathering import Origin, from_origins, from_what_is_at_hand
from .sources.pasted_cells import Paste, from_paste
from .sources.source_files import file_bytes, from_file

__all__ = [
    "BOOKMARKLET_NAME",
    "EarlierRoundError",
    "Fate",
    "FloorsRead",
    "Material",
    "Origin",
    "Paste",
    "Plan",
    "Read",
    "ReportItem",
    "bookmarklet",
    "decoded",
    "doubt_edits",
    "file_bytes",
    "from_file",
    "from_origins",
    "from_paste",
    "from_what_is_at_hand",
    "plan_ballots",
    "plan_sign_ups",
]
