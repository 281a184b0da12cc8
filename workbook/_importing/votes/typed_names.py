"""Typed names against the roster, where an unknown one is kept and remarked on, never corrected."""

import re

from ....engine._model.names import NameBook, fold
from ..._sheets.table import excerpt

_LONGEST_LIST = 400
_NO_NAME = frozenset(
    ["", "和", "与", "及", "-", "—", "——", "无", "空", "弃权", "弃票", "未投", "未投票", "null", "none", "nan"]
)


def resolved(typed: str, roster: NameBook) -> str:
    """The 马甲 that a name stands for, or the name as typed if it stands for none or for several."""
    matches = roster.match(typed)
    return matches[0] if len(matches) == 1 and not roster.also_several(typed) else " ".join(typed.split())


def unknown(typed: str, roster: NameBook) -> str:
    """What to say of a name that `resolved` has left as typed."""
    if several := roster.also_several(typed):
        return f"「{excerpt(typed)}」可能是{roster.match(typed)[0]}一个人，也可能是{'和'.join(several)}。"
    if matches := roster.match(typed):
        return f"「{excerpt(typed)}」可能是{'，也可能是'.join(matches)}。"
    close = "或".join(f"「{name}」" for name in roster.suggest(typed))
    return f"名单上没有「{excerpt(typed)}」" + (f"，是不是{close}？" if close else "。")


def listed_names(text: str, roster: NameBook) -> list[str]:
    """The names in a cell that should hold nothing else, so that a space divides unknown ones too."""
    parts = []
    for part in roster.split(text[:_LONGEST_LIST].replace("\t", "\n")):
        parts += [part] if roster.match(part) else part.split()
    return [part.strip() for part in parts if roster.match(part) or fold(part) not in _NO_NAME]


def name_fragment(text: str, roster: NameBook) -> str:
    """The first two characters in a folded text that may be short for a player: 老李 for 老李头, 小宫 for 宫九."""
    names = [fold(name) for name in roster.names]
    pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)
    short = {name[n : n + 2] for name in names for n in range(len(name))}
    short |= {prefix + name[:1] for name in names for prefix in "老小阿"}
    return next((pair for pair in pairs if pair in short), "")


def is_near_miss(word: str, roster: NameBook) -> bool:
    if not 2 <= len(word) <= (20 if word.isascii() else 8):
        return False
    return any(word.isascii() or abs(len(name) - len(word)) <= 1 or word in name for name in roster.suggest(word))
