"""The referee's wording of posts and notices, with {fields} to fill in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .._forum.bbcode import Block, Listing, harmless, inert
from .._sheets.readers.wording_sheet import FIELD, fields_of

Fields = Mapping[str, str | int | Listing | None]


class Verbatim(str):
    """A field that is useless once a colon in it has changed its width, as the draw's proof is."""


def listing(caption: str, headings: tuple[str, ...], rows: Iterable[tuple[object, ...]], line: str) -> Listing | None:
    """`line` is a format for one row as a plain sentence."""
    cells = tuple(tuple(inert(" ".join(str(cell).split())) for cell in row) for row in rows)
    return Listing(caption, headings, cells, tuple(line.format(*row) for row in cells)) if cells else None


@dataclass(frozen=True)
class Wording:
    texts: Mapping[str, str]
    edition: str

    def blocks(self, entry: str, fields: Fields) -> list[Block]:
        """Fill an entry in. What a field holds is never searched for further fields."""
        fields = {"局名": self.edition, **fields}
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


def _inline(value: str | int | Listing | None) -> str:
    if value is None or isinstance(value, Listing):
        return ""
    return harmless(value) if isinstance(value, Verbatim) else inert(str(value))
