"""The referee's answer to what the program has put to him: a critical finding, a ruling or a revival."""

from collections.abc import Collection, Sequence

from ...engine._advice.todo import tasks, unconfirmed_failures
from ...engine._model.findings import Finding, Place
from ...engine._model.names import fold
from ...engine._model.phrasing import listed
from ...engine._model.verdict import ProposedRuling
from .._journal.entries import Acknowledged
from .._sheets.schema import ANNOUNCEMENTS, POSTS, RULINGS, YES
from .._sheets.table import writable_table
from .._situation.remarks import Question, Remark, alarm
from .._situation.situation import Situation
from .outcome import Asking, Outcome, applied, if_agreed, one_by_one, refuse, summary


def acknowledge(before: Situation, keys: Collection[str] = ()) -> Outcome | Asking:
    """Ask about each critical finding, or about those that `keys` names by key or by cell, as in 杀帖!H5."""
    wanted = {fold(key).replace("!", "") for key in keys}
    named = [f for f in before.critical if not wanted or wanted & {before.key_of(f), fold(str(f.place))}]

    def record(findings: Sequence[Finding]) -> Outcome:
        if not findings:
            return refuse(before, "没有确认任何提醒。" if before.critical else "现在没有要紧的提醒。")
        outcome = applied(before, entries=[acknowledgement(before, finding) for finding in findings])
        return outcome.saying(f"已确认 {len(findings)} 条提醒；那一格再有改动，还会提醒。{summary(outcome.situation)}")

    return one_by_one([(Question("已经核对过，确实没有错，不用再提醒？", (alarm(f),)), f) for f in named], record)


def acknowledgement(situation: Situation, finding: Finding) -> Acknowledged:
    round = finding.round or len(situation.verdict.rounds) or 1
    return Acknowledged(round, situation.key_of(finding), f"{finding.place} {finding.problem}")


def accept_ruling(before: Situation, subjects: Collection[str] = ()) -> Outcome | Asking:
    """Ask about each ruling that the to-do list proposes, or about those on the given subjects."""
    proposals = [(task.text, task.ruling) for task in tasks(before.verdict) if task.ruling and not before.errors]
    offers = [
        (Question(f"裁定{_named(ruling)}？", (Remark(text),)), ruling)
        for text, ruling in proposals
        if not subjects or ruling.subject in subjects
    ]

    def record(rulings: Sequence[ProposedRuling]) -> Outcome:
        if not rulings:
            return refuse(before, "没有采纳任何裁定。" if proposals else "现在没有可以采纳的裁定。")
        table, edits = writable_table(before.sheets, RULINGS), []
        for each in rulings:
            edits += table.append(
                {"轮次": each.round, "裁定": each.kind.value, "对象": each.subject, "理由": each.reason}
            )
        outcome = applied(before, edits)
        return outcome.saying(f"已记到「裁定」表：{listed(map(_named, rulings))}。{summary(outcome.situation)}")

    return one_by_one(offers, record)


def _named(ruling: ProposedRuling) -> str:
    return f"第{ruling.round}轮{ruling.subject}{ruling.kind}"


def confirm_revival(before: Situation, place: Place | None = None) -> Outcome | Asking:
    """For the failed post whose 确认复活 is at `place`, or else for the first."""
    failures = {judged.post.source.at("确认复活"): judged for judged in unconfirmed_failures(before.verdict)}
    if not (judged := failures.get(place) if place else next(iter(failures.values()), None)):
        return refuse(before, "现在没有要确认的复活。")
    post = judged.post
    edits = writable_table(before.sheets, POSTS).set(post.source.row, {"确认复活": YES})
    what = f"{post.author}{judged.verb or '贴'}{post.target}的帖子"
    penalty = f"{post.author}按{judged.penalty}出局。" if judged.penalty else ""
    question = Question("确认这一帖失效，并发出公告？", (Remark(f"{what}{judged.reason}。{penalty}"),))
    outcome = applied(before, edits).saying(f"已确认{what}失效。请发出公告。", ANNOUNCEMENTS)
    return if_agreed(question, outcome, before, "没有确认，一切照旧。")
