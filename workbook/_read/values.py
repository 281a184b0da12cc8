"""Single values as people type them and spreadsheets store them. Nothing here guesses."""

import math
import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from ...engine._names import fold, simplified, visible
from .._grid import BadCell, Value


class Unreadable(ValueError):
    """A value that is not of the kind asked for. The message is the remedy, in Chinese."""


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


def is_blank(value: Value | None) -> bool:
    return value is None or (isinstance(value, str) and not any(map(visible, value)))


def as_text(value: Value) -> str:
    """The value as its cell shows it, so that a name such as 9527 survives being stored as a number."""
    if isinstance(value, BadCell):
        return value.shown
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("_x000D_", "").replace("\r\n", "\n").replace("\r", "\n").strip()


def as_list(value: Value) -> tuple[str, ...]:
    parts = (part.strip() for part in re.split(r"[、，,；;/／|｜\n]", as_text(value)))
    return tuple(part for part in parts if not is_blank(part))


_YES = frozenset(["是", "是的", "√", "✓", "✔", "☑", "✅", "对", "有", "真", "true", "yes", "y", "1", "已"])
_NO = frozenset(["否", "不", "不是", "无", "没有", "未", "假", "false", "no", "n", "0", "-", "—", "——", "/", "☐"])


def as_flag(value: Value) -> bool:
    """A cross is neither: some tick with it, others strike out."""
    word = fold(as_text(value)).rstrip("。.")
    if word in _YES or word in _NO:
        return word in _YES
    raise Unreadable("请填「是」，或者留空。")


_DIGITS = {
    char: n
    for n, chars in enumerate(["零〇", "一", "二两", "三", "四", "五", "六", "七", "八", "九"])
    for char in chars
}


def _whole(word: str) -> int | None:
    if re.fullmatch(r"[0-9]{1,9}(\.0*)?", word):
        return int(float(word))
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3}){1,2}", word):
        return int(word.replace(",", ""))
    if word in _DIGITS:
        return _DIGITS[word]
    if tens := re.fullmatch(r"([一二三四五六七八九]?)十([一二三四五六七八九]?)", word):
        return _DIGITS.get(tens[1], 1) * 10 + _DIGITS.get(tens[2], 0)
    return None


def _counted(value: Value, pattern: str, remedy: str) -> int:
    found = re.fullmatch(pattern, fold(as_text(value)))
    if not found or (number := _whole(found[1])) is None:
        raise Unreadable(remedy)
    return number


def as_count(value: Value) -> int:
    return _counted(value, r"(.+?)(?:人|个|票|帖|字|处|轮|楼|#|分钟|小时|字节)?", "请填一个整数，如 3。")


def as_round(value: Value) -> int:
    return _counted(value, r"(?:第|r|round)?(.+?)轮?次?", "请填轮次的数字，如 3。")


_SEATS = {"楼主": 1, "沙发": 2, "板凳": 3, "地板": 4}


def as_floor(value: Value) -> int:
    seat = _SEATS.get(fold(as_text(value)))
    return seat or _counted(value, r"(?:来自)?[第#]?(.+?)(?:楼层?|层|#|f|l)?", "请填楼层的数字，如 12。")


_TIME_REMEDY = "请写成 2026-1-6 20:58:07 或 20:58:07 这样。"
_YEARS = range(2000, 2100)
_DAY = re.compile(
    r"(?P<year>\d{4})\s*[-/.年]\s*(?P<month>\d\d?)\s*[-/.月]\s*(?P<day>\d\d?)\s*[日号]?"
    r"|(?P<packed>20\d{6})(?=$|[\st]|\d{6}$)"
    r"|(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<last>\d{4})"
    r"|(?P<short>\d\d)年(?P<short_month>\d\d?)月(?P<short_day>\d\d?)[日号]?"
    r"|(?P<bare_month>\d\d?)\s*(?:[-/](?=\d\d?\s)|月)\s*(?P<bare_day>\d\d?)\s*[日号]?",
    re.ASCII,
)
_WEEKDAY = re.compile(r"\(?(?:星期|周|礼拜)[一二三四五六日天]\)?")
_CLOCK = re.compile(
    r"(?P<part>凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|晚|夜里|am|pm)?"
    r"(?P<hour>\d\d?)(?:[:点时](?:(?P<minute>\d\d?)(?:[:分](?:(?P<second>\d\d?)(?:\.\d+)?秒?)?)?|(?P<half>半)|整)?"
    r"|\.(?P<dot_minute>\d\d)\.(?P<dot_second>\d\d))"
    r"(?P<suffix>am|pm|上午|下午)?(?:\+08:?00)?",
    re.ASCII,
)


