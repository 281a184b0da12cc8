"""Pairs the rows of one sheet in two copies, in whatever order they stand."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from .copy_rows import CopyRow
from .likeness import Likeness, Pair, key_of, likeness


@dataclass(frozen=True)
class Pairing:
    pairs: list[Pair]  # one row in both copies, though its cells may differ
    new: list[CopyRow]
    unsure: list[Pair]  # a row of theirs, with the row of ours that it may be
    repeated: list[CopyRow]  # rows that the other copy has twice
    only_here: list[CopyRow]


def pair_rows(ours: Sequence[CopyRow], theirs: Sequence[CopyRow]) -> Pairing:
    """A row can be the correction only of one that the other copy lacks. Beside its original, it is a second row."""
    pairs = _twins(ours, theirs)
    paired = {row for pair in pairs for row in (pair.ours, pair.theirs)}
    alike = _alike([row for row in ours if row not in paired], [row for row in theirs if row not in paired])
    corrected = _clear_best([pair for pair, how in alike if how is Likeness.SAME])
    paired.update(row for pair in corrected for row in (pair.ours, pair.theirs))
    unsure: dict[CopyRow, Pair] = {}
    for pair, _ in alike:
        if pair.ours not in paired and pair.theirs not in paired:
            unsure.setdefault(pair.theirs, pair)
    new, repeated = [], []
    seen = {_substance(row) for row in theirs if row in paired}
    for row in theirs:
        if row not in paired and row not in unsure:
            if _substance(row) in seen:
                repeated.append(row)
            else:
                new.append(row)
                seen.add(_substance(row))
    only_here = [row for row in ours if row not in paired]
    return Pairing([*pairs, *corrected], new, list(unsure.values()), repeated, only_here)


def _substance(row: CopyRow) -> Hashable:
    """What the program reads in a row."""
    read = {*row.sheet.headings} - {"备注", "导入记录"}
    return frozenset(item for item in row.values.items() if item[0] in read)


def _twins(ours: Sequence[CopyRow], theirs: Sequence[CopyRow]) -> list[Pair]:
    waiting: dict[Hashable, list[CopyRow]] = defaultdict(list)
    for row in ours:
        waiting[_substance(row)].append(row)
    return [Pair(twins.pop(0), row) for row in theirs if (twins := waiting[_substance(row)])]


def _alike(ours: Sequence[CopyRow], theirs: Sequence[CopyRow]) -> list[tuple[Pair, Likeness]]:
    """Every two rows that may be one, the likest first."""
    pairs = (Pair(one, other) for other in theirs for one in ours)
    alike = [(pair, how) for pair in pairs if (how := likeness(pair)) is not Likeness.DIFFERENT]
    return sorted(alike, key=lambda found: _agreement(found[0]), reverse=True)


def _agreement(pair: Pair) -> tuple[int, int]:
    return sum(map(pair.agrees, key_of(pair.ours))), sum(map(pair.agrees, pair.ours.sheet.headings))


def _clear_best(pairs: Sequence[Pair]) -> list[Pair]:
    """Of pairs that come likest first, those that no other claims a row from with as good a right."""
    claims: dict[CopyRow, list[Pair]] = defaultdict(list)
    for pair in pairs:
        claims[pair.ours].append(pair)
        claims[pair.theirs].append(pair)
    chosen: list[Pair] = []
    taken: set[CopyRow] = set()
    for pair in pairs:
        claimants = (*claims[pair.ours], *claims[pair.theirs])
        still_open = [each for each in claimants if taken.isdisjoint((each.ours, each.theirs))]
        if pair in still_open and all(_agreement(each) < _agreement(pair) for each in still_open if each != pair):
            chosen.append(pair)
            taken.update((pair.ours, pair.theirs))
    return chosen
