"""The words of the rulebooks. Nothing in the engine asks which edition it is playing."""

from enum import StrEnum

from .columns import Heading, OwnHeading


class Side(StrEnum):
    BLACK = "黑"
    WHITE = "白"


class Quota(StrEnum):
    KILLERS = "联杀帖"
    ASSASSINS = "独刺帖"
    EITHER = "杀刺帖"
    SWORDS = "剑帖"
    LONE = "孤杀帖"

    @property
    def heading(self) -> Heading:
        return OwnHeading(self.value)


class Cause(StrEnum):
    """Why a player went out. Of several that apply, the first here is the one given."""

    FIREWORK = "烟花"
    POSTED = "贴杀"
    EXPELLED = "判罚"
    VOTED = "票杀"
    TAKEN = "带走"
    SUICIDE = "自杀"

    @property
    def rank(self) -> int:
        return list(Cause).index(self)


class Weight(StrEnum):
    FULL = "全票"
    HALF = "半票"
    NONE = "无"


class Repeat(StrEnum):
    FIRST = "首次为准"
    LAST = "末次为准"


class HalfVotes(StrEnum):
    BREAK_TIES = "仅破平票"
    ADD_UP = "折半计入"


class Counting(StrEnum):
    BODY = "正文汉字"
    ALL = "全部字符"


class GoverningBook(StrEnum):
    """Which of the two published tune books judges a 词."""

    EITHER = "两谱皆可"
    QINDING = "钦定词谱"
    LONG = "龙谱"


class Complaints(StrEnum):
    REWRITE = "限时重写"
    FAIL = "直接失效"


class Machine(StrEnum):
    """What the vote machine has the last word on, when the board shows the same ballot."""

    RECORD = "以投票机为准"
    TIME = "只有时间以投票机为准"
