"""The named looks of output cells. Every writer draws from this one table."""

from enum import Enum
from typing import Literal, NamedTuple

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


class Look(NamedTuple):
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
_MID = _CELL._replace(align="center")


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

    HEAD = _MID._replace(bold=True, color=NAVY, fill="E6EAF0")
    CELL = _CELL
    MID = _MID
    NAME = _MID._replace(bold=True)
    SMALL = _MID._replace(size=9, color=GREY)
    FADED = _MID._replace(color=GREY, fill="F1F2F4")
    LINK = _MID._replace(color=BLUE, underline=True)
    BLACK = _MID._replace(color=WHITE, fill="3A3F47")

    BAD = _MID._replace(bold=True, color=RED, fill="FCE9E7")
    BAD_TEXT = _CELL._replace(color=RED, fill="FCE9E7")
    WARN = _MID._replace(bold=True, color=AMBER, fill="FFF4D6")
    WARN_TEXT = _CELL._replace(color=AMBER, fill="FFF4D6")
    STEP = _CELL._replace(size=11, bold=True, color=NAVY, fill="E7F0FA")
    GOOD = _MID._replace(bold=True, color=GREEN, fill="E5F4EA")
    GOOD_TEXT = _CELL._replace(color=GREEN, fill="E5F4EA")
    COOL = _MID._replace(color=BLUE, fill="E7F0FA")
    BAR_LEFT = _CELL._replace(align="right", bold=True)
    BAR_RIGHT = _CELL._replace(color=BLUE, bold=True)
