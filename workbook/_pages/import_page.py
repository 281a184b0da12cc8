"""The 导入 sheet, and the same report for the terminal."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from .._importing import BOOKMARKLET_NAME, Fate, Plan, ReportItem, bookmarklet
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.schema import IMPORT_REPORT, ROSTER
from .._sheets.table import excerpt
from .parts import link_cell

_WIDTHS = (10, 14, 14, 20, 34, 20, 44, 11)
_HEADINGS = ("去向", "出处", "马甲", "时间", "原文", "读到的", "说明", "所在行")
_QUOTED = 100  # characters of a post
_HINT = (
    "还没有导入过。在投票楼、报道楼或投票机的页面全选、复制，再点「导入投票」或「导入报道」，不用粘贴。"
    "在「进程」表填了「投票楼」网址的，直接点「导入投票」。"
)
_BOOKMARK_STEPS = (
    f"论坛要登录、帖子又有好几页时用。在浏览器里新建一个书签，名称填「{BOOKMARKLET_NAME}」，网址填下面这一格的全部内容。"
    "以后打开帖子，点一下这个书签，各页就一起复制好了。"
)
_PREVIEW = "这是「粘贴」表的导入预览，工作簿还没有改动；下面说的「已导入」「已写入」，要等你把新行贴过去才算数。"
_STYLES = {Fate.IMPORTED: Style.GOOD, Fate.MERGED: Style.COOL, Fate.NEEDS_LOOK: Style.WARN}


def import_page(plan: Plan | None, *, preview: bool = False, problem: str = "") -> Page:
    """A preview shows a plan that nothing will write. `problem` says why there is no plan."""
    page = PageBuilder(IMPORT_REPORT, _WIDTHS)
    page.heading("导入", _PREVIEW if preview else "最近一次导入的每一帖、每一行都列在这里。本表只在导入时更新。")
    if plan is None:
        page.line(problem or _HINT, Style.BAD_TEXT if problem else Style.TEXT)
        _bookmark(page)
        return page.build(landscape=True)
    page.line(plan.summary, Style.WARN_TEXT if plan.needs_look or plan.warns else Style.GOOD_TEXT)
    _additions(page, plan, preview=preview)
    _lines(page, "请核对", [line for line in plan.lines if line.fate is Fate.NEEDS_LOOK])
    if plan.differences:
        page.section(f"投票机与版面的不同（{len(plan.differences)}）")
        page.header(("投票人", 2), ("投票机", 2), ("版面", 2), "处理", "所在行")
        for each in plan.differences:
            sides = Cell(each.machine, span=2), Cell(each.board, span=2)
            page.row(Cell(each.voter, Style.NAME, 2), *sides, each.outcome, link_cell(each.place))
    _lines(page, "其余各条" if plan.needs_look else "明细", [x for x in plan.lines if x.fate is not Fate.NEEDS_LOOK])
    _bookmark(page)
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


def _additions(page: PageBuilder, plan: Plan, *, preview: bool) -> None:
    if plan.new_rows:
        verb = "请复制后贴到" if preview else "已添在"
        page.line(f"新的 {len(plan.new_rows)} 行，{verb}「{plan.sheet}」表的最下面，从 A 列起。", Style.NOTE)
        page.clip(f"复制新的 {len(plan.new_rows)} 行", _tab_separated(plan.new_rows))
    if plan.new_players:
        page.line(f"「{ROSTER.name}」的新马甲：{'、'.join(plan.new_players)}", Style.NOTE)
        page.clip("复制新的马甲", _tab_separated([name] for name in plan.new_players))
    if preview and plan.changes:
        page.line(f"已有的行还须手工改 {len(plan.changes)} 处：", Style.WARN_TEXT)
        for place, text in plan.changes:
            page.row(Cell(str(place), Style.LINK, 2, place), Cell(excerpt(text, _QUOTED) or "（清空）", span=6))


def _bookmark(page: PageBuilder) -> None:
    page.section(f"「{BOOKMARKLET_NAME}」书签")
    page.line(_BOOKMARK_STEPS, Style.NOTE)
    page.row(Cell(bookmarklet(), Style.SMALL, len(_WIDTHS)), height=16)
    page.clip("复制书签的网址", bookmarklet())


def _lines(page: PageBuilder, title: str, lines: Sequence[ReportItem]) -> None:
    if not lines:
        return
    page.section(f"{title}（{len(lines)}）")
    page.header(*_HEADINGS)
    for line in lines:
        post, is_doubtful = line.post, line.fate is Fate.NEEDS_LOOK
        unwritten = Cell("未写入", Style.BAD if is_doubtful else Style.SMALL)
        page.row(
            Cell(str(line.fate), _STYLES.get(line.fate, Style.FADED)),
            Cell(_origin(line), Style.SMALL),
            Cell(excerpt(post.author), Style.NAME),
            Cell(excerpt(post.when), Style.SMALL),
            excerpt(post.raw or post.text, _QUOTED),
            line.read,
            Cell(line.why, Style.WARN_TEXT if is_doubtful else Style.CELL),
            link_cell(line.place) if line.place else unwritten,
        )


def _origin(line: ReportItem) -> str:
    return f"{line.source} {line.post.floor}楼" if line.post.floor else line.source


def _sentence(line: ReportItem) -> str:
    who = f"{_origin(line)} {excerpt(line.post.author)}".strip()
    return f"[{line.fate}] {who}「{excerpt(line.post.raw or line.post.text, 40)}」：{line.why}"


def _tab_separated(rows: Iterable[Sequence[str]]) -> str:
    """As a spreadsheet pastes it. A space in front keeps a player's text from becoming a formula."""
    text = io.StringIO()
    safe = ([re.sub("^(?=[-=+@])", " ", cell) for cell in row] for row in rows)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(safe)
    return text.getvalue()
