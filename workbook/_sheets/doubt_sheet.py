"""The 待核对 sheet: the doubts of an import that no row of 投票 or 报道 carries. Each warns until it is dealt with."""

import re
from collections import Counter
from dataclasses import dataclass

from ...engine._model.codes import Code
from ...engine._model.findings import Finding, critical
from ...engine._model.names import NameBook, fold
from ...engine._model.records import Channel
from .grid import Sheets
from .schema import BALLOTS, DOUBTS, SIGN_UPS, YES
from .table import Entry, as_choice, excerpt, open_table
from .values import as_flag, as_floor, as_round, as_text, maybe

MISSING_FLOORS = "缺楼"  # under 导入记录; a post has the count of its author's typed rows there, as 已手填 0 行
LONGEST_AUTHOR = 100
_TYPED = re.compile(r"已手填 (\d{1,6}) 行")


@dataclass(frozen=True, eq=False)
class DoubtRow:
    entry: Entry
    round: int | None  # None for the sign-up thread
    author: str  # empty for a doubt about a whole import
    floor: int | None
    when: str
    words: str
    note: str  # 导入记录
    checked: bool
    typed_since: bool  # the referee has typed a row for the author, which is one way to deal with it

    @property
    def is_open(self) -> bool:
        return not (self.checked or self.typed_since)


class TypedRows:
    """How many ballots and sign-ups the referee has typed for each author. A proxy is not the author's own post."""

    def __init__(self, sheets: Sheets, roster: NameBook) -> None:
        self._roster = roster
        self._counts: Counter[tuple[int | None, str]] = Counter()
        for entry in open_table(sheets, BALLOTS, []) or ():
            is_proxy = maybe(lambda value: as_choice(value, Channel), entry.cells.get("方式")) is Channel.PROXY
            if "导入记录" not in entry.cells and not is_proxy:
                round = maybe(as_round, entry.cells.get("轮次")) or 0
                self._counts[round, self.key(as_text(entry.cells.get("投票人", "")))] += 1
        for entry in open_table(sheets, SIGN_UPS, []) or ():
            if "导入记录" not in entry.cells:
                self._counts[None, self.key(as_text(entry.cells.get("马甲", "")))] += 1

    def key(self, name: str) -> str:
        """The same for every spelling of a player's name."""
        return fold(excerpt(next(iter(self._roster.match(name)), name), LONGEST_AUTHOR))

    def note(self, round: int | None, author: str) -> str:
        return f"已手填 {self._counts[round, self.key(author)]} 行"

    def grew_since(self, note: str, round: int | None, author: str) -> bool:
        then = _TYPED.search(note)
        return then is not None and self._counts[round, self.key(author)] > int(then[1])


def doubt_rows(sheets: Sheets, roster: NameBook) -> list[DoubtRow]:
    entries = list(open_table(sheets, DOUBTS, []) or ())
    typed = TypedRows(sheets if entries else {}, roster)
    rows = []
    for entry in entries:
        author, when, words, note = (as_text(entry.cells.get(h, "")) for h in ("马甲", "时间", "正文", "导入记录"))
        round, floor = maybe(as_round, entry.cells.get("轮次")), maybe(as_floor, entry.cells.get("楼层"))
        mark = entry.cells.get("已核对", "否")
        checked = fold(as_text(mark)) == "已核对" or bool(maybe(as_flag, mark))
        rows.append(
            DoubtRow(entry, round, author, floor, when, words, note, checked, typed.grew_since(note, round, author))
        )
    return rows


def warn_of_doubts(sheets: Sheets, roster: NameBook, findings: list[Finding]) -> None:
    for row in doubt_rows(sheets, roster):
        if not row.is_open:
            continue
        code: Code = "left-out"
        problem = excerpt(as_text(row.entry.cells.get("说明", "")), 200)
        if row.note.startswith(MISSING_FLOORS):
            code, remedy = "missing-floors", "请把那几页也导入；确实不用导入的"
        elif row.round:
            remedy = "有该算的票，请手填到「投票」表；不用补录的"
        else:
            remedy = "是报道的，请手填到「报道」表；不用补录的"
        if row.author:
            post = f"在 {row.floor} 楼的一帖" if row.floor else "的一帖"
            words = f"「{excerpt(row.words, 40)}」" if row.words else ""
            problem = f"{excerpt(row.author)}{post}{words}没有导入：{problem}"
        remedy += f"，在「{DOUBTS.name}」表的「已核对」下选「{YES}」。"
        findings.append(critical(code, row.entry.source.at("已核对"), problem, remedy, row.round))
