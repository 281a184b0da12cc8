"""A folder of the public 钦定词谱 JSON, as a tune book."""

import json
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...engine._model.findings import Finding, Place, warning
from ...engine.prosody._tunebooks.tune_book import Tune, TuneBook
from .._sheets.table import excerpt

if TYPE_CHECKING:
    from ...engine.prosody._tunebooks.variant import Variant

_INDEX, _PATTERNS = "ci_index.json", "ci_list"
# What reading a file that is missing, or is not the JSON expected, can raise.
_UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def folder_book(folder: Path, place: Place, findings: list[Finding]) -> TuneBook | None:
    def report(problem: str) -> None:
        remedy = f"请填写含有 {_INDEX} 和 {_PATTERNS} 的那个文件夹，或把这一格清空。"
        findings.append(warning("bad-tune-folder", place, problem, remedy))

    def variants(name: str, file: Path) -> "list[Variant]":
        from ...engine.prosody._tunebooks.qinding import book_variant

        try:
            return [variant for number, row in enumerate(_json(file)) for variant in book_variant(row, number > 0)]
        except _UNREADABLE:
            report(f"钦定词谱里《{name}》的文件 {file.name} 读不出来，这个词牌改用内置词谱。")
            return []

    root = folder.parent if folder.name in (_INDEX, _PATTERNS) else folder
    tunes = []
    try:
        present = {file.name for file in (root / _PATTERNS).iterdir()}
        index = {f"cipai_{row['idx']}.json": row for row in _json(root / _INDEX)}
        for file in filter(present.__contains__, index):
            name, *others = map(str, index[file]["names"])
            lengths = frozenset(length for length in index[file].get("type", ()) if isinstance(length, int))
            tunes.append(Tune(name, tuple(others), lengths, cache(partial(variants, name, root / _PATTERNS / file))))
    except _UNREADABLE:
        report(f"在「{excerpt(str(folder), 60)}」里读不到钦定词谱，现在用的是内置词谱。")
        return None
    if len(tunes) < len(index) or not tunes:
        report(f"钦定词谱文件夹不全，只找到 {len(tunes)} 个词牌；其余的用内置词谱。")
    return TuneBook("钦定词谱", tunes)


def _json(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8-sig"))
