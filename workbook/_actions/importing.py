"""Importing ballots and sign-ups: from the sources named, else from 粘贴, the thread's address or the clipboard.

The forum readers are imported where they are used, so that a plain recompute does not pay for them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from ...engine._model.findings import Finding
from ...engine._model.records import Channel, Round
from .._errors import UnusableError
from .._posts.outbox import outbox
from .._render.page import Page
from .._sheets.archive import Note, archive_edits
from .._sheets.assessment import Assessment
from .._sheets.grid import Edit, edited
from .._sheets.paste_sheet import emptying, resetting_options, stale_options
from .._sheets.schema import IMPORT_REPORT, PASTE_FIRST_ROW, RESULTS, SCHEDULE
from .._sheets.table import excerpt, open_table
from .._sheets.values import as_text
from .._storage import clipboard
from .._storage.book import Book
from .._storage.clipboard import Copied
from .outcome import Outcome, applied, assess_book, finish, summary

if TYPE_CHECKING:
    from .._importing import FloorsRead, Material, Origin, Paste, Plan

# The items of 存档 that keep the floors read. The sign-up thread's stands under round 1.
_VOTE_FLOORS, _SIGN_UP_FLOORS = "已读投票楼", "已读报道楼"


@dataclass(frozen=True)
class _Input:
    """What is to be imported, and what taking it does to 粘贴."""

    materials: Sequence[Material] = ()
    edits: Sequence[Edit] = ()
    remark: str = ""


def import_ballots(
    book: Book,
    now: datetime | None = None,
    sources: Sequence[Origin] = (),
    *,
    round: int | None = None,
    channel: Channel | None = None,
    last_floor: int | None = None,
    or_clipboard: bool = False,
) -> Outcome:
    """`or_clipboard` lets the clipboard be read if no source is named and 粘贴 is empty, as a button does."""
    from .._importing import Paste

    before = assess_book(book, now)
    paste, stale = (Paste(None), _Input()) if sources else _paste(before)
    voting_in = _round(before, paste.round if round is None else round)
    given = _input(before, sources, paste, voting_in, or_clipboard=or_clipboard)
    plan = _ballot_plan(before, given.materials, voting_in, channel or paste.channel, last_floor or paste.last_floor)
    return _apply(book, before, plan, (*given.edits, *stale.edits), given.remark + stale.remark)


def import_sign_ups(
    book: Book, now: datetime | None = None, sources: Sequence[Origin] = (), *, or_clipboard: bool = False
) -> Outcome:
    from .._importing import Paste

    before = assess_book(book, now)
    given = _input(before, sources, Paste(None) if sources else _paste(before)[0], None, or_clipboard=or_clipboard)
    plan = _sign_up_plan(before, given.materials)
    # The wrong button would otherwise leave a lasting doubt for every ballot.
    ballots = sum(not item.place and any(verb in item.post.text for verb in "票投") for item in plan.lines)
    if ballots > max(2, len(plan.lines) // 2):
        raise UnusableError("这像是投票楼，不是报道楼，没有导入。要导入投票，请点「导入投票」。")
    return _apply(book, before, plan, given.edits, given.remark)


def import_either(
    book: Book,
    now: datetime | None = None,
    sources: Sequence[Origin] = (),
    *,
    round: int | None = None,
    channel: Channel | None = None,
    last_floor: int | None = None,
) -> Outcome:
    """Import the sources as ballots or as sign-ups, whichever they are: a paste into a page does not say."""
    from .._importing import Paste

    before = assess_book(book, now)
    materials = _materials(before, sources)
    return _apply(book, before, _likelier_plan(before, materials, Paste(None, round, channel, last_floor)), (), "")


def pasted_plan(assessment: Assessment, round: int | None = None) -> Plan | None:
    """What importing 粘贴 would do. `round` stands in for a blank 导入到第几轮."""
    paste, stale = _paste(assessment)
    if not paste.material:
        return None
    plan = _likelier_plan(assessment, [paste.material], replace(paste, round=paste.round or round))
    return replace(plan, summary=stale.remark + plan.summary, warns=True) if stale.remark else plan


def pasted_page(assessment: Assessment) -> Page:
    """The 导入 page for a referee without macros, who copies the new rows into the sheet himself."""
    from .._pages.import_page import import_page

    try:
        plan = pasted_plan(assessment)
    except UnusableError as refusal:
        return import_page(None, problem=str(refusal))
    return import_page(plan, preview=bool(plan))


def _likelier_plan(assessment: Assessment, materials: Sequence[Material], asked: Paste) -> Plan:
    """Sign-ups before the draw. After it ballots, unless more of the posts are sign-ups."""
    from .._importing import Fate

    sign_ups = _sign_up_plan(assessment, materials)
    if not assessment.reading.roster.dealt:
        return sign_ups
    ballots = _ballot_plan(assessment, materials, _round(assessment, asked.round), asked.channel, asked.last_floor)
    taken = (item for item in sign_ups.lines if item.place)
    texts = sum(bool(item.post.text) and not item.post.listed for item in taken)
    votes = sum(bool(item.read) or item.fate is Fate.DUPLICATE for item in ballots.lines)
    return sign_ups if texts > votes else ballots


def _paste(assessment: Assessment) -> tuple[Paste, _Input]:
    """The 粘贴 sheet without the options that are left over from a closed round, and what is to be said of those."""
    from .._importing import from_paste

    sheets = assessment.sheets
    stale = stale_options(sheets, assessment.reading.archive, len(assessment.verdict.closed_rounds))
    edits = resetting_options(sheets, stale)
    problems: list[Finding] = []
    paste = from_paste(edited(sheets, edits), problems)
    if problems:
        raise UnusableError(f"{problems[0].place}：{problems[0].message}")
    left_over = "".join(f"「{heading}」" for heading in stale)
    remark = f"「粘贴」表的{left_over}还是上一轮填的，没有照办；本轮也要用的，请清空、保存后重新填。" if stale else ""
    return paste, _Input(edits=edits, remark=remark)


def _input(
    assessment: Assessment, sources: Sequence[Origin], paste: Paste, round: Round | None, *, or_clipboard: bool
) -> _Input:
    from .._importing import from_what_is_at_hand

    names = assessment.reading.roster.names
    if sources:
        return _Input(_materials(assessment, sources))
    if paste.material:
        return _Input([paste.material], emptying(assessment.sheets), "「粘贴」表已清空。")
    address = _address(assessment, round) if round else ""
    if not (address or or_clipboard):
        raise UnusableError(
            f"「粘贴」表是空的。请把要导入的内容贴到第 {PASTE_FIRST_ROW} 行起的空白处，"
            "或者写明文件、帖子的网址，或者加上 --clipboard 读剪贴板。"
        )

    def read_clipboard() -> Copied:
        return _not_our_own(assessment, clipboard.read_clipboard())

    gathered = from_what_is_at_hand(address, names, read_clipboard if or_clipboard else None)
    return _Input(gathered.materials, remark=gathered.remark)


def _materials(assessment: Assessment, sources: Sequence[Origin]) -> list[Material]:
    from .._importing import from_origins

    checked = [_not_our_own(assessment, each) if isinstance(each, Copied) else each for each in sources]
    return from_origins(checked, assessment.reading.roster.names)


def _not_our_own(assessment: Assessment, copied: Copied) -> Copied:
    """What 复制下一帖 left on the clipboard lists names and times, and would pass for a table of ballots."""
    words = "".join(copied.text.split())
    for item in outbox(assessment) if words and not copied.html else ():
        if words in ("".join(item.text.split()), "".join(item.bbcode.split())):
            raise UnusableError(f"剪贴板里还是刚才复制的「{item.title}」。请先在论坛页面全选、复制，再导入。")
    return copied


def _address(assessment: Assessment, round: Round) -> str:
    entries = open_table(assessment.sheets, SCHEDULE, []) or ()
    row = next(entry for entry in entries if entry.source.row == round.source.row)
    address = as_text(row.cells.get("投票楼", ""))
    if address and not address.lower().startswith(("http://", "https://")):
        remedy = "请从浏览器的地址栏复制，以 http:// 或 https:// 开头；或者清空这一格。"
        raise UnusableError(f"{row.source.at('投票楼')}：「{excerpt(address)}」不是网址。{remedy}")
    return address


def _round(assessment: Assessment, number: int | None) -> Round:
    """The round to import into, if the game is fit for an import."""
    if not assessment.reading.roster.players:
        raise UnusableError("名单还是空的，认不出票上的名字。请先填好名单。")
    if flaws := assessment.set_up_errors:
        raise UnusableError(f"请先改正这处错误再导入。{flaws[0].place}：{flaws[0].message}")
    rounds = assessment.reading.schedule.rounds
    if number is None:
        if not assessment.verdict.ending and (current := next((r for r in rounds if not r.closed), None)):
            return current
        raise UnusableError("现在没有正在进行的轮次。要补录以前的票，请写明导入到第几轮。")
    if not 0 < number <= len(rounds):
        raise UnusableError(f"「进程」表里没有第{number}轮，或者那一行有错。请核对轮次。")
    return rounds[number - 1]


def _ballot_plan(
    assessment: Assessment, materials: Sequence[Material], round: Round, channel: Channel | None, last_floor: int | None
) -> Plan:
    from .._importing import plan_ballots

    return plan_ballots(
        materials,
        assessment.sheets,
        round=round,
        names=assessment.reading.roster.names,
        rules=assessment.reading.game.rules,
        channel=channel,
        last_floor=last_floor,
        floors_before=_floors_read(assessment, round.number),
    )


def _sign_up_plan(assessment: Assessment, materials: Sequence[Material]) -> Plan:
    from .._importing import plan_sign_ups

    roster = assessment.reading.roster
    return plan_sign_ups(
        materials,
        assessment.sheets,
        names=roster.names,
        rules=assessment.reading.game.rules,
        start_roster=not roster.dealt,
        floors_before=_floors_read(assessment, None),
    )


def _floors_entry(round: int | None) -> tuple[int, str]:
    return (round, _VOTE_FLOORS) if round else (1, _SIGN_UP_FLOORS)


def _floors_read(assessment: Assessment, round: int | None) -> FloorsRead:
    from .._importing import FloorsRead

    number, item = _floors_entry(round)
    return FloorsRead.parse(assessment.reading.archive.latest(item).get(number, ""))


def _apply(book: Book, before: Assessment, plan: Plan, paste_edits: Sequence[Edit], remark: str) -> Outcome:
    from .._importing import doubt_edits
    from .._pages.import_page import import_page, plan_text

    edits = [*plan.edits, *paste_edits, *doubt_edits(before.sheets, plan, before.reading.roster.names)]
    if plan.floors != _floors_read(before, plan.round):
        note = Note(*_floors_entry(plan.round), str(plan.floors), str(before.verdict.now))
        edits += archive_edits(before.sheets, [note])
    after = applied(before, edits)
    plan = replace(plan, summary=plan.summary + remark)
    quiet = plan.round and plan.edits and not (plan.needs_look or plan.warns or plan.differences or after.errors)
    sheet = RESULTS if quiet and any(r.count and r.count.tally for r in after.verdict.rounds[-1:]) else IMPORT_REPORT
    message = plan.summary + summary(after)
    outcome = finish(book, after, message, sheet, edits=edits, pages=[import_page(plan)], voting=bool(plan.round))
    return replace(outcome, details=plan_text(plan), imported_to=plan.sheet)
