"""Whether a row that only this copy has and a row that only the other has are one row, corrected.

The copies have no common ancestor to ask, so the cells decide. One contradiction may be a correction; it takes two
independent ones to make two rows.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import timedelta
from difflib import SequenceMatcher
from enum import Enum, auto

from ...engine._model.columns import Heading
from ...engine._model.names import NameBook
from ...engine._model.records import Channel
from .._sheets.dates import Stamp
from .._sheets.schema import BALLOTS, POSTS, ROLES, ROSTER, RULINGS, SCHEDULE, SIGN_UPS, TUNES
from .._sheets.stamps import agree, gap
from .copy_rows import CopyRow

_CLOCKS_APART = timedelta(minutes=10)  # the most by which the machine, the board and a referee's watch disagree
_MENDED_TEXT = 0.6  # the share of characters that a text keeps when it is only mended
_TEXT_COMPARED = 400  # characters


class Likeness(Enum):
    SAME = auto()
    UNSURE = auto()
    DIFFERENT = auto()


SAME, UNSURE, DIFFERENT = Likeness


@dataclass(frozen=True)
class Pair:
    """Two rows side by side. A cell that either leaves blank neither agrees nor differs."""

    ours: CopyRow
    theirs: CopyRow

    def both(self, heading: Heading) -> tuple[Hashable, Hashable]:
        return self.ours.values.get(heading), self.theirs.values.get(heading)

    def agrees(self, heading: Heading) -> bool:
        one, other = self.both(heading)
        if isinstance(one, Stamp) and isinstance(other, Stamp):
            return agree(one, other) and _same_day(one, other)
        if isinstance(one, tuple) and isinstance(other, tuple):
            return set(one) == set(other)
        return one is not None and one == other

    def differs(self, heading: Heading) -> bool:
        return None not in self.both(heading) and not self.agrees(heading)

    def is_equal(self, heading: Heading) -> bool:
        """There is nothing to show the referee: at most, one of two times leaves out its date."""
        one, other = self.both(heading)
        if isinstance(one, Stamp) and isinstance(other, Stamp):
            return one.clock == other.clock and _same_day(one, other)
        return one == other

    def same_second(self, heading: Heading) -> bool:
        """On whichever day."""
        one, other = self.both(heading)
        return isinstance(one, Stamp) and isinstance(other, Stamp) and one.clock == other.clock and not one.rough

    def is_close(self, heading: Heading) -> bool:
        one, other = self.both(heading)
        apart = gap(one, other) if isinstance(one, Stamp) and isinstance(other, Stamp) else None
        return apart is not None and apart <= _CLOCKS_APART

    def is_rewritten(self, heading: Heading) -> bool:
        """Both have a text, and one is no mere mending of the other."""
        if not self.differs(heading):
            return False
        one, other = (str(text)[:_TEXT_COMPARED] for text in self.both(heading))
        return SequenceMatcher(None, one, other, autojunk=False).ratio() < _MENDED_TEXT

    @property
    def same_import(self) -> bool:
        """Both were imported from one post, whatever has been typed over them since."""
        one, other = (set(str(note).split("‖")) if note else set() for note in self.both("导入记录"))
        return not one.isdisjoint(other)


def _same_day(one: Stamp, other: Stamp) -> bool:
    if one.day and other.day:
        return one.day == other.day
    days = {(stamp.day.month, stamp.day.day) if stamp.day else stamp.month_day for stamp in (one, other)}
    return len(days - {None}) <= 1


def _ballots(pair: Pair) -> Likeness:
    if pair.same_import:
        return SAME
    if pair.differs("轮次"):
        return DIFFERENT if pair.differs("投票人") else _ballots_of_two_rounds(pair)
    return _ballots_of_two_voters(pair) if pair.differs("投票人") else _ballots_of_one_voter(pair)


def _ballots_of_one_voter(pair: Pair) -> Likeness:
    if pair.agrees("楼层") or (pair.agrees("时间") and (pair.same_second("时间") or not pair.differs("楼层"))):
        return SAME
    one_proxy = pair.both("方式").count(Channel.PROXY) == 1
    two_records = pair.differs("方式") and not one_proxy  # the machine and the board may both show one ballot
    if pair.differs("楼层") and pair.differs("时间") and not two_records:
        return DIFFERENT
    told_apart = pair.differs("楼层") or pair.differs("时间")
    if one_proxy:
        return DIFFERENT if told_apart else UNSURE
    if not pair.differs("票一"):
        return UNSURE if told_apart else SAME
    if pair.is_close("时间") and (two_records or not pair.differs("楼层")):
        return UNSURE
    return DIFFERENT if told_apart else UNSURE


def _ballots_of_two_rounds(pair: Pair) -> Likeness:
    if pair.same_second("时间") and pair.agrees("票一") and not pair.differs("楼层"):
        return SAME
    if pair.differs("时间"):
        return DIFFERENT
    nothing_else_differs = not pair.differs("楼层") and not pair.differs("票一")
    return UNSURE if nothing_else_differs or pair.same_second("时间") else DIFFERENT


def _ballots_of_two_voters(pair: Pair) -> Likeness:
    if pair.agrees("楼层") and pair.agrees("时间"):
        return SAME
    if pair.differs("楼层") or pair.differs("时间"):
        one_post = pair.agrees("楼层") and pair.agrees("票一") and not pair.differs("方式")
        return UNSURE if one_post else DIFFERENT
    return UNSURE if pair.agrees("楼层") or not pair.differs("票一") else DIFFERENT


def _posts(pair: Pair) -> Likeness:
    changed = [heading for heading in key_of(pair.ours) if pair.differs(heading)]
    if not changed:
        return SAME
    if len(changed) > 1:
        one_post = pair.agrees("正文") or (pair.agrees("出帖人") and pair.same_second("提交时间"))
        return UNSURE if one_post and len(changed) == 2 else DIFFERENT
    if pair.agrees("正文"):
        return SAME
    # An author who changes his target hands it in anew, so there a later time proves nothing.
    other_time = pair.differs("提交时间") and changed != ["目标"]
    return DIFFERENT if other_time or pair.is_rewritten("正文") else UNSURE


def _sign_ups(pair: Pair) -> Likeness:
    if pair.same_import:
        return SAME
    marks: tuple[Heading, ...] = ("楼层", "时间", "正文")
    agreeing = sum(map(pair.agrees, marks))
    contradictions = pair.differs("楼层") + pair.differs("时间") + pair.is_rewritten("正文")
    if pair.differs("马甲"):
        if contradictions:
            return UNSURE if pair.agrees("楼层") and agreeing > 1 else DIFFERENT
        return SAME if agreeing > 1 else UNSURE if agreeing else DIFFERENT
    if pair.agrees("楼层") or pair.same_second("时间") or not contradictions:
        return SAME
    return UNSURE if contradictions == 1 else DIFFERENT


def _players(pair: Pair) -> Likeness:
    if pair.agrees("马甲") or pair.agrees("代号"):
        return SAME
    if "身份" in pair.ours.values:  # once roles are dealt, another name is likelier than another seat
        return UNSURE
    one, other = pair.ours.shown("马甲"), pair.theirs.shown("马甲")
    is_alias = one in pair.theirs.shown("别名") or other in pair.ours.shown("别名")
    return UNSURE if is_alias or NameBook([one]).suggest(other) else DIFFERENT


def _rounds(pair: Pair) -> Likeness:
    return SAME if pair.agrees("轮次") else UNSURE if pair.agrees("截止时间") else DIFFERENT


def _by_key(pair: Pair) -> Likeness:
    changed = sum(map(pair.differs, key_of(pair.ours)))
    if not changed:
        return SAME
    return UNSURE if changed == 1 and not pair.is_rewritten("理由") else DIFFERENT


_RULES: dict[str, Callable[[Pair], Likeness]] = {
    BALLOTS.name: _ballots,
    POSTS.name: _posts,
    SIGN_UPS.name: _sign_ups,
    ROSTER.name: _players,
    SCHEDULE.name: _rounds,
}
_KEYS: dict[str, tuple[Heading, ...]] = {
    BALLOTS.name: ("轮次", "投票人", "楼层", "时间", "票一"),
    POSTS.name: ("轮次", "出帖人", "目标"),
    RULINGS.name: ("轮次", "裁定", "对象"),
    SIGN_UPS.name: ("马甲", "楼层", "时间"),
    ROSTER.name: ("马甲",),
    SCHEDULE.name: ("轮次",),
    ROLES.name: ("身份",),
    TUNES.name: ("词牌", "格律"),
}


def key_of(row: CopyRow) -> tuple[Heading, ...]:
    """The columns that say which row it is. Unless a sheet names them here, they are its first three."""
    return _KEYS.get(row.sheet.name, row.sheet.headings[:3])


def likeness(pair: Pair) -> Likeness:
    return _RULES.get(pair.ours.sheet.name, _by_key)(pair)
