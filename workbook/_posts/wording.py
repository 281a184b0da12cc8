"""The referee's wording of posts and notices, with {fields} to fill in."""

from collections.abc import Mapping
from dataclasses import dataclass

from .._sheets.readers.wording_sheet import FIELD, fields_of


@dataclass(frozen=True)
class Listing:
    """A table in a post."""

    caption: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    lines: tuple[str, ...]  # the same rows as plain sentences


Block = str | Listing  # a string is one line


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
            text = FIELD.sub(lambda field: _inline(fields.get(field[1])), line)
            made += text.splitlines() if text or tables else [""]
            made += tables
        return made

    def text(self, entry: str, fields: Mapping[str, str | int | None]) -> str:
        return "\n".join(map(str, self.blocks(entry, fields)))


def _inline(value: str | int | Listing | None) -> str:
    return "" if value is None or isinstance(value, Listing) else str(value)
