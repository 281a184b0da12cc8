"""Read a variant as the public JSON of 钦定词谱 and 龙谱 gives it."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from .._phonology.rhymes import EITHER, LEVEL, OBLIQUE
from .notation import phrasing, refrains_at
from .variant import USUALLY_LEVEL, USUALLY_OBLIQUE, RhymeSet, Variant


def book_variant(row: Any, secondary: bool) -> Iterator[Variant]:
    """The row's variant, unless it contradicts itself, as two in the public data do."""
    tones = str(row["ge_lyu_str"])
    lengths = [len(clause) for line in row.get("ci_sep", ()) for clause in line.split()] or [len(tones)]
    sets = [tuple(sorted(abs(int(at)) for at in places)) for places in row["yun_classify"].values()]
    rhymes_past_the_end = any(at >= len(tones) for places in sets for at in places)
    if sum(lengths) != len(tones) or set(tones) - {LEVEL, OBLIQUE, EITHER} or rhymes_past_the_end:
        return
    ends = [end - 1 for end in accumulate(lengths)]
    marks = re.findall("[韵句读叶叠]+", "".join(row.get("ge_lyu_sep", ())))
    marked = dict(zip(ends, marks, strict=True)) if len(marks) == len(ends) else {}
    if secondary and EITHER not in tones:
        tones = _soften(tones, lengths)
    yield Variant(
        tones,
        phrasing(lengths, {at for at, mark in marked.items() if mark == "读"}),
        tuple(RhymeSet(places) for places in sets if places),
        # The data marks where its model poem repeats, whether or not the tune demands it.
        refrains_at([at for at, mark in marked.items() if "叠" in mark], ends, required=False),
    )


def _soften(tones: str, lengths: list[int]) -> str:
    """A 又一体 with no 中 only copies its model poem, so a different tone off the beat is a doubt."""
    usual = {LEVEL: USUALLY_LEVEL, OBLIQUE: USUALLY_OBLIQUE}
    on_beat = (at % 2 == 1 or at == length - 1 for length in lengths for at in range(length))
    return "".join(tone if firm else usual[tone] for tone, firm in zip(tones, on_beat, strict=True))
