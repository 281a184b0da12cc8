"""A doctor (医): his post cancels the round's kill posts on its target."""

from dataclasses import dataclass
from typing import Any, Self

from .._model.role import Power, Role, effect_column
from .._model.rules import Rules

_VERB = "救"


@dataclass(frozen=True)
class Save(Power):
    COLUMNS = (effect_column(_VERB),)

    effect: str

    @classmethod
    def of(cls, *values: Any) -> Self | None:
        return cls(_VERB) if values == (_VERB,) else None

    def notice(self, role: Role, rules: Rules) -> str:
        return f"你的{role.post_name}不杀人，而是救人：被救的人本轮若被贴，即告复活。你可以救自己。"

    def verb(self) -> str:
        return _VERB

    def shields(self) -> bool:
        return True
