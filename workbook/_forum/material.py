"""One thing to import, before anyone knows what it holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...engine._model.names import NameBook
from .._errors import UnusableError
from .forum_post import Contents, Route

Rows = Sequence[Sequence[str]]

MOST_POSTS = 2_000  # in one import: ten times a whole game's ballots
_MOST_TAGS = 100_000  # a saved page has a few thousand
_ENCODINGS = ["utf_8", "gb18030", "cp950", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Material:
    label: str  # the file's name, or 粘贴
    content: str | Rows  # text or HTML; or the cells of a sheet, each as text
    route: Route = Route.GIVEN
    # What it has been read as, by roster: one import asks more than once, and a long page is slow to parse.
    read: dict[NameBook, Contents] = field(default_factory=dict, compare=False, repr=False)


def refuse_over(limit: int, count: int, unit: str, label: str) -> None:
    if count > limit:
        raise UnusableError(f"「{label}」超过 {limit} {unit}，太多了。请只留要导入的那一部分，重新粘贴或选文件。")


def refuse_too_many_tags(count: int, label: str) -> None:
    refuse_over(_MOST_TAGS, count, "个网页标签", label)


def plain(text: str) -> str:
    """The text with one kind of line end, and without the characters that a workbook cannot hold."""
    return _UNWRITABLE.sub("", re.sub("\r{0,2}\n|[\r\x85\u2028\u2029]", "\n", text))


def decoded(data: bytes) -> str | None:
    """None for bytes that are no text."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    return None if best is None else plain(str(best))
