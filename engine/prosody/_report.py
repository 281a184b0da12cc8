"""What the checker returns."""

from dataclasses import dataclass

from ._poem import Aside, Doubt, Fault, Poem


@dataclass(frozen=True)
class Report:
    """The judgement of a whole post: length and faults add up over its poems."""

    poems: tuple[Poem, ...]
    left_out: tuple[Aside, ...]

    @property
    def body(self) -> str:
        """The Han characters that count."""
        return "".join(poem.text for poem in self.poems)

    @property
    def length(self) -> int:
        return len(self.body)

    @property
    def recognised(self) -> bool:
        """There is a poem, and every poem fits a known form."""
        return bool(self.poems) and all(poem.recognised for poem in self.poems)

    @property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(fault for poem in self.poems for fault in poem.faults)

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return tuple(doubt for poem in self.poems for doubt in poem.doubts)

    @property
    def verdict(self) -> str:
        """One line that can be sent to the author."""
        from ._summary import verdict_on

        return verdict_on(self.poems, self.left_out)
