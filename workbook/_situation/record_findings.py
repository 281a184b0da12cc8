"""What has become of the game's record: its sheet may be gone, or its side file left behind."""

from collections.abc import Iterator

from ...engine._model.findings import Finding, Place, critical, warning
from .._journal.entries import ArchiveLost, Provenance, Restored
from .._sheets.assessment import Assessment
from .._sheets.schema import ARCHIVE
from .._sheets.table import open_table

_PLACE = Place(ARCHIVE.name)


def lacks_archive(game: Assessment) -> bool:
    return game.reading.roster.dealt and open_table(game.sheets, ARCHIVE, []) is None


def record_findings(game: Assessment) -> Iterator[Finding]:
    journal = game.reading.journal
    lost_and_found = [entry for entry in journal.entries if isinstance(entry, ArchiveLost | Restored)]
    if lacks_archive(game) or (lost_and_found and isinstance(lost_and_found[-1], ArchiveLost)):
        problem = "原来的「存档」表不见了：哪些帖子发过、哪些结果公布过都记在里面，没有它，发过的帖子会重新列为该发。"
        remedy = "改过表名或表头的，请改回来（先删掉新添的「存档」表）；删掉了的，请到「历史」里恢复。"
        yield critical("archive-missing", _PLACE, problem, remedy)
    if word := journal.by_round(Provenance).get(len(game.verdict.closed_rounds)):  # until the next round is closed
        yield warning("archive-unreadable", _PLACE, word.text, "请对照论坛上的结果帖，看一眼「结果」。")
