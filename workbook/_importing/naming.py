"""Typed names against the roster, where an unknown one is kept and remarked on, never corrected."""

import re

from ...engine._model.names import NameBook, fold
from .._sheets.table import excerpt

_LONGEST_LIST = 400
_NO_NAME = frozenset(
    ["", "和", "与", "及", "-", "—", "——", "无", "空", "弃权", "弃票", "未投", "未投票", "null", "none", "nan"]
)


def resolved(typed: str, roster: NameBook) -> str:
    """The 马甲 that a name stands for, or the name as typed if it stands for none or for several."""
    matches = roster.match(typed)
    return matches[0] if len(matches) == 1 and not parted(typed, roster) else " ".join(typed.split())


def parted(typed: str, roster: NameBook) -> list[str]:
    """The players that one name also stands for if its spaces divide it: 清风 明月, where 清风明月 plays too."""
    words, whole = typed.split(), roster.match(typed)
    if len(words) < 2 or not whole:
        return []
    for parts in (words, *(["".join(words[:n]), "".join(words[n:])] for n in range(1, len(words)))):
        if all(matches := [roster.match(part) for part in parts]) and set(matches) != {whole}:
            return [owners[0] for owners in matches]
    return []


def unknown(typed: str, roster: NameBook) -> str:
    """What to say of a name that `resolved` has left as typed."""
    if several := parted(typed, roster):
        return f"「{excerpt(typed)}」可能是{roster.match(typed)[0]}一个人，也可能是{'和'.join(several)}。"
    if matches := roster.match(typed):
        return f"「{excerpt(typed)}」可能是{'，也可能是'.join(matches)}。"
    close = "或".join(f"「{name}」" for name in roster.suggest(typed))
    return f"名单上没有「{excerpt(typed)}」" + (f"，是不是{close}？" if close else "。")


def listed_names(text: str, roster: NameBook) -> list[str]:
    """The names in a cell, as typed. A player's own name may hold a space or a comma."""
    parts = [text[:_LONGEST_LIST]]
    for separator in (r"[、\n\t]", r"[，,；;/／|｜]", r"\s"):
        parts = [piece for part in parts for piece in ([part] if roster.match(part) else re.split(separator, part))]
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
