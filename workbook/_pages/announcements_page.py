"""公告: the only public sheet. One line to a row, because Excel puts quotes round a copied cell that has several."""

from dataclasses import replace

from ...engine._model.names import in_name_order
from ...engine._play.public_view import PublicGame, public_view
from .._posts.announcements import Announcer, Programme, ScheduleRow
from .._posts.bbcode import Part
from .._posts.wording import Wording
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.assessment import Assessment
from .._sheets.schema import ANNOUNCEMENTS, BALLOTS

_SMALLEST_POST = 1000  # bytes


def public_posts(assessment: Assessment) -> list[Part]:
    limit = max(assessment.verdict.game.rules.post_bytes, _SMALLEST_POST)
    return Announcer(_programme(assessment), Wording(assessment.wording), limit).parts(_publishable(assessment))


def announcements_page(assessment: Assessment) -> Page:
    page = PageBuilder(ANNOUNCEMENTS, (72, 72))
    page.heading(
        "公告",
        "只有这张表可以公开。在一列里选中一帖的各行，复制到论坛：左列是纯文字，右列带论坛代码。投票楼请在杀帖录齐后再发。",
    )
    if assessment.errors:
        page.line("工作簿里有错误，受影响的公告暂不生成。请先看「检查」表。", Style.BAND_ALERT)
    if assessment.drift:
        page.line("下面的结果与已发布的不同！先别发，请看「检查」表。", Style.BAND_ALERT)
    if assessment.reasons_to_wait:
        page.line("发之前，请先看「首页」上红色的提醒。", Style.BAND_ALERT)
    for part in public_posts(assessment):
        page.gap()
        page.row(Cell(part.title, Style.BAND), Cell("论坛代码", Style.BAND))
        page.clip("复制纯文字", "\n".join(part.plain))
        page.clip("复制论坛代码", "\n".join(part.bbcode))
        for plain, bbcode in zip(part.plain, part.bbcode, strict=True):
            page.row(Cell(plain, Style.LINE_TO_COPY), Cell(bbcode, Style.NOTE))
    return page.build(landscape=True)


def _publishable(assessment: Assessment) -> PublicGame:
    """Withhold what an error may have made wrong. A bad ballot spoils only the count."""
    view = public_view(assessment.verdict)
    result = assessment.verdict.open_round
    if not result or not (errors := assessment.errors_in(result.round.number)):
        return view
    *closed, current = view.rounds
    if not result.round.closed and all(error.place.sheet == BALLOTS.name for error in errors):
        closed.append(replace(current, count=None))
    return replace(view, rounds=tuple(closed))


def _programme(assessment: Assessment) -> Programme:
    game, rules = assessment.verdict.game, assessment.verdict.game.rules
    in_doubt = {error.place for error in assessment.errors}
    settings = ((s.name, s.shown(value)) for s, value in rules.in_force.items() if rules.place(s) not in in_doubt)
    schedule = (
        ScheduleRow(
            r.number, r.deadline, r.votes_each, r.places, tuple((q, size) for q, size in r.quotas.items() if size)
        )
        for r in assessment.reading.schedule.rounds
    )
    return Programme(
        edition=game.rules.edition,
        players=in_name_order(game.players),
        seats=tuple((role.name, role.count) for role in game.roles),
        schedule=tuple(schedule),
        settings=tuple(settings),
        fingerprint=rules.fingerprint,
        proof=rules.proof if assessment.verdict.ending else "",
    )
