"""采纳进程: moving the remaining days after a late close, or else accepting the forecast's numbers."""

from collections.abc import Mapping
from datetime import datetime

from ...engine._advice.forecast import forecast
from ...engine._advice.postponing import postponed_deadlines
from ...engine._model.phrasing import when
from ...engine._model.records import round_numbers
from .._journal.entries import RoundPlan, ToAnnounce
from .._pages.home_page import described
from .._sheets.grid import Edit
from .._sheets.schema import SCHEDULE, YES
from .._sheets.table import writable_table
from .._situation.remarks import Question, Remark
from .._situation.situation import Situation
from .outcome import Asking, Outcome, applied, if_agreed, refuse, summary


def adjust_schedule(before: Situation) -> Outcome | Asking:
    verdict = before.verdict
    if before.errors:
        return refuse(before, f"不能调整进程：{summary(before)}")
    if deadlines := postponed_deadlines(verdict):
        return _postpone(before, deadlines)
    if not (ahead := forecast(verdict)) or not ahead.proposal:
        return refuse(before, "进程不需要调整。")
    if not verdict.between_rounds:
        return refuse(before, f"本轮已经开始，结算之后才能调整进程{verdict.game.rules.cite('调整进程')}。")
    changed = [round for round in ahead.proposal if round not in ahead.plan]
    table, rounds = writable_table(before.sheets, SCHEDULE), verdict.game.rounds
    edits: list[Edit] = []
    for planned in changed:
        numbers = round_numbers(planned.votes_each, planned.places, planned.quotas)
        if planned.number <= len(rounds):
            edits += table.set(rounds[planned.number - 1].source.row, numbers)
        else:
            deadline = rounds[-1].deadline + verdict.game.rules.round_length
            edits += table.append({"轮次": planned.number, "截止时间": deadline, "决胜轮": YES, **numbers})
    changes = "；".join(f"第{round.number}轮{described(round)}" for round in changed)
    outcome = applied(before, edits, [ToAnnounce(len(verdict.closed_rounds) + 1, ToAnnounce.SCHEDULE)])
    proposal = f"建议改为：{changes}。照此打完剩 {ahead.left(ahead.proposal)[-1]} 人。"
    return if_agreed(
        Question("把进程改成这样？", (Remark(ahead.prospect), Remark(proposal))),
        outcome.saying(f"进程已调整：{changes}。请点「复制下一帖」告知玩家。"),
        before,
        "进程没有改动。",
    )


def _postpone(before: Situation, deadlines: Mapping[int, datetime]) -> Asking:
    """The new plan goes on record, since posts that came early would make it look like a change in mid-round."""
    table, rounds = writable_table(before.sheets, SCHEDULE), before.verdict.game.rounds
    edits = [edit for n, due in deadlines.items() for edit in table.set(rounds[n - 1].source.row, {"截止时间": due})]
    first = rounds[min(deadlines) - 1]
    plan = {**first.plan, "截止时间": deadlines[first.number]}
    recorded = RoundPlan(first.number, {name: str(value) for name, value in plan.items()})
    outcome = applied(before, edits, [*before.entries_due, recorded, ToAnnounce(first.number, ToAnnounce.SCHEDULE)])
    moved = f"余下各轮顺延 {(deadlines[first.number] - first.deadline).days} 天"
    return if_agreed(
        Question(f"把{moved}？", tuple(Remark(f"第{n}轮改到 {when(due)} 截止") for n, due in deadlines.items())),
        outcome.saying(f"已把{moved}。导出过日历的，请重新导出一次。"),
        before,
        "进程没有改动。",
    )
