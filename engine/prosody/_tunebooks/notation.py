"""Read a tune's pattern as 词谱 books and websites print it: 中平中仄仄平平（韵）。"""

import re
from dataclasses import dataclass, field

from .._phonology.rhymes import EITHER, LEVEL, OBLIQUE
from .variant import Phrasing, Refrain, RhymeSet, Variant

_SYMBOLS = str.maketrans(
    dict.fromkeys("○〇－—-", LEVEL)
    | dict.fromkeys("●│｜|", OBLIQUE)
    | dict.fromkeys("⊙◎☉＋+通", EITHER)
    | {"△": "平韵", "▲": "仄韵", "韻": "韵", "葉": "叶", "協": "叶", "协": "叶", "疊": "叠", "換": "换", "讀": "读"}
)
_BRACKETED = r"[（(\[【〔]([^（()）\[\]【】〔〕]*)[）)\]】〕]"
_MARK = "[再三四]?换[平仄]?[韵叶]|叶[平仄]韵|叠[韵句]|[韵叶叠换句读豆]"
_TOKEN = f"(?P<tone>[平仄中])|{_BRACKETED}|{_MARK}|(?P<other>.)"
_SHORTEST, _LONGEST = 10, 300


class BadPattern(ValueError):
    """Its message tells the referee what is wrong."""


@dataclass
class _Draft:
    tones: str = ""
    ends: set[int] = field(default_factory=set)
    light: set[int] = field(default_factory=set)
    rhymes: dict[int, str] = field(default_factory=dict)
    """Each rhyming position, with the words that mark it."""

    def mark(self, words: str) -> None:
        last = len(self.tones) - 1
        if last < 0:
            return
        if any(word in words for word in "韵叶叠换"):
            self.rhymes[last] = self.rhymes.get(last, "") + words
            self.ends.add(last)
        elif words in ("读", "豆", "、"):
            self.light.add(last)
        else:
            self.ends.add(last)


def parse_pattern(text: str) -> Variant:
    draft = _Draft()
    for line in filter(_is_pattern, text.translate(_SYMBOLS).splitlines()):
        for token in re.finditer(_TOKEN, re.sub(r"可[平仄]可[平仄]|[（(][平仄][）)]", EITHER, line)):
            if token["tone"]:
                draft.tones += token["tone"]
            elif token["other"] and token["other"].isalnum():
                raise BadPattern(f"里面的「{token['other']}」不是格律符号")
            elif not token[0].isspace() or not _is_spaced_out(line):
                draft.mark(token[2] or token[0])
        draft.mark("句")
    if not _SHORTEST <= len(draft.tones) <= _LONGEST:
        raise BadPattern(f"数出了 {len(draft.tones)} 个字的平仄，不像一首完整的词")
    ends = sorted(draft.ends | draft.light)
    lengths = [end - before for before, end in zip([-1, *ends], ends, strict=False)]
    refrains = refrains_at([at for at, words in draft.rhymes.items() if "叠" in words], ends)
    return Variant(draft.tones, phrasing(lengths, draft.light - draft.ends), _rhyme_sets(draft), refrains)


def phrasing(lengths: list[int], light: set[int]) -> Phrasing:
    """A pattern typed without pauses lets the poem pause anywhere in it."""
    places, start = set(light), 0
    for length in lengths:
        if length > 9:
            places.update(range(start, start + length - 1))
        start += length
    return Phrasing.of(lengths, places)


def refrains_at(places: list[int], ends: list[int], required: bool = True) -> tuple[Refrain, ...]:
    """A line marked 叠 repeats the rhyme of the line before it."""
    return tuple(Refrain(at, ends[ends.index(at) - 1], 1, required) for at in places if at in ends[1:])


def _is_pattern(line: str) -> bool:
    """Websites print a model poem between the lines of the pattern, and a heading above them."""
    words = [glyph for glyph in re.sub(_BRACKETED, "", line) if glyph.isalnum()]
    return sum(glyph in "平仄中韵句读豆叶叠换" for glyph in words) * 3 >= len(words) * 2 > 0


def _is_spaced_out(line: str) -> bool:
    return not re.search("[平仄中]{2}", line)


def _rhyme_sets(draft: _Draft) -> tuple[RhymeSet, ...]:
    """换 starts a new rhyme and 叶 keeps an earlier one. So does a plain 韵, unless it opens a run in a new tone."""
    sets: list[list[int]] = []
    places = sorted(draft.rhymes)
    for number, at in enumerate(places):
        words, tone = draft.rhymes[at], draft.tones[at]
        alike = next((each for each in reversed(sets) if any(draft.tones[other] == tone for other in each)), None)
        before, after = (draft.tones[places[n]] if 0 <= n < len(places) else "" for n in (number - 1, number + 1))
        continues = before == tone or after != tone or "叶" in draft.rhymes[places[number - 1]]
        if sets and ("叶" in words or "叠" in words):
            (alike or sets[-1]).append(at)
        elif alike and "换" not in words and continues:
            alike.append(at)
        else:
            sets.append([at])
    return tuple(RhymeSet(tuple(each)) for each in sets)
