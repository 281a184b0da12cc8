"""What the other referee has sent, so that it does not fall due here again."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from ...engine._model.columns import Heading
from ...engine._model.findings import Place
from .._journal.entries import Sent
from .._journal.journal import Journal
from .._posts.draft import Genre, Key
from .._sheets.assessment import Assessment
from .._sheets.grid import Edit
from .._sheets.schema import SCHEDULE
from .._sheets.table import writable_table


def sent_only_there(ours: Journal, theirs: Journal) -> list[Sent]:
    """Matched by post, which has two marks if it was withdrawn and sent again. One undone here stays undone."""
    unmatched, once_here = Counter(entry.id for entry in ours.sent), ours.of(Sent)
    new = []
    for entry in theirs.sent:
        if unmatched[entry.id]:
            unmatched[entry.id] -= 1
        elif entry not in once_here:
            new.append(entry)
    return new


def described(entry: Sent) -> str:
    readers = entry.record.get("发给")
    to = f"（给{'、'.join(map(str, readers))}）" if readers and isinstance(readers, list) else ""
    return f"{entry.title}{to}"


def cells_of_marks(ours: Assessment, theirs: Assessment, sent: Iterable[Sent]) -> dict[Place, list[Edit]]:
    """Sending a result or a vote thread fills a cell of 进程. It comes with the mark, if it is blank here."""
    ids, table = {entry.id for entry in sent}, writable_table(ours.sheets, SCHEDULE)
    filled: dict[Place, list[Edit]] = {}
    for here, there in zip(ours.reading.schedule.rounds, theirs.reading.schedule.rounds, strict=False):
        cells: dict[Heading, str | datetime] = {}
        if Key(here.number, Genre.RESULT).id in ids and there.result_posted and not here.result_posted:
            cells["结果帖时间"] = there.result_posted
        if Key(here.number, Genre.VOTE).id in ids and there.thread and not here.thread:
            cells["投票楼"] = there.thread
        filled |= {here.source.at(head): table.set(here.source.row, {head: value}) for head, value in cells.items()}
    return filled
