"""How each output sheet was last formatted, so that a click can leave alone those that would come out the same.

A sheet's values can be read back from Excel in one call, but its formats cannot. A digest of them is therefore kept in
the workbook, in one cell of the macros' hidden sheet.
"""

from collections.abc import Iterable, Mapping
from hashlib import sha256

from .._render.page import Page

DIGESTS_CELL = (1, 4)  # row and column


def digest_of(page: Page, respelt_titles: Iterable[str] = ()) -> str:
    """Covers all but the values. Links name sheets by their titles, so it matters when the referee respells one."""
    cells = [[(cell.style.name, cell.span, cell.link) for cell in row.cells] for row in page.rows]
    formatting = cells, [row.height for row in page.rows], page.widths, page.breaks, sorted(respelt_titles)
    return sha256(repr(formatting).encode("utf-8", "replace")).hexdigest()[:16]


def digests_text(digests: Mapping[str, str]) -> str:
    return " ".join(f"{name}={digest}" for name, digest in digests.items())


def parse_digests(text: str) -> dict[str, str]:
    return {name: digest for name, _, digest in (pair.partition("=") for pair in text.split())}
