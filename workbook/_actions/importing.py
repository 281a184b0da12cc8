"""Importing ballots and sign-ups, from files or from the 粘贴 sheet.

The forum readers are imported where they are used, so that a plain recompute does not pay for them.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine._model.findings import Finding
from ...engine._model.records import Channel, Round
from .._errors import UnusableError
from .._render.page import Page
from .._sheets.archive import archive_edits, left_out_notes
from .._sheets.assessment import Assessment
from .._sheets.grid import Edit
from .._sheets.paste_sheet import emptying
from .._sheets.schema import IMPORT_REPORT, PASTE_FIRST_ROW, RESULTS
from .._sheets.table import excerpt
from .._storage.book import Book
from .outcome import Outcome, applied, assess_book, finish, summary

if TYPE_CHECKING:
    from .._importing import Material, Paste, Plan


def import_ballots(
    book: Book,
    now: datetime | None = None,
    sources: Sequence[Path] = (),
    *,
    round: int | None = None,
    channel: Channel | None = None,
    last_floor: int | None = None,
) -> Outcome:
    before = assess_book(book, now)
    materials, paste = _materials(before, sources)
    asked = replace(
        paste,
        round=paste.round if round is None else round,
        channel=channel or paste.channel,
        last_floor=last_floor or paste.last_floor,
    )
    plan = _ballot_plan(before, materials, asked)
    return _apply(book, before, plan, pasted=not sources, round=_round(before, asked.round).number)


def import_sign_ups(book: Book, now: datetime | None = None, sources: Sequence[Path] = ()) -> Outcome:
    before = assess_book(book, now)
    return _apply(book, before, _sign_up_plan(before, _materials(before, sources)[0]), pasted=not sources)


def pasted_page(assessment: Assessment) -> Page:
    """What importing 粘贴 would add, for a referee without macros to copy into the sheet himself."""
    from .._importing import from_paste
    from .._pages.import_page import import_page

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
    from .._importing import Paste, from_file, from_paste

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
    from .._importing import plan_ballots

    reading = assessment.reading
    if not reading.roster.players:
        raise UnusableError("名单还是空的，认不出票上的名字。请先填好名单。")
    if flaws := assessment.set_up_errors:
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
    from .._importing import plan_sign_ups

    roster = assessment.reading.roster
    return plan_sign_ups(materials, assessment.sheets, names=roster.names, start_roster=not roster.dealt)


def _apply(book: Book, before: Assessment, plan: "Plan", *, pasted: bool, round: int | None = None) -> Outcome:
    """`round` is that of the ballots, and None for sign-ups."""
    from .._pages.import_page import import_page, plan_text

    edits = (*plan.edits, *(emptying(before.sheets) if pasted else ()), *_left_out(before, plan, round))
    after = applied(before, edits)
    message = f"{plan.summary}{'「粘贴」表已清空。' if pasted else ''}{summary(after)}"
    quiet = round and plan.edits and not (plan.needs_look or plan.differences or after.errors)
    sheet = RESULTS if quiet and any(r.count and r.count.tally for r in after.verdict.rounds[-1:]) else IMPORT_REPORT
    outcome = finish(book, after, message, sheet, edits=edits, pages=[import_page(plan)], voting=bool(round))
    return replace(outcome, details=plan_text(plan))


def _left_out(assessment: Assessment, plan: "Plan", round: int | None) -> list[Edit]:
    """Log the doubtful posts that got no row, since the next import rewrites 导入 and their authors may be suicides."""
    from .._importing import Fate

    if not round:
        return []
    names = assessment.reading.roster.names
    doubtful = (line.post for line in plan.lines if line.fate is Fate.NEEDS_LOOK and not line.place)
    posts = {name: excerpt(post.text, 60) for post in doubtful for name in names.match(post.author)}
    return archive_edits(
        assessment.sheets, left_out_notes(assessment.reading.archive, round, posts, assessment.verdict.now)
    )
