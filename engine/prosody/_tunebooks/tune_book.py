"""Books of tunes."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from .._datafiles import simplified

if TYPE_CHECKING:
    from .variant import Variant


class Tune(NamedTuple):
    """A book's entry. The patterns are read only when a poem needs them."""

    name: str
    aliases: tuple[str, ...]
    lengths: frozenset[int]
    """The lengths by which an untitled poem may find it."""
    variants: Callable[[], Sequence["Variant"]]


class TuneBook:
    """A named collection of tunes: the built-in one, the 词谱 sheet, 钦定词谱 or 龙榆生's."""

    def __init__(self, title: str, tunes: Iterable[Tune], shelf: str = "") -> None:
        self.title = title
        self.shelf = shelf or title
        """Books on one shelf rank alike: a poem passes if any of them accepts it."""
        self.tunes = tuple(tunes)

    def named(self, name: str) -> list[Tune]:
        """The tunes that go by a name, its own tune first: 乌夜啼 is one tune, and another name of 相见欢."""
        return self._by_name.get(simplified(name), [])

    def of_length(self, length: int) -> list[Tune]:
        return self._by_length.get(length, [])

    @cached_property
    def _by_name(self) -> dict[str, list[Tune]]:
        index: dict[str, list[Tune]] = {}
        for name, tune in [(t.name, t) for t in self.tunes] + [(a, t) for t in self.tunes for a in t.aliases]:
            index.setdefault(simplified(name), []).append(tune)
        return index

    @cached_property
    def _by_length(self) -> dict[int, list[Tune]]:
        index: dict[int, list[Tune]] = {}
        for tune in self.tunes:
            for length in tune.lengths:
                index.setdefault(length, []).append(tune)
        return index
