"""Output pages as HTML: the templates that the desk shares, and one file that needs nothing from outside."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...engine._model.phrasing import listed, when
from ...templates import FOLDER
from . import styles
from .page import Clip, Page, Row

_VERSION = "0" * 10  # stands in the page until its checksum is known


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    row: Row
    clips: Sequence[Clip]


def rendered(template: str, **values: object) -> str:
    """Every value is escaped, and what UTF-8 or HTML cannot hold is replaced."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", _environment().get_template(template).render(values))


def web_page(title: str, pages: Sequence[Page], *, live: bool, notice: str = "") -> str:
    """A `live` page follows the `pulse_script` saved beside it, and takes a `notice` to mean that it is stale."""
    html = rendered("page.html", title=title, pages=pages, live=live, notice=notice, version=_VERSION)
    return html.replace(_VERSION, str(zlib.crc32(html.encode())), 1)


def pulse_script(html: str, status: str, until: float) -> str:
    """Tells an open live page that `html` is the current one, and may be trusted until this Unix time.

    It belongs beside the page, under the same name with the suffix .js.
    """
    version = html.partition('data-version="')[2].partition('"')[0]
    return f"pulse({json.dumps({'version': version, 'status': status, 'until': until})});\n"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["styles"] = styles
    environment.filters |= {"lines": _lines, "exact": _exact, "bars": _bars, "when": when, "listed": listed}
    return environment


def _lines(page: Page) -> Iterator[_Line]:
    rows = page.rows or (Row((), 0),)
    clips: dict[int, list[Clip]] = {}
    for clip in page.clips:
        clips.setdefault(min(max(clip.row, 1), len(rows)), []).append(clip)
    return (_Line(number, row, clips.get(number, ())) for number, row in enumerate(rows, 1))


def _exact(text: str) -> str:
    """A text to be copied. As JSON, because an HTML parser would alter carriage returns and control characters."""
    return json.dumps(text, ensure_ascii=False)


def _bars(text: str) -> Markup:
    """A run of ■ as one bar, which can shrink to fit a phone as characters cannot."""
    bar = Markup('<i class="marks" style="--marks:{}"></i>')
    return Markup().join(bar.format(len(part)) if "■" in part else part for part in re.split("(■+)", text))
