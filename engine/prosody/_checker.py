"""The checker's one entry point."""

from collections.abc import Sequence

from ._poem import Aside
from ._report import Report
from ._standard import Standard


def check_post(text: str, *, signatures: Sequence[str] = (), standard: Standard = Standard()) -> Report:  # noqa: B008
    """Read a post as it was posted, and judge each poem in it.

    `signatures` are the names that may sign it. Titles, prefaces, notes and signatures are left out of the body.
    """
    # Imported here, so that a game with no metre rule pays nothing for the checker.
    from ._judging.division import poems_of
    from ._parsing.sections import read_post, sections_of

    pieces = read_post(text, tuple(signatures))
    poems = poems_of(list(sections_of(pieces)), standard)
    return Report(tuple(poems), tuple(Aside(piece.role, piece.text) for piece in pieces if piece.role))
