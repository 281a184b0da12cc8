"""Derive the tune book: tunes.tsv and variants.tsv."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from fengyun.engine.prosody._phonology.rhymes import LEVEL, OBLIQUE
from fengyun.engine.prosody._tunebooks.variant import Refrain, RhymeSet

from .clusters import Cluster, clusters_of, examples_by_tune, sound
from .corpus import Work
from .fixed_tones import Habits, alternatives, evidence, pattern
from .rhyme_schemes import refrains, rhyme_sets
from .tune_names import Names


@dataclass(frozen=True)
class DerivedBook:
    tunes: list[str]
    variants: list[str]
    clusters: list[Cluster]


def derive_book(works: list[Work]) -> DerivedBook:
    names = Names(work.title for work in works)
    families = {tune: clusters_of(examples) for tune, examples in sorted(examples_by_tune(works, names).items())}
    _reunite(families, names)
    habits = Habits(cluster for family in families.values() for cluster in family)
    book = DerivedBook([], [], [])
    for tune, family in families.items():
        if variants := sorted(sound(family), key=len, reverse=True):
            lengths = " ".join(map(str, sorted({variant.length for variant in variants})))
            book.tunes.append(f"{tune}\t{lengths}\t{' '.join(sorted(names.aliases[tune] - {tune}))}")
            book.clusters.extend(variants)
            book.variants.extend(_variant_row(tune, variant, family, habits) for variant in variants)
    return book


def _reunite(families: dict[str, list[Cluster]], names: Names) -> None:
    """Move a variant filed under one name to the better attested tune that it is: 乌夜啼 of 36 characters is 相见欢."""
    filed = sorted(((c, tune) for tune, family in families.items() for c in family), key=lambda pair: -len(pair[0]))
    settled: dict[int, list[tuple[Cluster, str]]] = {}
    for cluster, tune in filed:
        rivals = settled.setdefault(cluster.length, [])
        for home, other in rivals:
            if other != tune and _is_same(cluster, home, related=tune in names.aliases[other]):
                # A stray among many is a slip of the corpus, not another name.
                if len(cluster) * 4 >= sum(map(len, families[tune])):
                    names.aliases[other] |= {tune} if len(families[tune]) > 1 else {tune, *names.aliases[tune]}
                families[tune].remove(cluster)
                home.absorb(cluster.examples)
                break
        else:
            rivals.append((cluster, tune))


def _is_same(cluster: Cluster, home: Cluster, related: bool) -> bool:
    model = cluster.examples[0]
    if not home.phrased_like(model) or home.clashes(model):
        return False
    # Short or evenly lined tunes are often alike without being one.
    distinctive = cluster.length >= 44 and len({len(clause) for clause in cluster.clauses}) > 2
    beats = [at for clause in home.clauses for at in clause[1::2]]
    opposed = sum({home.usual(at), cluster.usual(at)} == {LEVEL, OBLIQUE} for at in beats)
    return related or (
        distinctive and opposed <= len(beats) // 15 and len(set(home.ends) ^ set(cluster.ends)) <= cluster.length // 30
    )


def _variant_row(tune: str, cluster: Cluster, family: list[Cluster], habits: Habits) -> str:
    counts = evidence(cluster, family)
    tones = pattern(cluster, counts, habits)
    sets = list(rhyme_sets(cluster))
    rhymed = {at for each in sets for at in each.required + each.usual}
    cells = (
        tune,
        str(cluster.length),
        str(len(cluster)),
        " ".join(str(len(clause)) for clause in cluster.clauses),
        " ".join(map(str, _optional_pauses(cluster))),
        tones,
        " ".join(map(_rhyme_cell, sets)),
        " ".join(map(_refrain_cell, refrains(cluster, rhymed))),
        " ".join(f"{','.join(map(str, places))}:{count}" for places, count in alternatives(cluster, tones)),
        " ".join(f"{count[LEVEL]}/{count[OBLIQUE]}" for count in counts),
    )
    return "\t".join(cells)


def _optional_pauses(cluster: Cluster) -> Iterator[int]:
    """Every pause but those that nearly all examples mark with a comma or a stop, and those of a stray example."""
    marked = Counter(at for example in cluster.examples for at in example.ends)
    firm = Counter(at for example in cluster.examples for at in example.ends if at not in example.light)
    return (at for at in sorted(marked) if firm[at] < 0.95 * len(cluster) and marked[at] * 50 >= len(cluster))


def _rhyme_cell(rhyme_set: RhymeSet) -> str:
    return ",".join(f"{at}{'?' * (at in rhyme_set.usual)}" for at in sorted(rhyme_set.required + rhyme_set.usual))


def _refrain_cell(refrain: Refrain) -> str:
    return f"{refrain.end},{refrain.source},{refrain.length}{'' if refrain.required else '?'}"
