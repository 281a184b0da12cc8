"""The referee's answer to what the program has put to him: a critical finding, or a proposed ruling."""

from collections.abc import Collection
from datetime import datetime

from ...engine._advice.todo import tasks
from ...engine._model.names import fold
from ...engine._model.phrasing import listed
from .._sheets.archive import CHECKED_ITEM, Note, archive_edits
from .._sheets.schema import RULINGS
from .._sheets.table import writable_table
from .._storage.book import Book
from .outcome import Confirm, Outcome, applied, assess_book, finish, refuse, summary


def acknowledge(book: Book, confirm: Confirm, now: datetime | None = None, keys: Collection[str] = ()) -> Outcome:
    """Ask about each critical finding, or about those that `keys` names by key or by cell, as in 杀帖!H5."""
    before = assess_book(book, now)
    wanted, notes = {fold(key).replace("!", "") for key in keys}, []
    for finding in before.critical:
        key = before.key_of(finding)
        if wanted and wanted.isdisjoint((key, fold(str(finding.place)))):
            continue
        if confirm(f"{finding.place}：{finding.problem}{finding.stakes}\n\n已经核对过，确实没有错，不用再提醒？"):
            content = f"{key} {finding.place} {finding.problem}"
            notes.append(
                Note(finding.round or len(before.verdict.rounds) or 1, CHECKED_ITEM, content, str(before.verdict.now))
            )
    if not notes:
        return refuse(book, before, "没有确认任何提醒。" if before.critical else "现在没有要紧的提醒。")
    edits = archive_edits(before.sheets, notes)
    after = applied(before, edits)
    return finish(book, after, f"已确认 {len(notes)} 条提醒；那一格再有改动，还会提醒。{summary(after)}", edits=edits)


def accept_ruling(book: Book, confirm: Confirm, now: datetime | None = None, subjects: Collection[str] = ()) -> Outcome:
    """Ask about each ruling that the to-do list proposes, or about those on the given subjects."""
    before = assess_book(book, now)
    table, edits, accepted = writable_table(before.sheets, RULINGS), [], []
    proposals = [(task, task.ruling) for task in tasks(before.verdict) if task.ruling and not before.errors]
    for task, ruling in proposals:
        name = f"第{ruling.round}轮{ruling.subject}{ruling.kind}"
        if (not subjects or ruling.subject in subjects) and confirm(f"{task.text}\n\n裁定{name}？"):
            accepted.append(name)
            edits += table.append(
                {"轮次": ruling.round, "裁定": ruling.kind.value, "对象": ruling.subject, "理由": ruling.reason}
            )
    if not edits:
        return refuse(book, before, "没有采纳任何裁定。" if proposals else "现在没有可以采纳的裁定。")
    after = applied(before, edits)
    return finish(book, after, f"已记到「裁定」表：{listed(accepted)}。{summary(after)}", edits=edits)
