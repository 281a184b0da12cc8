"""Importing ballots and sign-ups: from the sources named, else from 粘贴, the thread's address or the clipboard.

The forum readers are imported where they are used, so that a plain recompute does not pay for them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from ...engine._model.history import LastRead
from ...engine._model.records import Channel, Round
from .._errors import UnusableError
from .._journal.entries import ChannelRead, JournalEntry, SignedUp, SignUpFloors, VoteFloors
from .._posts.outbox import outbox
from .._render.page import Page
from .._sheets.grid import Edit
from .._sheets.paste_sheet import emptying
from .._sheets.schema import IMPORT_REPORT, PASTE_FIRST_ROW, RESULTS
from .._sheets.table import excerpt
from .._situation.next_step import addresses_of, read_so_far
from .._situation.remarks import urgent
from .._situation.situation import Situation
from .._storage import clipboard
from .._storage.clipboard import Copied
from .board_access import Progress, fetcher
from .outcome import Outcome, applied, refuse, summary

if TYPE_CHECKING:
    from .._importing import Material, Origin, Paste, Plan

    _Planner = Callable[[Situation, Sequence[Material], Paste, datetime | None], Plan]


class _Input(NamedTuple):
    """What is to be imported, and what taking it does to 粘贴."""

    materials: Sequence[Material] = ()
    edits: Sequence[Edit] = ()
    remark: str = ""


def import_ballots(
    before: Situation,
    sources: Sequence[Origin] = (),
    *,
    round: int | None = None,
    channel: Channel | None = None,
    last_floor: int | None = None,
    or_clipboard: bool = False,
    at: datetime | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """`or_clipboard` lets the clipboard be read if no source is named and 粘贴 is empty, as a button does.

    `at` is when the sources were pasted, if that was not just now.
    """
    from .._importing import Paste, planning

    paste, left_over = (Paste(None), planning.LeftOver()) if sources else planning.paste_of(before)
    asked = Paste(
        None, paste.round if round is None else round, channel or paste.channel, last_floor or paste.last_floor
    )
    voting_in = planning.round_for_import(before, _last_round(before) if asked.round is None else asked.round)
    addresses = {} if sources or paste.material else _addresses(voting_in)
    given = _input(before, sources, paste, addresses, progress, or_clipboard=or_clipboard)
    given = given._replace(edits=(*given.edits, *left_over.edits), remark=given.remark + left_over.remark)
    return _planned(before, planning.ballot_plan, given, asked, at)


def read_addresses(before: Situation, addresses: Mapping[Channel, str], progress: Progress | None = None) -> Outcome:
    """Import the open round's own pages, and nothing else."""
    from .._importing import Paste, planning

    materials = _materials(before, list(addresses.values()), progress)
    return _apply(before, planning.ballot_plan(before, materials, Paste(None)))


