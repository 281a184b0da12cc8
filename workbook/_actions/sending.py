"""Sending what is in the outbox. The referee posts it himself; these actions copy it and keep the record."""

from dataclasses import replace
from datetime import datetime

from .._errors import UnusableError
from .._journal.entries import Unsent
from .._posts.draft import Draft, Genre
from .._posts.mail import Mail
from .._posts.outbox import Item, items_of
from .._posts.sent_log import Mark, sent_entry
from .._sheets.grid import Edit
from .._sheets.schema import ANNOUNCEMENTS, NOTICES, SCHEDULE
from .._sheets.table import writable_table
from .._situation.remarks import urgent
from .._situation.reminders import awaited, reasons_to_stop, reminders
from .._situation.situation import Situation
from .._storage import clipboard
from .outcome import Outcome, applied, refuse

_MOST_DOUBTS = 4  # in one message


def copy_next_post(before: Situation) -> Outcome:
    """The mark is written first, because live Excel empties the clipboard as it redraws."""
    if not before.due:
        errors = "工作簿里有错误，受影响的帖子暂不生成，请看「检查」表。" if before.errors else ""
        return refuse(before, f"现在没有该发的帖子。{errors or awaited(before.mail)}")
    item = before.due[0]

    def copy(marked: Situation) -> Outcome | None:
        try:
            clipboard.copy_text(item.bbcode)
        except UnusableError as failure:
            undone = mark_sent(marked, item.id, undo=True)
            return replace(undone.saying(f"没有复制成，「{item.title}」仍算没发。{failure}"), done=False)
        return None

    outcome = _mark(before, item.id, before.now, f"已复制「{item.title}」，请粘贴发出：{item.where}。")
    return replace(outcome, remarks=(*outcome.remarks, *reminders(before.mail, item)), then=copy)


def mark_sent(before: Situation, id: str, at: datetime | None = None, *, undo: bool = False) -> Outcome:
    """`at` is when it went out, if that was not just now. Marking a post twice records it once."""
    if not undo:
        return _mark(before, id, at or before.now)
    if marks := [mark for mark in before.mail.log.marks if mark.id == id]:
        return _unmark(before, marks[-1])
    return refuse(before, f"没有把「{id}」记为已发过，不用撤销。")


def undo_sent(before: Situation) -> Outcome:
    """Take back the mark that was made last."""
    if not before.mail.log.marks:
        return refuse(before, "还没有记为已发的帖子，不用撤销。")
    return _unmark(before, before.mail.log.marks[-1])


def _find(mail: Mail, id: str) -> tuple[Draft, Item] | None:
    for draft, state in (*mail.public, *mail.private):
        if draft.key.id == id.partition(".")[0]:
            return next(((draft, item) for item in items_of(mail, draft, state) if item.id == id), None)
    return None


def _mark(before: Situation, id: str, at: datetime, opening: str = "") -> Outcome:
    mail = before.mail
    found, earlier = _find(mail, id), [mark for mark in mail.log.marks if mark.id == id]
    if earlier and (not found or found[1].sent):
        return Outcome(before).saying(f"「{earlier[-1].title}」先前已经记为已发。", _sheet(earlier[-1].to))
    if not found:
        return refuse(before, f"没有编号是「{id}」的帖子。它可能已经变了，请重新看一下该发的帖子。")
    draft, item = found
    message, edits = opening or f"「{item.title}」已记为已发。", []
    closed = before.verdict.closed_rounds
    if item.key.genre is Genre.RESULT and item.key.round == len(closed) and not closed[-1].round.result_posted:
        edits = _result_time(before, item.key.round, at)
        message += f"「结果帖时间」已记为 {at:%H:%M:%S}。"
    # What the journal is owed goes in first, since it happened first.
    outcome = applied(before, edits, (*before.entries_due, sent_entry(id, draft, mail.parts(draft), item.part, at)))
    doubts = list(reasons_to_stop(mail, item))
    if len(doubts) > _MOST_DOUBTS:
        doubts[_MOST_DOUBTS:] = [urgent(f"另有 {len(doubts) - _MOST_DOUBTS} 条，见「检查」表。")]
    warning = "先别发！请先核对下面几条。" if doubts else ""
    return outcome.saying(warning + message + _what_follows(outcome.situation), _sheet(item.to), doubts)


def _unmark(before: Situation, mark: Mark) -> Outcome:
    posted = {round.number: round.result_posted for round in before.reading.schedule.rounds}
    set_the_time = mark.key.genre is Genre.RESULT and posted.get(mark.key.round) == mark.time
    edits = _result_time(before, mark.key.round, None) if set_the_time else []
    outcome = applied(before, edits, (*before.entries_due, Unsent(mark.key.round, mark.id)))
    return outcome.saying(f"「{mark.title}」已改回没发。", _sheet(mark.to))


def _result_time(before: Situation, number: int, moment: datetime | None) -> list[Edit]:
    row = before.reading.schedule.rows[number].row
    return writable_table(before.sheets, SCHEDULE).set(row, {"结果帖时间": moment})


def _what_follows(after: Situation) -> str:
    if after.due:
        return f"后面还有 {len(after.due)} 帖，下一帖是「{after.due[0].title}」。"
    return f"该发的都发完了。{awaited(after.mail)}"


def _sheet(to: tuple[str, ...]) -> str:
    return NOTICES if to else ANNOUNCEMENTS
