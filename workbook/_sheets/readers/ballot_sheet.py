"""The 投票 sheet."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from ....engine._checks.misread_times import other_readings
from ....engine._model.arrival import FloorTimes
from ....engine._model.columns import Heading
from ....engine._model.findings import Finding, Level
from ....engine._model.phrasing import when
from ....engine._model.records import Ballot, Channel, Round
from ..doubt_sheet import DOUBTED_NAMES, EDITED_AT, GONE_AT
from ..grid import Sheets
from ..schema import BALLOTS, NAME_HEADINGS
from ..stamps import moment_of
from ..table import Entry, open_table
from ..values import as_floor, as_text
from .roster_sheet import Roster
from .schedule_sheet import DAY, Schedule


class _Draft(NamedTuple):
    entry: Entry
    round: Round
    ballot: Ballot
    or_late: bool  # its time has no date and is past the closing hour: it may be a day later than `ballot` says


def read_ballots(sheets: Sheets, roster: Roster, schedule: Schedule, findings: list[Finding]) -> tuple[Ballot, ...]:
    entries = open_table(sheets, BALLOTS, findings) or ()
    drafts = [draft for entry in entries if (draft := _draft(entry, roster, schedule))]
    certain = [draft.ballot for draft in drafts if not draft.or_late]
    floors = {r.number: FloorTimes(b for b in certain if b.round == r.number) for r in schedule.rounds}
    ballots = (_settled(draft, floors[draft.round.number]) if draft.or_late else draft.ballot for draft in drafts)
    return tuple(filter(None, ballots))


def _draft(entry: Entry, roster: Roster, schedule: Schedule) -> _Draft | None:
    round = schedule.round_of(entry)
    voter = roster.account(entry, "投票人")
    floor, stamp = entry.read("楼层", as_floor), entry.stamp("时间")
    channel = entry.choice("方式", Channel) or Channel.MACHINE
    edited, struck = entry.flag("已编辑"), entry.flag("作废")
    named = _names(entry, roster, struck)
    if not (struck or DOUBTED_NAMES.match(as_text(entry.cells.get("备注", "")))):
        entry.warn_of_doubt()
    if not round or entry.broken:
        return None
    moment, or_late = None, False
    if stamp:
        entry.warn_of_midnight("时间", stamp)
        moment = stamp.dated(round.deadline)
        if not moment:
            moment = datetime.combine(round.deadline.date(), stamp.clock)
            if or_late := moment >= round.deadline and moment - DAY >= round.opens:
                moment -= DAY
        if moment < round.opens:
            year = f"{moment.year}年" if moment.year != round.opens.year else ""
            problem = (
                f"这张票的时间是 {year}{when(moment)}，那时第{round.number}轮还没开始（{when(round.opens)} 开始）。"
            )
            meant = next(other_readings(moment, (round.opens, round.deadline)), None)
            remedy = (f"是不是 {when(meant)}？" if meant else "") + "请核对日期、轮次，以及「进程」表的截止时间。"
            entry.fail("before-round", "时间", problem, remedy, meant)
            return None
    if not struck and (not moment or moment < round.deadline):
        _warn_of_changes(entry, voter or "", round)
    names, headings = tuple(name for name, _ in named), tuple(heading for _, heading in named)
    rough = bool(stamp and stamp.rough)
    ballot = Ballot(round.number, voter, names, floor, moment, channel, edited, struck, entry.source, rough, headings)
    ballot = replace(ballot, imported=True) if "导入记录" in entry.cells else ballot
    return _Draft(entry, round, ballot, or_late and bool(round.votes_each))


def _warn_of_changes(entry: Entry, voter: str, round: Round) -> None:
    """What an import saw become of the ballot's post."""
    note = as_text(entry.cells.get("导入记录", ""))
    if f"｜{GONE_AT} " in note:
        problem = f"{voter}的这张票已经不在投票楼里，可能被删掉了；现在仍然照算。"
        entry.alarm("vanished-ballot", "作废", problem, "请到论坛上看一眼；不该算的，在「作废」下选「是」。")
    edited_at = moment_of(note.partition(f"｜{EDITED_AT} ")[2][:19]) if EDITED_AT in note else None
    if edited_at and edited_at + timedelta(minutes=1) > round.deadline:  # the mark has no seconds
        problem = f"{voter}的投票帖在 {when(edited_at)} 编辑过，那时已经截止，原来写的可能不是这样。"
        entry.alarm("late-edit", "已编辑", problem, "请核对截止时他投的是谁；不该算的，在「作废」下选「是」。")


def _names(entry: Entry, roster: Roster, struck: bool) -> Sequence[tuple[str, Heading]]:
    """Each name with its column. On a row marked 作废 they decide nothing, so a bad one only warns."""
    headings = [heading for heading in NAME_HEADINGS if heading in entry.cells]
    reader = replace(entry, findings=[]) if struck else entry
    named = [(name, heading) for heading in headings for name in roster.several(reader, heading)]
    if struck:
        remedy = "这张票已作废，不改也可以。"
        entry.findings += (replace(finding, level=Level.WARNING, remedy=remedy) for finding in reader.findings)
    return named


def _settled(draft: _Draft, floors: FloorTimes) -> Ballot | None:
    """Decide between early and late by the floors around it."""
    ballot, early = draft.ballot, draft.ballot.time or datetime.min
    if ballot.floor:
        after, before = floors.bounds(ballot.floor)
        not_late, not_early = before < early + DAY, after > early
        if not_late != not_early:
            return ballot if not_late else replace(ballot, time=early + DAY)
    problem = f"「{early:%H:%M:%S}」没有日期：是 {when(early)} 就有效，是 {when(early + DAY)} 就迟到了。"
    draft.entry.fail("ambiguous-time", "时间", problem, "请补上日期。")
    return None