def import_sign_ups(
    before: Situation, sources: Sequence[Origin] = (), *, or_clipboard: bool = False, progress: Progress | None = None
) -> Outcome:
    from .._importing import Paste, planning

    paste = Paste(None) if sources else planning.paste_of(before)[0]
    thread = before.verdict.game.rules.sign_up_thread
    given = _input(
        before, sources, paste, {Channel.BOARD: thread} if thread else {}, progress, or_clipboard=or_clipboard
    )
    plan = planning.sign_up_plan(before, given.materials)
    # The wrong button would otherwise leave a lasting doubt for every ballot.
    ballots = sum(not item.place and any(verb in item.post.text for verb in "票投") for item in plan.lines)
    if ballots > max(2, len(plan.lines) // 2):
        raise UnusableError("这像是投票楼，不是报道楼，没有导入。要导入投票，请点「导入投票」。")
    return _apply(before, plan, given.edits, given.remark)


def import_either(
    before: Situation,
    sources: Sequence[Origin] = (),
    *,
    round: int | None = None,
    at: datetime | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """Import the sources as ballots or as sign-ups, whichever they are: a paste into a page does not say."""
    from .._importing import Paste, planning

    return _planned(
        before, planning.likelier_plan, _Input(_materials(before, sources, progress)), Paste(None, round), at
    )


def _last_round(situation: Situation) -> int | None:
    """Once the game is over, that round's pages can still be read, to see whether it lacked a ballot."""
    return len(situation.verdict.rounds) if situation.verdict.ending else None


def _planned(before: Situation, planner: _Planner, given: _Input, asked: Paste, at: datetime | None) -> Outcome:
    """Import into the round that was asked for, unless the materials are those of the round just closed."""
    from .late_ballots import closed_rounds_plan, lacking, unheard

    try:
        plan = planner(before, given.materials, asked, at)
    except UnusableError:
        if not (earlier := closed_rounds_plan(before, given.materials, asked, at)):
            raise
        if missed := lacking(before, earlier) or unheard(before, earlier):
            return refuse(before, missed)
        if before.verdict.is_past(len(before.verdict.closed_rounds)) or not (reads := list(_reads(before, earlier))):
            raise
        outcome = applied(before, given.edits, reads)
        return outcome.saying(f"这是第{earlier.round}轮的票，结算时都已算上。{summary(outcome.situation)}")
    earlier = closed_rounds_plan(before, given.materials, asked, at) if plan.lacking_in else None
    if not earlier or earlier.round != plan.lacking_in or not (missed := lacking(before, earlier)):
        return _apply(before, plan, given.edits, given.remark)
    if len(earlier.new_rows) >= len(plan.new_rows):
        return refuse(before, missed)
    return replace(_apply(before, plan, given.edits, given.remark), remarks=[urgent(missed)])


def pasted_page(situation: Situation) -> Page:
    """The 导入 page for a referee without macros, who copies the new rows into the sheet himself."""
    from .._importing.planning import pasted_plan
    from .._pages.import_page import import_page

    try:
        plan = pasted_plan(situation)
    except UnusableError as refusal:
        return import_page(None, problem=str(refusal))
    return import_page(plan, preview=bool(plan))


def _input(
    before: Situation,
    sources: Sequence[Origin],
    paste: Paste,
    addresses: Mapping[Channel, str],
    progress: Progress | None,
    *,
    or_clipboard: bool,
) -> _Input:
    from .._importing import from_what_is_at_hand

    if sources:
        return _Input(_materials(before, sources, progress))
    if paste.material:
        return _Input([paste.material], emptying(before.sheets), "「粘贴」表已清空。")
    if not (addresses or or_clipboard):
        raise UnusableError(
            f"「粘贴」表是空的。请把要导入的内容贴到第 {PASTE_FIRST_ROW} 行起的空白处，"
            "或者写明文件、帖子的网址，或者加上 --clipboard 读剪贴板。"
        )

    def read_clipboard() -> Copied:
        return _not_our_own(before, clipboard.read_clipboard())

    names, fetch = before.reading.roster.names, fetcher(before, progress)
    first, *others = addresses.values() or [""]
    gathered = from_what_is_at_hand(first, names, fetch, read_clipboard if or_clipboard else None)
    return _Input([*gathered.materials, *_materials(before, others, progress)], remark=gathered.remark)


def _materials(situation: Situation, sources: Sequence[Origin], progress: Progress | None) -> list[Material]:
    from .._importing import from_origins

    checked = [_not_our_own(situation, each) if isinstance(each, Copied) else each for each in sources]
    return from_origins(checked, situation.reading.roster.names, fetcher(situation, progress))


def _not_our_own(situation: Situation, copied: Copied) -> Copied:
    """What 复制下一帖 left on the clipboard lists names and times, and would pass for a table of ballots."""
    words = "".join(copied.text.split())
    if copied.html or not words:
        return copied
    for item in outbox(situation.mail):
        if words in ("".join(item.text.split()), "".join(item.bbcode.split())):
            raise UnusableError(f"剪贴板里还是刚才复制的「{item.title}」。请先在论坛页面全选、复制，再导入。")
    return copied


def _addresses(round: Round) -> dict[Channel, str]:
    addresses = addresses_of(round)
    for channel, address in addresses.items():
        if not address.lower().startswith(("http://", "https://")):
            place = round.source.at("投票楼" if channel is Channel.BOARD else "投票机")
            remedy = "请从浏览器的地址栏复制，以 http:// 或 https:// 开头；或者清空这一格。"
            raise UnusableError(f"{place}：「{excerpt(address)}」不是网址。{remedy}")
    return addresses


def _apply(before: Situation, plan: Plan, paste_edits: Sequence[Edit] = (), remark: str = "") -> Outcome:
    from .._importing import doubt_edits
    from .._pages.import_page import import_page, plan_text

    edits = [*plan.edits, *paste_edits, *doubt_edits(before.sheets, plan, before.reading.roster.names)]
    outcome = applied(before, edits, list(_entries(before, plan)))
    after = outcome.situation
    result = next((result for result in after.verdict.rounds if result.round.number == plan.round), None)
    read = read_so_far(after.verdict, result) if result else ""
    plan = replace(plan, summary=plan.summary + remark + (read and f"{read}。"))
    troubled = plan.needs_look or plan.warns or plan.differences or after.errors
    has_a_count = result and result.count and result.count.tally
    outcome = outcome.saying(
        plan.summary + summary(after), RESULTS if plan.edits and has_a_count and not troubled else IMPORT_REPORT
    )
    return replace(outcome, pages=[import_page(plan)], report=plan_text(plan))


def _entries(before: Situation, plan: Plan) -> Iterator[JournalEntry]:
    from .._importing.planning import floors_read

    if plan.floors != floors_read(before, plan.round):
        yield VoteFloors(plan.round, str(plan.floors)) if plan.round else SignUpFloors(1, str(plan.floors))
    yield from _reads(before, plan)
    if not plan.round:
        known = {name for entry in before.reading.journal.of(SignedUp) for name in entry.values}
        posts = (item.post for item in reversed(plan.lines) if item.place and item.post.author not in known)
        if uids := {post.author: str(post.uid) for post in posts if post.uid}:
            yield SignedUp(1, uids)


def _reads(before: Situation, plan: Plan) -> Iterator[ChannelRead]:
    """A channel that brought ballots goes on record even if nothing shows how far it was read."""
    if not plan.round:
        return
    known = before.verdict.game.history.reads.get(plan.round, {})
    reads = {channel: LastRead() for channel in plan.channels if channel not in known}
    reads |= {read.channel: LastRead(read.time, read.pasted) for read in plan.reads}
    for channel, read in reads.items():
        if read != known.get(channel):
            yield ChannelRead(plan.round, channel, read)
