"""The built-in tune book, derived from the Tang, Five Dynasties and Song corpus."""

from functools import cache, partial

from .._datafiles import rows
from .tune_book import Tune, TuneBook
from .variant import Alternative, Phrasing, Refrain, RhymeSet, Variant, mask


@cache
def builtin_book() -> TuneBook:
    tunes = []
    for row in rows("tunes.tsv"):
        name, lengths, aliases = row.split("\t")
        tunes.append(Tune(name, tuple(aliases.split()), frozenset(_numbers(lengths)), partial(_variants, name)))
    return TuneBook("内置词谱", tunes)


@cache
def phrasings(length: int) -> tuple[tuple[str, Phrasing], ...]:
    """Each tune that has a variant of this length, with its lines. Cheaper than reading the variants."""
    return tuple(
        (tune.name, _phrasing(*row.split("\t", 5)[3:5]))
        for tune in builtin_book().of_length(length)
        for row in _rows()[tune.name]
        if row.startswith(f"{tune.name}\t{length}\t")
    )


@cache
def _variants(name: str) -> tuple[Variant, ...]:
    return tuple(map(parse_variant, _rows()[name]))


def parse_variant(row: str) -> Variant:
    _name, _length, examples, lines, pauses, tones, rhymes, refrains, alternatives, evidence = row.split("\t")
    return Variant(
        tones,
        _phrasing(lines, pauses),
        tuple(map(_rhyme_set, rhymes.split())),
        tuple(map(_refrain, refrains.split())),
        tuple(map(_alternative, alternatives.split())),
        int(examples),
        evidence,
    )


def _phrasing(lines: str, pauses: str) -> Phrasing:
    return Phrasing.of(_numbers(lines), _numbers(pauses))


def _rhyme_set(text: str) -> RhymeSet:
    """`6,13,20?` rhymes at 6 and 13, and usually at 20."""
    places = text.split(",")
    return RhymeSet(tuple(int(p) for p in places if p[-1] != "?"), tuple(int(p[:-1]) for p in places if p[-1] == "?"))


def _refrain(text: str) -> Refrain:
    end, source, length = map(int, text.rstrip("?").split(","))
    return Refrain(end, source, length, required=text[-1] != "?")


def _alternative(text: str) -> Alternative:
    """`61,62:5` is five examples with the other tone at both 61 and 62."""
    places, examples = text.split(":")
    return Alternative(mask(map(int, places.split(","))), int(examples))


def _numbers(text: str) -> list[int]:
    return list(map(int, text.split()))


@cache
def _rows() -> dict[str, list[str]]:
    by_tune: dict[str, list[str]] = {}
    for row in rows("variants.tsv"):
        by_tune.setdefault(row[: row.index("\t")], []).append(row)
    return by_tune
