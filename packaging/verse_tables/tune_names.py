"""The names of tunes: the corpus writes 别名・正名, and aliases.txt fills its gaps."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from fengyun.engine.prosody._datafiles import simplified

from .spellings import notes

# Titles that name a suite, a kind of lyric or nothing, and names that lost a character.
_NOT_TUNES = {
    "失调名",
    "句",
    "乐语",
    "自度曲",
    "法曲",
    "薄媚",
    "花舞",
    "剑舞",
    "采莲舞",
    "渔夫舞",
    "太清舞",
    "柘枝舞",
    "西湖念语",
}


class Names:
    def __init__(self, titles: Iterable[str]) -> None:
        self.aliases: defaultdict[str, set[str]] = defaultdict(set)
        listed = notes("aliases.txt")
        self._meaning = {tune: tune for tune, *_ in listed}
        for tune, *others in listed:
            self.aliases[tune].update(other for other in others if len(other) > 1)
            self._meaning = dict.fromkeys(others, tune) | self._meaning
        counts = Counter(map(simplified, titles))
        for title, count in sorted(counts.items()):
            alias, _, tune = title.partition("・")
            if tune and tune not in _NOT_TUNES and alias not in self._meaning:
                tune = self._meaning.get(tune, tune)
                # A name used once, such as 贺铸's 行路难, is more often an ordinary title.
                if alias.isalpha() and len(alias) > 1 and (count > 1 or len(set(alias) & set(tune)) > 1):
                    self.aliases[tune].add(alias)

    def tune_of(self, title: str) -> str:
        """The tune that a corpus title is filed under, or nothing."""
        written, _, tune = simplified(title).partition("・")
        # The list outranks the corpus's own note, except that the note can choose among a name's several tunes.
        chosen = self._meaning.get(written, written) != written and written in self.aliases.get(tune, ())
        name = tune if chosen or (tune and tune != "自度曲" and written not in self._meaning) else written
        name = self._meaning.get(name, name)
        return name if name.isalpha() and len(name) > 1 and name not in _NOT_TUNES else ""
