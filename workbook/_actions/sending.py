"""For what the referee posts himself: copying it, and keeping the record."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from .._errors import UnusableError
from .._journal.entries import Unsent
from .._posts.draft import Genre
from .._posts.mail import Mail
from .._posts.outbox import Item, alike, draft_of, items_of
from .._posts.parcels import mark_of, parcels_of
from .._posts.sent_log import Mark
from .._posts.timing import State
from .._sheets.grid import Edit
from .._sheets.schema import ANNOUNCEMENTS, NOTICES, SCHEDULE
from .._sheets.table import writable_table
from .._situation.remarks import urgent
from .._situation.reminders import awaited, reasons_to_stop, reminders
from .._situation.situation import Situation
from .._storage import clipboard
from .outcome import Outcome, applied, refuse

_MOST_DOUBTS = 4  # in one message


def copy_next_post(before: Situation, *, together: bool = True) -> Outcome:
    """`together` copies a notice once for all who are due it.

    The mark is written first, because live Excel empties the clipboard as it redraws.
    """
    if not before.due:
        errors = "工作簿里有错误，受影响的帖子暂不生成，请看「检查」表。" if before.errors else ""
        return refuse(before, f"现在没有该发的帖子。{errors or awaited(before.mail)}")
    item = before.due[0]
    parcel = parcels_of(before.mail, before.due if together else [item])[0]

    def copy(marked: Situation) -> Outcome | None:
        try:
            clipboard.copy_text(item.bbcode)
        except UnusableError as failure:
            undone = _unmark(marked, marked.mail.log.marks[-len(parcel.items) :])
            return replace(undone.saying(f"没有复制成，「{item.title}」仍算没发。{failure}"), done=False)
        return None

    where = parcel.where if item.to else item.where
    outcome = _mark(before, parcel.items, before.now, f"已复制「{item.title}」，请粘贴发出：{where}。")
    return replace(outcome, remarks=(*outcome.remarks, *reminders(before.mail, item)), then=copy)


def mark_sent(before: Situation, *ids: str, at: datetime | None = None, undo: bool = False) -> Outcome:
    """`at` is when they went out, if that was not just now. Marking a post twice records it once."""
    last = {mark.id: mark for mark in before.mail.log.marks}
    if undo and (unmarked := [id for id in ids if id not in last]):
        return refuse(before, f"没有把「{unmarked[0]}」记为已发过，不用撤销。")
    if undo:
        return _unmark(before, [last[id] for id in ids])
    found = {id: _find(before.mail, id) for id in ids}
    if gone := [id for id, item in found.items() if not item and id not in last]:
        return refuse(before, f"没有编号是「{gone[0]}」的帖子。它可能已经变了，请重新看一下该发的帖子。")
    if items := [item for item in found.values() if item and not (item.sent and item.id in last)]:
        return _mark(before, items, at or before.now)
    return Outcome(before).saying(f"「{last[ids[0]].title}」先前已经记为已发。", _sheet(last[ids[0]].to))


def undo_sent(before: Situation) -> Outcome:
    """Take back the mark that was made last, with those of the equal notices that were copied with it."""
    if not (marks := before.mail.log.marks):
        return refuse(before, "还没有记为已发的帖子，不用撤销。")
    last = marks[-1]
    together = takewhile(lambda mark: (mark.time, mark.bbcode) == (last.time, last.bbcode), reversed(marks))
    return _unmark(before, list(together) if last.to else [last])


def _find(mail: Mail, id: str) -> Item | None:
    if not (draft := draft_of(mail, id)):
        return None
    return next((item for item in items_of(mail, draft, State.DUE) if item.id == id), None)


def _mark(before: Situation, items: Sequence[Item], at: datetime, opening: str = "") -> Outcome:
    mail, item = before.mail, items[0]
    message, edits = opening or f"「{item.title}」已记为已发。", []
    closed = before.verdict.closed_rounds
    if item.key.genre is Genre.RESULT and item.key.round == len(closed) and not closed[-1].round.result_posted:
        edits = _result_time(before, item.key.round, at)
        message += f"「结果帖时间」已记为 {at:%H:%M:%S}。"
    # What the journal is owed goes in first, since it happened first.
    outcome = applied(before, edits, (*before.entries_due, *(mark_of(mail, each, at) for each in items)))
    doubts = list(reasons_to_stop(mail, item))
    if len(doubts) > _MOST_DOUBTS:
        doubts[_MOST_DOUBTS:] = [urgent(f"另有 {len(doubts) - _MOST_DOUBTS} 条，见「检查」表。")]
    warning = "先别发！请先核对下面几条。" if doubts else ""
    return outcome.saying(warning + message + _what_follows(outcome.situation), _sheet(item.to), doubts)


def _unmark(before: Situation, marks: Sequence[Mark]) -> Outcome:
    mark = marks[0]
    posted = {round.number: round.result_posted for round in before.reading.schedule.rounds}
    set_the_time = mark.key.genre is Genre.RESULT and posted.get(mark.key.round) == mark.time
    edits = _result_time(before, mark.key.round, None) if set_the_time else []
    outcome = applied(before, edits, (*before.entries_due, *(Unsent(each.key.round, each.id) for each in marks)))
    return outcome.saying(f"「{mark.title}」已改回没发。", _sheet(mark.to))


def _result_time(before: Situation, number: int, moment: datetime | None) -> list[Edit]:
    row = before.reading.schedule.rows[number].row
    return writable_table(before.sheets, SCHEDULE).set(row, {"结果帖时间": moment})


def _what_follows(after: Situation) -> str:
    if after.due:
        return f"后面还有 {len(alike(after.due))} 帖，下一帖是「{after.due[0].title}」。"
    return f"该发的都发完了。{awaited(after.mail)}"


def _sheet(to: tuple[str, ...]) -> str:
    return NOTICES if to else ANNOUNCEMENTS
