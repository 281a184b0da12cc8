"""The times that sources show: reading them, comparing them and writing them to a cell."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

from .dates import Stamp, as_stamp
from .values import maybe


@lru_cache(maxsize=4096)
def stamp_of(text: str) -> Stamp | None:
    """None for a relative time, as for anything else that is no time."""
    return maybe(as_stamp, text)


def moment_of(text: str) -> datetime | None:
    """None unless the text has a whole date and a time."""
    stamp = stamp_of(text)
    return datetime.combine(stamp.day, stamp.clock) if stamp and stamp.day else None


def readings_of(text: str) -> list[Stamp]:
    """What a time may mean: 01/07/2026 20:58 has two readings."""
    either = (re.sub(r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})", order, text) for order in (r"\3-\1-\2", r"\3-\2-\1"))
    return list(dict.fromkeys(filter(None, map(stamp_of, either))))


def stamp_text(stamp: Stamp | None) -> str:
    """No more than is known: a missing date, year or second stays missing."""
    if stamp is None:
        return ""
    day = stamp.day or ("{}月{}日".format(*stamp.month_day) if stamp.month_day else "")
    clock = stamp.clock.isoformat("minutes" if stamp.rough else "seconds")
    return f"{day} {clock}".strip()


def stamp_cell(stamp: Stamp | None) -> str | datetime | None:
    """A date cell where that says the same, else text. A date cell that ends in :00 would be read as rough."""
    if stamp and stamp.day and stamp.clock.second:
        return datetime.combine(stamp.day, stamp.clock)
    return stamp_text(stamp) or None


def gap(one: Stamp | None, other: Stamp | None) -> timedelta | None:
    """How far apart two times are, going only by what both of them show. None if either is unknown."""
    if one is None or other is None:
        return None
    days = (one.day, other.day) if one.day and other.day else (date.min, date.min)
    first, second = datetime.combine(days[0], one.clock), datetime.combine(days[1], other.clock)
    if one.rough or other.rough:
        first, second = first.replace(second=0), second.replace(second=0)
    return abs(first - second)


def agree(one: Stamp | None, other: Stamp | None) -> bool:
    return gap(one, other) == timedelta(0)


def finer(old: Stamp | None, new: Stamp | None) -> Stamp | None:
    """Of two readings of one moment, the one that says more; the old one if they say the same."""
    return max(old, new, key=lambda stamp: (stamp is not None, stamp and not stamp.rough, stamp and bool(stamp.day)))
