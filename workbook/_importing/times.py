"""The times that sources show: finding them in a line, comparing them and writing them to a cell."""

import re
from datetime import date, datetime, timedelta

from .._sheets.values import Stamp, as_stamp
from .posts import maybe

_RELATIVE = r"刚刚|剛剛|(?:\d{1,3}|半)\s?(?:秒|分[钟鐘]|小[时時]|天)前|[今昨前]天\s?\d\d?:\d\d(?::\d\d)?"
_DATE = (
    r"(?:\d{4}\s?[-/.年]\s?\d\d?\s?[-/.月]\s?\d\d?\s?[日号]?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[-/月]\d\d?[-/]\d\d|"
    r"\d\d?[-/月]\d\d?[日号]?|20\d{6}(?=[\sT]))(?:\s?\(?(?:星期|周)[一二三四五六日天]\)?)?"
)
_CLOCK = (
    r"(?:(?:凌晨|早上|上午|中午|下午|晚上)\s?)?"
    r"\d\d?(?::\d\d?(?::\d\d?(?:\.\d+)?)?|[点时]\d\d?分(?:\d\d?秒)?)(?:\s?[AaPp][Mm]\b)?(?:Z\b|[+-]\d\d:\d\d)?"
)
TIME = re.compile(rf"(?<!\d)(?:{_RELATIVE}|(?:{_DATE}[\sT,_]{{0,3}})?{_CLOCK})")
RELATIVE = re.compile(_RELATIVE)


def stamp_of(text: str) -> Stamp | None:
    """None for a relative time, as for anything else that is no time."""
    return maybe(as_stamp, text)


def readings_of(text: str) -> list[Stamp]:
    """What a time may mean: 01/07/2026 20:58 has two readings."""
    either = (re.sub(r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})", order, text) for order in (r"\3-\1-\2", r"\3-\2-\1"))
    return list(dict.fromkeys(filter(None, map(stamp_of, either))))


def stamp_text(stamp: Stamp | None) -> str:
    """No more than is known: a missing date, year or second stays missing."""
    if stamp is None:
        return ""
    day = stamp.day or ("{}月{}日".format(*stamp.month_day) if stamp.month_day else "")
    return f"{day} {stamp.clock:{'%H:%M' if stamp.rough else '%H:%M:%S'}}".strip()


def stamp_cell(stamp: Stamp | None) -> str | datetime | None:
    """A date cell where that says the same, else text. A date cell that ends in :00 would be read as rough."""
    if stamp and stamp.day and stamp.clock.second:
        return datetime.combine(stamp.day, stamp.clock)
    return stamp_text(stamp) or None


def gap(one: Stamp | None, other: Stamp | None) -> timedelta | None:
    """How far apart two times are, going only by what both of them show. None if either is unknown."""
    if one is None or other is None:
        return None
    dated = one.day and other.day
    first, second = (datetime.combine(s.day if dated and s.day else date.min, s.clock) for s in (one, other))
    if one.rough or other.rough:
        first, second = first.replace(second=0), second.replace(second=0)
    return abs(first - second)


def agree(one: Stamp | None, other: Stamp | None) -> bool:
    return gap(one, other) == timedelta(0)


def finer(old: Stamp | None, new: Stamp | None) -> Stamp | None:
    """Of two readings of one moment, the one that says more; the old one if they say the same."""
    return max(old, new, key=lambda stamp: (stamp is not None, stamp and not stamp.rough, stamp and bool(stamp.day)))
