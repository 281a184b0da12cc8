"""Pieces that several pages share."""

from collections.abc import Iterable

from ...engine._model.findings import Place
from ...engine._model.records import Game
from ...engine._model.rulebook import Side
from .._render.page import Cell, PageBuilder
from .._render.styles import Style
from .._sheets.assessment import Assessment


def role_cell(game: Game, name: str, shown: str = "", span: int = 1) -> Cell:
    role = game.players[name].role
    style = Style.BLACK if role.side is Side.BLACK else Style.MID if role.is_plain else Style.COOL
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
        page.line(f"有 {len(errors)} 处错误，改正之前不能结算。请看「检查」表。", Style.BAND_ALERT)
    if assessment.drift:
        page.line("已发布的结果被改动了！", Style.BAND_ALERT)
    for finding in (*assessment.drift, *assessment.reasons_to_wait):
        page.line(f"{finding.message}（{finding.place}）", Style.BAD_TEXT)
