"""Rows by the posts they came from, so that a new post is compared with a few of them and not with all."""

from collections import defaultdict
from typing import Generic, TypeVar

from ....engine._model.names import fold
from ..._sheets.dates import Stamp

T = TypeVar("T")

_MOST_COMPARED = 60  # under one key: a minute has no more seconds


class PostIndex(Generic[T]):
    def __init__(self) -> None:
        self._items: dict[object, list[T]] = defaultdict(list)

    def add(self, item: T, author: str, floor: int | None, time: Stamp | None) -> None:
        for key in _keys(author, floor, time):
            self._items[key].append(item)

    def near(self, author: str, floor: int | None = None, time: Stamp | None = None) -> list[T]:
        """The author's latest items, and those at the floor or in the minute however old they are."""
        found = (item for key in _keys(author, floor, time) for item in self._items[key][-_MOST_COMPARED:])
        return list(dict.fromkeys(found))


def _keys(author: str, floor: int | None, time: Stamp | None) -> list[object]:
    minute = time.clock.replace(second=0) if time else None
    return [(fold(author), part) for part in dict.fromkeys([None, floor, minute])]
