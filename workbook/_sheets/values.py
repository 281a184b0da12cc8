"""Single values as people type them and spreadsheets store them. Nothing here guesses."""

import re
from collections.abc import Callable
from typing import TypeVar

from ...engine._model.names import fold, visible
from .grid import BadCell, Value

T = TypeVar("T")


class Unreadable(ValueError):
    """A value that is not of the kind asked for. The message is the remedy, in Chinese."""


def maybe(parse: Callable[[Value], T], value: Value | None) -> T | None:
    """The value as `parse` reads it, or None if it is missing or unreadable."""
    try:
        return None if value is None else parse(value)
    except Unreadable:
        return None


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


_YES = frozenset(["是", "是的", "对", "有", "真", "已", "true", "yes", "y", "t", "1", *"√✓✔☑✅🗸"])
_NO = frozenset(["否", "不", "不是", "无", "没", "没有", "未", "假", "false", "no", "n", "f", "0", "——", *"-–—/☐□"])


def as_flag(value: Value) -> bool:
    """A cross is neither: some tick with it, others strike out."""
    word = fold(as_text(value)).rstrip("。.")
    if word in _YES or word in _NO:
        return word in _YES
    raise Unreadable("请填「是」，或者留空。")


_NUMERALS = ["零〇", "一壹", "二两贰", "三叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖"]
_DIGITS = {char: n for n, chars in enumerate(_NUMERALS) for char in chars}
_IN_WORDS = re.compile(r"(?:(?P<hundreds>[1-9])百)?(?:(?P<tens>[1-9]?)十(?P<units>[1-9])?|0(?P<lone>[1-9]))?")


def whole_number(word: str) -> int | None:
    if re.fullmatch(r"[0-9]{1,9}(\.0*)?", word):
        return int(float(word))
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3}){1,2}", word):
        return int(word.replace(",", ""))
    is_numeral = set(word) <= {*_DIGITS, "十", "百"}
    if not is_numeral or not 0 < len(word) < 9:
        return None
    digits = "".join(str(_DIGITS.get(char, char)) for char in word)
    if digits.isdigit():
        return int(digits) if len(digits) != 2 or digits[0] == "0" else None  # 二三 means "two or three"
    if not (found := _IN_WORDS.fullmatch(digits)):
        return None
    tens = 0 if found["tens"] is None else int(found["tens"] or 1)
    return int(found["hundreds"] or 0) * 100 + tens * 10 + int(found["units"] or found["lone"] or 0)


def _counted(value: Value, pattern: str, remedy: str) -> int:
    text = as_text(value)
    found = re.fullmatch(pattern, fold(text).strip("'。"))
    if not found or re.search(r"\d\s+\d", text) or (number := whole_number(found[1])) is None:  # "1 2" is not 12
        raise Unreadable(remedy)
    return number


def as_count(value: Value) -> int:
    return _counted(value, r"(.+?)(?:人|个|名|票|张|贴|帖|字|处|轮|楼|#|分钟|小时|字节)?", "请填一个整数，如 3。")


def as_round(value: Value) -> int:
    return _counted(value, r"(?:第|round|r|轮次?:?)?(.+?)(?:轮次?|回合)?", "请填轮次的数字，如 3。")


_SEATS = {"楼主": 1, "沙发": 2, "板凳": 3, "地板": 4}


def as_floor(value: Value) -> int:
    seat = _SEATS.get(fold(as_text(value)).rstrip("#"))
    numbered = r"(?:(?:置?顶(?:回复)?)?来自|楼层:?)?[第#]?(.+?)(?:#?楼层?|层|#|f|l)?"
    return seat or _counted(value, numbered, "请填楼层的数字，如 12。")
