"""Find the form that a stretch of verse is in, and judge it by that form."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from .._datafiles import simplified
from .._parsing.shapes import LONGEST_SLIP, Shape, names_shi_form, title_words
from .._phonology.characters import tones_of
from .._phonology.rhymes import LEVEL
from .._poem import Doubt, Kind, Poem
from .._standard import Standard
from .._tunebooks.builtin import builtin_book
from .._tunebooks.tune_book import Tune, TuneBook
from .._tunebooks.variant import USUALLY_LEVEL, Variant, positions
from .ci import Candidate, Lyric, judge_ci
from .shi import judge_shi

_LONGEST_POEM = 1400
_WELL_KNOWN = 30
"""A tune with so many examples is not named in a title by chance."""


class Heading(NamedTuple):
    """What a poem's title says of its form."""

    tunes: tuple[str, ...] = ()
    """The tune names in it, as the author wrote them. There may be several, since code names are tune names too."""
    shi: bool = False


def heading_of(titles: Sequence[str], standard: Standard) -> Heading:
    """Any word that some book knows as a tune may be one. In 秋思（鹧鸪天）, the verse tells which."""
    books = _books(standard)
    words = dict.fromkeys(word for title in titles[-4:] for word in title_words(title)[:4])
    tunes = tuple(word for word in words if any(book.named(word) for book in books))
    if not any(map(names_shi_form, titles)):
        return Heading(tunes)
    # 浣溪沙·和友人七律 only speaks of a 诗.
    opens_with_tune = bool(tunes) and titles[0].startswith(tunes[0]) and _is_well_known(tunes[0])
    return Heading(tunes) if opens_with_tune else Heading(shi=True)


def lengths_of(name: str, standard: Standard) -> list[int]:
    return sorted({len(variant.tones) for variant in _variants_of(name, standard)})


def judge(text: str, shape: Shape, start: int, heading: Heading, standard: Standard) -> Poem:
    if len(text) > _LONGEST_POEM:
        return _unjudged(text, shape, start, "不像诗词")
    if heading.tunes:
        return _as_titled(Lyric(text, shape), start, heading.tunes, standard)
    shi = _as_shi(text, shape, start, standard)
    if shi and (heading.shi or not (shi.faults or any(doubt.kind == Kind.FORM for doubt in shi.doubts))):
        return shi
    ci = None if heading.shi or shape.nearly_shi() else _as_any_tune(Lyric(text, shape), start, standard, rival=shi)
    return ci or shi or _unjudged(text, shape, start, _why_no_form(shape))


def _as_shi(text: str, shape: Shape, start: int, standard: Standard) -> Poem | None:
    poems = [judge_shi(text, start, width, standard) for width in shape.shi_widths() if len(text) != 6 * width]
    poem = min(poems, key=lambda poem: len(poem.faults), default=None)
    # Without punctuation, only the metre can show that a text is verse at all.
    return None if poem and shape.run_on and len(poem.faults) > 1 + len(text) // 10 else poem


def _as_titled(lyric: Lyric, start: int, names: Sequence[str], standard: Standard) -> Poem:
    shape = lyric.shape
    poems = (_by_first_book(lyric, start, name, standard) for name in names)
    best = min(filter(None, poems), key=_severity, default=None)
    run_over = best and any(doubt.kind == Kind.PHRASING for doubt in best.doubts)
    if best and not (best.faults or run_over):
        return best
    shi = _as_shi(lyric.text, shape, start, standard)
    # A faultless 诗 is not blamed for its title: any 七绝 may be called 杨柳枝.
    if best and not (shi and _severity(shi) < _severity(best) and (run_over or not shi.faults)):
        return best
    # 秋思 and 花心动 are tunes, but more often a subject or the author's code name.
    meant = [name for name in names if _is_well_known(name)]
    gap, name = min((_length_gap(name, shape.length, standard), name) for name in meant or names)
    if shi and (len(shi.faults) <= 2 or not meant) and (best or gap > 2 or not _has_even_lines(name, standard)):
        if not meant:
            return shi
        doubt = Doubt(start, Kind.FORM, f"题目里的“{meant[0]}”是词牌名，但正文不合这个词牌，按{shi.form}判")
        return replace(shi, doubts=(doubt, *shi.doubts))
    other = _as_any_tune(lyric, start, standard, rival=None)
    if other and not meant and gap > LONGEST_SLIP:
        return other
    reason = _why_not(name, shape.length, standard)
    return _unjudged(lyric.text, shape, start, reason + (f"，字句倒像《{other.form}》" if other else ""))


def _length_gap(name: str, length: int, standard: Standard) -> int:
    return min((abs(known - length) for known in lengths_of(name, standard)), default=_LONGEST_POEM)


def _is_well_known(name: str) -> bool:
    own = (tune for tune in builtin_book().named(name) if tune.name == simplified(name))
    return sum(variant.examples for tune in own for variant in tune.variants()) >= _WELL_KNOWN


def _has_even_lines(name: str, standard: Standard) -> bool:
    """It has nearly the lines of a 诗, so that a 诗 under its name may be the tune with a slip in it."""
    sizes = ([line.bit_count() for line in variant.phrasing.lines] for variant in _variants_of(name, standard))
    return any(max(lines.count(5), lines.count(7)) >= len(lines) - 2 for lines in sizes)


