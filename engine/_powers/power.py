"""The hooks through which a power takes part in play."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from .._model.columns import Column, Kind, OwnHeading
from .._model.findings import Finding
from .._model.play import Play
from .._model.records import Game, KillPost
from .._model.role import Trait
from .._model.seats import Player
from .._model.verdict import Alliance, Exit, Learned, RoundResult, Standing, TallyLine, Task, Verdict


class Power(Trait):
    """A frozen dataclass with one field for each of its COLUMNS on 身份. It overrides only the hooks that it needs."""

    # Asked of each power of one player.

    def objection(self, play: Play, post: KillPost) -> str:
        """Why its holder may not make this post."""
        return ""

    def learns(self, game: Game, post: KillPost) -> list[Learned]:
        """What a post that stands tells its author."""
        return []

    def when_posted(self, play: Play, holder: Player, authors: Sequence[Player]) -> list[Exit]:
        """The exits that take the place of a plain 贴杀."""
        return []

    def when_voted_out(self, play: Play, line: TallyLine) -> list[Exit]:
        return []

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


def powers_of(player: Player) -> list[Power]:
    return [power for power in player.role.powers if isinstance(power, Power)]
