"""Pieces that several pages share."""

from collections.abc import Iterable

from ...engine._model.findings import Place
from ...engine._model.phrasing import quoted
from ...engine._model.records import Game
from ...engine._model.rulebook import Side
from ...engine._model.verdict import PostResult, RoundResult
from .._render.page import Cell, PageBuilder
from .._render.styles import Style
from .._sheets.assessment import Assessment

_MOST_IN_A_BANNER = 6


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
    critical_banner(page, assessment)


def critical_banner(page: PageBuilder, assessment: Assessment) -> None:
    if not (findings := assessment.critical):
        return
    what = "已发布的结果被改动了" if assessment.drift else f"有 {len(findings)} 处要紧的提醒"
    page.line(f"先别发！{what}，请先核对。", Style.BAND_ALERT)
    for finding in findings[:_MOST_IN_A_BANNER]:
        page.line(f"{finding.place}：{finding.message}", Style.BAD_TEXT, finding.place)
    more = "其余的见「检查」表。" if len(findings) > _MOST_IN_A_BANNER else ""
    page.line(f"{more}红色的提醒只给哨子看。核对过、确实没错的，请点「确认提醒」，它就不再出现。", Style.NOTE)


def effect_of(game: Game, result: RoundResult, judged: PostResult) -> str:
    """What came of a post that stands, unless it simply killed."""
    post = judged.post
    if not judged.lands or judged.kills:
        return ""
    if judged.saved_by:
        return f"目标被{quoted(judged.saved_by)}救下{game.rules.cite('救')}"
    if learned := next((each for each in result.learned if (each.by, each.player) == (post.author, post.target)), None):
        return f"查得{learned.player}属{learned.side}方{game.rules.cite('查')}"
    if game.players[post.author].role.posts_in_secret:
        return "补交之后才告诉他结果"
    saved = any(revival.saved and revival.player == post.target for revival in result.revivals)
    return f"{judged.verb}下了{post.target}" if saved else f"{judged.verb}的是{post.target}，他本轮没有被贴"
