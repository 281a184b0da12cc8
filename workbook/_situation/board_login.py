"""The board that a game names, and whether the referee can send to it. Asking needs no network."""

from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from ...engine._model.phrasing import when
from ...engine._model.rules import Rules
from .._errors import UnusableError
from .._posts.outbox import Item

if TYPE_CHECKING:
    from .._forum.session import Session


def session_of(rules: Rules) -> "Session | None":
    """None while 论坛版块 holds no section's address."""
    if not rules.section:
        return None
    from .._forum.addresses import section_of
    from .._forum.session import Session

    with suppress(UnusableError):
        return Session(section_of(rules.section))
    return None


def why_barred(session: "Session", item: Item, now: datetime) -> str:
    """Why a private message is not even tried."""
    until = session.barred_until
    if not (item.to and until and now < until):
        return ""
    return (
        f"这个账号一天里的私信已到论坛的上限，{when(until)} 之前发不了。"
        "可以请另一位哨子代发；或者请管理员放宽，再重新登录一次。"
    )
