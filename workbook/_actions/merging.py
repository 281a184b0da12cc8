"""Merging a co-referee's copy of the game. The other file is only read."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import UnusableError
from .._sheets.archive import archive_edits
from .._sheets.assessment import Assessment, assess
from .._storage.beside import Beside
from .._storage.book import Book
from .._storage.file_book import FileBook
from .outcome import Confirm, Outcome, applied, assess_book, finish, refuse, summary

if TYPE_CHECKING:
    from .._merging.comparison import Comparison
    from .._merging.merge_plan import MergePlan


def compare(book: Book, other_path: Path, now: datetime | None = None) -> "Comparison":
    """What `merge` would show. Nothing is written."""
    return _plan(assess_book(book, now), other_path).comparison


def merge(book: Book, other_path: Path, confirm: Confirm, now: datetime | None = None) -> Outcome:
    """Add the rows that only the other copy has. With none to add, nothing is asked."""
    before = assess_book(book, now)
    plan = _plan(before, other_path)
    comparison = plan.comparison
    if not comparison.new:
        return replace(finish(book, before, comparison.headline), details=comparison.text)
    if not confirm(f"{comparison.text}\n\n{comparison.question}"):
        return refuse(book, before, "没有合并，一切照旧。")
    edits = [*plan.edits, *archive_edits(before.sheets, plan.notes)]
    after = applied(before, edits)
    changed = "".join(f"第{exits.round}轮的出局名单变了。" for exits in comparison.exits if exits.changes)
    left = len(comparison.held) + len(comparison.differences)
    unsettled = f"另有 {left} 处不同没有处理，请自己核对。" if left else ""
    message = f"已从「{comparison.other}」添入 {len(comparison.new)} 行。{changed}{unsettled}{summary(after)}"
    return finish(book, after, message, edits=edits)


def _plan(ours: Assessment, other_path: Path) -> "MergePlan":
    from .._merging.merge_plan import plan_merge

    sheets = FileBook(other_path).read()
    if ours.around.path.exists() and other_path.samefile(ours.around.path):
        raise UnusableError(f"「{other_path}」就是本表自己。请选另一位哨子传来的那一份。")
    try:
        theirs = assess(sheets, Beside(other_path), ours.verdict.now)
    except UnusableError as refusal:
        raise UnusableError(f"「{other_path.name}」不能合并：{refusal}") from refusal
    return plan_merge(ours, theirs)
