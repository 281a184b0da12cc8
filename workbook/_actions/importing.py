"""Importing ballots and sign-ups, from files or from the 粘贴 sheet.

The forum readers are imported where they are used, so that a plain recompute does not pay for them.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine._findings import Finding
from ...engine._records import Channel, Round
from .._assessment import Assessment, assess
from .._book import Book, UnusableError
from .._grid import Edit
from .._page import Page
from .._schema import IMPORT_REPORT, PASTE, PASTE_FIRST_ROW, PASTE_OPTIONS_ROW, RESULTS, ROLES, ROSTER, RULES
from .outcome import Outcome, applied, finish, summary

if TYPE_CHECKING:
    from .._forum import Material, Paste, Plan


def import_ballots(
    book: Book,
    now: datetime | None = None,
    sources: Sequence[Path] = (),
    *,
    round: int | None = None,
    channel: Channel | None = None,
    last_floor: int | None = None,
) -> Outcome:
    before = assess(book.read(), book.path, now)
    materials, paste = _materials(before, sources)
    asked = replace(
        paste,
        round=paste.round if round is None else round,
        channel=channel or paste.channel,
        last_floor=last_floor or paste.last_floor,
    )
    return _apply(book, before, _ballot_plan(before, materials, asked), pasted=not sources, voting=True)


def import_sign_ups(book: Book, now: datetime | None = None, sources: Sequence[Path] = ()) -> Outcome:
    before = assess(book.read(), book.path, now)
    return _apply(book, before, _sign_up_plan(before, _materials(before, sources)[0]), pasted=not sources, voting=False)


def pasted_page(assessment: Assessment) -> Page:
    """What importing 粘贴 would add, for a referee without macros to copy into the sheet himself."""
    from .._forum import from_paste
    from .._pages.imported import import_page

    paste = from_paste(assessment.sheets, [])
    if not paste.material:
        return import_page(None)
    try:
        dealt = assessment.reading.roster.dealt
        plan = (
            _ballot_plan(assessment, [paste.material], paste) if dealt else _sign_up_plan(assessment, [paste.material])
        )
    except UnusableError as refusal:
        return import_page(None, problem=str(refusal))
    return import_page(plan, preview=True)


def _materials(assessment: Assessment, sources: Sequence[Path]) -> tuple[list["Material"], "Paste"]:
    from .._forum import Paste, from_file, from_paste

    if sources:
        return [from_file(source) for source in sources], Paste(None)
    problems: list[Finding] = []
    paste = from_paste(assessment.sheets, problems)
    if problems:
        raise UnusableError(f"{problems[0].place}：{problems[0].message}")
    if not paste.material:
        raise UnusableError(f"「粘贴」表是空的。请先把论坛页面或投票机记录贴到第 {PASTE_FIRST_ROW} 行起的空白处。")
    return [paste.material], paste


def _ballot_plan(assessment: Assessment, materials: Sequence["Material"], asked: "Paste") -> "Plan":
    from .._forum import plan_ballots

    reading = assessment.reading
    if not reading.roster.players:
        raise UnusableError("名单还是空的，认不出票上的名字。请先填好名单。")
    if flaws := [
        e for e in assessment.errors if e.place.sheet in (RULES.name, ROLES.name, ROSTER.name) and e.code != "no-roles"
    ]:
        raise UnusableError(f"请先改正这处错误再导入。{flaws[0].place}：{flaws[0].message}")
    return plan_ballots(
        materials,
        assessment.sheets,
        round=_round(assessment, asked.round),
        names=reading.roster.names,
        rules=reading.game.rules,
        channel=asked.channel,
        last_floor=asked.last_floor,
    )


def _round(assessment: Assessment, number: int | None) -> Round:
    rounds = assessment.reading.schedule.rounds
    if number is None:
        if not assessment.verdict.ending and (current := next((r for r in rounds if not r.closed), None)):
            return current
        raise UnusableError("现在没有正在进行的轮次。要补录以前的票，请写明导入到第几轮。")
    if not 0 < number <= len(rounds):
        raise UnusableError(f"「进程」表里没有第{number}轮，或者那一行有错。请核对轮次。")
    return rounds[number - 1]


def _sign_up_plan(assessment: Assessment, materials: Sequence["Material"]) -> "Plan":
    from .._forum import plan_sign_ups

    roster = assessment.reading.roster
    return plan_sign_ups(materials, assessment.sheets, names=roster.names, start_roster=not roster.dealt)


def _apply(book: Book, before: Assessment, plan: "Plan", *, pasted: bool, voting: bool) -> Outcome:
    from .._pages.imported import import_page, plan_text

    # Old lines left on 粘贴 would trail after tomorrow's shorter paste; 导入 keeps a copy of each.
    accounted_for = not plan.needs_look and any(line.place for line in plan.lines)
    used_up = _emptying(before) if pasted and accounted_for else []
    edits = (*plan.edits, *used_up)
    after = applied(before, edits)
    message = f"{plan.summary}{'「粘贴」表已清空。' if used_up else ''}{summary(after)}"
    quiet = voting and plan.edits and not (plan.needs_look or plan.differences or after.errors)
    sheet = RESULTS if quiet and any(r.count and r.count.tally for r in after.verdict.rounds[-1:]) else IMPORT_REPORT
    outcome = finish(book, after, message, sheet, edits=edits, pages=[import_page(plan)], voting=voting)
    return replace(outcome, details=plan_text(plan))


def _emptying(assessment: Assessment) -> list[Edit]:
    """Clear the paste area and its options, unless the paste went over the sheet's own top rows."""
    rows = assessment.sheets[PASTE.name].rows
    if tuple(rows.get(PASTE_OPTIONS_ROW - 1, {}).values()) != PASTE.headings:
        return []
    return [Edit(PASTE.name, n, column, None) for n, row in rows.items() if n >= PASTE_OPTIONS_ROW for column in row]
