"""An input sheet as rows of named cells, wherever the referee has put its header and columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from typing import TypeVar

from ...engine._model.codes import Code
from ...engine._model.columns import Heading, OwnHeading
from ...engine._model.findings import Finding, Place, Source, critical, error, warning
from ...engine._model.names import NameBook, fold
from .._errors import UnusableError
from .dates import Stamp, as_stamp
from .grid import BadCell, Edit, Grid, Sheets, Value, column_letter
from .schema import DOUBT, HEADER_ROW, InputSheet
from .values import Unreadable, as_flag, as_round, as_text, is_blank

UNREADABLE_SHEET = ("missing-sheet", "missing-column", "repeated-column")  # the codes that open_table files
_HEADER_WITHIN = 10
_ABSTENTIONS = ("弃权", "弃票", "弃", "空票", "不投")
_OTHER_SPELLINGS = {
    "票1": "票一",
    "票2": "票二",
    "票3": "票三",
    "出贴人": "出帖人",
    "补贴时间": "补帖时间",
    "补贴正文": "补帖正文",
}

T = TypeVar("T")
Choice = TypeVar("Choice", bound=str)
NewCells = Mapping[Heading, str | int | datetime | None]


def excerpt(text: str, most: int = 24) -> str:
    """Something the referee typed, short enough to quote in a message."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[:most] + "…"


@dataclass
class Entry:
    """One filled row. Reading a bad cell files an error, marks the entry `broken` and gives None."""

    source: Source
    cells: Mapping[Heading, Value]  # by heading; blank cells are absent
    date1904: bool
    findings: list[Finding]
    round: int | None = None  # set once known, so that an error holds up only that round and later ones
    broken: bool = False

    def fail(self, code: Code, heading: Heading, problem: str, remedy: str, meant: datetime | None = None) -> None:
        self.broken = True
        finding = error(code, self.source.at(heading), problem, remedy, self.round)
        self.findings.append(replace(finding, suggestion=meant))

    def warn(self, code: Code, heading: Heading, problem: str, remedy: str) -> None:
        self.findings.append(warning(code, self.source.at(heading), problem, remedy, self.round))

    def alarm(self, code: Code, heading: Heading, problem: str, remedy: str) -> None:
        self.findings.append(critical(code, self.source.at(heading), problem, remedy, self.round))

    def read(self, heading: Heading, parse: Callable[[Value], T], *, required: bool = False) -> T | None:
        value = self.cells.get(heading)
        if value is None:
            if required:
                self.fail("missing-value", heading, f"这一行没有填「{heading}」。", "请补上，或删掉这一行。")
        elif isinstance(value, BadCell):
            problem = "是一个还没算出结果的公式" if value.shown.startswith("=") else f"是错误值 {value.shown}"
            remedy = "请直接填入内容；以等号开头的名字前面加一个英文单引号。"
            self.fail("error-cell", heading, f"「{heading}」{problem}。", remedy)
        else:
            try:
                return parse(value)
            except Unreadable as fault:
                self.fail("unreadable", heading, f"看不懂「{heading}」里的「{excerpt(as_text(value))}」。", str(fault))
        return None

    def text(self, heading: Heading, *, required: bool = False) -> str:
        return self.read(heading, as_text, required=required) or ""

    def flag(self, heading: Heading) -> bool:
        """Besides 是 and its kin, the heading itself will do: 作废 under 作废."""
        return bool(self.read(heading, lambda value: fold(as_text(value)) == heading or as_flag(value)))

    def stamp(self, heading: Heading, *, required: bool = False) -> Stamp | None:
        return self.read(heading, lambda value: as_stamp(value, self.date1904), required=required)

    def warn_of_midnight(self, heading: Heading, stamp: Stamp) -> None:
        """A spreadsheet stores a date typed with no time as midnight."""
        if stamp.day and stamp.rough and stamp.clock == time.min:
            problem = f"「{heading}」是零点整，可能只填了日期；现在按零点算。"
            self.alarm("midnight", heading, problem, "请核对钟点。")

    def warn_of_doubt(self) -> None:
        """An import marks the rows that it was unsure of."""
        if (remark := as_text(self.cells.get("备注", ""))).startswith(DOUBT):
            problem = f"导入时对这一行有疑问：{excerpt(remark.removeprefix(DOUBT).lstrip('：'), 120)}"
            remedy = f"核对之后，删掉备注开头的「{DOUBT}」。"
            self.alarm("doubtful-import", "备注", problem, remedy)

    def choice(self, heading: Heading, options: Iterable[Choice], *, required: bool = False) -> Choice | None:
        return self.read(heading, lambda value: as_choice(value, options), required=required)

    def name(self, heading: Heading, book: NameBook, typed: str, listed_on: str = "名单") -> str | None:
        """The one name in the book that `typed` stands for."""
        matches = book.match(typed)
        if len(matches) == 1:
            return matches[0]
        if matches:
            problem = f"「{excerpt(typed)}」可能是{'，也可能是'.join(matches)}。"
            self.fail("ambiguous-name", heading, problem, "请写全名。")
            return None
        close = book.suggest(typed)
        hint = f"是不是{'或'.join(f'「{name}」' for name in close)}？" if close else ""
        column = "别名" if listed_on == "名单" else "别称"
        remedy = f"{hint}请改正，或把这个叫法加到「{listed_on}」表的「{column}」里。"
        if fold(typed) in _ABSTENTIONS:
            remedy = "只弃一票的，请清空这一格；整张票弃权又不想算他自杀的，在「作废」下选「是」。"
        self.fail("unknown-name", heading, f"「{listed_on}」表里没有「{excerpt(typed)}」。", remedy)
        return None


