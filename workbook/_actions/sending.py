"""Sending what is in the outbox. The referee posts it himself; these actions copy it and keep the record."""

from datetime import datetime

from ...engine._model.rules import Rules
from .._errors import UnusableError
from .._posts.announcements import IOU_LABEL
from .._posts.draft import Draft, Genre
from .._posts.mail import Mail
from .._posts.outbox import Item, awaited, cautions, due_in, items_of
from .._posts.sent_log import Mark, sent_note, unsent_note
from .._sheets.archive import Note, archive_edits
from .._sheets.assessment import Assessment
from .._sheets.grid import Edit
from .._sheets.schema import ANNOUNCEMENTS, NOTICES, SCHEDULE
from .._sheets.table import writable_table
from .._storage import clipboard
from .._storage.book import Book
from .outcome import Outcome, applied, assess_book, finish, refuse

_MOST_DOUBTS = 4  # in one message


def copy_next_post(book: Book, now: datetime | None = None) -> Outcome:
    """The book must write at once, and not be held: live Excel empties the clipboard as it redraws."""
    mail = Mail(assess_book(book, now))
    if not (item := next(due_in(mail), None)):
        errors = "工作簿里有错误，受影响的帖子暂不生成，请看「检查」表。" if mail.assessment.errors else ""
        return refuse(book, mail.assessment, f"现在没有该发的帖子。{errors or awaited(mail)}")
    outcome = _mark(book, mail, item.id, f"已复制「{item.title}」，请粘贴发出：{item.where}。")
    try:
        clipboard.copy_text(item.bbcode)
    except UnusableError as failure:
        undone = mark_sent(book, item.id, now, undo=True)
        return refuse(book, undone.assessment, f"没有复制成，「{item.title}」仍算没发。{failure}")
    return outcome


def mark_sent(book: Book, id: str, now: datetime | None = None, *, undo: bool = False) -> Outcome:
    """Marking a post twice records it once."""
    mail = Mail(assess_book(book, now))
    if not undo:
        return _mark(book, mail, id)
    if marks := [mark for mark in mail.log.marks if mark.id == id]:
        return _unmark(book, mail.assessment, marks[-1])
    return refuse(book, mail.assessment, f"没有把「{id}」记为已发过，不用撤销。")


def undo_sent(book: Book, now: datetime | None = None) -> Outcome:
    """Take back the mark that was made last."""
    mail = Mail(assess_book(book, now))
    if not mail.log.marks:
        return refuse(book, mail.assessment, "还没有记为已发的帖子，不用撤销。")
    return _unmark(book, mail.assessment, mail.log.marks[-1])


def _find(mail: Mail, id: str) -> tuple[Draft, Item] | None:
    for draft, state in (*mail.public, *mail.private):
        if draft.key.id == id.partition(".")[0]:
            return next(((draft, item) for item in items_of(mail, draft, state) if item.id == id), None)
    return None


def _mark(book: Book, mail: Mail, id: str, opening: str = "") -> Outcome:
    before, found = mail.assessment, _find(mail, id)
    earlier = [mark for mark in mail.log.marks if mark.id == id]
    if earlier and (not found or found[1].sent):
        return finish(book, before, f"「{earlier[-1].title}」先前已经记为已发。", _sheet(earlier[-1].to))
    if not found:
        return refuse(book, before, f"没有编号是「{id}」的帖子。它可能已经变了，请重新看一下该发的帖子。")
    draft, item = found
    opening = opening and opening + _reminder(draft, before.verdict.game.rules)
    edits = _logged(before, sent_note(id, draft, mail.parts(draft), item.part, before.verdict.now))
    message = opening or f"「{item.title}」已记为已发。"
    closed = before.verdict.closed_rounds
    if item.key.genre is Genre.RESULT and item.key.round == len(closed) and not closed[-1].round.result_posted:
        edits += _result_time(before, item.key.round, before.verdict.now)
        message += f"「结果帖时间」已记为 {before.verdict.now:%H:%M:%S}。"
    after = applied(before, edits)
    return finish(
        book, after, _warning(cautions(before, item)) + message + _what_follows(after), _sheet(item.to), edits=edits
    )


def _warning(doubts: list[str]) -> str:
    more = [f"另有 {len(doubts) - _MOST_DOUBTS} 条，见「检查」表。"] if len(doubts) > _MOST_DOUBTS else []
    return "".join(f"{line}\n" for line in ("先别发！请先核对：", *doubts[:_MOST_DOUBTS], *more)) if doubts else ""


def _reminder(draft: Draft, rules: Rules) -> str:
    if draft.key.genre is Genre.VOTE:
        copying = "只需复制投票机的记录" if rules.board_ballots_void else "就不用再复制"
        return f"发出后把网址填到「进程」表的「投票楼」，导入投票时{copying}。"
    lacks_text = draft.facts.get("正文") == () and not draft.facts.get(IOU_LABEL)
    return "工作簿里没有它的正文，请自己贴上。" if lacks_text and not draft.corrects else ""


def _unmark(book: Book, before: Assessment, mark: Mark) -> Outcome:
    edits = _logged(before, unsent_note(mark, before.verdict.now))
    posted = {round.number: round.result_posted for round in before.reading.schedule.rounds}
    if mark.key.genre is Genre.RESULT and posted.get(mark.key.round) == mark.time:
        edits += _result_time(before, mark.key.round, None)
    return finish(book, applied(before, edits), f"「{mark.title}」已改回没发。", _sheet(mark.to), edits=edits)


def _logged(before: Assessment, note: Note) -> list[Edit]:
    """What the archive is owed goes in first, since it happened first."""
    return archive_edits(before.sheets, (*before.reading.archive.waiting, *before.notes_due(), note))


def _result_time(before: Assessment, number: int, moment: datetime | None) -> list[Edit]:
    row = before.reading.schedule.rows[number].row
    return writable_table(before.sheets, SCHEDULE).set(row, {"结果帖时间": moment})


def _what_follows(after: Assessment) -> str:
    mail = Mail(after)
    if due := list(due_in(mail)):
        return f"后面还有 {len(due)} 帖，下一帖是「{due[0].title}」。"
    return f"该发的都发完了。{awaited(mail)}"


def _sheet(to: tuple[str, ...]) -> str:
    return NOTICES if to else ANNOUNCEMENTS
