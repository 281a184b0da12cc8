"""The players, and the names that a seat bears as its holder is replaced or renamed."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from .findings import Place, Source
from .role import Role


class Player(NamedTuple):
    name: str
    role: Role
    code_name: str
    aliases: tuple[str, ...]
    source: Source
    seated_by: Place | None = None  # the cell that gave him his role, if that is not on 名单

    @property
    def signature(self) -> str:
        """What his posts go under in public."""
        return self.code_name or self.role.name


class Handover(StrEnum):
    REPLACED = "换人"
    RENAMED = "改名"


class Substitution(NamedTuple):
    round: int  # the first in which the seat bears the new name
    old: str
    new: str
    kind: Handover
    source: Source


class Seats(dict[str, Player]):
    """The players as 名单 has them, in its order. Any later name of a seat can be looked up too."""

    def __init__(self, players: Mapping[str, Player], substitutions: Iterable[Substitution] = ()) -> None:
        """`substitutions` are in the order of their rounds."""
        super().__init__(players)
        self.substitutions = tuple(substitutions)
        self._first: dict[str, str] = {}
        for change in self.substitutions:
            self._first[change.new] = self.first_name(change.old)

    def __missing__(self, name: str) -> Player:
        return self[self._first[name]]._replace(name=name, aliases=())

    @property
    def all_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self, *self._first)))

    def first_name(self, name: str) -> str:
        return self._first.get(name, name)

    def changes_of(self, name: str) -> list[Substitution]:
        return [change for change in self.substitutions if self.first_name(change.old) == self.first_name(name)]

    def name_in(self, round: int, name: str) -> str:
        """What the seat that has borne `name` is called in a round."""
        if not self.substitutions:
            return name
        changes = (change.new for change in reversed(self.changes_of(name)) if change.round <= round)
        return next(changes, self.first_name(name))

    def in_round(self, round: int) -> dict[str, Player]:
        return {name: self[name] for name in (self.name_in(round, first) for first in self)}

    def account_in(self, round: int, name: str) -> str:
        """The seat's name if `name` is its holder in that round, under whichever name; else `name` itself."""
        holder, person = self.name_in(round, name), [self.first_name(name)]
        for change in self.changes_of(name):
            if change.kind is Handover.RENAMED:
                person.append(change.new)
            elif change.round <= round:
                person = [change.new]
            else:
                break
        return holder if name in person else name

    def told(self, name: str, round: int) -> str:
        """丁→辛: the seat's names up to a round."""
        return "→".join((self.first_name(name), *(each.new for each in self.changes_of(name) if each.round <= round)))
