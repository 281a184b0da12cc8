"""Sort the corpus's 词 into the variants of their tunes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from fengyun.engine.prosody._datafiles import simplified
from fengyun.engine.prosody._parsing.pieces import han
from fengyun.engine.prosody._phonology.characters import character
from fengyun.engine.prosody._phonology.rhymes import EITHER, LEVEL, OBLIQUE

from .corpus import Work
from .tune_names import Names

_LONGEST_CLAUSE, _SHORTEST_POEM, _LONGEST_POEM = 10, 16, 240


@dataclass(frozen=True)
class Example:
    text: str
    ends: tuple[int, ...]
    """The last position of each clause."""
    light: frozenset[int]
    """The clauses that end in 、."""
    rhymed: frozenset[int] | None
    """The rhymes, where the edition marks them."""

    @cached_property
    def tones(self) -> str:
        return "".join(map(_usual_tone, self.text))


def _usual_tone(glyph: str) -> str:
    """A two-tone character is evidence only when one of its readings is rare."""
    entry = character(glyph)
    if entry.tone in (LEVEL, OBLIQUE):
        return entry.tone
    return OBLIQUE if entry.rarely(LEVEL) else LEVEL if entry.rarely(OBLIQUE) else EITHER


@dataclass(eq=False)
class Cluster:
    """The examples of one variant. The first has its commonest phrasing."""

    examples: list[Example]
    counts: list[Counter[str]] = field(init=False)

    def __post_init__(self) -> None:
        self.counts = [Counter(tones) for tones in zip(*(example.tones for example in self.examples), strict=True)]

    def __len__(self) -> int:
        return len(self.examples)

    @property
    def ends(self) -> tuple[int, ...]:
        return self.examples[0].ends

    @property
    def length(self) -> int:
        return len(self.counts)

    @property
    def clauses(self) -> list[range]:
        return [range(before + 1, end + 1) for before, end in zip((-1, *self.ends), self.ends, strict=False)]

    def usual(self, at: int) -> str:
        level, oblique = self.counts[at][LEVEL], self.counts[at][OBLIQUE]
        return EITHER if level == oblique else LEVEL if level > oblique else OBLIQUE

    def absorb(self, examples: Iterable[Example]) -> None:
        for example in examples:
            self.examples.append(example)
            for count, tone in zip(self.counts, example.tones, strict=True):
                count[tone] += 1

    def phrased_like(self, example: Example) -> bool:
        moved = (set(self.ends) ^ set(example.ends)) - example.light - self.examples[0].light
        return self.length == len(example.text) and len(moved) <= self.length // 18

    def clashes(self, example: Example) -> int:
        """How many lines that both have end in opposite tones."""
        shared = set(self.ends) & set(example.ends) - example.light - self.examples[0].light
        return sum({self.usual(at), example.tones[at]} == {LEVEL, OBLIQUE} for at in shared)


def examples_by_tune(works: Iterable[Work], names: Names) -> dict[str, list[Example]]:
    found = defaultdict(list)
    seen = set()
    for work in works:
        tune, example = names.tune_of(work.title), _example(work)
        # 花间集 and 全唐诗 overlap, with small differences of wording.
        if tune and example and (key := (len(example.text), simplified(example.text[:8]))) not in seen:
            seen.add(key)
            found[tune].append(example)
    return dict(found)


def _example(work: Work) -> Example | None:
    clauses = re.findall(r"([^，。、？！；：]+)([，。、？！；：]*)", re.sub(r"[\[\]“”‘’「」\s]", "", work.text))
    text = "".join(words for words, _ in clauses)
    if han(text) != text or not _SHORTEST_POEM <= len(text) <= _LONGEST_POEM:
        return None
    if any(len(words) > _LONGEST_CLAUSE for words, _ in clauses):
        return None
    marks = dict(zip((end - 1 for end in accumulate(len(w) for w, _ in clauses)), (m for _, m in clauses), strict=True))
    rhymed = frozenset(at for at, mark in marks.items() if mark == "。") if work.stops_mark_rhymes else None
    return Example(text, tuple(marks), frozenset(at for at, mark in marks.items() if mark == "、"), rhymed)


def clusters_of(examples: list[Example]) -> list[Cluster]:
    """Group by phrasing and by the tones that end the lines, then fold in the stray poems that break a line's rule."""
    popularity = Counter(example.ends for example in examples)
    clusters: list[Cluster] = []
    for example in sorted(examples, key=lambda e: (-popularity[e.ends], e.ends, e.text)):
        homes = (cluster for cluster in clusters if cluster.phrased_like(example) and not cluster.clashes(example))
        if home := max(homes, key=len, default=None):
            home.absorb([example])
        else:
            clusters.append(Cluster([example]))
    kept: list[Cluster] = []
    for cluster in sorted(clusters, key=len, reverse=True):
        if home := next((larger for larger in kept if _strays_from(cluster, larger)), None):
            home.absorb(cluster.examples)
        else:
            kept.append(cluster)
    return kept


def _strays_from(cluster: Cluster, larger: Cluster) -> bool:
    model = cluster.examples[0]
    few = len(cluster) * 25 <= len(larger) or (len(cluster) == 1 and len(larger) >= 10)
    return larger.phrased_like(model) and larger.clashes(model) <= (1 if few else 0)


def sound(clusters: list[Cluster]) -> Iterator[Cluster]:
    """Leave out the shapes that are only damage: the corpus drops rare characters, and has fragments."""
    total = sum(map(len, clusters))
    common = [cluster for cluster in clusters if len(cluster) > max(2, total / 50)]
    shortest = min((cluster.length for cluster in common), default=0)
    for cluster in clusters:
        # Only the Song collection drops characters, but any may have a slip.
        song = all(example.rhymed is not None for example in cluster.examples)
        sources = (other for other in clusters if len(other) >= len(cluster) * (1 if song else 15))
        damaged = any(_is_cut_from(cluster, other) for other in sources)
        fragment = cluster not in common and cluster.length < max(24, 0.8 * shortest) and (song or total >= 200)
        if not (damaged or fragment or (song and len(cluster) == 1 and total >= 200)):
            yield cluster


def _is_cut_from(cluster: Cluster, whole: Cluster) -> bool:
    short, full = [len(clause) for clause in cluster.clauses], [len(clause) for clause in whole.clauses]
    lost = whole.length - cluster.length
    if lost <= 0 or (len(cluster) > 1 and len(cluster) * 12 > len(whole)) or len(cluster) > 5:
        return False
    if len(short) == len(full):
        return lost <= 4 and all(a <= b for a, b in zip(short, full, strict=True)) and len(whole) > 1
    return len(cluster) == 1 and len(whole) >= 10 and lost <= 2
