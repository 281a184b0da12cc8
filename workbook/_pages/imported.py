"""The 导入 sheet, and the same report for the terminal."""

import csv
import io
from collections.abc import Iterable, Sequence

from ...engine._findings import Place
from .._forum import Fate, Line, Plan
from .._page import Cell, Page, PageBuilder
from .._read.table import excerpt
from .._schema import IMPORT_REPORT, ROSTER
from .._styles import Style

_WIDTHS = (10, 14, 14, 20, 34, 20, 44, 11)
_HEADINGS = ("去向", "出处", "马甲", "时间", "原文", "读到的", "说明", "所在行")
_QUOTED = 100  # characters of a post
_STYLES = {Fate.IMPORTED: Style.GOOD, Fate.MERGED: Style.COOL, Fate.NEEDS_LOOK: Style.WARN}


def import_page(plan: Plan | None) -> Page:
    page = PageBuilder(IMPORT_REPORT, _WIDTHS)
    page.heading("导入", "最近一次导入的每一帖、每一行都列在这里。本表只在导入时更新。")
    if plan is None:
        page.line("还没有导入过。把投票机记录、投票楼或报道楼贴到「粘贴」表，再点「导入投票」或「导入报道」。")
        return page.build(landscape=True)
    page.line(plan.summary, Style.WARN_TEXT if plan.needs_look or "注意" in plan.summary else Style.GOOD_TEXT)
    if plan.new_rows:
        page.line(f"新增 {len(plan.new_rows)} 行，在「{plan.sheet}」表的最下面。", Style.NOTE)
        page.clip(f"复制这些行（贴到「{plan.sheet}」表第一个空行的 A 列）", _tab_separated(plan.new_rows))
    if plan.new_players:
        page.line(f"「{ROSTER.name}」新增：{'、'.join(plan.new_players)}", Style.NOTE)
        page.clip(f"复制这些马甲（贴到「{ROSTER.name}」表）", _tab_separated([name] for name in plan.new_players))
    _lines(page, "请核对", [line for line in plan.lines if line.fate is Fate.NEEDS_LOOK])
    if plan.differences:
        page.section(f"投票机与版面的不同（{len(plan.differences)}）")
        page.header(("投票人", 2), ("投票机", 2), ("版面", 2), "处理", "所在行")
        for each in plan.differences:
            sides = Cell(each.machine, span=2), Cell(each.board, span=2)
            page.row(Cell(each.voter, Style.NAME, 2), *sides, each.outcome, _link(each.place))
    _lines(page, "其余各条" if plan.needs_look else "明细", [x for x in plan.lines if x.fate is not Fate.NEEDS_LOOK])
    return page.build(landscape=True)


def plan_text(plan: Plan) -> str:
    """The summary, then everything that did not simply become a row: those needing a look first."""
    doubtful = [_sentence(line) for line in plan.lines if line.fate is Fate.NEEDS_LOOK]
    differences = [
        f"[不同] {each.voter}：投票机 {each.machine}；版面 {each.board}。{each.outcome}（{each.place}）"
        for each in plan.differences
    ]
    skipped = [_sentence(line) for line in plan.lines if line.fate in (Fate.NOT_A_VOTE, Fate.NOT_A_SIGN_UP)]
    return "\n".join([plan.summary, *doubtful, *differences, *skipped])


def _lines(page: PageBuilder, title: str, lines: Sequence[Line]) -> None:
    if not lines:
        return
    page.section(f"{title}（{len(lines)}）")
    page.header(*_HEADINGS)
    for line in lines:
        post = line.post
        page.row(
            Cell(str(line.fate), _STYLES.get(line.fate, Style.FADED)),
            Cell(_origin(line), Style.SMALL),
            Cell(excerpt(post.author), Style.NAME),
            Cell(excerpt(post.when), Style.SMALL),
            excerpt(post.raw or post.text, _QUOTED),
            line.read,
            Cell(line.why, Style.WARN_TEXT if line.fate is Fate.NEEDS_LOOK else Style.CELL),
            _link(line.place)
            if line.place
            else Cell("未写入", Style.BAD if line.fate is Fate.NEEDS_LOOK else Style.SMALL),
        )


def _link(place: Place) -> Cell:
    return Cell(str(place), Style.LINK, link=place)


def _origin(line: Line) -> str:
    return f"{line.source} {line.post.floor}楼" if line.post.floor else line.source


def _sentence(line: Line) -> str:
    who = f"{_origin(line)} {excerpt(line.post.author)}".strip()
    return f"[{line.fate}] {who}「{excerpt(line.post.raw or line.post.text, 40)}」：{line.why}"


def _tab_separated(rows: Iterable[Sequence[str]]) -> str:
    """As a spreadsheet pastes it. A space in front keeps a player's text from becoming a formula."""
    text = io.StringIO()
    safe = ([f" {cell}" if cell.startswith(("=", "+", "-", "@")) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(safe)
    return text.getvalue()
