"""公告: every public post, one line to a row. What is due comes first."""

from collections.abc import Iterator

from .._forum.bbcode import Part
from .._posts.draft import Trait
from .._posts.outbox import in_order
from .._posts.timing import State
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.schema import ANNOUNCEMENTS
from .._situation.situation import Situation
from .parts import critical_banner


def public_posts(situation: Situation) -> list[Part]:
    return [part for part, _ in _shown(situation)]


def _shown(situation: Situation) -> Iterator[tuple[Part, State]]:
    mail, latest = situation.mail, len(situation.verdict.closed_rounds)
    earlier = reversed(in_order(mail.public, State.SENT, State.PAST))
    for draft, state in (*in_order(mail.public, State.DUE), *in_order(mail.public, State.WAITING), *earlier):
        if state is State.DUE or draft.key.round >= latest or draft.key.has(Trait.KEPT_IN_VIEW):
            for number, part in enumerate(mail.parts(draft), 1):
                yield part, State.SENT if mail.log.has(draft.key, number) else state


def announcements_page(situation: Situation) -> Page:
    page = PageBuilder(ANNOUNCEMENTS, (72, 72))
    page.heading(
        "公告",
        "帖子可以公开，红色的提醒不可以。发帖请点「复制下一帖」，或在看板里复制；直接复制单元格，论坛会排成乱表格。",
    )
    if situation.errors:
        page.line("工作簿里有错误，受影响的公告暂不生成。请先看「检查」表。", Style.BAND_ALERT)
    critical_banner(page, situation)
    for part, state in _shown(situation):
        page.gap()
        page.row(Cell(f"〔{state}〕{part.title}", Style.BAND), Cell("论坛代码", Style.BAND))
        page.clip("复制纯文字", "\n".join(part.plain))
        page.clip("复制论坛代码", "\n".join(part.bbcode))
        for plain, bbcode in zip(part.plain, part.bbcode, strict=True):
            page.row(Cell(plain, Style.LINE_TO_COPY), Cell(bbcode, Style.NOTE))
    return page.build(landscape=True)
