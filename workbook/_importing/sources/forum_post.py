"""What every reader gives: a post of a thread, or a line of a record."""

import re
from dataclasses import dataclass

from ....engine._model.records import Channel

EDIT_MARK = re.compile(r"本[帖贴貼]最[后後]由.{1,60}?[于於].{1,40}?[编編][辑輯]")


@dataclass(frozen=True, slots=True)
class Post:
    author: str  # empty if none was found
    text: str  # the author's own words: no quote, signature or noise
    when: str = ""  # as shown, which may be 3 分钟前
    floor: int | None = None
    edited: bool = False
    opening: bool = False  # the thread's first post
    by_starter: bool = False
    quotes: bool = False
    copied: bool = False  # from copied text, which does not mark where a signature begins
    doubt: str = ""  # why it may have been misread
    unsure: bool = False  # so much in doubt that nothing may be taken from it
    # Only a record has the rest.
    raw: str = ""  # the whole line
    listed: bool = False  # the text is a list of names, not free wording
    caption: bool = False  # a title or a header
    round: int | None = None
    titled_round: int | None = None  # as the nearest title above it says, which is less sure than a column
    channel: Channel | None = None
    struck: bool = False


@dataclass(frozen=True)
class Contents:
    """All that one material holds."""

    label: str
    posts: tuple[Post, ...]
    thread: bool  # else a table or a run of lines
    note: str = ""  # what was assumed in reading it
    warning: str = ""  # what it may lack
