"""The referee's own tune books: the 词谱 sheet, and a folder of the public 钦定词谱 JSON."""

import json
import re
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....engine._model.findings import Finding, Place, warning
from ....engine.prosody._tunebooks.tune_book import Tune, TuneBook
from ..grid import BadCell, Sheets
from ..schema import TUNES
from ..table import Entry, excerpt, open_table
from ..values import as_text

# The pattern readers are imported where they are used: most games have no tune book.
if TYPE_CHECKING:
    from ....engine.prosody._tunebooks.variant import Variant

_INDEX, _PATTERNS = "ci_index.json", "ci_list"
_NOTATION = "请用平、仄、中写出全词，句末加标点，韵脚后加（韵），如：中平中仄仄平平（韵）。"
# What reading a file that is missing, or is not the JSON expected, can raise.
_UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def read_tune_books(
    sheets: Sheets, folder: Path | None, folder_place: Place, findings: list[Finding]
) -> tuple[TuneBook, ...]:
    """The books that outrank the built-in one, the sheet first. Whatever is wrong with them is only a warning."""
    books = (_sheet_book(sheets, findings), folder and _folder_book(folder, folder_place, findings))
    return tuple(book for book in books if book and book.tunes)


def _sheet_book(sheets: Sheets, findings: list[Finding]) -> TuneBook | None:
    table = open_table(sheets, TUNES, findings)
    if table is None:
        if (grid := sheets.get(TUNES.name)) and len(grid.rows) > 2:
            problem = "「词谱」表的表头不对，表里的词谱都没有用上。"
            findings.append(warning("bad-tune", Place(TUNES.name), problem, "表头须有「词牌」「格律」各一列。"))
        return None
    variants: dict[str, list[Variant]] = {}
    aliases: dict[str, list[str]] = {}
    for entry in table:
        names = [
            name
            for name in re.split(r"[\W\d_]+|又名|又一体|[正变别]体|[定变]格", _cell(entry, "词牌"))
            if len(name) > 1
        ]
        if not names:
            problem = "这一行词谱没有写词牌名，没有用上。"
            entry.warn("bad-tune", "词牌", problem, "请补上词牌名，或删掉这一行。")
        elif variant := _typed_variant(entry, names[0]):
            variants.setdefault(names[0], []).append(variant)
            aliases.setdefault(names[0], []).extend(names[1:])
    tunes = (
        Tune(name, tuple(aliases[name]), frozenset(len(variant.tones) for variant in typed), typed.copy)
        for name, typed in variants.items()
    )
    return TuneBook("本局「词谱」表", tunes)


def _cell(entry: Entry, heading: str) -> str:
    value = entry.cells.get(heading)
    return "" if value is None or isinstance(value, BadCell) else as_text(value)


def _typed_variant(entry: Entry, name: str) -> "Variant | None":
    from ....engine.prosody._tunebooks.notation import BadPattern, parse_pattern

    try:
        variant = parse_pattern(_cell(entry, "格律"))
    except BadPattern as problem:
        entry.warn("bad-tune", "格律", f"《{excerpt(name)}》的格律没有用上：{problem}。", _NOTATION)
        return None
    if not variant.rhymes:
        entry.warn("bad-tune", "格律", f"《{excerpt(name)}》的格律没有标韵脚，只能查平仄。", _NOTATION)
    return variant


def _folder_book(folder: Path, place: Place, findings: list[Finding]) -> TuneBook | None:
    def report(problem: str) -> None:
        remedy = f"请填写含有 {_INDEX} 和 {_PATTERNS} 的那个文件夹，或把这一格清空。"
        findings.append(warning("bad-tune-folder", place, problem, remedy))

    def variants(name: str, file: Path) -> "list[Variant]":
        from ....engine.prosody._tunebooks.qinding import book_variant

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
