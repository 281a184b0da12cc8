"""Checks a forum post of 诗 against 平水韵, and of 词 against a tune book and 词林正韵."""

from ._checker import check_post
from ._poem import Aside, Doubt, Fault, Kind, Poem
from ._report import Report
from ._standard import Standard
from ._tunebooks.tune_book import TuneBook

__all__ = ["Aside", "Doubt", "Fault", "Kind", "Poem", "Report", "Standard", "TuneBook", "check_post"]
