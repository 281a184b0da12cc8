"""Telling a spectator's remarks from a sign-up, which is a poem or a story."""

import re

from ....engine._model.names import simplified

_AUDIENCE = re.compile(
    "围观|路过|前排|占楼|沙发|帮顶|顶一?[下个]|顶起|不参[加赛]|下[届次]再|请问|楼主|楼上|观众|看热闹|场外|加油|欣赏|拜读"
    "|好诗|好词|好文|佳作|点赞|学习了|辛苦了|报名|参赛|诗友|各位|大家|比赛|活动|游戏|规则|支持|期待|祝"
)
_SPOKEN = re.compile(
    "[的吗呢吧啊呀哈们这你啦嘛哦]|[^不未]了$|可以|还是|就是|什么|怎么|因为|所以|但是|觉得|没有|已经|一下"
)
_ENOUGH_VERSE = 40  # characters in lines with no talk, which a greeting above them does not spoil
_SIGNS_IN_PROSE = 3


def is_small_talk(text: str, *, prose_will_do: bool) -> bool:
    """Spoken words tell talk from verse. From prose, only the phrases of an audience do."""
    text = simplified(text)
    if prose_will_do:
        return len(set(_AUDIENCE.findall(text))) >= _SIGNS_IN_PROSE
    lines = [re.findall(r"[^\W\d]+", line) for line in text.split("\n")]
    verse = sum(len("".join(clauses)) for clauses in lines if not any(map(_is_talk, clauses)))
    talk = sum(len(clause) for clauses in lines for clause in clauses if _is_talk(clause))
    return verse < _ENOUGH_VERSE and 3 * talk > sum(len("".join(clauses)) for clauses in lines)


def _is_talk(clause: str) -> bool:
    return bool(_SPOKEN.search(clause) or _AUDIENCE.search(clause))
