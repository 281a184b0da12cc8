"""A role whose holders may each post only so often in a game, as a sniper (狙击) may."""

from dataclasses import dataclass

from .._model.columns import Column, Kind, OwnHeading
from .._model.role import Role
from .._model.rules import Rules
from .power import Power


@dataclass(frozen=True)
class PostLimit(Power):
    COLUMNS = (Column(OwnHeading("出帖上限"), Kind.NUMBER, 10, "每人全局最多出几帖；留空则不限。", required=False),)

    most: int

    def notice(self, role: Role, rules: Rules) -> str:
        return f"全局你最多出 {self.most} 帖，何时出由你决定。"

    def posts_left(self, made: int) -> int:
        return max(self.most - made, 0)
