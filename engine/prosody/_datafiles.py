"""The shipped tables: tab-separated text under data/, written by packaging/verse_tables."""

from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")


def rows(name: str) -> list[str]:
    """The lines of a table, without its comments."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and line[0] != "#"]


def simplified(name: str) -> str:
    """A title or a signature in one spelling, so that 菩薩蠻 finds 菩萨蛮."""
    return name.translate(_spellings())


@cache
def _spellings() -> dict[int, str]:
    return {ord(other): row[0] for row in rows("spellings.tsv") for other in row[2:]}
