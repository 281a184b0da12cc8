"""Names as people type them: matching, splitting, suggestions and a neutral order."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cache, cached_property, lru_cache
from typing import Any

from ..prosody._datafiles import simplified as respelt

_LONGEST_SUGGESTED = 40
_MOST_SUGGESTIONS = 3
_MOST_COMPARED = 20  # spellings, for one unknown name
# Tried in this order, each only on what is still no name, because a name may itself hold a comma, a space or a 和.
_SEPARATORS = (r"[、\n]", r"[，,；;/／|｜]", r"[+＋&＆。()（）]", r"\s+|(?=[@＠])", r"[和与與及跟]")
_SURE_SEPARATORS = 3  # the others divide a text only into known names
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"  # letters by category, but blank on the screen


def visible(text: str) -> str:
    """Drop white space and the characters that cannot be seen."""
    return "".join(
        char
        for char in text
        if not char.isspace()
        and char not in _FILLERS
        and not "\ufe00" <= char <= "\ufe0f"
        and unicodedata.category(char) not in ("Cf", "Cc", "Cs")
    )


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def simplified(text: str) -> str:
    """Simplified text, the usual case, does not load the converter, even if it has a dash or a rare character."""
    common = text.encode("gb2312", "ignore").decode("gb2312")
    rare = "".join(filter(str.isalpha, set(text) - set(common)))
    if rare and respelt(rare) != rare:
        return str(_converter().convert(text.encode("utf-8", "ignore").decode().replace("\0", "")))
    return text.replace("後", "后").replace("於", "于")  # traditional, though GB 2312 has them


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """The form in which two spellings of one name are equal: no spaces or @, one width, case and script."""
    return simplified(visible(unicodedata.normalize("NFKC", text))).casefold().lstrip("@")


def in_name_order(names: Iterable[str]) -> tuple[str, ...]:
    """Sort by the names alone, because the roster's order may betray roles.

    GB 18030 lists the common characters by pinyin, which spares every run the import of pypinyin.
    """
    return tuple(sorted(names, key=lambda name: name.encode("gb18030", "replace")))


class NameBook:
    """Finds what a typed name stands for. A name spelt exactly as its owner's beats every looser match."""

    def __init__(self, names: Iterable[str], aliases: Iterable[tuple[str, str]] = ()) -> None:
        """`aliases` are pairs of (other spelling, name)."""
        self.names = tuple(dict.fromkeys(names))
        self._exact = frozenset(self.names)
        self._owners: dict[str, dict[str, None]] = {}
        self._suggested: dict[str, tuple[str, ...]] = {}
        for spelling, name in (*((name, name) for name in self.names), *aliases):
            if key := fold(spelling):
                self._owners.setdefault(key, {})[name] = None
        self._lengths = sorted({len(key) for key in self._owners}, reverse=True)

    def match(self, typed: str) -> tuple[str, ...]:
        """Every name that fits: none if it is unknown, several if it is ambiguous."""
        return (typed,) if typed in self._exact else tuple(self._owners.get(fold(typed), ()))

    def scan(self, folded: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """The start, end and owners of each name in a folded text, left to right and longest first."""
        start = 0
        while start < len(folded):
            key = next((key for n in self._lengths if (key := folded[start : start + n]) in self._owners), "")
            if key:
                yield start, start + len(key), tuple(self._owners[key])
            start += len(key) or 1

    def split(self, typed: str, level: int = 0) -> list[str]:
        """The names in a cell. What will not split into known ones stays whole, to be reported as typed."""
        if not typed or self.match(typed):
            return [typed] if typed else []
        if self.match(bare := re.sub(r"^\s*(投票?|票|\d[.．])[:：\s]*", "", typed)):
            return [bare]
        if level == len(_SEPARATORS):
            return [typed]
        pieces = (piece.strip() for piece in re.split(_SEPARATORS[level], typed))
        parts = [part for piece in pieces if visible(piece) for part in self.split(piece, level + 1)]
        if parts and (level < _SURE_SEPARATORS or all(map(self.match, parts))):
            return parts
        return self.split(typed, level + 1)

    def also_several(self, typed: str) -> list[str]:
        """The players that one name also stands for if its spaces divide it: 清风 明月, where 清风明月 plays too."""
        words, whole = typed.split(), self.match(typed)
        if len(words) < 2 or not whole:
            return []
        halves = (["".join(words[:n]), "".join(words[n:])] for n in range(1, len(words)))
        for parts in (words, *halves):
            matches = [self.match(part) for part in parts]
            if all(matches) and set(matches) != {whole}:
                return [owners[0] for owners in matches]
        return []

    def suggest(self, typed: str) -> tuple[str, ...]:
        """The names closest to a misspelt one, by sound, initials or shape."""
        key = fold(typed)
        if not key or len(key) > _LONGEST_SUGGESTED:
            return ()
        if key not in self._suggested:
            shared = Counter(spelling for trait in _traits(key) for spelling in self._by_trait.get(trait, ()))
            scored = sorted((-_likeness(key, spelling), spelling) for spelling, _ in shared.most_common(_MOST_COMPARED))
            close = (name for score, spelling in scored if -score >= 0.5 for name in self._owners[spelling])
            self._suggested[key] = tuple(dict.fromkeys(close))[:_MOST_SUGGESTIONS]
        return self._suggested[key]

    @cached_property
    def _by_trait(self) -> dict[str, list[str]]:
        """Only spellings that share a trait with a name can be like it, so the others are never compared."""
        index = defaultdict(list)
        for spelling in sorted(self._owners, key=lambda spelling: (len(spelling), spelling)):
            for trait in _traits(spelling):
                index[trait].append(spelling)
        return index


# Characters that are mistaken for one another by eye, though they sound unlike.
_LOOK_ALIKES = (
    "己已巳 戊戌戍戎 未末 土士 日曰 人入八 千干于 天夭 王玉主 大太犬 刀刁力 鸟乌 兔免 侯候 茶荼 汨汩 暧暖 "
    "壬王任 辛幸 甲申由 子孑 风凤 雨两 影景 竹竺 鹤鹳 柳抑 渠梁粱 樵憔 叟嫂 钓钩 浣院 陌佰 蕉焦 翠萃 归旧 l1i o0"
)
_SHAPE = {char: group[0] for group in reversed(_LOOK_ALIKES.split()) for char in group}


@lru_cache(maxsize=4096)
def _syllables(text: str) -> tuple[str, ...]:
    from pypinyin import lazy_pinyin

    # Many speakers merge zh/z, ch/c, sh/s and -ng/-n.
    return tuple(s[0] + s[1:].removeprefix("h").replace("ng", "n") for s in lazy_pinyin(text) if s)


def _shapes(text: str) -> list[str]:
    return [_SHAPE.get(char, char) for char in text]


def _in_letters(text: str) -> tuple[str, str]:
    """The text as it is typed without an input method: by its initials, and in full."""
    if text.isascii():
        return text, text.replace("h", "").replace("ng", "n")
    sound = _syllables(text)
    return "".join(syllable[0] for syllable in sound), "".join(sound).replace("h", "")


def _traits(text: str) -> Iterable[str]:
    return dict.fromkeys([*_in_letters(text), *_syllables(text), *_shapes(text)])


def _likeness(typed: str, name: str) -> float:
    if typed.isascii() and not name.isascii():
        return float(any(one == other for one, other in zip(_in_letters(typed), _in_letters(name), strict=True)))
    by_sound = SequenceMatcher(None, _syllables(typed), _syllables(name)).ratio()
    by_shape = SequenceMatcher(None, _shapes(typed), _shapes(name)).ratio()
    return max(by_sound, by_shape) + min(by_sound, by_shape) / 10
