"""私信: the private messages, each beside its readers. What is due comes first."""

from itertools import groupby

from ...engine._model.phrasing import listed
from .._posts.outbox import in_order, items_of
from .._posts.timing import State
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.schema import NOTICES
from .._situation.situation import Situation
from .parts import alarms


def notices_page(situation: Situation) -> Page:
    page = PageBuilder(NOTICES, (26, 84, 9))
    page.heading("私信", "本表保密。点「复制下一帖」逐条复制，单独发给左边的每个人。")
    alarms(page, situation)
    mail = situation.mail
    drafts = in_order(mail.private, State.DUE)
    earlier = in_order(mail.private, State.SENT, State.PAST)
    drafts += sorted(earlier, key=lambda pair: (-pair[0].key.round, pair[0].title))
    if not drafts:
        page.line("名单和身份准备好以后，这里会有每个人的身份通知。")
    items = (item for draft, state in drafts for item in items_of(mail, draft, state))
    for title, group in groupby(items, key=lambda item: item.title):
        page.section(title)
        page.header("发给", "内容", "状态")
        for item in group:
            page.row(Cell(listed(item.to), Style.NAME), _one_line(item.text), str(item.state))
            page.clip("复制", item.text)
    return page.build()


def _one_line(text: str) -> str:
    """Excel puts quotes round a copied cell that has several lines."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "".join(line if line.endswith(tuple("。！？：；，.!?")) else f"{line}。" for line in lines if line)
