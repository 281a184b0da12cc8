"""Checks a forum post of 诗 against 平水韵, and of 词 against a tune book and 词林正韵."""

from ._books import TuneBook
from ._check import check_post
from ._model import Aside, Doubt, Fault, Kind, Poem, Report, Standard

__all__ = ["Aside", "Doubt", "Fault", "Kind", "Poem", "Report", "Standard", "TuneBook", "check_post"]
