"""Dates and times as people type them, forums show them and spreadsheets store them. Nothing here guesses."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from ...engine._model.names import simplified, visible
from .grid import Value, epoch
from .values import Unreadable, as_text, whole_number


@dataclass(frozen=True, slots=True)
class Stamp:
    """A time as typed, which may lack its year, its whole date or its seconds."""

    clock: time
    day: date | None = None
    month_day: tuple[int, int] | None = None  # set in place of `day` when no year was typed
    rough: bool = False  # no seconds were typed, or a spreadsheet may have added the :00

    def dated(self, near: datetime) -> datetime | None:
        """The moment, taking a missing year from `near`; None if there is no date at all."""
        if self.day:
            return datetime.combine(self.day, self.clock)
        if not self.month_day:
            return None
        days = (_real_date(near.year + step, *self.month_day) for step in (-1, 0, 1))
        return min((datetime.combine(d, self.clock) for d in days if d), key=lambda m: abs(m - near), default=None)


_TIME_REMEDY = "请写成 2026-1-6 20:58:07 或 20:58:07 这样。"
_DATE_ONLY = "只有日期还不够。" + _TIME_REMEDY
_YEARS = range(2000, 2100)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR_FIRST = r"(?P<year>\d{4}|\d\d(?=年))\s?[-/.年]\s?(?P<month>\d\d?)\s?[-/.月]\s?(?P<day>\d\d?)(?:\s?[日号]|(?!\d))"
_UNBROKEN = r"(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)(?=$|[\stT_-]|\d{6}$)"
_YEAR_LAST = r"(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.](?P<year>\d{4})(?P<either_order>)"
_DAYS = tuple(
    re.compile(rf"(?<![\d:.]){pattern}(?![:点时])", re.ASCII)
    for pattern in (
        _YEAR_FIRST,
        _UNBROKEN,
        _YEAR_LAST,
        rf"{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}})",
        rf"(?P<day>\d\d?)[- ]{_MONTH}[- ](?P<year>\d{{4}})",
        r"(?P<month>\d\d?) ?月 ?(?P<day>\d\d?)(?: ?[日号]|(?!\d))",
        r"^(?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:[日号]|(?![-/.\d]))",
    )
)
_WEEKDAY = re.compile(r"\(?(?:(?:星期|周|礼拜)[一二三四五六日天]|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?)\)?")
_PART_OF_DAY = "凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里"
_ZONE = re.compile(r"\(?(?:北京时间|(?:gmt|utc)?\+0?8(?::?00)?(?![\d:]))\)?")
_CLOCK = re.compile(
    rf"(?P<part>{_PART_OF_DAY}|早|晚|am|pm)?(?P<hour>\d\d?)"
    r"(?:[:点时](?:(?P<minute>\d\d?)(?:[:分](?:(?P<second>\d\d?)(?:[.,]\d+)?秒?)?)?|(?P<half>半)|钟|整)?"
    r"|[-.](?P<dot_minute>\d\d)[-.](?P<dot_second>\d\d)|(?=[ap]m))"
    r"(?P<suffix>am|pm|上午|下午)?",
    re.ASCII,
)

# A time among other words must have its minutes. A date that cannot be read is found with it, and so is refused.
RELATIVE_TIME = re.compile(
    r"刚刚|剛剛|(?:\d{1,3}|半)\s?(?:秒|分[钟鐘]|小[时時]|天)前|[今昨前]天\s?\d\d?:\d\d(?::\d\d)?"
)
_SHORT_DAY = r"\d\d?[-/月]\d\d?(?:[-/]\d\d|[日号])?"
_DAY_IN_TEXT = re.sub(r"\?P<\w+>", "?:", f"{_YEAR_FIRST}|{_YEAR_LAST}|{_SHORT_DAY}|{_UNBROKEN}")
_CLOCK_IN_TEXT = (
    rf"(?:(?:{_PART_OF_DAY})\s?)?"
    r"\d\d?(?::\d\d?(?::\d\d?(?:\.\d+)?)?|[点时]\d\d?分(?:\d\d?秒)?)(?:\s?[AaPp][Mm]\b)?(?:Z\b|[+-]\d\d:\d\d)?"
)
TIME = re.compile(
    rf"(?<!\d)(?:{RELATIVE_TIME.pattern}|(?:(?:{_DAY_IN_TEXT})(?:\s?{_WEEKDAY.pattern})?[\sT,_]{{0,3}})?{_CLOCK_IN_TEXT})"
)


def as_stamp(value: Value, date1904: bool = False) -> Stamp:
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = as_text(value) if 2e13 < value < 2.1e13 else _from_serial(value, date1904)  # 20260106205807
    if isinstance(value, str):
        return _typed_stamp(value, date1904)
    if isinstance(value, timedelta) and timedelta(0) <= value < timedelta(days=1):
        value = datetime.min + value
    elif isinstance(value, time):
        value = datetime.combine(date.min, value)
    if not isinstance(value, datetime) or value.year >= _YEARS.stop:
        raise Unreadable(_DATE_ONLY if type(value) is date else _TIME_REMEDY)
    # A serial keeps a time to within a few milliseconds of noise, but 20:59:59.7 is truly before 21:00.
    moment = (value + timedelta(milliseconds=50)).replace(microsecond=0, tzinfo=None)
    if moment.date() in (date.min, date(1899, 12, 30), date(1899, 12, 31), date(1904, 1, 1)):  # each epoch's day zero
        return Stamp(moment.time(), rough=not moment.second)
    if moment.year not in _YEARS:
        raise Unreadable(_TIME_REMEDY)
    return Stamp(moment.time(), moment.date(), rough=not moment.second)


def _from_serial(days: float, date1904: bool) -> datetime:
    if not (0 < days < 1 or 35_000 < days < 73_000):
        raise Unreadable(_TIME_REMEDY)
    if days == int(days):
        raise Unreadable(_DATE_ONLY)
    seconds = days * 86_400
    if round(days, 5) == days:  # cut to five decimals, as a spreadsheet shows it, and so up to 0.4 s out
        seconds = round(seconds)
    return epoch(date1904) + timedelta(seconds=seconds)


def _typed_stamp(typed: str, date1904: bool) -> Stamp:
    folded = simplified(unicodedata.normalize("NFKC", typed[:200])).casefold()
    words = re.sub("[∶;]", ":", folded).split()
    text = " ".join(filter(None, map(visible, words))).removeprefix("发表于").strip(" '。:")
    if re.fullmatch(r"\d{5}[.,]\d+|0[.,]\d{3,}", text, re.ASCII):
        return as_stamp(float(text.replace(",", ".")), date1904)
    if re.search("前|刚刚|昨|今|明", text):
        raise Unreadable("「几分钟前」「昨天」这类说法定不了时间。" + _TIME_REMEDY)
    text = _ZONE.sub("", re.sub(r"[–—−]", "-", text)).strip()
    dated = _in_digits(_WEEKDAY.sub(" ", text).strip())  # a weekday adds nothing to a date, and is no use without one
    found = next((found for pattern in _DAYS if (found := pattern.search(dated))), None)
    if not found:
        clock, rough, _ = _typed_clock(_in_digits(text))
        return Stamp(clock, rough=rough)
    day, month_day = _typed_day(found)
    rest = f"{dated[: found.start()]} {dated[found.end() :]}".strip(" t,._-")
    if not rest:
        raise Unreadable(_DATE_ONLY)
    clock, rough, next_day = _typed_clock(re.sub(r"^(\d\d)(\d\d)(\d\d)$", r"\1:\2:\3", rest))
    if next_day and not day:
        raise Unreadable("请把 24 点写成第二天的 0 点。")
    return Stamp(clock, day and day + timedelta(days=next_day), month_day, rough)


def _in_digits(text: str) -> str:
    return re.sub(r"[零〇一二两三四五六七八九十]+", lambda number: str(whole_number(number[0])), text)


def _real_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _typed_day(found: re.Match[str]) -> tuple[date | None, tuple[int, int] | None]:
    """The date, or only its month and day."""
    parts = found.groupdict()
    month = _MONTHS.index(parts["month"]) + 1 if parts["month"] in _MONTHS else int(parts["month"])
    day = int(parts["day"])
    if "either_order" in parts:
        if month != day and max(month, day) <= 12:
            raise Unreadable("分不清哪个是月、哪个是日。" + _TIME_REMEDY)
        month, day = sorted((month, day))
    typed_year = parts.get("year", "2000")  # a leap year
    year = int(typed_year) + (2000 if len(typed_year) == 2 else 0)
    if year not in _YEARS or not (real := _real_date(year, month, day)):
        raise Unreadable("没有这个日期。" + _TIME_REMEDY)
    return (real, None) if "year" in parts else (None, (month, day))


def _typed_clock(text: str) -> tuple[time, bool, bool]:
    """The time, whether it lacks seconds, and whether it is 24:00."""
    found = _CLOCK.fullmatch(re.sub(r"([ap])\.m\.?", r"\1m", text).replace(" ", ""))
    if not found or re.search(r"\d\s+\d", text):
        raise Unreadable(_TIME_REMEDY)
    hour = _hour(int(found["hour"]), found["part"] or found["suffix"])
    minute = 30 if found["half"] else int(found["minute"] or found["dot_minute"] or 0)
    second = found["second"] or found["dot_second"]
    next_day = (hour, minute, int(second or 0)) == (24, 0, 0)
    try:
        return time(0 if next_day else hour, minute, int(second or 0)), second is None, next_day
    except ValueError:
        raise Unreadable("没有这个钟点。" + _TIME_REMEDY) from None


def _hour(hour: int, part: str | None) -> int:
    if part in ("晚", "晚上", "夜里") and (hour == 12 or hour < 5):
        raise Unreadable("分不清是哪一天的夜里。" + _TIME_REMEDY)
    if part in ("凌晨", "早上", "早晨", "早", "上午", "am"):
        if hour > 12:
            raise Unreadable("没有这个钟点。" + _TIME_REMEDY)
        return 0 if hour == 12 and part in ("凌晨", "am") else hour
    afternoon = hour < 6 if part == "中午" else part is not None and hour < 12
    return hour + 12 if afternoon else hour
