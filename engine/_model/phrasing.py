"""How times and lists are written in Chinese sentences."""

from collections.abc import Iterable
from datetime import datetime, timedelta


def when(moment: datetime, *, seconds: bool = False) -> str:
    """1月7日 12:00, with the seconds if there are any or they are asked for."""
    clock = f"{moment:%H:%M:%S}" if seconds or moment.second else f"{moment:%H:%M}"
    return f"{moment.month}月{moment.day}日 {clock}"


def span(length: timedelta) -> str:
    minutes = int(length.total_seconds()) // 60
    return f"{minutes} 分钟" if minutes % 60 or not minutes else f"{minutes // 60} 小时"


def listed(words: Iterable[str], empty: str = "") -> str:
    return "、".join(words) or empty


def quoted(words: Iterable[str]) -> str:
    return "".join(f"「{word}」" for word in dict.fromkeys(words))


def score(full: float, half: int = 0) -> str:
    return f"{full:g} 票" + (f"加 {half} 张半票" if half else "")
