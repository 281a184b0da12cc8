"""The board that a game names, as the actions reach it. Its modules are imported only here, when they are needed."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from .._errors import UnusableError
from .._situation.situation import Situation

if TYPE_CHECKING:
    from .._forum.material import Material
    from .._forum.session import Session

Progress = Callable[[str], None]  # is told what a slow action is doing


def session_of(situation: Situation) -> Session | None:
    """None while 论坛版块 holds no section's address."""
    from .._forum.addresses import section_of
    from .._forum.session import Session

    with suppress(UnusableError):
        return Session(section_of(situation.verdict.game.rules.section))
    return None


def fetcher(situation: Situation, progress: Progress | None) -> Callable[[str], list[Material]]:
    def fetch(address: str) -> list[Material]:
        from .._forum.fetching import from_address

        return from_address(address, session_of(situation), progress)

    return fetch
