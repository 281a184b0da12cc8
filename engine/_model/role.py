"""A role, and what each of its powers says of it before any play."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar

from .columns import Column, Heading
from .findings import Source
from .rulebook import Quota, Side
from .rules import Rules


class Trait:
    """The part of a power that needs no game: its COLUMNS on 身份, and its answers about the role."""

    COLUMNS: ClassVar[tuple[Column, ...]]
    special: ClassVar[bool] = False  # its holder is no plain player

    @classmethod
    def of(cls, *values: Any) -> Self | None:
        """The power that a row's cells give, if they give this one."""
        return cls(*values) if any(values) else None

    def cells(self) -> tuple[object, ...]:
        """The reverse of `of`."""
        return tuple(vars(self).values())

    def notice(self, role: "Role", rules: Rules) -> str:
        """Its sentence in the role notice."""
        return ""

    def disguise(self) -> str:
        """The role that its holder is told he has."""
        return ""

    def revealed_as(self, round: int) -> str:
        """What a result calls the role, if not by its name."""
        return ""

    def draws_duel(self) -> bool:
        return False

    def must_name_players(self, round: int) -> bool:
        return False

    def verb(self) -> str:
        """What its holder's post does to its target, if it does not kill him."""
        return ""

    def posts_in_secret(self) -> bool:
        return False

    def posts_left(self, made: int) -> int | None:
        """None if there is no limit."""
        return None

    def bars_himself(self) -> bool:
        """Its holder may not be his own target."""
        return False

    def shields(self) -> bool:
        """Its holder's post cancels the round's kill posts on its target."""
        return False

    def when_revived(self, rules: Rules, round: int) -> str:
        """A sentence on what the revival does to the power."""
        return ""


P = TypeVar("P", bound=Trait)


@dataclass(frozen=True, slots=True)
class Role:
    name: str
    side: Side
    count: int
    code_names: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    quota: Quota | None = None  # None for a role that does not post
    takes_turns: bool = False
    knows: tuple[str, ...] = ()
    powers: tuple[Trait, ...] = ()
    source: Source | None = None

    @property
    def terms(self) -> dict[Heading, str]:
        """The filled cells of its row that bear on a result."""
        cells: dict[Heading, object] = {"阵营": self.side, "出帖": self.quota}
        for power in self.powers:
            cells |= zip((column.heading for column in power.COLUMNS), power.cells(), strict=True)
        return {heading: "是" if value is True else str(value) for heading, value in cells.items() if value}

    def power(self, kind: type[P]) -> P | None:
        return next((power for power in self.powers if isinstance(power, kind)), None)

    @property
    def is_plain(self) -> bool:
        return not self.quota and not any(power.special for power in self.powers)

    @property
    def disguise(self) -> str:
        return "".join(power.disguise() for power in self.powers)

    @property
    def verb(self) -> str:
        """Empty where its posts kill."""
        return "".join(power.verb() for power in self.powers)

    @property
    def post_name(self) -> str:
        return self.quota if self.quota and self.verb else "杀帖"

    @property
    def posts_in_secret(self) -> bool:
        return any(power.posts_in_secret() for power in self.powers)

    def posts_left(self, made: int) -> int | None:
        return min((left for power in self.powers if (left := power.posts_left(made)) is not None), default=None)

    def revealed_as(self, round: int) -> str:
        return "".join(power.revealed_as(round) for power in self.powers) or self.name

    def code_name(self, seat: int) -> str:
        return self.code_names[seat] if seat < len(self.code_names) else ""
