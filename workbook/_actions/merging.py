"""Merging a co-referee's copy of the game. The other file is only read."""

from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import UnusableError
from .._sheets.assessment import Assessment, assess
from .._situation.remarks import Question, Remark, Severity
from .._situation.situation import Situation
from .._storage.beside import Beside
from .._storage.file_book import FileBook
from .outcome import Asking, Outcome, applied, if_agreed, summary

if TYPE_CHECKING:
    from .._merging.comparison import Comparison
    from .._merging.merge_plan import MergePlan


def compare(situation: Situation, other_path: Path) -> "Comparison":
    """What `merge` would show."""
    return _plan(situation, other_path).comparison


def merge(before: Situation, other_path: Path) -> Outcome | Asking:
    """Add the rows that only the other copy has. With none to add, nothing is asked."""
    plan = _plan(before, other_path)
    comparison = plan.comparison
    lines = tuple(Remark(line.text, Severity.URGENT if line.urgent else Severity.PLAIN) for line in comparison.lines)
    if not comparison.new:
        return Outcome(before, comparison.headline, remarks=lines)
    outcome = applied(before, plan.edits, plan.entries)
    changed = "".join(f"第{exits.round}轮的出局名单变了。" for exits in comparison.exits if exits.changes)
    left = len(comparison.held) + len(comparison.differences)
    unsettled = f"另有 {left} 处不同没有处理，请自己核对。" if left else ""
    added = f"已从「{comparison.other}」添入 {len(comparison.new)} 行。"
    outcome = outcome.saying(f"{added}{changed}{unsettled}{summary(outcome.situation)}")
    question = Question(comparison.question, (Remark(comparison.headline), *lines))
    return if_agreed(question, outcome, before, "没有合并，一切照旧。")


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
