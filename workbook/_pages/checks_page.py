"""检查: every finding, with a link to its cell and the remedy."""

from collections.abc import Sequence

from ...engine._model.findings import Finding, Level
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.assessment import Assessment
from .._sheets.schema import CHECKS
from .parts import link_cell

_NAMES = {Level.ERROR: "错误", Level.WARNING: "提醒", Level.INFO: "说明"}
_STYLES = {Level.ERROR: Style.BAD, Level.WARNING: Style.WARN, Level.INFO: Style.COOL}


def level_name(finding: Finding) -> str:
    return "要紧" if finding.critical else _NAMES[finding.level]


def checks_page(assessment: Assessment) -> Page:
    page = PageBuilder(CHECKS, (8, 8, 13, 58, 44))
    page.heading(
        "检查",
        "「错误」必须改正才能结算；「要紧」像是填错或漏了，关系到谁出局或会泄密，发帖前务必核对；「提醒」看一眼即可。点蓝色的位置可跳到那一格。",
    )
    current = [finding for finding in assessment.findings if not assessment.is_settled(finding)]
    settled = [finding for finding in assessment.findings if assessment.is_settled(finding)]
    if assessment.errors:
        page.line(f"有 {len(assessment.errors)} 处错误，改正之前不能结算", Style.BAND_ALERT)
    elif assessment.critical:
        page.line(f"有 {len(assessment.critical)} 条要紧的提醒：请改正，或核对后点「确认提醒」", Style.BAND_ALERT)
    else:
        page.line("没有错误", Style.BAND_GOOD)
    if current:
        page.gap(6)
        _table(page, current)
    if settled:
        page.section("已确认的和已结算轮次的提醒（留作备查）")
        _table(page, settled)
    return page.build(landscape=True)


def _table(page: PageBuilder, findings: Sequence[Finding]) -> None:
    page.header("级别", "轮次", "位置", "问题", "怎么办")
    for finding in findings:
        page.row(
            Cell(level_name(finding), Style.BAD if finding.critical else _STYLES[finding.level]),
            Cell(f"第{finding.round}轮" if finding.round else "全局", Style.MID),
            link_cell(finding.place),
            finding.problem + finding.stakes,
            finding.remedy,
        )
