"""Merging a co-referee's copy of the game. The other file is only read."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import UnusableError
from .._posts.draft import Genre
from .._sheets.assessment import Assessment, assess
from .._situation.remarks import Question, Remark, Severity, urgent
from .._situation.saved_as import latest_copy
from .._situation.situation import Situation
from .._storage.beside import Beside
from .._storage.file_book import FileBook
from .outcome import Asking, Outcome, applied, if_agreed, refuse, summary

if TYPE_CHECKING:
    from .._merging.comparison import Comparison
    from .._merging.merge_plan import MergePlan


def compare(situation: Situation, other_path: Path) -> "Comparison":
    """What `merge` would show."""
    return _plan(situation, other_path).comparison


def merge(before: Situation, other_path: Path | None = None) -> Outcome | Asking:
    """Add the rows and marks that only the other copy has. With no path, take the latest in the folder."""
    if not (other_path := other_path or latest_copy(before)):
        return refuse(before, "没有找到这一局的另一份。请把对方传来的工作簿存到本文件所在的文件夹，再点一次。")
    plan = _plan(before, other_path)
    comparison = plan.comparison
    lines = tuple(Remark(line.text, Severity.URGENT if line.urgent else Severity.PLAIN) for line in comparison.lines)
    if not comparison.gains:
        return Outcome(before, comparison.headline, remarks=lines)
    outcome = applied(before, plan.edits, plan.entries)
    changed = "".join(f"第{exits.round}轮的出局名单变了。" for exits in comparison.exits if exits.changes)
    left = len(comparison.held) + len(comparison.differences)
    unsettled = f"另有 {left} 处不同没有处理，请自己核对。" if left else ""
    added = f"已合并「{comparison.other}」：{comparison.gains}。"
    corrections = list(_new_corrections(before, outcome.situation))
    outcome = outcome.saying(f"{added}{changed}{unsettled}{summary(outcome.situation)}", remarks=corrections)
    question = Question(comparison.question, (Remark(comparison.headline), *corrections, *lines))
    return if_agreed(question, outcome, before, "没有合并，一切照旧。")


def _new_corrections(before: Situation, after: Situation) -> Iterator[Remark]:
    owed = {item.key for item in before.due}
    for item in after.due:
        if item.key.genre is Genre.CORRECTION and item.key not in owed and item.part == 1:
            yield urgent(f"发出去的帖子和合并后的本表对不上，会多出「{item.title}」。请先核对是哪一份错了，再发。")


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