def _why_not(name: str, length: int, standard: Standard) -> str:
    lengths = lengths_of(name, standard)
    if not lengths:
        return f"词谱里没有《{name}》的格律"
    variants = _variants_of(name, standard)
    if all(variant.thin for variant in variants):
        known = "、".join(map(str, lengths))
        return f"《{name}》在内置词谱里只有个别例作（{known}字），原文可能有脱误，不能据此判这首{length}字的词"
    if length in lengths:
        return f"句读与《{name}》的各体都不合"
    near = sorted(sorted(lengths, key=lambda other: abs(other - length))[:4])
    known = "、".join(map(str, near)) + ("字等体" if len(lengths) > len(near) else "字体")
    return f"词谱里的《{name}》有{known}，这首是{length}字"


def _variants_of(name: str, standard: Standard) -> list[Variant]:
    return [variant for _, tunes in _entries(name, standard) for tune in tunes for variant in tune.variants()]


def _noting_rarity(poem: Poem, candidate: Candidate) -> Poem:
    """A poem that fits only a freak variant has more likely lost or gained a character."""
    examples = candidate.variant.examples
    if not candidate.variant.thin:
        return poem
    variants = builtin_book().named(candidate.tune)[0].variants()
    if variants[0].examples < 10 * examples or any(v.examples > 2 and len(v.tones) == len(poem.text) for v in variants):
        return poem
    reason = f"这是少见的别体，前人只有{examples}首；通常是{len(variants[0].tones)}字，请核对有无脱字衍字"
    return replace(poem, doubts=(Doubt(poem.start, Kind.FORM, reason), *poem.doubts))


def _by_first_book(lyric: Lyric, start: int, name: str, standard: Standard) -> Poem | None:
    """The first book that has the tune in the poem's shape decides. Of books that rank alike, the most lenient does."""
    for _, equals in groupby(_entries(name, standard), key=lambda entry: entry[0].shelf):
        nearest = (lyric.nearest(_fitting(lyric.shape, book, tunes, titled=True)) for book, tunes in equals)
        poems = [_noting_rarity(judge_ci(lyric, start, found[0]), found[0]) for found in nearest if found]
        if poems:
            return min(poems, key=_severity)
    return None


def _severity(poem: Poem) -> tuple[int, int]:
    return len(poem.faults), sum(doubt.kind != Kind.TWO_TONES for doubt in poem.doubts)


def _entries(name: str, standard: Standard) -> Iterator[tuple[TuneBook, list[Tune]]]:
    """Each book's tunes of a name. The built-in aliases serve every book, so a typed 念奴娇 also judges 百字令."""
    same = [other for tune in builtin_book().named(name) for other in (tune.name, *tune.aliases)]
    for book in standard.books:
        own = book.named(name)
        aliased = [tune for other in same for tune in book.named(other) if tune.name == other]
        yield book, list(dict.fromkeys(own + aliased))
    yield builtin_book(), builtin_book().named(name)


def _as_any_tune(lyric: Lyric, start: int, standard: Standard, rival: Poem | None) -> Poem | None:
    """Name the tune from the text alone, if one suits it far better than chance would."""
    shape = lyric.shape
    farthest = 2 if rival else 1.5 + shape.length / 20
    found = []
    for book in _books(standard):
        fitting = _fitting(shape, book, book.of_length(shape.length), titled=False)
        candidates = (each for each in fitting if lyric.may_be_within(each.variant, farthest))
        if nearest := lyric.nearest(c for c in candidates if not (rival and _is_shi_in_disguise(c))):
            found.append(nearest)
    if not found:
        return None
    candidate, distance = min(found, key=lambda pair: pair[1])
    if distance > farthest:
        return None
    by_own_books = _by_first_book(lyric, start, candidate.tune, standard) if standard.books else None
    poem = by_own_books or _noting_rarity(judge_ci(lyric, start, candidate), candidate)
    if rival and len(poem.faults) > len(rival.faults):
        return None
    return replace(poem, remark=f"词牌是按字句认出的；{poem.remark}")


def _is_shi_in_disguise(candidate: Candidate) -> bool:
    """瑞鹧鸪 has the lines of a 七律. An untitled 七律 must not escape 平水韵 by passing for it."""
    variant = candidate.variant
    lines = len(variant.phrasing.ends)
    return lines == 4 or (lines != 6 and len(variant.rhymes) == 1 and variant.tones[-1] in (LEVEL, USUALLY_LEVEL))


def _fitting(shape: Shape, book: TuneBook, tunes: Sequence[Tune], titled: bool) -> Iterator[Candidate]:
    tolerance = shape.tolerance(titled)
    for tune in tunes:
        for variant in tune.variants():
            if variant.phrasing.length == shape.length and shape.misfit(variant.phrasing) <= tolerance:
                yield Candidate(book.title, tune.name, variant)


def _why_no_form(shape: Shape) -> str:
    sizes = shape.line_lengths()
    width = max((5, 7), key=sizes.count)
    odd = [(number, size) for number, size in enumerate(sizes, 1) if size != width]
    if len(sizes) >= 3 and not odd:
        return f"{width}字一句，共{len(sizes)}句，不是绝句、律诗或排律的句数"
    if len(sizes) >= 4 and len(odd) <= len(sizes) // 4:
        return f"像{width}字一句的诗，但" + "，".join(f"第{number}句有{size}字" for number, size in odd[:3])
    return "不是五言、七言近体诗，也对不上词谱里的词牌"


def _unjudged(text: str, shape: Shape, start: int, reason: str) -> Poem:
    ends = positions(shape.line_ends)
    return Poem("", start, text, tones_of(text, shape.breaks), tuple(start + at for at in ends), remark=reason)


def _books(standard: Standard) -> tuple[TuneBook, ...]:
    return (*standard.books, builtin_book())
