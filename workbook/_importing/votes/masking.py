"""A post with each player's name replaced by one character, so that no pattern looks inside a name like 不归人."""

import re
import unicodedata
from itertools import accumulate

from ....engine._model.names import NameBook, fold, visible
from ..._sheets.table import excerpt

NAME = "[\ue000-\uf8ff]"  # the private-use characters, which stand for the names
_FIRST_MARK = 0xE000
_MARKUP = r"\[/?(?:b|i|u|color|size|font|align)(?:=[^\]]{0,40})?\]|\{:\w+:\}"


class Masked:
    """`text` is folded as names are, but keeps its lines and one space between words."""

    def __init__(self, typed: str, roster: NameBook) -> None:
        self.names: dict[str, str] = {}  # mark -> 马甲, or the name as typed if it fits several
        self._roster = roster
        self._lines: list[tuple[str, str]] = []  # each folded, and as typed with the same length
        typed = re.sub("[①-⑨]", r" \g<0>.", re.sub(f"{_MARKUP}|{NAME}", " ", typed))
        self.text = "\n".join(self._mask(unicodedata.normalize("NFKC", line)) for line in typed.split("\n"))

    def typed(self, word: str) -> str:
        """A word of `text` in its writer's own script and case."""
        found = ((shown, folded.find(word)) for folded, shown in self._lines)
        return next((shown[at : at + len(word)] for shown, at in found if at >= 0), word)

    def quote(self, part: str) -> str:
        words = "".join(self.names.get(char, char) for char in part)
        return f"「{excerpt(words.strip(',。;! ').replace(',', '，').replace('?', '？'))}」"

    def _mask(self, line: str) -> str:
        typed = [visible(word).lstrip("@") for word in line.split()]
        words = [fold(word) for word in typed]
        folded, gaps = "".join(words), set(accumulate(map(len, words)))
        shown = "".join(raw if len(raw) == len(word) else word for raw, word in zip(typed, words, strict=True))
        self._lines.append((folded, shown))
        chars = list(folded)
        for start, end, owners in self._roster.scan(folded):
            edges = (folded[max(edge - 1, 0) : edge + 1] for edge in (start, end) if edge not in gaps)
            if not any(re.fullmatch("[a-z0-9]{2}", edge) for edge in edges):  # Ann is not in Anna
                mark = chr(_FIRST_MARK + len(self.names))
                spaced = "".join(shown[n] + " " * (n + 1 in gaps) for n in range(start, end)).strip()
                is_certain = len(owners) == 1 and not self._roster.also_several(spaced)
                self.names[mark] = owners[0] if is_certain else spaced
                chars[start:end] = [mark, *[""] * (end - start - 1)]
                gaps -= set(range(start + 1, end))
        return "".join(char + " " * (n in gaps) for n, char in enumerate(chars, 1)).strip()
