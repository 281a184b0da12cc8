"""私信: the private messages, each beside its readers."""

from .._posts.notices import notice_groups
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.assessment import Assessment
from .._sheets.schema import NOTICES
from .parts import alarms


def notices_page(assessment: Assessment) -> Page:
    page = PageBuilder(NOTICES, (26, 84))
    page.heading("私信", "本表保密。选中右边一格复制，单独发给左边的每个人；左边的名字不要一起发出去。")
    alarms(page, assessment)
    groups = notice_groups(assessment)
    if not groups:
        page.line("名单和身份准备好以后，这里会有每个人的身份通知。")
    for heading, notices in groups.items():
        page.section(heading)
        page.header("发给", "内容")
        for notice in notices:
            page.row(Cell(notice.to, Style.NAME), _one_line(notice.text))
            page.clip("复制", notice.text)
    return page.build()


def _one_line(text: str) -> str:
    """Excel puts quotes round a copied cell that has several lines."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "".join(line if line.endswith(tuple("。！？：；，.!?")) else f"{line}。" for line in lines if line)
