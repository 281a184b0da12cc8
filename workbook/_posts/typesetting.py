"""A player's text, set out as everyone's is. His own way of laying it out would show whose it is."""

import re
from collections.abc import Sequence

from ...engine.prosody import Poem
from ...engine.prosody._parsing.pieces import han
from .._forum.bbcode import without_layout

_FULL_WIDTH = dict(zip(",.;?!，。；？！、", "，。；？！，。；？！、", strict=True))
_MARK = re.compile(r"\s*(?<!\.)([,.;?!，。；？！、])(?![.\d])\s*")


def typeset(text: str, poems: Sequence[Poem] = ()) -> str:
    """No codes, indents or runs of blank lines. Each of the `poems` that is punctuated runs on, stanza by stanza."""
    lines = (" ".join(line.split()) for line in without_layout(text).splitlines())
    laid_out, above, blank = "", "", False
    for line in lines:
        if not line:
            blank = True
            continue
        if han(line) and any(han(line) in poem.text for poem in poems):
            line = _MARK.sub(lambda mark: _FULL_WIDTH[mark[1]], line)
        laid_out += _between(above, line, blank, poems) + line
        above, blank = line, False
    return laid_out.lstrip()


def _between(above: str, line: str, blank: bool, poems: Sequence[Poem]) -> str:
    poem = next((poem for poem in poems if han(above) and han(line) and han(above + line) in poem.text), None)
    if not poem:
        return "\n\n" if blank else "\n"
    is_ci = poem.book != "平水韵"
    ends_stanza = is_ci and (blank or above.count("。") > 1)
    return "\n" if ends_stanza or above[-1] not in _FULL_WIDTH else ""
