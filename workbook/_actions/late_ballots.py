"""A source that is the last closed round's. Its ballots are named, and never slipped into a published result."""

from collections.abc import Sequence
from datetime import datetime

from ...engine._model.phrasing import listed
from ...engine._model.verdict import RoundResult
from .._importing import Fate, Material, Paste, Plan, doubt_edits
from .._importing.planning import ballot_plan
from .._situation.situation import Situation
from .outcome import applied

_REOPEN = "请先点「撤销结算」，再导入一次，然后重新结算。"


def closed_rounds_plan(
    before: Situation, materials: Sequence[Material], asked: Paste, at: datetime | None
) -> Plan | None:
    """What the materials would do to the round that was closed last, if any of their ballots belong there."""
    if not (closed := before.verdict.closed_rounds):
        return None
    plan = ballot_plan(before, materials, Paste(None, closed[-1].round.number, asked.channel, asked.last_floor), at)
    return plan if plan.new_rows or any(line.fate is Fate.DUPLICATE for line in plan.lines) else None


def lacking(before: Situation, plan: Plan) -> str:
    """Who voted in time and was not counted, what that would change, and the way to reopen the round."""
    then = before.verdict.closed_rounds[-1]
    number, counted = then.round.number, {ballot.source.row for ballot in then.ballots}
    now = applied(before, plan.edits).situation.verdict.rounds[number - 1]
    missed = [b for b in now.ballots if b.source.row not in counted and (b.time or datetime.min) < now.round.deadline]
    if not missed:
        return ""
    ballots = "；".join(f"{ballot.voter}投{listed(ballot.names)}" for ballot in missed)
    stakes = "算上它们，出局的人不变，但票数不同。"
    if _out(now) != _out(then):
        stakes = f"算上它们，出局的是{_out(now)}，而结算时是{_out(then)}。"
    return f"第{number}轮已经结算，但漏了 {len(missed)} 张票：{ballots}。{stakes}要算上的，{_REOPEN}"


def unheard(before: Situation, plan: Plan) -> str:
    """What else the import would have raised before the close: a deletion, an edit, a post in doubt."""
    round = before.verdict.closed_rounds[-1].round
    if all(read.covers(round.deadline) for read in before.verdict.game.history.reads.get(round.number, {}).values()):
        return ""
    edits = [*plan.edits, *doubt_edits(before.sheets, plan, before.reading.roster.names)]
    known = {finding.problem for finding in before.alarms}
    new = [finding.problem for finding in applied(before, edits).situation.alarms if finding.problem not in known]
    if not new:
        return ""
    return f"第{round.number}轮已经结算，这次没有导入。导入的话，会有新的问题：{''.join(new[:3])}要改判的，{_REOPEN}"


def _out(result: RoundResult) -> str:
    return listed(sorted(f"{exit.player}（{exit.cause}）" for exit in result.exits), "无人")
