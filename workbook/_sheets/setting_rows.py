"""The rows of the 规则 sheet: their names, help and choices."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from ...engine._model.rulebook import Cause, Complaints, Counting, HalfVotes, Machine, Repeat, Weight
from ...templates import template

CLAUSE = "条文·"  # a row named 条文·烟花 holds the rulebook's clause on that topic
IOU_PENALTIES = (Cause.EXPELLED, Cause.SUICIDE)

_SWITCHES = (
    "版面票作废 编辑票作废 卡点的托票有效 白条未补取消奖励 决胜轮允许白条 卡点的举报有效 复活后烟花失效 "
    "杀刺互相代出 三仄尾算出律 失粘算出律 重韵算出律 明蛋出局才联剑 一对一定胜负"
)


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    group: str
    help: str
    default: str | int = ""
    unit: str = ""
    public: bool = False


@cache
def settings() -> Mapping[str, Setting]:
    groups = template("settings")
    return {name: Setting(name, group, **fields) for group, rows in groups.items() for name, fields in rows.items()}


def setting_choices() -> Mapping[str, tuple[str, ...]]:
    return {
        "被贴者票权": tuple(Weight),
        "烟花出帖人票权": tuple(Weight),
        "重复投票": tuple(Repeat),
        "半票算法": tuple(HalfVotes),
        "投票机与版面不同时": tuple(Machine),
        "字数算法": tuple(Counting),
        "白条未补的处罚": IOU_PENALTIES,
        "举报成立后": tuple(Complaints),
        **dict.fromkeys(_SWITCHES.split(), ("是", "否")),
    }
