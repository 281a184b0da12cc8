"""The journal as the engine's History, so that neither a new wording nor a new setting looks like a change of fact."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

from ....engine._model.columns import Heading, OwnHeading
from ....engine._model.history import History, LastRead, Published
from ....engine._model.names import NameBook
from ....engine._model.rules import SETTINGS, Rules
from ....engine._model.setting import Setting
from ..._journal import entries
from ..._journal.entries import NOTHING, ResultPart, RoleTerms, Sent
from ..._journal.journal import Journal
from ..values import Unreadable
from .rules_sheet import parse_setting


def read_history(journal: Journal, rules: Rules, names: NameBook, reopened: Collection[int]) -> History:
    today = partial(_today, names)
    results = {number: parts for number, parts in journal.published.items() if number not in reopened}
    in_force, deal = journal.last(entries.RulesInForce), journal.last(entries.Deal)
    declared: dict[int, dict[str, bool]] = {}
    for sent in journal.sent:
        if isinstance(said := sent.record.get(Sent.DECLARED), dict):
            declared.setdefault(sent.round, {}).update({today(name): bool(out) for name, out in said.items()})
    doubts = journal.of(entries.LeftOut)
    return History(
        published={number: published(parts, names) for number, parts in results.items()},
        rules=_rules(in_force.values, rules) if in_force else None,
        plans={number: _plan(entry.values) for number, entry in journal.by_round(entries.RoundPlan).items()},
        deal={today(name): seat for name, seat in deal.seats.items()} if deal else {},
        announced=_announced(journal.sent),
        terms=_terms(journal.last(RoleTerms)),
        declared=declared,
        left_out=tuple((each.round, today(name), words) for each in doubts for name, words in each.values.items()),
        last_closed=max(journal.ever_closed, default=0),
        closed_at={part.round: part.time for part in reversed(journal.of(ResultPart))},
        reads=_reads(journal.of(entries.ChannelRead)),
    )


def published(parts: Iterable[ResultPart], names: NameBook) -> Published:
    today, result = partial(_today, names), Published({}, (), {}, "")
    for part in parts:
        match part:
            case entries.Exits():
                result = result._replace(exits={today(name): fate for name, fate in part.exits.items()})
            case entries.Revivals():
                result = result._replace(revived=tuple(map(today, part.names)))
            case entries.Votes():
                result = result._replace(tally={today(name): votes for name, votes in part.tally.items()})
            case entries.Victory():
                result = result._replace(winner="" if part.text == NOTHING else part.text)
    return result


def _announced(marks: Iterable[Sent]) -> tuple[str, ...]:
    for mark in marks:
        match mark.record:
            case {"帖": [_, "开局"], "事实": {"玩家": [*facts]}}:
                return tuple(str(fact[-1]) for fact in facts if fact and isinstance(fact, list))
    return ()


def _today(names: NameBook, name: str) -> str:
    """A name that has been respelt, and kept as an alias, is the same player."""
    return matches[0] if len(matches := names.match(name)) == 1 else name


def _rules(recorded: Mapping[str, str], today: Rules) -> dict[Setting[Any], object]:
    """A setting that the entry lacks was blank or, if it has a default, did not yet exist."""
    values, in_force = {}, today.in_force
    for name, setting in SETTINGS.items():
        with suppress(Unreadable):
            if typed := recorded.get(name, setting.default if setting in in_force else ""):
                values[setting] = parse_setting(setting, typed)
    return values


def _plan(recorded: Mapping[str, str]) -> dict[str, object]:
    plan: dict[str, object] = {}
    for name, typed in recorded.items():
        with suppress(ValueError):
            plan[name] = int(typed) if typed.isdigit() else datetime.fromisoformat(typed)
    return plan


def _terms(entry: RoleTerms | None) -> dict[str, dict[Heading, str]]:
    terms: dict[str, dict[Heading, str]] = {}
    if entry:
        for name, value in entry.values.items():
            role, _, heading = name.rpartition(RoleTerms.OF_ROLE)
            terms.setdefault(role, {})[OwnHeading(heading)] = value
    return terms


def _reads(recorded: Iterable[entries.ChannelRead]) -> dict[int, dict[str, LastRead]]:
    """An old page that is imported after a fresh one takes nothing away."""
    reads: dict[int, dict[str, LastRead]] = {}
    for entry in sorted(recorded, key=lambda entry: entry.reached.time or datetime.min):
        reads.setdefault(entry.round, {})[entry.channel] = entry.reached
    return reads