_SYNONYMS = {"黑方": "黑", "黑道": "黑", "白方": "白", "白道": "白", "代投": "托票", "跟帖": "版面", "回帖": "版面"}


def choice_word(value: Value) -> str:
    return fold(as_text(value)).replace("贴", "帖")


def as_choice(value: Value, options: Iterable[Choice]) -> Choice:
    by_word = {str(option): option for option in options}
    word = choice_word(value)
    if (option := by_word.get(_SYNONYMS.get(word, word))) is None:
        shown = (f"「{word}」" if "、" in word else word for word in by_word)
        raise Unreadable(f"请从这些里选：{'、'.join(shown)}。")
    return option


@dataclass
class Table:
    name: str
    grid: Grid
    header_row: int
    columns: dict[Heading, int]  # heading -> column number, the referee's own columns included
    own: frozenset[Heading]  # the headings that the program reads: a row with none of them filled is no entry
    findings: list[Finding]
    unwritten: list[Edit] = field(default_factory=list)  # the hint and header of a sheet that is still to be made
    _appended: int = field(default=0, init=False)

    def __iter__(self) -> Iterator[Entry]:
        letters = {heading: column_letter(column) for heading, column in self.columns.items()}
        for number, row in self.grid.rows.items():
            if number > self.header_row:
                cells = {h: row[c] for h, c in self.columns.items() if c in row and not is_blank(row[c])}
                repeats_header = len(cells) > 1 and all(value == heading for heading, value in cells.items())
                if not self.own.isdisjoint(cells) and not repeats_header:
                    yield Entry(Source(self.name, number, letters), cells, self.grid.date1904, self.findings)

    def place(self, row: int, heading: Heading) -> Place:
        return Place(self.name, f"{column_letter(self.columns[heading])}{row}")

    def set(self, row: int, cells: NewCells) -> list[Edit]:
        """Edits that set cells of a row by heading. A missing column is added at the right."""
        edits, self.unwritten = self.unwritten, []
        for heading, value in cells.items():
            if heading not in self.columns:
                if value is None:
                    continue
                used = (column for filled in self.grid.rows.values() for column in filled)
                self.columns[heading] = max((*used, *self.columns.values()), default=0) + 1
                edits.append(Edit(self.name, self.header_row, self.columns[heading], heading))
            edits.append(Edit(self.name, row, self.columns[heading], value))
        return edits

    def append(self, cells: NewCells) -> list[Edit]:
        """Edits that add a row below everything on the sheet, and below the rows added before it."""
        self._appended = (self._appended or max(self.header_row, *self.grid.rows, 0)) + 1
        return self.set(self._appended, {heading: value for heading, value in cells.items() if value is not None})


