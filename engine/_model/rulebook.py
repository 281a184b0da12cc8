"""An edition's rules as data. Nothing in the engine asks which edition it is playing."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import time, timedelta
from enum import StrEnum

from ..prosody import Standard

DEFAULT = "◇"  # in place of a clause: the rulebook is silent, and this is the program's default


class Side(StrEnum):
    BLACK = "黑"
    WHITE = "白"


class Quota(StrEnum):
    KILLERS = "联杀帖"
    ASSASSINS = "独刺帖"
    EITHER = "杀刺帖"
    SWORDS = "剑帖"
    LONE = "孤杀帖"


class Union(StrEnum):
    """A role's part in the unions."""

    BLACK = "杀刺"
    JOINS_BLACK = "出局后并入杀刺"
    SWORDS = "剑"
    JOINS_SWORDS = "并入剑"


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


class Complaints(StrEnum):
    REWRITE = "限时重写"
    FAIL = "直接失效"


class Machine(StrEnum):
    """What the vote machine has the last word on, when the board shows the same ballot."""

    RECORD = "以投票机为准"
    TIME = "只有时间以投票机为准"


@dataclass(frozen=True, slots=True)
class Role:
    name: str
    side: Side
    count: int
    code_names: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    quota: Quota | None = None  # None for a role that does not post
    takes_turns: bool = False
    knows: tuple[str, ...] = ()
    bomb_rounds: int = 0
    revenge_rounds: int = 0
    list_round: int = 0  # the round in which its post must name a list of players
    believes: str = ""  # the role that its holder takes for his own
    expired_name: str = ""
    union: Union | None = None
    draws_duel: bool = False

    def shown(self, round: int) -> str:
        """The name under which a result reveals it."""
        return self.expired_name if self.expired_name and round > self.bomb_rounds else self.name


@dataclass(frozen=True)
class Rules:
    """The 规则 sheet. None switches a limit off; hours fall on the day of a round's deadline."""

    edition: str
    clauses: Mapping[str, str]  # a setting's name or a topic -> the rulebook's clause, or DEFAULT
    round_length: timedelta

    victim_vote: Weight
    firework_author_vote: Weight
    repeat: Repeat
    half_votes: HalfVotes
    board_ballots_void: bool
    edited_ballots_void: bool
    machine_prevails: Machine
    proxies_end: time | None
    proxies_end_inclusive: bool

    target_window: timedelta | None
    counting: Counting
    post_length: int | None
    makeup_length: int | None
    iou_due: time
    iou_penalty: Cause
    iou_forfeits_rewards: bool
    iou_in_final: bool
    complaints: Complaints
    early_complaints_end: time | None
    early_rewrite_due: time | None
    complaints_end: time | None
    complaints_end_inclusive: bool
    rewrite_due: time | None
    revival_disarms: bool
    quotas_inherited: bool
    listed_names: int | None

    sign_up_length: int | None
    sign_up_rewrite_window: timedelta | None
    hidden_bomb_floor: int | None

    post_faults: int | None
    sign_up_faults: int | None
    standard: Standard

    unite_when_out: int | None
    unite_after_round: int | None
    bomb_joins_once_out: bool
    duel_table: bool
    final_survivors: int  # how many the printed schedule means to leave

    def is_default(self, topic: str) -> bool:
        return self.clauses.get(topic, "").startswith(DEFAULT)

    def cite(self, topic: str) -> str:
        """The clause behind a sentence, in brackets, to follow it."""
        if self.is_default(topic):
            return f"（{DEFAULT}规则未写明，按本局办法）"
        clause = self.clauses.get(topic)
        return f"（规则{clause}）" if clause else ""
