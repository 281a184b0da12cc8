"""A doctor (医): his post cancels the round's kill posts on its target."""

from .._model.role import Role
from .._model.rules import Rules
from .power import PostEffect


class Save(PostEffect):
    VERB = "救"

    def notice(self, role: Role, rules: Rules) -> str:
        himself = "" if any(power.bars_himself() for power in role.powers) else "你可以救自己。"
        return f"你的{role.post_name}不杀人，而是救人：被救的人本轮若被贴，即告复活。{himself}"

    def shields(self) -> bool:
        return True
