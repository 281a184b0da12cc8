"""The page of `watch` has no buttons, so wherever its hints name one, they say instead what to do."""

import re
from dataclasses import replace

from .._render.page import Cell, Page
from .._render.styles import Style
from .._sheets.schema import CHECKS, HOME

_BY_HAND = {
    "重新计算": "保存工作簿",
    "检查": "保存工作簿",
    "结算本轮": "核对「结果」页，在「进程」表的「已结算」下选「是」并保存",
    "复制下一帖": "用「公告」「私信」页上的复制按钮",
}
_PRESSING = re.compile(
    "点「(重新计算|检查|结算本轮|撤销结算|导入投票|导入报道|抽签|采纳..|导出复盘|确认提醒|复制下一帖)」(?:，核对名单后确认)?"
)


def without_buttons(page: Page) -> Page:
    """On the pages that quote players, only the notes across the page are the program's own words."""

    def told(cell: Cell) -> Cell:
        is_hint = page.name in (HOME, CHECKS) or (cell.span > 1 and cell.style in (Style.NOTE, Style.TEXT))
        return (
            replace(cell, value=_PRESSING.sub(_instead, cell.value))
            if is_hint and isinstance(cell.value, str)
            else cell
        )

    return replace(page, rows=tuple(replace(row, cells=tuple(map(told, row.cells))) for row in page.rows))


def _instead(pressing: re.Match[str]) -> str:
    return _BY_HAND.get(pressing[1], f"到看板里{pressing[1]}")
