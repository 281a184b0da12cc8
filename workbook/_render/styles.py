"""The named looks of output cells. Every writer draws from this one table."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import Literal

FONT = "微软雅黑"

INK = "22272E"
GREY = "6A737D"
LINE = "D5D9DE"
NAVY = "2B3A55"
RED = "B3261E"
AMBER = "8A5A00"
GREEN = "1E6B43"
BLUE = "1F5FA8"
WHITE = "FFFFFF"


@dataclass(frozen=True, slots=True)
class Look:
    """Every look wraps its text and centres it vertically."""

    size: float = 10.5
    bold: bool = False
    color: str = INK
    fill: str | None = None
    align: Literal["left", "center", "right"] = "left"
    ruled: bool = False  # a thin LINE-coloured border on all four sides
    underline: bool = False

    @property
    def indented(self) -> bool:
        """Text keeps clear of a border or the edge of a fill."""
        return self.align != "center" and (self.ruled or self.fill is not None)


_CELL = Look(ruled=True)
_MID = replace(_CELL, align="center")


class Style(Enum):
    """Members with equal looks would be aliases of one another, so each look stands once."""

    TITLE = Look(size=18, bold=True, color=NAVY)
    BAND = Look(size=13, bold=True, color=WHITE, fill=NAVY)
    BAND_OPEN = Look(size=13, bold=True, color=WHITE, fill=AMBER)
    BAND_ALERT = Look(size=13, bold=True, color=WHITE, fill=RED)
    BAND_GOOD = Look(size=13, bold=True, color=WHITE, fill=GREEN)
    SECTION = Look(size=11.5, bold=True, color=NAVY)
    TEXT = Look()
    LINE_TO_COPY = Look(fill="FAFAF7")
    NOTE = Look(size=9.5, color=GREY)

    HEAD = replace(_MID, bold=True, color=NAVY, fill="E6EAF0")
    CELL = _CELL
    MID = _MID
    NAME = replace(_MID, bold=True)
    SMALL = replace(_MID, size=9, color=GREY)
    FADED = replace(_MID, color=GREY, fill="F1F2F4")
    LINK = replace(_MID, color=BLUE, underline=True)
    BLACK = replace(_MID, color=WHITE, fill="3A3F47")

    BAD = replace(_MID, bold=True, color=RED, fill="FCE9E7")
    BAD_TEXT = replace(_CELL, color=RED, fill="FCE9E7")
    WARN = replace(_MID, bold=True, color=AMBER, fill="FFF4D6")
    WARN_TEXT = replace(_CELL, color=AMBER, fill="FFF4D6")
    STEP = replace(_CELL, size=11, bold=True, color=NAVY, fill="E7F0FA")
    GOOD = replace(_MID, bold=True, color=GREEN, fill="E5F4EA")
    GOOD_TEXT = replace(_CELL, color=GREEN, fill="E5F4EA")
    COOL = replace(_MID, color=BLUE, fill="E7F0FA")
    BAR_LEFT = replace(_CELL, align="right", bold=True)
    BAR_RIGHT = replace(_CELL, color=BLUE, bold=True)
