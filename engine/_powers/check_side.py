"""A detective (警): his post is never published, and tells him its target's side."""

from .._model.records import Game, KillPost
from .._model.role import Role
from .._model.rules import Rules
from .._model.verdict import Learned
from .power import PostEffect


class CheckSide(PostEffect):
    VERB = "查"

    def notice(self, role: Role, rules: Rules) -> str:
        return f"你的{role.post_name}不杀人，也不公开：哨子会私下告诉你，被查的人属黑方还是白方。"

    def posts_in_secret(self) -> bool:
        return True

    def learns(self, game: Game, post: KillPost) -> list[Learned]:
        return [Learned(post.author, post.target, game.players[post.target].role.side)]
