"""Ballots that were pasted into 粘贴 but are not yet on 投票. Left unnoticed, their authors would be suicides."""

from typing import TYPE_CHECKING

from ...engine._model.findings import Finding, Place, error, warning
from ...engine._model.phrasing import listed
from ...engine._model.verdict import RoundResult
from .._errors import UnusableError
from .._sheets.assessment import Assessment, assess
from .._sheets.grid import edited
from .._sheets.paste_sheet import has_paste
from .._sheets.schema import PASTE

if TYPE_CHECKING:
    from .._importing import Plan

_PASTE = Place(PASTE.name)
_REMEDY = "请先导入，或照「导入」页把新行贴过去；不要了的，请清空「粘贴」表。"


def paste_findings(assessment: Assessment) -> list[Finding]:
    """The paste does not say which round it is for, so it is tried on the last closed one, and then on the open one."""
    if not has_paste(assessment.sheets) or assessment.set_up_errors:
        return []
    from .._importing.planning import pasted_plan

    verdict, refusals = assessment.verdict, []
    results = [*verdict.closed_rounds[-1:], *filter(None, [verdict.open_round])]
    numbers: list[int | None] = [result.round.number for result in results]
    for number in numbers or [None]:
        try:
            plan = pasted_plan(assessment, number)
        except UnusableError as refusal:
            refusals.append(refusal)
            continue
        if plan and (found := list(filter(None, _of_plan(assessment, plan)))):
            return found
    published = assessment.reading.journal.published
    at_stake = next((result for result in results if result.unexcused and result.round.number not in published), None)
    if at_stake and len(refusals) == len(results):
        problem = f"「粘贴」表里的内容读不了：{refusals[0]}"
        return [error("left-out", _PASTE, problem, "不要了的，请清空「粘贴」表。", at_stake.round.number)]
    return []


def _of_plan(assessment: Assessment, plan: "Plan") -> tuple[Finding | None, ...]:
    if not plan.round:
        problem = f"「粘贴」表里有 {len(plan.new_rows)} 个报道还不在「报道」表里。"
        return (warning("left-out", _PASTE, problem, _REMEDY) if plan.new_rows else None,)
    rounds = assessment.verdict.rounds
    imported = assess(edited(assessment.sheets, plan.edits), assessment.around, assessment.verdict.now).verdict.rounds
    if plan.round > min(len(rounds), len(imported)) or assessment.verdict.is_past(plan.round):
        return ()
    result = rounds[plan.round - 1]
    return _uncounted(result, imported[plan.round - 1]), _doubted(assessment, result, plan)


def _uncounted(result: RoundResult, imported: RoundResult) -> Finding | None:
    if result.published == imported.published:
        return None
    number, saved = result.round.number, [name for name in result.facing_suicide if name not in imported.unexcused]
    stakes = f"照这样结算，{listed(saved)}会被算成自杀。" if saved else ""
    return error("left-out", _PASTE, f"「粘贴」表里有第{number}轮的票还不在「投票」表里。{stakes}", _REMEDY, number)


def _doubted(assessment: Assessment, result: RoundResult, plan: "Plan") -> Finding | None:
    """A post that the importer cannot read gets no row to copy, and nothing else would remember it."""
    names = assessment.reading.roster.names
    authors = {name for doubt in plan.doubts for name in names.match(doubt.post.author)}
    if not (at_risk := [name for name in result.unexcused if name in authors]):
        return None
    problem = f"「粘贴」表里有{listed(at_risk)}的帖子，看不准是不是票，现在按没有投票算。"
    remedy = "请看「导入」页：是票的，请手填到「投票」表；都不是的，请清空「粘贴」表。"
    return error("left-out", _PASTE, problem, remedy, result.round.number)
