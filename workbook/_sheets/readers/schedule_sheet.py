"""The 进程 sheet."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from ....engine._model.columns import Heading
from ....engine._model.findings import Finding, Source, error
from ....engine._model.names import fold
from ....engine._model.records import Round, round_numbers
from ....engine._model.role import Role
from ....engine._model.rulebook import QUOTAS, Quota
from ..._errors import UnusableError
from .. import limits
from ..grid import Sheets
from ..schema import REOPEN, SCHEDULE
from ..table import Entry, open_table
from ..values import as_count, as_round, as_text

DAY = timedelta(days=1)


class Schedule(NamedTuple):
    rounds: tuple[Round, ...]  # those before the first that cannot be read
    rows: Mapping[int, Source]  # every round on the sheet
    reopened: frozenset[int]  # the rounds marked 重开

    def round_of(self, entry: Entry) -> Round | None:
        """The round that a row belongs to. An error in a row with no known round holds up every round."""
        number = entry.read("轮次", as_round, required=True)
        if number is None:
            return None
        if number in self.rows:
            entry.round = number
        elif self.rows:
            remedy = "请改正；要加赛的，先在「进程」表添一行。"
            entry.fail("unknown-round", "轮次", f"「进程」表里没有第{number}轮。", remedy)
        return self.rounds[number - 1] if 0 < number <= len(self.rounds) else None


def quota_columns(sheets: Sheets) -> tuple[Quota, ...]:
    """Any column whose name ends in 帖 may be a role's quota."""
    table = open_table(sheets, SCHEDULE, [])
    if table is None:
        return QUOTAS
    own = (Quota(heading) for heading in table.columns if heading.endswith("帖"))
    return tuple(dict.fromkeys((*QUOTAS, *own)))


def read_schedule(sheets: Sheets, length: timedelta, roles: Iterable[Role], findings: list[Finding]) -> Schedule:
    entries: dict[int, Entry] = {}
    for entry in open_table(sheets, SCHEDULE, findings) or ():
        entry.round = entry.read("轮次", as_round, required=True)
        if entry.round is not None and entries.setdefault(entry.round, entry) is not entry:
            entry.fail("repeated-round", "轮次", f"第{entry.round}轮写了两行。", "请删掉其中一行。")
    if len(entries) > limits.ROUNDS:
        raise UnusableError(f"「进程」表有 {len(entries)} 轮，超过了 {limits.ROUNDS} 轮的上限，请删掉多余的行。")
    rounds: list[Round] = []
    columns, named = quota_columns(sheets), {*QUOTAS, *(role.quota for role in roles)}
    for position, (number, entry) in enumerate(sorted(entries.items(), key=lambda item: item[0])):
        if number != 1 and number - 1 not in entries:
            entry.fail("round-gap", "轮次", f"第{number}轮前面缺了一轮。", "轮次要从 1 起连续编号。")
        # A column that no role names may be the referee's own, such as 结果帖 for its address.
        quotas = [quota for quota in columns if quota in named or entry.cells.get(quota) in range(1, 10)]
        round = _round(entry, number, rounds[-1].deadline if rounds else None, length, quotas)
        if round and rounds and _puts_in_doubt(rounds[-1], round, length):
            problem = f"第{rounds[-1].number}轮的截止时间没有早于下一轮的。"
            findings.append(error("deadline-order", rounds[-1].source.at("截止时间"), problem, "请核对日期。", number))
        if round and not entry.broken and position == len(rounds):
            rounds.append(round)
    reopened = frozenset(number for number, entry in entries.items() if _reopened(entry))
    return Schedule(tuple(rounds), {number: entry.source for number, entry in entries.items()}, reopened)


def _puts_in_doubt(last: Round, round: Round, length: timedelta) -> bool:
    """The two deadlines are out of order, and `round` keeps step with those before, so `last` may be the wrong one."""
    due_after = last.opens + length if last.number > 1 else last.opens
    return due_after < round.deadline <= last.deadline


def _reopened(entry: Entry) -> bool:
    return fold(as_text(entry.cells.get("已结算", ""))) == REOPEN


def _round(
    entry: Entry, number: int, previous: datetime | None, length: timedelta, columns: Iterable[Quota]
) -> Round | None:
    deadline = _deadline(entry, previous)
    votes_each = entry.read("每人票数", as_count, required=True) or 0
    places = entry.read("票出人数", as_count, required=bool(votes_each)) or 0
    quotas = {quota: entry.read(quota, as_count) or 0 for quota in columns}
    deciding, closed = entry.flag("决胜轮"), not _reopened(entry) and entry.flag("已结算")
    stamp = entry.stamp("结果帖时间")
    for heading, count in round_numbers(votes_each, places, quotas).items():
        if count > limits.PLAYERS:
            entry.fail("unreadable", heading, f"「{heading}」不可能是 {count}。", "请改正。")
    if not deadline:
        return None
    posted = None
    if stamp:
        same_day = datetime.combine(deadline.date(), stamp.clock)
        posted = stamp.dated(deadline) or (same_day if same_day >= deadline else same_day + DAY)
        if posted < deadline:
            problem = f"第{number}轮的结果帖时间比它的截止时间还早。"
            entry.warn("early-result", "结果帖时间", problem, "请核对。")
    opens = previous or deadline - length
    addresses = _address(entry, "投票楼"), _address(entry, "投票机")
    return Round(
        number, opens, deadline, votes_each, places, quotas, deciding, closed, posted, entry.source, *addresses
    )


def _address(entry: Entry, heading: Heading) -> str:
    """No result depends on it, so not even an error value is an error."""
    return as_text(entry.cells.get(heading, ""))


def _deadline(entry: Entry, previous: datetime | None) -> datetime | None:
    if not (stamp := entry.stamp("截止时间", required=True)):
        return None
    deadline = stamp.dated(previous or datetime.min) if stamp.day or previous else None
    if not deadline:
        entry.fail("no-date", "截止时间", "截止时间的年月日不全。", "请写成 2026-1-6 21:00:00 这样。")
    elif previous and deadline <= previous:
        entry.fail("deadline-order", "截止时间", "截止时间没有晚于上一轮的。", "请核对日期。")
    else:
        entry.warn_of_midnight("截止时间", stamp)
    return deadline
