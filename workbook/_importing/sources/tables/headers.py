"""The header of an imported table, which says what each column holds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import zip_longest

from .....engine._model.names import NameBook, fold
from ...._forum.material import Rows
from ...._sheets.dates import TIME
from ...._sheets.stamps import stamp_of
from ...._sheets.values import as_count
from ...votes.typed_names import listed_names

_LONGEST_HEADING = 40
_SAMPLE = 50  # rows that are enough to tell what a column holds


class Field(Enum):
    """What a column holds, with the headings that say so."""

    ROUND = r"轮次?|轮数|回合|round"
    FLOOR = r"楼层?|楼号|楼层号|序号?|编号|#|no\.?|floor"
    DAY = r"(投票|发帖|提交)?日期|date"
    TIME = r"(投票|发帖|发表|回复|提交|报[道到])?(日期)?(时间|时刻)|发表于|(date)?time(stamp)?"
    VOTER = (
        r"投票(人|者|玩家|用户|马甲|id)|玩家(名称?|id|马甲)?|马甲名?|用户名?|会员名?|作者|发帖人|昵称|姓名|名字"
        r"|voter|user(name)?|player|author"
    )
    NAMES = (
        r"(投票?(对象|目标|给|内容|选项|结果)?|被投票?(人|者|玩家|对象)|所投(玩家|对象)?|选?票给?|对象|目标|选项|候选人"
        r"|votes?|targets?|choices?)[一二三四五六七八九1-9]?|第[一二三四五六七八九1-9]票"
    )
    TEXT = r"(帖子|回复|报[道到])?(内容|正文)|text|content|message"
    CHANNEL = r"(投票)?方式"
    EDITED = r"(是否|已)?编辑过?|edited"
    STRUCK = r"(是否|已)?作废"


_HEADING = re.compile("|".join(f"(?P<{field.name}>{field.value})" for field in Field))


@dataclass(frozen=True)
class Header:
    fields: tuple[Field | None, ...]  # None for a heading that says nothing known
    ranks: tuple[int, ...]  # 2 for 票二, wherever that column stands; 0 for a heading with no number
    titles: tuple[str, ...]  # folded

    def completed(self, body: Rows, roster: NameBook) -> "Header":
        """With the missing fields given to unknown columns, where their cells leave no choice."""
        fields = list(self.fields)
        columns = zip(fields, zip_longest(*body[:_SAMPLE]), strict=False)
        unknown = {n: list(filter(None, cells)) for n, (field, cells) in enumerate(columns) if field is None}
        timed = [n for n, cells in unknown.items() if _mostly(stamp_of(cell) for cell in cells)]
        named = [n for n, cells in unknown.items() if _mostly(_is_names(cell, roster) for cell in cells)]
        if Field.TIME not in fields and len(timed) == 1:
            fields[timed[0]] = Field.TIME
        if Field.VOTER in fields and not self.has_words:
            fields = [Field.NAMES if n in named else field for n, field in enumerate(fields)]
        elif Field.VOTER not in fields and self.has_words and len(named) == 1:
            fields[named[0]] = Field.VOTER
        return replace(self, fields=tuple(fields))

    @property
    def has_words(self) -> bool:
        return Field.NAMES in self.fields or Field.TEXT in self.fields

    @property
    def voter_comes_last(self) -> bool | None:
        if Field.VOTER in self.fields and Field.NAMES in self.fields:
            return self.fields.index(Field.VOTER) > self.fields.index(Field.NAMES)
        return None


def as_header(cells: Sequence[str]) -> Header | None:
    """A row with two known headings or more is a header."""
    words = [re.sub(r"\(.*\)|[:*\"_]", "", fold(cell[:_LONGEST_HEADING])) for cell in cells]
    fields = [_field_of(word) for word in words]
    if len(set(fields) - {None}) < 2 or any(TIME.search(cell) for cell in cells):
        return None
    plain_voter = next((n for n, word in enumerate(words) if fields[n] is Field.VOTER and "投票" in word), None)
    other_player = None if Field.NAMES in fields else Field.NAMES  # beside 投票人, 玩家 is the one voted for
    for n, word in enumerate(words):
        if fields[n] is Field.VOTER and plain_voter not in (None, n):
            fields[n] = other_player
        elif n and not word and fields[n - 1] is Field.NAMES:  # under a merged heading
            fields[n] = Field.NAMES
    numbers = (re.search("[一二三四五六七八九1-9]", word or "9") for word in words)  # a blank heading comes last
    return Header(tuple(fields), tuple(as_count(number[0]) if number else 0 for number in numbers), tuple(words))


def _field_of(heading: str) -> Field | None:
    found = _HEADING.fullmatch(heading)
    return Field[found.lastgroup or ""] if found else None


def _mostly(facts: Iterable[object]) -> bool:
    found = [bool(fact) for fact in facts]
    return 2 * sum(found) > len(found)


def _is_names(cell: str, roster: NameBook) -> bool:
    return any(map(roster.match, listed_names(cell, roster)))
