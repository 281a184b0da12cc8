"""The board that a game names, as the actions reach it. Its modules are imported only when they are needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ...engine._model.rules import Rules
from .._errors import UnusableError
from .._journal.entries import Delivery, JournalEntry, Sent
from .._sheets.archiving import read_journal
from .._sheets.readers.rules_sheet import setting_edits
from .._situation.situation import Situation
from .._storage.file_book import FileBook
from .attendant import Attendant, past_challenges
from .outcome import Outcome, applied

if TYPE_CHECKING:
    from .._forum.material import Material
    from .._forum.session import Session

Progress = Callable[[str], None]  # is told what a slow action is doing


def named_board(situation: Situation) -> Session:
    if not situation.session:
        raise UnusableError("请先把版块的网址填到「规则」表的「论坛版块」：在浏览器里打开版块，从地址栏复制。")
    return situation.session


def name_the_board(before: Situation, address: str) -> Outcome:
    return applied(before, setting_edits(before.sheets, {Rules.section: address})).saying("已记下「论坛版块」。")


def logged_in(situation: Situation) -> Session:
    session = named_board(situation)
    if not session.account:
        raise UnusableError(f"还没有登录 {session.section.host}。请先登录论坛，或者复制后自己发。")
    return session


def sign_in(session: Session, name: str, password: str, security: tuple[int, str], attendant: Attendant) -> str:
    """Gives the words for a login that the board has accepted."""
    from .._forum.logging_in import log_in

    account = past_challenges(
        attendant, lambda answer: log_in(session, name, password, security=security, answer=answer)
    )
    return f"已用「{account.name}」登录 {session.section.host}。"


def sign_out(session: Session) -> str:
    session.log_out()
    return f"已退出 {session.section.host}，这台电脑上不再留着登录。"


def keep(situation: Situation, entries: Sequence[JournalEntry], without: Sequence[JournalEntry] = ()) -> None:
    """Put what has happened on the board on disk at once, whoever holds the workbook."""
    more, gone = ([entry.note(situation.now) for entry in each] for each in (entries, without))
    if failures := situation.beside.keep(more, without=gone):
        raise UnusableError(failures[0].message)


@contextmanager
def sole_sender(situation: Situation, session: Session) -> Iterator[None]:
    """No other window is sending, nor has sent anything since the situation was read."""
    import filelock

    journal = situation.reading.journal
    try:
        lock = filelock.FileLock(session.lock_file).acquire(blocking=False)
    except filelock.Timeout:
        raise UnusableError("另一个窗口正在往论坛发帖。请等它发完。") from None
    with lock:
        notes = situation.beside.waiting_notes([])
        with suppress(UnusableError):  # live Excel's file may be on no disk
            notes += read_journal(FileBook(situation.path).read()).on_sheet
        known = {*journal.on_sheet, *journal.waiting}
        if any(note.item in (Sent.ITEM, Delivery.ITEM) and note not in known for note in notes):
            raise UnusableError("刚才在别处发过帖子，该发的已经变了。请再看一遍。")
        keep(situation, situation.entries_due)  # these happened first
        yield


def fetcher(situation: Situation, progress: Progress | None) -> Callable[[str], list[Material]]:
    def fetch(address: str) -> list[Material]:
        from .._forum.fetching import from_address

        return from_address(address, situation.session, progress)

    return fetch
