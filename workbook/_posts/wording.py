"""The referee's wording of posts and notices, with {fields} to fill in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...engine._model.findings import Finding, warning
from ...engine._model.phrasing import listed
from ...templates import template
from .._sheets.grid import Sheets
from .._sheets.schema import WORDING
from .._sheets.table import open_table

_FIELD = re.compile(r"[{｛]([^{}｛｝\n]*)[}｝]")


@dataclass(frozen=True)
class Listing:
    """A table in a post."""

    caption: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    lines: tuple[str, ...]  # the same rows as plain sentences


Block = str | Listing  # a string is one line


def fields_of(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_FIELD.findall(text)))


@dataclass(frozen=True)
class Wording:
    texts: Mapping[str, str]

    def blocks(self, entry: str, fields: Mapping[str, str | int | Listing | None]) -> list[Block]:
        """Fill an entry in. What a field holds is never searched for further fields."""
        made: list[Block] = []
        for line in self.texts[entry].split("\n"):
            values = [fields.get(name) for name in fields_of(line)]
            if values and all(value in (None, "") for value in values):
                continue
            tables = [value for value in values if isinstance(value, Listing)]
            text = _FIELD.sub(lambda field: _inline(fields.get(field[1])), line)
            made += text.splitlines() if text or tables else [""]
            made += tables
        return made

    def text(self, entry: str, fields: Mapping[str, str | int | None]) -> str:
        return "\n".join(map(str, self.blocks(entry, fields)))


def _inline(value: str | int | Listing | None) -> str:
    return "" if value is None or isinstance(value, Listing) else str(value)


def read_wording(sheets: Sheets, findings: list[Finding]) -> Wording:
    """A mistake here only ever warns: the built-in wording steps in."""
    built_in: Mapping[str, str] = template("wording")
    texts = dict(built_in)
    for entry in open_table(sheets, WORDING, []) or ():
        name, text = entry.text("条目"), entry.text("措辞")
        if name not in built_in:
            problem, remedy = f"没有叫「{name}」的条目，这一行不起作用。", f"条目有：{listed(built_in)}。"
            findings.append(warning("unknown-wording", entry.source.at("条目"), problem, remedy))
        elif unknown := [f"{{{field}}}" for field in fields_of(text) if field not in fields_of(built_in[name])]:
            problem = f"「{name}」里不能用{listed(unknown)}，暂时改用原来的措辞。"
            remedy = f"可以用的有：{' '.join(f'{{{field}}}' for field in fields_of(built_in[name]))}。"
            findings.append(warning("unknown-field", entry.source.at("措辞"), problem, remedy))
        elif text:
            texts[name] = text
    return Wording(texts)
