"""The doubts that an import keeps on the 待核对 sheet, and rows that are crossed out. Each warns until dealt with."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ...engine._model.codes import Code
from ...engine._model.findings import Finding, critical
from ...engine._model.names import NameBook, fold
from ...engine._model.records import Channel
from .grid import Grid, Sheets
from .schema import (
    BALLOTS,
    DOUBT,
    DOUBTS,
    NAME_HEADINGS,
    POSTS,
    ROSTER,
    RULINGS,
    SCHEDULE,
    SIGN_UPS,
    SUBSTITUTIONS,
    YES,
)
from .table import Entry, as_choice, excerpt, open_table
from .values import as_flag, as_floor, as_round, as_text, maybe

MISSING_FLOORS = "缺楼"  # under 导入记录; a post has the count of its author's typed rows there, as 已手填 0 行
NEXT_PAGE = "下一页"  # there too, if the floors are missing because the last page read links to another
VOIDED = "已作废"  # there too, with the count of his void rows, if the post may take a ballot back
EDITED_AT, GONE_AT = "编辑于", "不见于"  # under 导入记录 on 投票, each before a time
LONGEST_AUTHOR = 100
_TYPED = "已手填"
ENTRY_SHEETS = (BALLOTS, POSTS, SIGN_UPS, RULINGS, SUBSTITUTIONS)  # where a crossed-out row is a doubt
# A ballot's 备注 in which an import doubts only names, which are errors anyway for as long as they are wrong.
DOUBTED_NAMES = re.compile(
    rf"{DOUBT}：(?:(?:投票人有疑问：)?(?:名单上没有「[^」]*」(?:，是不是[^？]*？|。)|「[^」]*」可能是[^。]*，也可能是[^。]*。)"
    r"(?:如果是场外的人，请删掉这一行。)?)+(?: |$)"
)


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
    typed_since: bool  # the referee has typed a row for the author, or voided the one that it takes back

    @property
    def is_open(self) -> bool:
        return not (self.checked or self.typed_since)


class TypedRows:
    """How many ballots and sign-ups the referee has typed for each author. A proxy is not the author's own post."""

    def __init__(self, sheets: Sheets, roster: NameBook) -> None:
        self._roster = roster
        self._counts: Counter[tuple[str, int | None, str]] = Counter()
        for entry in open_table(sheets, BALLOTS, []) or ():
            round = maybe(as_round, entry.cells.get("轮次")) or 0
            voter = self.key(as_text(entry.cells.get("投票人", "")))
            is_proxy = maybe(lambda value: as_choice(value, Channel), entry.cells.get("方式")) is Channel.PROXY
            self._counts[_TYPED, round, voter] += "导入记录" not in entry.cells and not is_proxy
            self._counts[VOIDED, round, voter] += entry.flag("作废")
        for entry in open_table(sheets, SIGN_UPS, []) or ():
            self._counts[_TYPED, None, self.key(as_text(entry.cells.get("马甲", "")))] += "导入记录" not in entry.cells

    def key(self, name: str) -> str:
        """The same for every spelling of a player's name."""
        return fold(excerpt(next(iter(self._roster.match(name)), name), LONGEST_AUTHOR))

    def note(self, round: int | None, author: str, *, takes_back: bool) -> str:
        kinds = (_TYPED, VOIDED) if takes_back and round else (_TYPED,)
        return "｜".join(f"{kind} {self._counts[kind, round, self.key(author)]} 行" for kind in kinds)

    def grew_since(self, note: str, round: int | None, author: str) -> bool:
        counts = re.findall(rf"({_TYPED}|{VOIDED}) (\d{{1,6}}) 行", note)
        return any(self._counts[kind, round, self.key(author)] > int(then) for kind, then in counts)


def doubt_rows(sheets: Sheets, roster: NameBook) -> list[DoubtRow]:
    entries = list(open_table(sheets, DOUBTS, []) or ())
    typed = TypedRows(sheets if entries else {}, roster)
    rows = []
    for entry in entries:
        author, when, words, note = (as_text(entry.cells.get(h, "")) for h in ("马甲", "时间", "正文", "导入记录"))
        round, floor = maybe(as_round, entry.cells.get("轮次")), maybe(as_floor, entry.cells.get("楼层"))
        mark = entry.cells.get("已核对", "否")
        checked = fold(as_text(mark)) == "已核对" or bool(maybe(as_flag, mark))
        typed_since = typed.grew_since(note, round, author)
        rows.append(DoubtRow(entry, round, author, floor, when, words, note, checked, typed_since))
    return rows


def warn_of_doubts(sheets: Sheets, roster: NameBook, findings: list[Finding]) -> None:
    findings += _struck_rows(sheets)
    for row in doubt_rows(sheets, roster):
        if not row.is_open:
            continue
        code: Code = "left-out"
        problem = excerpt(as_text(row.entry.cells.get("说明", "")), 200)
        if NEXT_PAGE in row.note:
            remedy = "请在论坛上点「下一页」，全选、复制，再导入，直到最后一页。"
            findings.append(critical("missing-floors", row.entry.source.at("说明"), problem, remedy, row.round))
            continue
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


def _struck_rows(sheets: Sheets) -> Iterator[Finding]:
    """A line through a row means nothing to the count, whatever it meant to the referee."""
    for sheet in (*ENTRY_SHEETS, ROSTER):
        table = open_table(sheets, sheet, []) if sheets.get(sheet.name, Grid()).struck else None
        if not table or (sheet is ROSTER and _has_a_closed_round(sheets)):  # he crosses out those who are out
            continue
        for entry in table:
            read = [heading for heading in entry.cells if heading in table.own or heading in NAME_HEADINGS]
            struck = [heading for heading in read if (entry.source.row, table.columns[heading]) in table.grid.struck]
            if not struck or (sheet is BALLOTS and entry.flag("作废")):
                continue
            words = excerpt(" ".join(as_text(entry.cells[heading]) for heading in struck), 40)
            problem = f"「{sheet.name}」表的「{words}」画了删除线，可程序仍然照算。"
            undo = "在「作废」下选「是」，或删掉划去的内容" if sheet is BALLOTS else "删掉划去的内容"
            remedy = f"不要了的，请{undo}；还要的，请去掉删除线。"
            yield critical("struck-row", entry.source.at(struck[0]), problem, remedy, entry.read("轮次", as_round))


def _has_a_closed_round(sheets: Sheets) -> bool:
    return any(entry.flag("已结算") for entry in open_table(sheets, SCHEDULE, []) or ())
