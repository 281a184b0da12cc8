"""A detective (警): his post is never published, and tells him its target's side."""

from dataclasses import dataclass
from typing import Any, Self

from .._model.records import Game, KillPost
from .._model.role import Power, Role, effect_column
from .._model.rules import Rules
from .._model.verdict import Learned

_VERB = "查"


@dataclass(frozen=True)
class CheckSide(Power):
    COLUMNS = (effect_column(_VERB),)

    effect: str

    @classmethod
    def of(cls, *values: Any) -> Self | None:
        return cls(_VERB) if values == (_VERB,) else None

    def notice(self, role: Role, rules: Rules) -> str:
        return f"你的{role.post_name}不杀人，也不公开：哨子会私下告诉你，被查的人属黑方还是白方。"

    def verb(self) -> str:
        return _VERB

    def posts_in_secret(self) -> bool:
        return True

    def learns(self, game: Game, post: KillPost) -> list[Learned]:
        return [Learned(post.author, post.target, game.players[post.target].role.side)]
