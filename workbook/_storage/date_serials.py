"""Dates and times as a spreadsheet keeps them: a count of days, which only its number format marks as a date."""

import re
from datetime import date, datetime, time, timedelta
from enum import Flag, auto
from xml.etree.ElementTree import Element

from .._sheets.grid import epoch


class DateParts(Flag):
    """What a number format shows of a date."""

    NUMBER = 0
    DAY = auto()
    CLOCK = auto()
    SECONDS = auto()
    DURATION = auto()


# Files give these by number alone. 27 to 36 and 50 to 58 are the Chinese ones, such as 20时58分07秒.
_BUILT_IN = {
    **dict.fromkeys((14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58), DateParts.DAY),
    **dict.fromkeys((18, 20, 32, 34, 55), DateParts.CLOCK),
    **dict.fromkeys((19, 21, 33, 35, 45, 47, 56), DateParts.CLOCK | DateParts.SECONDS),
    22: DateParts.DAY | DateParts.CLOCK,
    46: DateParts.DURATION,
}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?!h+\]|m+\]|s+\])[^\]]*\]|general|am/pm')
_LONGEST_CODE = 255


def date_parts_of(code: str) -> DateParts:
    letters = _LITERAL.sub("", code[:_LONGEST_CODE].lower()).partition(";")[0]
    if re.search(r"\[[hms]", letters):
        return DateParts.DURATION
    shows = DateParts.CLOCK if "h" in letters else DateParts.NUMBER
    if "s" in letters:
        shows = DateParts.CLOCK | DateParts.SECONDS
    has_month = "m" in letters and not shows  # beside hours or seconds, m means minutes
    return shows | DateParts.DAY if "y" in letters or "d" in letters or has_month else shows


def date_parts_of_styles(style_sheet: Element) -> list[DateParts]:
    """What each cell style shows, by its number."""
    codes = {int(f.attrib["numFmtId"]): f.get("formatCode", "") for f in style_sheet.findall("{*}numFmts/{*}numFmt")}
    # A style may stand inside mc:AlternateContent, and counts once.
    entries = style_sheet.findall("{*}cellXfs/*")
    styles = (entry.find(".//{*}xf") if entry.tag.endswith("AlternateContent") else entry for entry in entries)
    numbers = [0 if style is None else int(style.get("numFmtId", 0)) for style in styles]
    known = _BUILT_IN | {number: date_parts_of(codes[number]) for number in codes.keys() & numbers}
    return [known.get(number, DateParts.NUMBER) for number in numbers]


def to_serial(moment: datetime, date1904: bool) -> float:
    return (moment.replace(tzinfo=None) - epoch(date1904)) / timedelta(days=1)


def from_serial(serial: float, shows: DateParts, date1904: bool) -> datetime | date | time | timedelta | float:
    """The value to the millisecond, or the bare number if no date can stand for it."""
    if not 0 <= serial < 2_900_000:
        return serial
    span = timedelta(milliseconds=round(serial * 86_400_000))
    if shows is DateParts.DURATION:
        return span
    if not span.days:
        return (datetime.min + span).time()
    if span.days < 60 and not date1904:  # Excel believes in 29 February 1900
        span += timedelta(days=1)
    moment = epoch(date1904) + span
    return moment.date() if shows is DateParts.DAY and moment.time() == time.min else moment
