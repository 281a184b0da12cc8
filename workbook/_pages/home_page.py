"""首页: where the game stands, what to do next, and what is still owed."""

from collections.abc import Sequence

from ...engine._advice.forecast import Forecast, Planned, forecast, unforeseen
from ...engine._advice.todo import tasks
from ...engine._model.findings import Place
from ...engine._model.phrasing import when
from ...engine._model.verdict import Verdict
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._render.toolbars import GROUPS
from .._sheets.assessment import Assessment
from .._sheets.schema import HOME, OUTPUT_SHEETS
from .._situation.situation import Situation
from .parts import alarms, head_count, link_cell

_WIDTHS = (12, 17, 26, 8, 26, 8, 14)
_BLOCKED = (
    "按钮没反应？关掉文件，右键 → 属性 → 勾选「解除锁定」，重新打开后点「启用内容」。"
    "点按钮前先按回车，结束单元格的编辑。"
)
_WITHOUT_MACROS = "用 WPS 或不能启用宏时：双击桌面上的「风云」，或本文件旁边的「打开看板」，在网页里点同样的按钮。"
_OLDER = "旧版的工作簿没有「下一步」等新按钮。请改用看板（fengyun desk），或用 fengyun upgrade 补上。"
_NO_BUTTONS = "这个文件没有按钮。下文说到的按钮都在看板里：双击桌面上的「风云」，或本文件旁边的「打开看板」。"
_WATCHED = (
    "这个页面只能看：保存工作簿就是「重新计算」；在「进程」表的「已结算」下选「是」并保存，就是「结算本轮」。\n"
    "要导入，先贴到「粘贴」表并保存，再把本页「导入」里整理好的行复制到「投票」或「报道」表。\n"
    "要发帖，用「公告」「私信」页上的复制按钮。其他按钮都在看板里：双击桌面上的「风云」，或运行 fengyun desk。"
)
_FIRST_WITH_NEXT_STEP = 3  # format
_BUTTON_HEIGHT, _GROUP_HEIGHT = 72, 27
_MESSAGE_HEIGHT = 54  # roomy, because a button's failure is written there too
_GUIDE = (
    ("杀帖", "每轮的杀帖、白条、举报、补帖"),
    ("结果", "谁出局、为什么（保密）"),
    ("投票", "导入的票；托票请手填"),
    ("态势", "每人每轮的情况（保密）"),
    ("裁定", "判罚、复活、改判"),
    ("公告", "要公开的帖子"),
    ("名单", "马甲、身份、代号、别名"),
    ("私信", "身份通知、约帖、联合通知"),
    ("换人", "中途换人或改名"),
    ("检查", "错误和提醒"),
    ("报道", "每人的报道帖"),
    ("格律", "每篇诗词的平仄和用韵"),
    ("进程", "每轮的截止时间和名额"),
    ("导入", "上一次导入的明细"),
    ("规则", "本局的各项设置"),
    ("待核对", "导入时拿不准的帖子"),
    ("身份", "每种身份的人数和能力"),
    ("复盘", "游戏结束后的全部经过"),
    ("粘贴", "读不了剪贴板时，贴在这里导入"),
    ("试律", "单独试一首诗词"),
    ("措辞", "改写公告和私信"),
    ("词谱", "添自己的词谱"),
    ("存档", "已发布的结果和帖子"),
    ("历史", "先前的各个状态，可以恢复"),
)
_HIDDEN = "暂时用不到的表隐藏着，点链接即可打开。点了没反应时，右键点下方任一表名，选「取消隐藏」。"


def home_page(situation: Situation, message: str, *, watched: bool) -> Page:
    """`watched` is for the web page, where the workbook's buttons cannot be pressed."""
    verdict, page = situation.verdict, PageBuilder(HOME, _WIDTHS)
    title = f"{verdict.game.rules.edition} · 哨子工作簿"
    message_cell = Cell(message, Style.WARN_TEXT, len(_WIDTHS))
    step = (Cell(situation.step.text, Style.STEP, 4), link_cell(situation.step.place))
    has_buttons = not watched and situation.path.suffix.lower() == ".xlsm"
    if has_buttons and (verdict.game.rules.format or 1) >= _FIRST_WITH_NEXT_STEP:
        page.heading(title, f"{_BLOCKED}\n{_WITHOUT_MACROS}")
        page.row(Cell("", Style.TEXT, 2), *step, height=_BUTTON_HEIGHT)
        page.row(message_cell, height=_MESSAGE_HEIGHT)
        page.gap(8)
        for group in GROUPS:
            page.row(Cell(group.label, Style.NOTE), height=_GROUP_HEIGHT)
    else:
        without_buttons = _WATCHED if watched else _NO_BUTTONS
        page.heading(title, f"{_BLOCKED}\n{_OLDER}" if has_buttons else without_buttons)
        page.gap(_BUTTON_HEIGHT if has_buttons else 6)
        page.row(message_cell, height=None if watched else _MESSAGE_HEIGHT)
        page.row(Cell("下一步", Style.BAND, 2), *step)
    page.gap(8)
    alarms(page, situation)
    page.line(state_of(situation), Style.BAND_GOOD if verdict.ending else Style.BAND)
    _tasks(page, situation)
    if not situation.errors and (ahead := forecast(verdict)):
        _forecast(page, ahead, verdict)
    if not watched:
        _guide(page, situation)
    return page.build()


