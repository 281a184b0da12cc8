"""The entries of 存档 as values, so that no change of wording, and no new setting, looks like a change of fact."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from typing import Any

from ....engine._model.columns import Heading, OwnHeading
from ....engine._model.history import History, Published
from ....engine._model.names import NameBook
from ....engine._model.rules import SETTINGS, Rules
from ....engine._model.setting import Setting
from ..archive import (
    AND,
    DEAL_ITEM,
    DECLARED,
    LEFT_OUT_ITEM,
    NOTHING,
    OF_ROLE,
    OUTCOME,
    PLAN_ITEM,
    RULES_ITEM,
    TERMS_ITEM,
    Archive,
)
from ..values import Unreadable
from .rules_sheet import parse_setting

_EXIT = re.compile(r"(.+?)（([^（）]*(?:（[^（）]*）)?[^（）]*)，(\w+)）(?:；|$)")
_SEAT = re.compile(r"(.+?)：([^：；「]+)(?:「(.*?)」)?(?:；|$)")
_VOTES = re.compile(r"(.+?) (\d+) 票(?:加 (\d+) 张?半票)?(?:；|$)")


def read_history(archive: Archive, rules: Rules, names: NameBook, reopened: Collection[int]) -> History:
    def today(name: str) -> str:
        """A name that has been respelt, and kept as an alias, is the same player."""
        return matches[0] if len(matches := names.match(name)) == 1 else name

    exits, revived, tallies, winners = ({n: _content(c) for n, c in archive.latest(item).items()} for item in OUTCOME)
    published = {
        number: Published(
            exits={today(name): (role, cause) for name, role, cause in _EXIT.findall(exits.get(number, ""))},
            revived=tuple(today(name) for name in revived.get(number, "").split(AND) if name),
            tally={
                today(name): (int(full), int(half or 0)) for name, full, half in _VOTES.findall(tallies.get(number, ""))
            },
            winner=winners.get(number, ""),
        )
        for number in archive.published.difference(reopened)
    }
    in_force = [_rules(content, rules) for content in archive.latest(RULES_ITEM).values()]
    plans = {number: _plan(content) for number, content in archive.latest(PLAN_ITEM).items()}
    deal = {
        today(name): (role, code)
        for text in archive.latest(DEAL_ITEM).values()
        for name, role, code in _SEAT.findall(text)
    }
    terms: dict[str, dict[Heading, str]] = {}
    for name, value in _named(archive.latest(TERMS_ITEM).get(1, "")).items():
        role, _, heading = name.rpartition(OF_ROLE)
        terms.setdefault(role, {})[OwnHeading(heading)] = value
    terms.pop("", None)
    declared: dict[int, dict[str, bool]] = {}
    for note, record in archive.sent:
        if isinstance(said := record.get(DECLARED), dict):
            declared.setdefault(note.round, {}).update({today(name): bool(out) for name, out in said.items()})
    doubts = ((note.round, *note.content.partition("：")) for note in archive.on_sheet if note.item == LEFT_OUT_ITEM)
    left_out = ((number, today(name), words) for number, name, _, words in doubts)
    recorded = in_force[-1] if in_force else None
    return History(published, recorded, plans, deal, terms, declared, tuple(left_out), archive.last_closed)


def _content(text: str) -> str:
    return "" if text == NOTHING else text


def _named(content: str) -> dict[str, str]:
    return {name: typed for name, _, typed in (part.partition("：") for part in content.split(AND))}


def _rules(content: str, today: Rules) -> dict[Setting[Any], object]:
    """A setting that the entry lacks was blank or, if it has a default, did not yet exist."""
    recorded, values = _named(content), {}
    for name, setting in SETTINGS.items():
        with suppress(Unreadable):
            if typed := recorded.get(name, setting.default if setting in today.in_force else ""):
                values[setting] = parse_setting(setting, typed)
    return values


def _plan(content: str) -> dict[str, object]:
    plan: dict[str, object] = {}
    for name, typed in _named(content).items():
        with suppress(ValueError):
            plan[name] = int(typed) if typed.isdigit() else datetime.fromisoformat(typed)
    return plan
