"""The entries of 存档 as values, so that no change of wording, and no new setting, looks like a change of fact."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from typing import Any

from ....engine._model.history import History, Published
from ....engine._model.rules import SETTINGS, Rules
from ....engine._model.setting import Setting
from ..archive import AND, LEFT_OUT_ITEM, NOTHING, OUTCOME, PLAN_ITEM, RULES_ITEM, Archive
from ..values import Unreadable
from .rules_sheet import parse_setting

_EXIT = re.compile(r"(.+?)（([^（）]*(?:（[^（）]*）)?[^（）]*)，(\w+)）(?:；|$)")
_VOTES = re.compile(r"(.+?) (\d+) 票(?:加 (\d+) 张?半票)?(?:；|$)")


def read_history(archive: Archive, rules: Rules, reopened: Collection[int]) -> History:
    exits, revived, tallies, winners = ({n: _content(c) for n, c in archive.latest(item).items()} for item in OUTCOME)
    published = {
        number: Published(
            exits={name: (role, cause) for name, role, cause in _EXIT.findall(exits.get(number, ""))},
            revived=tuple(filter(None, revived.get(number, "").split(AND))),
            tally={name: (int(full), int(half or 0)) for name, full, half in _VOTES.findall(tallies.get(number, ""))},
            winner=winners.get(number, ""),
        )
        for number in archive.published.difference(reopened)
    }
    in_force = [_rules(content, rules) for content in archive.latest(RULES_ITEM).values()]
    plans = {number: _plan(content) for number, content in archive.latest(PLAN_ITEM).items()}
    left_out = ((n.round, *n.content.partition("：")[::2]) for n in archive.on_sheet if n.item == LEFT_OUT_ITEM)
    return History(published, in_force[-1] if in_force else None, plans, tuple(left_out))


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