def as_stamp(value: Value, date1904: bool = False) -> Stamp:
    if isinstance(value, str):
        return _typed_stamp(value, date1904)
    if isinstance(value, timedelta) and timedelta(0) <= value < timedelta(days=1):
        value = datetime.min + value
    elif isinstance(value, time):
        value = datetime.combine(date.min, value)
    elif isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        if not (0 < value < 1 or 35_000 < value < 73_000):
            raise Unreadable(_TIME_REMEDY)
        value = (datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)) + timedelta(days=value)
    if not isinstance(value, datetime) or value.year >= _YEARS.stop:
        raise Unreadable("只有日期还不够。" + _TIME_REMEDY if type(value) is date else _TIME_REMEDY)
    # A serial keeps a time to within a few milliseconds of noise, but 20:59:59.7 is truly before 21:00.
    moment = (value + timedelta(milliseconds=50)).replace(microsecond=0, tzinfo=None)
    if moment.year in _YEARS:
        return Stamp(moment.time(), moment.date(), rough=not moment.second)
    if moment.date() in (date.min, date(1899, 12, 30), date(1899, 12, 31), date(1904, 1, 1)):  # each epoch's day zero
        return Stamp(moment.time(), rough=not moment.second)
    raise Unreadable(_TIME_REMEDY)


def _typed_stamp(typed: str, date1904: bool) -> Stamp:
    words = simplified(unicodedata.normalize("NFKC", typed)).casefold().replace("∶", ":").split()
    text = " ".join(map(visible, words)).removeprefix("发表于").strip(" '")
    if re.fullmatch(r"\d{5}\.\d+|0\.\d{3,}", text, re.ASCII):
        return as_stamp(float(text), date1904)
    if re.search("前|刚刚|昨|今|明", text):
        raise Unreadable("「几分钟前」「昨天」这类说法定不了时间。" + _TIME_REMEDY)
    day = month_day = None
    if found := _DAY.match(text):
        day, month_day = _typed_day(found)
        text = _WEEKDAY.sub("", text[found.end() :]).lstrip(" t,_")
        if not text:
            raise Unreadable("只有日期还不够。" + _TIME_REMEDY)
        if found["packed"] and re.fullmatch(r"\d{6}", text):
            text = f"{text[:2]}:{text[2:4]}:{text[4:]}"
    clock, rough = _typed_clock(text)
    return Stamp(clock, day, month_day, rough)


def _real_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _typed_day(found: re.Match[str]) -> tuple[date | None, tuple[int, int] | None]:
    if found["bare_month"]:
        month_day = int(found["bare_month"]), int(found["bare_day"])
        if _real_date(2000, *month_day):
            return None, month_day
        raise Unreadable("没有这个日期。" + _TIME_REMEDY)
    if found["last"]:
        first, second = int(found["first"]), int(found["second"])
        if first != second and max(first, second) <= 12:
            raise Unreadable("分不清哪个是月、哪个是日。" + _TIME_REMEDY)
        parts = int(found["last"]), min(first, second), max(first, second)
    elif packed := found["packed"]:
        parts = int(packed[:4]), int(packed[4:6]), int(packed[6:])
    elif found["short"]:
        parts = 2000 + int(found["short"]), int(found["short_month"]), int(found["short_day"])
    else:
        parts = int(found["year"]), int(found["month"]), int(found["day"])
    if parts[0] not in _YEARS or not (day := _real_date(*parts)):
        raise Unreadable("没有这个日期。" + _TIME_REMEDY)
    return day, None


def _typed_clock(text: str) -> tuple[time, bool]:
    text = re.sub(r"[零〇一二两三四五六七八九十]+", lambda n: str(_whole(n[0].lstrip("零〇") or "0")), text)
    if re.search(r"\d\s+\d", text) or not (found := _CLOCK.fullmatch(text.replace(" ", ""))):
        raise Unreadable(_TIME_REMEDY)
    hour, part = int(found["hour"]), found["part"] or found["suffix"]
    minute = 30 if found["half"] else int(found["minute"] or found["dot_minute"] or 0)
    second = found["second"] or found["dot_second"]
    if hour == 12 and part in ("晚", "晚上", "夜里"):
        raise Unreadable("分不清是哪一天的零点。" + _TIME_REMEDY)
    if hour < 12 and (
        part in ("下午", "傍晚", "晚上", "晚", "pm") or (part, hour < 6) in (("中午", True), ("夜里", False))
    ):
        hour += 12
    elif hour == 12 and part in ("凌晨", "am"):
        hour = 0
    try:
        return time(hour, minute, int(second or 0)), second is None
    except ValueError:
        raise Unreadable("没有这个钟点。" + _TIME_REMEDY) from None
