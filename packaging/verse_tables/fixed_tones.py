"""Decide which positions of a variant are fixed, from its examples and from how poets treat such lines elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from fengyun.engine.prosody._phonology.rhymes import EITHER, LEVEL, OBLIQUE
from fengyun.engine.prosody._tunebooks.variant import USUALLY_LEVEL, USUALLY_OBLIQUE

from .clusters import Cluster

_WELL_ATTESTED, _FEWEST_EXAMPLES = 20, 3
_FEWEST_BORROWED = 5
"""The examples that it takes to fix a tone in a variant with too few of its own."""
_ON_BEAT = 0.96
"""A place is on the beat when poets keep its tone this often in such lines, across all tunes."""
# The corpus has misprints, so a few exceptions are forgiven. Off the beat they are more likely to be a choice.
_FORGIVEN_ON_BEAT, _FORGIVEN_OFF_BEAT = 0.08, 0.03
# So many exceptions off the beat show that the place is free, and a breach is not even a doubt.
_FREE_EXAMPLES, _FREE_SHARE = 3, 0.05
_USUAL = 0.88
_NEARLY_ALL = 0.8


class Habits:
    """For a line with given tones, how often other poets of the same tune keep each of them."""

    def __init__(self, clusters: Iterable[Cluster]) -> None:
        self._kept: defaultdict[tuple[str, int], list[float]] = defaultdict(list)
        for cluster in clusters:
            if len(cluster) >= 8:
                # A few poems from each variant, so that 浣溪沙 does not speak for all tunes.
                for example in cluster.examples[:: len(cluster) // 8]:
                    for clause in cluster.clauses:
                        self._learn(
                            example.tones[clause.start : clause.stop], cluster.counts[clause.start : clause.stop]
                        )

    def _learn(self, line: str, counts: list[Counter[str]]) -> None:
        for at, (tone, count) in enumerate(zip(line, counts, strict=True)):
            if tone != EITHER and (others := count[LEVEL] + count[OBLIQUE] - 1):
                for key in (line, _outline(line, at)):
                    self._kept[key, at].append((count[tone] - 1) / others)

    def expected(self, line: str, at: int) -> float:
        estimate = 0.75
        for key in (_outline(line, at), line):
            shares = self._kept.get((key, at), [])
            estimate = (sum(shares) + 5 * estimate) / (len(shares) + 5)
        return estimate


def _outline(line: str, at: int) -> str:
    """A line reduced to its beats, its last tone and the position in question."""
    return "".join(tone if n % 2 or n in (at, len(line) - 1) else "." for n, tone in enumerate(line))


def evidence(cluster: Cluster, family: list[Cluster]) -> list[Counter[str]]:
    """A variant with few examples also hears the same lines in the other variants of its tune."""
    counts = [Counter(count) for count in cluster.counts]
    if len(cluster) < _WELL_ATTESTED:
        for other in family:
            if other is not cluster:
                for mine, theirs in _shared_lines(cluster, other):
                    for at, there in zip(mine, theirs, strict=True):
                        counts[at].update(other.counts[there])
    return counts


def _shared_lines(cluster: Cluster, other: Cluster) -> Iterator[tuple[range, range]]:
    mine, theirs = cluster.clauses, other.clauses
    matcher = SequenceMatcher(None, [len(c) for c in mine], [len(c) for c in theirs], autojunk=False)
    pairs = [(mine[a + n], theirs[b + n]) for a, b, size in matcher.get_matching_blocks() for n in range(size)]
    alike = [(a, b) for a, b in pairs if _same_line(cluster, a, other, b)]
    shared = sum(len(a) for a, _ in alike)
    # Where the rest of the tune is the same, a line that differs shows that poets were free to write it so.
    if shared >= _NEARLY_ALL * max(cluster.length, other.length):
        yield from pairs
    elif shared * 2 >= min(cluster.length, other.length):
        yield from alike


def _same_line(cluster: Cluster, mine: range, other: Cluster, theirs: range) -> bool:
    """The same ending, and not the opposite pattern."""
    opposed = [{cluster.usual(a), other.usual(b)} == {LEVEL, OBLIQUE} for a, b in zip(mine, theirs, strict=True)]
    return not opposed[-1] and sum(opposed[1::2]) <= 1


def pattern(cluster: Cluster, counts: list[Counter[str]], habits: Habits) -> str:
    marks = []
    for clause in cluster.clauses:
        line = "".join(_majority(counts[at]) for at in clause)
        for offset, at in enumerate(clause):
            marks.append(_mark(line[offset], counts[at], cluster.counts[at], habits.expected(line, offset)))
    return "".join(marks)


def _majority(count: Counter[str]) -> str:
    return EITHER if count[LEVEL] == count[OBLIQUE] else max((LEVEL, OBLIQUE), key=count.__getitem__)


def _mark(tone: str, count: Counter[str], own: Counter[str], habit: float) -> str:
    heard = count[LEVEL] + count[OBLIQUE]
    exceptions = heard - count[tone]
    own_exceptions = own[OBLIQUE if tone == LEVEL else LEVEL]
    if tone == EITHER or own_exceptions * 8 > own.total():
        return EITHER
    on_beat = habit >= _ON_BEAT
    # The habit counts as one more example, so that a handful that agree by chance do not fix a place.
    breach_rate = (exceptions + 1 - habit) / (heard + 1)
    fewest = _FEWEST_EXAMPLES if own.total() >= _FEWEST_EXAMPLES else _FEWEST_BORROWED
    if heard >= fewest and breach_rate <= (_FORGIVEN_ON_BEAT if on_beat else _FORGIVEN_OFF_BEAT):
        return tone
    if not on_beat and own_exceptions >= max(_FREE_EXAMPLES, _FREE_SHARE * own.total()):
        return EITHER
    usual = not exceptions or (count[tone] + 2 * habit) / (heard + 2) >= _USUAL or (on_beat and not own_exceptions)
    return (USUALLY_LEVEL if tone == LEVEL else USUALLY_OBLIQUE) if usual else EITHER


def alternatives(cluster: Cluster, tones: str) -> Iterator[tuple[tuple[int, ...], int]]:
    """Sets of fixed places in one line that several poets turn together, as when 平平平仄仄 becomes 平平仄平仄."""
    for clause in cluster.clauses:
        turned = Counter(
            tuple(at for at in clause if {tones[at], example.tones[at]} == {LEVEL, OBLIQUE})
            for example in cluster.examples
        )
        for places, count in sorted(turned.items()):
            if len(places) > 1:
                yield places, count
