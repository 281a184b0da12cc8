"""Pieces that several pages share."""

from collections.abc import Iterable

from ...engine._findings import Place
from ...engine._records import Game
from ...engine._rulebook import Side
from ...engine._texts import BETRAYS_AUTHOR
from .._assessment import Assessment
from .._page import Cell, PageBuilder
from .._schema import CHECKS
from .._styles import Style


def role_cell(game: Game, name: str, shown: str = "", span: int = 1) -> Cell:
    role = game.players[name].role
    style = Style.BLACK if role.side is Side.BLACK else Style.COOL if role.quota or role.bomb_rounds else Style.MID
    return Cell(shown or role.name, style, span)


def link_cell(place: Place) -> Cell:
    return Cell(str(place), Style.LINK, link=place)


def of_side(game: Game, names: Iterable[str], side: Side) -> list[str]:
    return [name for name in names if game.players[name].role.side is side]


def head_count(game: Game, alive: Iterable[str]) -> str:
    names = list(alive)
    return f"{len(names)} 人（{'，'.join(f'{side} {len(of_side(game, names, side))}' for side in Side)}）"


def alarms(page: PageBuilder, assessment: Assessment) -> None:
    """Say loudly that the page cannot be relied on, when that is so."""
    if errors := assessment.errors:
        page.line(f"有 {len(errors)} 处错误，改正之前不能结算。点这里去「检查」表。", Style.BAND_ALERT, Place(CHECKS))
    if assessment.drift:
        page.line("已发布的结果被改动了！", Style.BAND_ALERT, Place(CHECKS))
        for finding in assessment.drift:
            page.line(finding.message, Style.BAD_TEXT, finding.place)
    for finding in assessment.findings:
        if finding.code == BETRAYS_AUTHOR and not assessment.is_settled(finding):
            page.line(f"{finding.place}：{finding.message}", Style.BAD_TEXT, finding.place)
