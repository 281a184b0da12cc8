"""The referee's own tune book: the 词谱 sheet."""

import re
from typing import TYPE_CHECKING

from ....engine._model.columns import Heading
from ....engine._model.findings import Finding, Place, warning
from ....engine.prosody._tunebooks.tune_book import Tune, TuneBook
from ..grid import BadCell, Sheets
from ..schema import TUNES
from ..table import Entry, excerpt, open_table
from ..values import as_text

# The pattern readers are imported where they are used: most games have no tune book.
if TYPE_CHECKING:
    from ....engine.prosody._tunebooks.variant import Variant


_NOTATION = "请用平、仄、中写出全词，句末加标点，韵脚后加（韵），如：中平中仄仄平平（韵）。"


def read_tune_sheet(sheets: Sheets, findings: list[Finding]) -> TuneBook | None:
    """Whatever is wrong with it is only a warning."""
    table = open_table(sheets, TUNES, findings)
    if table is None:
        if (grid := sheets.get(TUNES.name)) and len(grid.rows) > 2:
            problem = "「词谱」表的表头不对，表里的词谱都没有用上。"
            findings.append(warning("bad-tune", Place(TUNES.name), problem, "表头须有「词牌」「格律」各一列。"))
        return None
    variants: dict[str, list[Variant]] = {}
    aliases: dict[str, list[str]] = {}
    for entry in table:
        words = re.split(r"[\W\d_]+|又名|又一体|[正变别]体|[定变]格", _cell(entry, "词牌"))
        names = [word for word in words if len(word) > 1]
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


def _cell(entry: Entry, heading: Heading) -> str:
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
