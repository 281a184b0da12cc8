"""历史: the kept states. Only its own button redraws it."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from ...engine._model.phrasing import when
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.schema import HISTORY
from .._storage.kept_states import KeptState

_BUTTON_HEIGHT = 40


class Offer(NamedTuple):
    state: KeptState
    changes: Sequence[str]  # what restoring it would do


def history_page(offers: Sequence[Offer] = (), now: datetime | None = None) -> Page:
    page = PageBuilder(HISTORY, (8, 40, 80))
    listed = f"列于 {when(now)}，新的在上。" if now else ""
    page.heading(
        HISTORY, f"本表保密。{listed}点首页的「历史」可重新列出。选中一行再点「恢复所选」；恢复之后还可以撤销。"
    )
    page.gap(_BUTTON_HEIGHT)
    page.header("编号", "哪一步之后", "恢复到那时，会改动")
    for state, changes in offers:
        page.row(Cell(state.id, Style.MID), state.name, "\n".join(changes))
    if now and not offers:
        page.line("还没有和现在不同的记录。")
    return page.build(frozen_rows=4, landscape=True)
