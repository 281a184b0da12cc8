"""A role that may not pick himself, or the same player two rounds running."""

from dataclasses import dataclass

from .._model.columns import Column, Kind, OwnHeading
from .._model.play import Play
from .._model.records import KillPost
from .._model.role import Role
from .._model.rules import Rules
from .power import Power

_NOT_HIMSELF, _NOT_AGAIN = "不自选", "不连选"
_CHOICES = (_NOT_HIMSELF, _NOT_AGAIN, f"{_NOT_HIMSELF}、{_NOT_AGAIN}")
_HINT = "不自选：目标不能是自己。不连选：不能连续两轮选同一个人。留空则不限。"


@dataclass(frozen=True)
class TargetLimit(Power):
    COLUMNS = (Column(OwnHeading("目标限制"), Kind.TEXT, 16, _HINT, _CHOICES, required=False),)

    limits: str

    def notice(self, role: Role, rules: Rules) -> str:
        himself = "你不能以自己为目标。" if self.bars_himself() else ""
        return himself + ("你不能连续两轮选同一个目标。" if _NOT_AGAIN in self.limits else "")

    def bars_himself(self) -> bool:
        return _NOT_HIMSELF in self.limits

    def objection(self, play: Play, post: KillPost) -> str:
        if self.bars_himself() and post.target == post.author:
            return "不能以自己为目标"
        if _NOT_AGAIN in self.limits and (post.author, post.target) in play.before.last_targets:
            return f"上一轮选的就是{post.target}，不能连选"
        return ""