def open_table(sheets: Sheets, sheet: InputSheet, findings: list[Finding]) -> Table | None:
    """Find the sheet's header. None, with an error if the game needs the sheet, when it cannot be read."""
    grid = sheets.get(sheet.name)
    problems = findings if sheet.required else []
    if grid is None:
        remedy = "如果改过表名，请改回来；如果删掉了，请到「历史」里恢复，或用 fengyun upgrade 补一张空表。"
        problems.append(error("missing-sheet", Place(sheet.name), f"找不到「{sheet.name}」表。", remedy))
        return None
    known = frozenset(sheet.headings)
    candidates = {n: _headings(row) for n, row in grid.rows.items() if n <= _HEADER_WITHIN} or {1: []}
    top = max(candidates, key=lambda n: len(known.intersection(heading for heading, _ in candidates[n])))
    columns: dict[Heading, int] = {}
    sound = True
    for heading, column in candidates[top]:
        if columns.setdefault(heading, column) != column and heading in known:
            place = Place(sheet.name, f"{column_letter(column)}{top}")
            problems.append(error("repeated-column", place, f"有两列都叫「{heading}」。", "请给其中一列改个名字。"))
            sound = False
    if missing := [c.heading for c in sheet.columns if c.required and c.heading not in columns]:
        problem = f"「{sheet.name}」表缺少{'、'.join(f'「{heading}」' for heading in missing)}列。"
        remedy = "请在表头补上，内容可以留空；表头须在前十行之内。"
        problems.append(error("missing-column", Place(sheet.name, f"A{top}"), problem, remedy))
        sound = False
    # 轮次 alone makes no entry: referees fill it down, or merge it, ahead of time.
    own = frozenset(column.heading for column in sheet.columns if column.required) - {"轮次"}
    if not sound:
        return None
    table = Table(sheet.name, grid, top, columns, own, findings)
    problems += _above_header(table)
    return table


def _above_header(table: Table) -> Iterator[Finding]:
    """Sorting a sheet that has no filter moves its header down among the rows. A title or a note is no entry."""
    for entry in replace(table, header_row=0, findings=[]):
        if entry.source.row >= table.header_row:
            break
        number = entry.read("轮次", as_round)
        filled = entry.cells.keys() & {*table.own, "轮次"}
        if len(filled) > 1 and ("轮次" not in table.columns or number):
            problem = f"「{table.name}」表的这一行在表头上面，没有算进去。是不是排序时把表头排到了下面？"
            place = Place(table.name, f"A{entry.source.row}")
            yield critical("above-header", place, problem, "请把表头移回这些行的上面。")


def writable_table(sheets: Sheets, sheet: InputSheet) -> Table:
    """The table that an action is about to change. An optional one is made with the first change, if it is gone."""
    findings: list[Finding] = []
    if table := open_table(sheets, sheet, findings):
        return table
    if sheet.required:
        raise UnusableError(findings[0].message)
    table = Table(sheet.name, sheets.get(sheet.name, Grid()), HEADER_ROW, {}, frozenset(), [])
    hint = [] if table.grid.rows else [Edit(sheet.name, 1, 1, sheet.hint)]
    table.unwritten = hint + table.set(HEADER_ROW, {heading: heading for heading in sheet.headings})
    return table


def _headings(row: Mapping[int, Value]) -> list[tuple[Heading, int]]:
    words = ((fold(value).rstrip(":*"), column) for column, value in sorted(row.items()) if isinstance(value, str))
    return [(OwnHeading(_OTHER_SPELLINGS.get(word, word)), column) for word, column in words if word]
