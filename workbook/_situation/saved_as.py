"""After Save As there are two files of one game, and the record that was kept beside the old one stays with it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ...engine._model.phrasing import listed
from .._errors import UnusableError
from .._journal.entries import Note, Provenance
from .._journal.side_file import SIDE_SUFFIX, side_file
from .._sheets.assessment import Assessment, assess
from .._storage.beside import Beside
from .._storage.file_book import FileBook

_MOST_READ = 5  # of the workbooks in the folder, the latest first


def newer_copy(assessment: Assessment) -> Path | None:
    """A file of the same game in the same folder that was saved later. The referee may be working in that one."""
    path = assessment.around.path
    saved = _saved_at(path)
    newer = [other for other in _neighbours(path) if _saved_at(other) > saved]
    return next((copy.around.path for copy in _copies(assessment, newer)), None)


def latest_copy(assessment: Assessment) -> Path | None:
    return next((copy.around.path for copy in _copies(assessment, _neighbours(assessment.around.path))), None)


def carried_record(assessment: Assessment) -> tuple[Note, ...]:
    """For closed rounds with no record: the old name's record if it is at hand, and a note of what became of it."""
    path, verdict = assessment.around.path, assessment.verdict
    closed = (result.round.number for result in verdict.closed_rounds)
    unrecorded = [number for number in closed if number not in assessment.reading.journal.published]
    if not unrecorded or side_file(path).exists():
        return ()

    def note(text: str) -> Note:
        return Provenance(unrecorded[-1], text).note(verdict.now)

    for copy in _copies(assessment, [other for other in _neighbours(path) if side_file(other).exists()]):
        if copy.reading.journal.published.keys() & unrecorded:
            carried = f"这个文件像是从「{copy.around.path.name}」另存来的，已把它旁边的结算记录带了过来。"
            return (*copy.reading.journal.waiting, note(carried))
    just_closed = len(unrecorded) == 1 and not verdict.under_way
    if just_closed and not _orphan_beside(path):
        return ()
    lost = (
        f"找不到第{listed(map(str, unrecorded))}轮结算时的记录：另存、改名或搬动工作簿时，可能没有带上旁边的"
        f"「…{SIDE_SUFFIX}」。已按现在的结果补记，在这之前有没有改动过，无法核对。"
    )
    return (note(lost),)


def _neighbours(path: Path) -> list[Path]:
    with suppress(OSError):
        books = (file for file in path.parent.iterdir() if file.suffix.lower() in (".xlsx", ".xlsm"))
        others = (file for file in books if file.name != path.name and not file.name.startswith(("~$", ".")))
        return sorted(others, key=_saved_at, reverse=True)
    return []


def _orphan_beside(path: Path) -> bool:
    """The folder has a record whose workbook is gone, as after a rename."""
    records = path.parent.glob(f"?*{SIDE_SUFFIX}")
    return any(not file.with_name(file.name.removesuffix(SIDE_SUFFIX)).exists() for file in records)


def _saved_at(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


def _copies(assessment: Assessment, files: list[Path]) -> Iterator[Assessment]:
    for file in files[:_MOST_READ]:
        from .._merging.same_game import why_another_game

        other = _assessed(file, _saved_at(file), _saved_at(side_file(file)))
        if other and other.reading.roster.players and not why_another_game(assessment, other):
            yield other


@lru_cache(maxsize=_MOST_READ)
def _assessed(file: Path, *saved_at: int) -> Assessment | None:
    """`saved_at` only keys the cache."""
    try:
        return assess(FileBook(file).read(), Beside(file))
    except UnusableError:
        return None
