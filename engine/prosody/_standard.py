"""What a post is held to."""

from dataclasses import dataclass

from ._tunebooks.tune_book import TuneBook


@dataclass(frozen=True)
class Standard:
    """Where schools differ, and which tune books outrank the built-in one.

    A disputed point that is switched off is still shown, as a doubt.
    """

    three_oblique: bool = False
    """三仄尾 counts as a fault."""
    broken_link: bool = True
    """失粘 counts as a fault."""
    repeated_rhyme: bool = True
    """重韵 in a 诗 counts as a fault."""
    books: tuple[TuneBook, ...] = ()
    """Consulted in order, before the built-in book."""
