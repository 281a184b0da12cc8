"""A role, and the hooks through which a power takes part in the game."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from .columns import Column, Heading, Kind, OwnHeading
from .rulebook import Quota, Side
from .rules import Rules

if TYPE_CHECKING:
    from .findings import Finding, Source
    from .play import Play
    from .records import Game, KillPost
    from .seats import Player
    from .verdict import Alliance, Exit, Learned, RoundResult, Standing, TallyLine, Task, Verdict


class Power:
    """A frozen dataclass with one field for each of its COLUMNS on 身份. It overrides only the hooks that it needs."""

    COLUMNS: ClassVar[tuple[Column, ...]]
    special: ClassVar[bool] = False  # its holder is no plain player

    @classmethod
    def of(cls, *values: Any) -> Self | None:
        """The power that a row's cells give, if they give this one."""
        return cls(*values) if any(values) else None

    def cells(self) -> tuple[object, ...]:
        """The reverse of `of`."""
        return tuple(vars(self).values())

    # Asked of each power of one role.

    def notice(self, role: Role, rules: Rules) -> str:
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

    def shields(self) -> bool:
        """Its holder's post cancels the round's kill posts on its target."""
        return False

    def learns(self, game: Game, post: KillPost) -> list[Learned]:
        """What a post that stands tells its author."""
        return []

    def when_posted(self, play: Play, holder: Player, authors: Sequence[Player]) -> list[Exit]:
        """The exits that take the place of a plain 贴杀."""
        return []

    def when_voted_out(self, play: Play, line: TallyLine) -> list[Exit]:
        return []

    def when_revived(self, rules: Rules, round: int) -> str:
        """A sentence on what the revival does to the power."""
        return ""

    # Asked once of each kind of power.

    @classmethod
    def before_play(cls, game: Game) -> tuple[Game, list[Finding]]:
        return game, []

    @classmethod
    def at_result(cls, game: Game, round: int, standing: Standing) -> tuple[Standing, list[Alliance]]:
        return standing, []

    @classmethod
    def defaults_used(cls, game: Game, result: RoundResult) -> Iterable[str]:
        """What it decided in a round where the rulebook is silent."""
        return ()

    @classmethod
    def check(cls, verdict: Verdict) -> Iterable[Finding]:
        return ()

    @classmethod
    def tasks(cls, verdict: Verdict) -> Iterable[Task]:
        return ()


@dataclass(frozen=True)
class PostEffect(Power):
    """A power that gives its holder's posts another effect than to kill. Each adds its VERB to the choices of 帖效."""

    VERB: ClassVar[str]

    def __init_subclass__(cls) -> None:
        hint = "他的帖子起什么作用；留空即杀。"
        cls.COLUMNS = (Column(OwnHeading("帖效"), Kind.TEXT, 7, hint, ("杀", cls.VERB), required=False),)

    @classmethod
    def of(cls, *values: Any) -> Self | None:
        return cls() if values == (cls.VERB,) else None

    def cells(self) -> tuple[object, ...]:
        return (self.VERB,)

    def verb(self) -> str:
        return self.VERB


P = TypeVar("P", bound=Power)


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
    powers: tuple[Power, ...] = ()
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
