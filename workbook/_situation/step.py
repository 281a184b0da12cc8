"""A step as a value: what kind it is, how it reads and where it is done."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from ...engine._model.findings import Finding, Place
from .._posts.outbox import Item, alike
from .._sheets.schema import ANNOUNCEMENTS, NOTICES


class Do(StrEnum):
    """`fengyun next --json` gives these values, so none may change."""

    MEND = "mend"
    RECOVER = "recover"
    SET_UP = "set-up"
    ROSTER = "roster"
    ABSENT = "absent"
    ROLE = "role"
    DRAW = "draw"
    REDRAW = "redraw"
    SEND = "send"
    POSTS = "posts"
    INBOX = "inbox"
    CONFIRM = "confirm"
    WAIT = "wait"
    IMPORT = "import"
    CLOSE = "close"
    CLOSE_AGAIN = "close-again"
    POSTPONE = "postpone"
    EXTEND = "extend"
    EXPORT = "export"


class Step(NamedTuple):
    do: Do
    text: str
    place: Place  # where it is done by hand
    label: str = ""  # for a button that does it, or leads there
    finding: Finding | None = None
    item: Item | None = None
    by_board: bool = False  # the program does it on the board, where it is logged in


def send_step(due: Sequence[Item], advice: str = "") -> Step:
    """Equal notices are copied once, and so count as one."""
    first, *later = alike(due)
    item = first[0]
    where = replace(item, to=tuple(name for each in first for name in each.to)).where
    more = f"后面还有 {len(later)} 条。" if later else ""
    place = Place(NOTICES if item.to else ANNOUNCEMENTS)
    return Step(Do.SEND, f"发出「{item.title}」：{where}。{more}{advice}", place, "复制下一帖", item=item)
