"""重新结算: reopening from the first round whose result has changed, and closing the later ones again, in one go."""

from collections.abc import Iterator, Sequence

from ...engine._model.phrasing import listed
from ...engine._model.verdict import RoundResult
from .._journal.entries import Reopened
from .._sheets.schema import ANNOUNCEMENTS, SCHEDULE, YES
from .._sheets.table import writable_table
from .._situation.remarks import Question, Remark, alarm, caution, urgent
from .._situation.situation import Situation
from .outcome import Asking, Outcome, applied, if_agreed, refuse, summary


def resolve_again(before: Situation) -> Outcome | Asking:
    """A round that now has an error, or that the game no longer reaches, is left open with those after it."""
    if before.errors_in(len(before.verdict.closed_rounds)):
        return refuse(before, f"不能重新结算：{summary(before)}")
    changed = [finding for finding in before.findings if finding.code == "published-differs"]
    first = min([len(before.verdict.closed_rounds) + 1, *(finding.round for finding in changed if finding.round)])
    if not (numbers := range(first, before.verdict.last_to_close_again + 1)):
        return refuse(before, "已发布的结果都没有变，也没有撤销了的轮次，不用重新结算。")
    outcome = _closing(before, numbers, numbers[-1])
    if not (results := outcome.situation.verdict.closed_rounds[first - 1 :]):
        return refuse(before, f"不能重新结算：{summary(outcome.situation)}")
    last = results[-1].round.number
    if last < numbers[-1]:
        outcome = _closing(before, numbers, last)
    after, rounds = outcome.situation, f"第{listed(str(result.round.number) for result in results)}轮"
    remarks = [urgent(finding.problem) for finding in changed]
    remarks += (remark for result in results for remark in _exits(result))
    if last < numbers[-1] and not after.verdict.ending:
        remarks.append(caution(f"改判以后第{last + 1}轮有错误，这次不结算；改好再点一次。"))
    return if_agreed(
        Question(f"重新结算{rounds}？", (*remarks, *map(alarm, after.critical))),
        outcome.saying(f"{rounds}已重新结算，与发过的帖子不同的会有更正帖。{summary(after)}", ANNOUNCEMENTS),
        before,
        "没有重新结算，一切照旧。",
    )


def _closing(before: Situation, numbers: Sequence[int], last: int) -> Outcome:
    table, rows = writable_table(before.sheets, SCHEDULE), before.reading.schedule.rows
    edits = [edit for n in numbers for edit in table.set(rows[n].row, {"已结算": YES if n <= last else None})]
    return applied(before, edits, [Reopened(n) for n in numbers if n in before.reading.journal.published])


def _exits(result: RoundResult) -> Iterator[Remark]:
    number = result.round.number
    yield Remark(f"第{number}轮出局：{listed((f'{exit.player}（{exit.cause}）' for exit in result.exits), '无')}")
    if absent := listed(result.facing_suicide):
        yield caution(f"{absent}第{number}轮没投票，算自杀。是误判出局才没投的，请先裁定「免自杀」。")
    if result.ending:
        yield Remark(f"游戏到此结束：{result.ending.winner.headline}。")
