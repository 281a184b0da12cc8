"""The 106 rhymes of 平水韵, and their grouping into the 19 部 of 词林正韵."""

from functools import cache
from typing import NamedTuple

LEVEL, OBLIQUE, EITHER = "平", "仄", "中"
OTHER_TONE = {LEVEL: OBLIQUE, OBLIQUE: LEVEL}

RHYMES_BY_TONE = {
    "平": "东冬江支微鱼虞齐佳灰真文元寒删先萧肴豪歌麻阳庚青蒸尤侵覃盐咸",
    "上": "董肿讲纸尾语麌荠蟹贿轸吻阮旱潸铣筱巧皓哿马养梗迥有寝感琰豏",
    "去": "送宋绛寘未御遇霁泰卦队震问愿翰谏霰啸效号个祃漾敬径宥沁勘艳陷",
    "入": "屋沃觉质物月曷黠屑药陌锡职缉合叶洽",
}
TONE_OF = {rhyme: tone for tone, rhymes in RHYMES_BY_TONE.items() for rhyme in rhymes}

# 佳, 灰, 元, 贿, 阮, 泰, 卦, 队 and 愿 appear twice: each is split between two 部.
GROUPS = (
    "东冬董肿送宋",
    "江阳讲养绛漾",
    "支微齐灰纸尾荠贿寘未霁泰队",
    "鱼虞语麌御遇",
    "佳灰蟹贿泰卦队",
    "真文元轸吻阮震问愿",
    "元寒删先阮旱潸铣愿翰谏霰",
    "萧肴豪筱巧皓啸效号",
    "歌哿个",
    "佳麻马卦祃",
    "庚青蒸梗迥敬径",
    "尤有宥",
    "侵寝沁",
    "覃盐咸感琰豏勘艳陷",
    "屋沃",
    "觉药",
    "质陌锡职缉",
    "物月曷黠屑叶",
    "合洽",
)

# The rhymes that a first line may borrow from.
_NEIGHBOURS = (
    "东冬江",
    "江阳",
    "支微齐灰",
    "鱼虞",
    "佳灰",
    "佳麻",
    "真文元寒删先",
    "萧肴豪",
    "歌麻",
    "庚青蒸",
    "覃盐咸",
)


class Reading(NamedTuple):
    """One way to read a character. Without a rhyme, only its tone is known."""

    tone: str
    rhyme: str
    group: int

    def has_tone(self, tone: str) -> bool:
        """`tone` is 平, 仄 or 中."""
        return tone == EITHER or (self.tone == LEVEL) == (tone == LEVEL)

    @property
    def name(self) -> str:
        return rhyme_name(self.rhyme) if self.rhyme else f"{self.tone}声"


@cache
def neighbours(rhyme: str) -> frozenset[str]:
    """The rhyme itself and those next to it."""
    near = "".join(rhymes for rhymes in _NEIGHBOURS + GROUPS if rhyme in rhymes)
    return frozenset(other for other in near if (TONE_OF[other] == "平") == (TONE_OF[rhyme] == "平"))


@cache
def rhyme_name(rhyme: str) -> str:
    """As a rhyme book heads it: 上平一东, 入声九屑."""
    tone = TONE_OF[rhyme]
    place = RHYMES_BY_TONE[tone].index(rhyme)
    if tone == "平":
        return f"{'上下'[place // 15]}平{numeral(place % 15 + 1)}{rhyme}"
    return f"{tone}声{numeral(place + 1)}{rhyme}"


def group_name(group: int) -> str:
    return f"第{numeral(group)}部"


def numeral(number: int) -> str:
    """1 to 99 in Chinese."""
    tens, units = divmod(number, 10)
    digits = ["", *"一二三四五六七八九"]
    return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[units]
