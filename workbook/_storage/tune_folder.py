"""The public JSON of 钦定词谱 and of 龙榆生's 唐宋词格律, in a folder or in the zip that it is downloaded as."""

import json
import re
import zlib
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile, ZipFile

from ...engine._model.findings import Finding, Place, warning
from ...engine._model.rulebook import GoverningBook
from ...engine.prosody._tunebooks.tune_book import Tune, TuneBook
from .._sheets.table import excerpt

if TYPE_CHECKING:
    from ...engine.prosody._tunebooks.variant import Variant

_INDEX, _QINDING, _LONG = "ci_index.json", "ci_list", "ci_long"
_FILE_NAMES = {GoverningBook.QINDING: _QINDING + "/cipai_{}.json", GoverningBook.LONG: _LONG + "/cipai_{}_long.json"}
_DEEPEST_FOLDER, _MOST_BYTES = 3, 100_000_000
# What reading a file that is missing, damaged, encrypted or not the JSON expected can raise.
_UNREADABLE = (
    OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError, BadZipFile, zlib.error
)  # fmt: skip

Files = Mapping[str, Callable[[], bytes]]
"""What reads each file, by its path from the index."""


def folder_books(path: Path, governing: GoverningBook, place: Place, findings: list[Finding]) -> list[TuneBook]:
    """The governing book first. The other judges only what that one lacks, unless either may accept a poem."""

    def report(problem: str) -> None:
        remedy = f"请填写下载的 zip 文件，或者含有 {_INDEX} 和 {_QINDING} 的文件夹；不用就把这一格清空。"
        findings.append(warning("bad-tune-folder", place, problem, remedy))

    def variants(book: GoverningBook, name: str, file: str) -> "list[Variant]":
        from ...engine.prosody._tunebooks.qinding import book_variant

        try:
            rows = enumerate(_json(files, file))
            return [variant for number, row in rows for variant in book_variant(row, number > 0)]
        except _UNREADABLE:
            report(f"{book}里《{name}》的文件 {file} 读不出来，这个词牌改用别的词谱。")
            return []

    tunes: dict[GoverningBook, list[Tune]] = {book: [] for book in _FILE_NAMES}
    try:
        files = _zipped_files(path) if path.suffix.lower() == ".zip" and path.is_file() else _folder_files(path)
        index = {row["idx"]: row for row in _json(files, _INDEX)}
        for number, row in index.items():
            name, *others = map(str, row["names"])
            lengths = frozenset(length for length in row.get("type", ()) if isinstance(length, int))
            for book, pattern in _FILE_NAMES.items():
                if (file := pattern.format(number)) in files:
                    tunes[book].append(Tune(name, tuple(others), lengths, cache(partial(variants, book, name, file))))
    except _UNREADABLE:
        report(f"在「{excerpt(str(path), 60)}」里读不到钦定词谱，现在用的是内置词谱。")
        return []
    if (found := len(tunes[GoverningBook.QINDING])) < len(index) or not index:
        report(f"钦定词谱不全，只找到 {found} 个词牌；其余的用别的词谱。")
    if governing is GoverningBook.LONG and not tunes[governing]:
        report(f"本局以龙谱为准，但这里没有龙谱（{_LONG} 文件夹），现在用的是钦定词谱。")
    shelf = governing if governing is GoverningBook.EITHER else ""
    return [TuneBook(book.value, tunes[book], shelf) for book in sorted(tunes, key=lambda book: book is not governing)]


def _folder_files(path: Path) -> Files:
    """The index may be a few folders down, as it is when the download is unpacked."""
    top = path.parent if path.name in (_INDEX, _QINDING, _LONG) else path
    indexes = (index for depth in range(_DEEPEST_FOLDER + 1) for index in sorted(top.glob("*/" * depth + _INDEX)))
    if (index := next(indexes, None)) is None:
        return {}
    patterns = (file for folder in (_QINDING, _LONG) for file in (index.parent / folder).glob("*.json"))
    return {file.relative_to(index.parent).as_posix(): file.read_bytes for file in (index, *patterns)}


def _zipped_files(path: Path) -> Files:
    """All are read at once, so that the archive is not held open."""
    with ZipFile(path) as archive:
        index = min((name for name in archive.namelist() if name.rpartition("/")[2] == _INDEX), key=len)
        root = index.removesuffix(_INDEX)
        wanted = re.compile(rf"{re.escape(root)}({_INDEX}|(?:{_QINDING}|{_LONG})/\w+\.json)")
        members = {match[1]: member for member in archive.infolist() if (match := wanted.fullmatch(member.filename))}
        if sum(member.file_size for member in members.values()) > _MOST_BYTES:
            return {}
        return {name: partial(bytes, archive.read(member)) for name, member in members.items()}


def _json(files: Files, name: str) -> Any:
    return json.loads(files[name]().decode("utf-8-sig"))
