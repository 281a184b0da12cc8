"""Find a variant's rhyme scheme and its refrains."""

from collections.abc import Iterator
from functools import cache

from fengyun.engine.prosody._phonology.characters import character
from fengyun.engine.prosody._phonology.rhymes import EITHER, LEVEL, OBLIQUE
from fengyun.engine.prosody._tunebooks.variant import Refrain, RhymeSet

from .clusters import Cluster, Example

# Song poets rhymed by ear across these 部. That still shows where a rhyme falls; a post is held to the book.
_BY_EAR = {5: 3, 11: 6, 13: 6, 14: 7, 16: 15, 18: 17, 19: 17}
_SAME_SET, _REQUIRED, _BINDING = 0.75, 0.9, 0.96
_FEWEST_RHYMES, _FEWEST_REFRAINS = 3, 8


def rhyme_sets(cluster: Cluster) -> Iterator[RhymeSet]:
    """Line ends that rhyme with each other in most examples. Where poets may change rhyme, a new set begins."""
    sets: list[list[int]] = []
    for at in cluster.ends:
        if _share([at in e.rhymed if e.rhymed is not None else at not in e.light for e in cluster.examples]) >= 0.5:
            scored = [(_agreement(cluster, at, places), places) for places in reversed(sets)]
            # A two-tone character that suits several sets belongs to the largest.
            open_tone = cluster.usual(at) == EITHER
            agreement, places = max(scored, key=lambda pair: (pair[0], open_tone * len(pair[1])), default=(0, []))
            if agreement >= _SAME_SET:
                places.append(at)
            else:
                sets.append([at])
    for places in sets:
        if len(places) > 1 and not _is_chance(cluster, places, sets):
            required = tuple(at for at in places if _is_required(cluster, at, places))
            yield RhymeSet(required, tuple(at for at in places if at not in required))


def _is_chance(cluster: Cluster, places: list[int], sets: list[list[int]]) -> bool:
    """Where no edition marks the rhymes, a poem or two may have lines that happen to chime inside the true rhyme."""
    if len(cluster) >= _FEWEST_RHYMES or any(example.rhymed is not None for example in cluster.examples):
        return False
    return any(len(other) > len(places) and other[0] < places[0] and places[-1] < other[-1] for other in sets)


def _agreement(cluster: Cluster, at: int, places: list[int]) -> float:
    # 叶韵 across tones is rare enough that one or two poems could show it by chance.
    if len(cluster) < 3 and {cluster.usual(at), cluster.usual(places[-1])} >= {LEVEL, OBLIQUE}:
        return 0
    return _share([_rhymes(example, at, places) for example in cluster.examples])


def _is_required(cluster: Cluster, at: int, places: list[int]) -> bool:
    kept = [_rhymes(e, at, places) if e.rhymed is None else at in e.rhymed for e in cluster.examples]
    # One poem without the rhyme may be a misprint; several are a way of writing the tune.
    return len(cluster) >= _FEWEST_RHYMES and _share(kept) >= (_REQUIRED if kept.count(False) < 2 else _BINDING)


def _rhymes(example: Example, at: int, places: list[int]) -> bool:
    sounds = _sounds(example.text[at])
    return not sounds or any(sounds & _sounds(example.text[other]) for other in places if other != at)


@cache
def _sounds(glyph: str) -> frozenset[int]:
    return frozenset(_BY_EAR.get(group, group) for group in character(glyph).groups(EITHER))


def refrains(cluster: Cluster, rhymed: set[int]) -> Iterator[Refrain]:
    """叠韵: a rhyming line that repeats the end of the line before it."""
    for before, clause in zip(cluster.clauses, cluster.clauses[1:], strict=False):
        source, end = before[-1], clause[-1]
        if {source, end} <= rhymed and _share([e.text[source] == e.text[end] for e in cluster.examples]) > 0.5:
            shares = {
                size: _share([e.text[: source + 1][-size:] == e.text[: end + 1][-size:] for e in cluster.examples])
                for size in range(1, min(len(before), len(clause)) + 1)
            }
            size = max(size for size, share in shares.items() if share >= 0.9 * shares[1])
            if shares[size] >= _REQUIRED:
                yield Refrain(end, source, size, required=len(cluster) >= _FEWEST_REFRAINS)


def _share(flags: list[bool]) -> float:
    return sum(flags) / len(flags)
