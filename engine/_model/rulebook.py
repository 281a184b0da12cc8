"""The words of the rulebooks. Nothing in the engine asks which edition it is playing."""

from enum import StrEnum

from .columns import OwnHeading

# A quota is a column of 进程 that a role's 出帖 names. Every workbook has these five.
Quota = OwnHeading
KILLERS, ASSASSINS, EITHER = Quota("联杀帖"), Quota("独刺帖"), Quota("杀刺帖")
QUOTAS = (KILLERS, ASSASSINS, EITHER, Quota("剑帖"), Quota("孤杀帖"))


class Side(StrEnum):
    BLACK = "黑"
    WHITE = "白"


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


class Ties(StrEnum):
    """What settles a tie across the cut that half votes and rulings leave."""

    LATER_OUT = "后到先出"
    EARLIER_OUT = "先到先出"
    ALL_OUT = "都出局"
    NONE_OUT = "都不出局"

    @property
    def by_arrival(self) -> bool:
        return self in (Ties.LATER_OUT, Ties.EARLIER_OUT)


class Absence(StrEnum):
    SUICIDE = "自杀"
    NO_PENALTY = "无"


class DefaulterVotes(StrEnum):
    WASTED = "作废"
    COUNTED = "照计"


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
