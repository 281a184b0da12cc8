"""Which floors of a thread the imports have brought so far, and so which are missing."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from ..._forum.forum_post import Contents
from ..._forum.threads.floor_labels import is_moved

_HIGHEST = 9999  # a higher number is no floor of a game's thread


@dataclass(frozen=True)
class FloorsRead:
    floors: frozenset[int] = frozenset()
    promised: int = 0  # the highest floor that a link to a next page has shown to exist

    @classmethod
    def of(cls, sources: Iterable[Contents]) -> "FloorsRead":
        threads = [source for source in sources if source.thread]
        floors = frozenset(p.floor for source in threads for p in source.posts if p.floor and p.floor < _HIGHEST)
        promised = (_first_of_next_page(source) for source in threads if source.continues)
        return cls(floors, max(promised, default=0))

    @classmethod
    def parse(cls, note: str) -> "FloorsRead":
        floors, _, promised = note.partition("；")
        return cls(floors_in(floors), max(floors_in(promised), default=0))

    def __str__(self) -> str:
        """As 存档 keeps it: 1-10、21-30 楼；至少有 31 楼."""
        return f"{floors_text(self.floors)} 楼" + (f"；至少有 {self.promised} 楼" if self.promised else "")

    def __or__(self, other: "FloorsRead") -> "FloorsRead":
        floors, promised = self.floors | other.floors, max(self.promised, other.promised)
        return FloorsRead(floors, promised if promised > max(floors, default=0) else 0)

    def missing(self, on_sheet: Collection[int | None], last: int | None = None) -> frozenset[int]:
        """The first floor is nobody's ballot, and none after `last` is in time."""
        top = min(max(self.promised, *self.floors, 0), last or _HIGHEST)
        return frozenset(range(2, top + 1)) - self.floors.union(filter(None, on_sheet))

    def remark(self, missing: Collection[int]) -> str:
        if not missing:
            return ""
        more = "，后面也还有没导入的页" if self.promised in missing else ""
        return f"还缺 {floors_text(missing)[:60]} 楼{more}。"


def _first_of_next_page(source: Contents) -> int:
    """0 for a thread that is shown backwards."""
    floors = [post.floor for post in source.posts if post.floor and post.floor < _HIGHEST and not is_moved(post)]
    return floors[-1] + 1 if floors and floors[-1] == max(floors) else 0


def floors_text(floors: Collection[int]) -> str:
    def run_text(run: Sequence[int]) -> str:
        return f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0])

    runs = groupby(enumerate(sorted(floors)), key=lambda numbered: numbered[1] - numbered[0])
    return "、".join(run_text([floor for _, floor in run]) for _, run in runs)


def floors_in(text: str) -> frozenset[int]:
    runs = re.findall(r"(\d{1,4})(?:-(\d{1,4}))?", text)
    return frozenset(floor for first, last in runs for floor in range(int(first), int(last or first) + 1))
