"""The workbook, for scripts. Only the names listed here are public; docs/scripting.md describes them."""

from ._api import check, recompute, resolve
from ._errors import UnusableError
from ._results import Checked, Finding, Out, Result, Round, Tally, Vote

__all__ = [
    "Checked",
    "Finding",
    "Out",
    "Result",
    "Round",
    "Tally",
    "UnusableError",
    "Vote",
    "check",
    "recompute",
    "resolve",
]
