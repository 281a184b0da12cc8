"""Choose how to read a passage: whole, or without the remarks at its ends."""

from functools import cached_property

from .asides import Trim, is_footnote, is_talk, signature_under_rule, trims
from .non_verse import roles_of
from .passage import Passage
from .pieces import clause_sizes, length_of
from .shapes import LONGEST_LINE, LONGEST_SLIP, SHORTEST_TUNE, Shape, gap_to_tunes, names_shi_form


class Interpretation:
    """A passage read with some of its pieces left out beforehand."""

    def __init__(self, passage: Passage, left_out: dict[int, str]) -> None:
        self._pieces, self._left_out = passage.pieces, left_out
        kept = [piece for at, piece in enumerate(passage.pieces) if at not in left_out]
        self._rest = Passage(kept, passage.titles) if left_out else passage
        self.poems = self._rest.find_poems()

    @cached_property
    def roles(self) -> list[str]:
        """Each piece's role; none for verse."""
        rest = iter(roles_of(self._rest, self.poems))
        return [self._left_out.get(at) or next(rest) for at in range(len(self._pieces))]

    @property
    def has_verse(self) -> bool:
        """It is verse, sound or flawed. Prose keeps all its length."""
        return bool(self.poems or self._rest.flawed_shi or self._rest.tunes_above(self._rest.inner.start))

    @property
    def complete(self) -> bool:
        """Every piece is in a poem or has a role."""
        return bool(self.poems) and self.roles.count("") == sum(map(len, self.poems))

    @cached_property
    def exact(self) -> bool:
        """It is complete, and no poem could owe its form to a stray line."""
        return self.complete and all(map(self._is_exact, self.poems))

    @property
    def certain(self) -> bool:
        """It is exact, and has neither text that runs on as a long title does, nor a poem's worth left out."""
        left_out = length_of(self._pieces) - length_of(self._rest.pieces)
        return self.exact and left_out < SHORTEST_TUNE and max(clause_sizes(self._pieces)) <= LONGEST_LINE

    @property
    def length(self) -> int:
        return sum(self._rest.pieces[at].length for poem in self.poems for at in poem)

    @property
    def defies_title(self) -> bool:
        """The title names a tune, and a poem is in another form."""
        return any(tunes and not shape.tune_misfit(tunes)[1] for shape, tunes in map(self._shape_and_tunes, self.poems))

    @property
    def broken_shi(self) -> bool:
        """A poem has lines of one length, yet is neither a 诗 nor its titled tune."""
        return any(
            len(set(shape.line_lengths())) == 1 and not shape.shi_widths() and not shape.tune_misfit(tunes)[1]
            for shape, tunes in map(self._shape_and_tunes, self.poems)
        )

    def _shape_and_tunes(self, poem: range) -> tuple[Shape, list[str]]:
        return Shape.of(self._rest.pieces[poem.start : poem.stop]), self._rest.tunes_above(poem.start)

    def _is_exact(self, poem: range) -> bool:
        shape, tunes = self._shape_and_tunes(poem)
        if any(shape.length // width % 4 == 0 for width in shape.shi_widths()):
            return True
        misfit, titled = shape.tune_misfit(tunes)
        announced = tunes or any(map(names_shi_form, self._rest.headings))
        return not misfit and (titled or not (announced or shape.run_on))


def interpret(passage: Passage) -> Interpretation:
    """The reading that leaves out least and is exact; failing that, the one without what is plainly not verse."""
    signature = signature_under_rule(passage)
    if not signature:
        return _trimmed(passage, {})
    signed = _trimmed(passage, signature.roles)
    if signed.exact:
        return signed
    whole = _trimmed(passage, {})
    one_poem = whole.complete and len(whole.poems) == 1
    return signed if signed.has_verse and (signature.plain or signed.complete) and not one_poem else whole


def _trimmed(passage: Passage, signature: dict[int, str]) -> Interpretation:
    whole = Interpretation(passage, signature)
    above = Passage(passage.pieces[: min(signature)], passage.titles) if signature else passage
    if whole.exact and not _ends_in_remark(above, whole.poems):
        return whole
    tried: list[tuple[Trim, Interpretation]] = []
    for trim in trims(above):
        reading = Interpretation(passage, trim.roles | signature)
        if (whole.exact and reading.length < whole.length) or (not trim.plain and _hides_a_slip(above, reading)):
            continue
        if reading.exact:
            return reading
        tried.append((trim, reading))
    plain = [reading for trim, reading in reversed(tried) if trim.plain and reading.has_verse]
    complete = [reading for reading in (*plain, whole, *(reading for _, reading in tried)) if reading.complete]
    if whole.exact:
        return whole
    return next(iter(complete + plain), whole)


def _ends_in_remark(passage: Passage, poems: list[range]) -> bool:
    """A greeting as long as a line may have pushed a true line out at the other end."""
    first, last = poems[0].start, poems[-1].stop - 1
    return is_talk(passage.pieces[first]) or is_talk(passage.pieces[last]) or is_footnote(passage, last)


def _hides_a_slip(passage: Passage, reading: Interpretation) -> bool:
    """What is left fits some form only by chance, while the whole is nearly a 诗 or its titled tune."""
    if reading.broken_shi:
        return True
    tunes = passage.tunes_above(passage.inner.start)
    return reading.defies_title and gap_to_tunes(passage.inner_length, tunes) <= LONGEST_SLIP
