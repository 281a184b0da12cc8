"""A line of a copied page, and the buttons that end each post on it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from ....engine._model.names import simplified, visible

_BUTTON = "回复|举报|报告|支持|反对|使用道具|点评|编辑|评分|引用|订阅|TOP"
BUTTONS = re.compile(
    rf"(?=.*(?:回复|举报|使用道具|TOP))(?:{_BUTTON}|[ \d|+()-])+"
    # A board may add buttons of its own between the usual ones.
    r"|(?:点评 ?)?回复[^,。!?票投]{0,30}(?:使用道具[^,。!?票投]{0,20}|举报)"
)
_LONGEST_MARKER = 160


@dataclass(frozen=True, slots=True, eq=False)
class CopiedLine:
    text: str
    key: str  # for recognising the page's own words: one width and script, single spaces


def copied_line(text: str) -> CopiedLine:
    return CopiedLine(text.strip(), _key(text[: _LONGEST_MARKER + 1]))


@lru_cache(maxsize=1024)  # the panels repeat their lines
def _key(text: str) -> str:
    words = map(visible, unicodedata.normalize("NFKC", text).split())
    key = simplified(" ".join(filter(None, words)))
    return key if len(text) <= _LONGEST_MARKER else key + "…"