def _guide(page: PageBuilder, assessment: Assessment) -> None:
    page.section("各张表")
    page.line(_HIDDEN, Style.NOTE)
    present = [(sheet, purpose) for sheet, purpose in _GUIDE if sheet in assessment.sheets or sheet in OUTPUT_SHEETS]
    for first in range(0, len(present), 2):
        cells = []
        for (sheet, purpose), span in zip(present[first:], (2, 3), strict=False):
            cells += [link_cell(Place(sheet)), Cell(purpose, span=span)]
        page.row(*cells)


def state_of(assessment: Assessment) -> str:
    verdict = assessment.verdict
    if verdict.ending:
        return f"游戏结束：{verdict.ending.winner.headline}"
    if result := verdict.open_round:
        alive = head_count(verdict.game, result.before.alive)
        return f"第{result.round.number}轮，{when(result.round.deadline)} 截止；本轮开始时有 {alive}"
    if verdict.rounds:
        return f"第{len(verdict.rounds)}轮已结算，还剩 {head_count(verdict.game, verdict.rounds[-1].after.alive)}"
    return "暂时算不了结果" if assessment.errors else "还没有开局"


def _tasks(page: PageBuilder, assessment: Assessment) -> None:
    verdict = assessment.verdict
    if todo := tasks(verdict):
        page.section("待办")
        page.header("事项", "时限", ("内容", 4), "位置")
    for task in todo:
        offer = f"点「采纳裁定」即可记下：{task.ruling.subject}{task.ruling.kind}。" if task.ruling else ""
        late = task.due and task.due <= verdict.now
        limit = when(task.due) if task.due else ""
        due = Cell(f"{limit}\n已过", Style.BAD) if late else Cell(limit, Style.MID)
        page.row(Cell(task.topic, Style.NAME), due, Cell(task.text + offer, span=4), link_cell(task.place))
    if verdict.open_round and verdict.open_round.what_ifs:
        page.section("今晚谁出局，与这些设置有关")
        for sentence in verdict.open_round.what_ifs:
            page.line(sentence, Style.WARN_TEXT)


def described(round: Planned) -> str:
    posts = [("贴", sum(round.quotas.values()) + round.spare), *round.harmless]
    vote = f"票出 {round.places}" if round.places else "不投票"
    return "，".join((*(f"{verb} {size}" for verb, size in posts if size), vote))


def _forecast(page: PageBuilder, ahead: Forecast, verdict: Verdict) -> None:
    if not ahead.plan and not ahead.proposal:
        return
    since = "本轮结束后预计" if verdict.under_way else "现在"
    page.section(f"进程推算（从{since}的 {ahead.alive} 人算起，不计{unforeseen(verdict.game.rules)}）")
    page.header("轮次", ("照现在的进程", 2), "剩余", "建议改为", ("剩余", 2))
    rounds = ahead.proposal or ahead.plan
    for n, round in enumerate(rounds):
        same = round in ahead.plan
        page.row(
            Cell(f"第{round.number}轮", Style.MID),
            Cell(described(ahead.plan[n]) if ahead.plan else "没有这一轮", Style.MID, 2),
            _left(ahead.left(ahead.plan), n, 1),
            Cell("不变" if same else described(round), Style.MID if same else Style.WARN),
            _left(ahead.left(rounds), n, 2),
        )
    if ahead.proposal:
        how = "本轮已经开始，结算之后才能调整。"
        if verdict.between_rounds:
            how = "同意的话请点「采纳进程」；也可以自己改「进程」表。"
        page.line(f"{ahead.prospect}{how}", Style.WARN_TEXT)


def _left(left: Sequence[int], n: int, span: int) -> Cell:
    if n >= len(left):
        return Cell("", Style.MID, span)
    return Cell(left[n] if left[n] >= 0 else "不够", Style.MID if left[n] > 0 else Style.BAD, span)
