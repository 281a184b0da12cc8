"""Judge a 近体诗 by 平水韵, against the reading of the whole poem that has the fewest faults."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from .._parsing.shapes import even_lines
from .._phonology.characters import UNKNOWN, character, reading_doubt, tones_of
from .._phonology.rhymes import EITHER, LEVEL, OBLIQUE, neighbours, rhyme_name
from .._poem import Doubt, Fault, Kind, Poem
from .._standard import Standard

SHI_BOOK = "平水韵"
_OTHER = {LEVEL: OBLIQUE, OBLIQUE: LEVEL}
# Ties go to a wrong character before a wrong line, and to the plain pattern before a licence.
_FAULT, _WRONG_LINE, _TOLERATED, _LICENCE = 1000, 1010, 20, 1


@dataclass(frozen=True, slots=True)
class _Scansion:
    """One way to read a line."""

    pattern: str
    cost: int
    slips: tuple[tuple[int, Kind], ...] = ()
    """Where it breaks a rule, whether or not the standard counts that rule."""
    licence: str = ""


@dataclass(frozen=True, slots=True)
class _Couplet:
    key: str
    """The tone that the upper line's second character should have. The lower line's is the opposite."""
    stray: int | None
    """The line, 0 or 1, that follows the other line's pattern instead of opposing it (失对)."""
    lines: tuple[_Scansion, _Scansion]
    cost: int


def judge_shi(text: str, start: int, width: int, standard: Standard) -> Poem:
    tones = tones_of(text, even_lines(width, len(text) // width).breaks)
    ends = tones[2 * width - 1 :: 2 * width]
    # 近体 rhymes in 平. A poem that plainly rhymes in 仄 is held to the same lines, the other way round.
    rhyme_tone = OBLIQUE if ends.count(OBLIQUE) > ends.count(LEVEL) + ends.count(EITHER) else LEVEL
    marks = _Marks(text, start, standard)
    rhyme = _choose_rhyme(text, width, rhyme_tone)
    first = character(text[width - 1])
    may_rhyme = first.rhyme_unknown(rhyme_tone) or not neighbours(rhyme).isdisjoint(first.rhymes(rhyme_tone))
    couplets = _best_reading(tones, width, rhyme_tone, may_rhyme, standard)
    lines = [line for couplet in couplets for line in couplet.lines]
    pattern = "".join(line.pattern for line in lines)
    rhymed = [at for at in range(width - 1, len(text), width) if pattern[at] == rhyme_tone]
    marks.rhymes(rhymed, rhyme, rhyme_tone, width)
    marks.lines(couplets, width)
    marks.readings(tones, pattern)
    if rhyme_tone == OBLIQUE:
        marks.doubts.append(Doubt(start + rhymed[-1], Kind.FORM, "押仄声韵；近体诗通常押平声韵，是否接受由哨子定"))
    licences = (f"第{number}句{line.licence}" for number, line in enumerate(lines, 1) if line.licence)
    return Poem(
        form=_form(width, len(text) // width),
        start=start,
        text=text,
        tones=tones,
        line_ends=tuple(range(start + width - 1, start + len(text), width)),
        book=SHI_BOOK,
        pattern=pattern,
        rhymes=tuple((start + at, rhyme_name(rhyme)) for at in rhymed),
        faults=tuple(sorted(marks.faults.values(), key=lambda fault: fault.index)),
        doubts=tuple(sorted(marks.doubts, key=lambda doubt: doubt.index)),
        remark="；".join(licences),
    )


def _form(width: int, lines: int) -> str:
    size = "五" if width == 5 else "七"
    return size + {4: "绝", 8: "律"}.get(lines, "言排律")


def _choose_rhyme(text: str, width: int, tone: str) -> str:
    """The rhyme that most even lines share. The first line breaks a tie, and after it the earliest rhyme."""
    votes = Counter(
        rhyme for glyph in text[2 * width - 1 :: 2 * width] for rhyme in dict.fromkeys(character(glyph).rhymes(tone))
    )
    first = character(text[width - 1]).rhymes(tone)
    fallback = first[0] if first else "东" if tone == LEVEL else "董"
    return max(votes, key=lambda r: (votes[r], not neighbours(r).isdisjoint(first), r in first), default=fallback)


def _best_reading(tones: str, width: int, rhyme_tone: str, may_rhyme: bool, standard: Standard) -> list[_Couplet]:
    """Each couplet may restart the pattern at the price of one 失粘, so that it is not paid again in later lines."""
    link_cost = _WRONG_LINE if standard.broken_link else _TOLERATED * 10
    paths: list[tuple[int, list[_Couplet]]] = []
    for at in range(0, len(tones), 2 * width):
        upper, lower = tones[at : at + width], tones[at + width : at + 2 * width]
        endings = _endings(upper[-1], rhyme_tone, may_rhyme) if at == 0 else ((_OTHER[rhyme_tone], 0),)
        steps = []
        for couplet in _couplets(upper, lower, endings, rhyme_tone, standard.three_oblique):
            costs = [(cost + link_cost * _unlinked(path[-1], couplet), path) for cost, path in paths] or [(0, [])]
            cost, path = min(costs, key=lambda step: step[0])
            steps.append((cost + couplet.cost, [*path, couplet]))
        paths = steps
    return min(paths, key=lambda step: step[0])[1]


def _endings(last: str, rhyme_tone: str, may_rhyme: bool) -> tuple[tuple[str, int], ...]:
    """The first line may rhyme or not. To read it as rhyming when it does not costs one 出韵."""
    unrhymed = (_OTHER[rhyme_tone], 0)
    if last == _OTHER[rhyme_tone]:
        return unrhymed, (rhyme_tone, _LICENCE)
    # The first of equals wins, so a two-tone character that can rhyme is read as a rhyme.
    return ((rhyme_tone, 0), unrhymed) if may_rhyme else (unrhymed, (rhyme_tone, _FAULT - _LICENCE))


def _unlinked(before: _Couplet, after: _Couplet) -> bool:
    return before.key == after.key


@lru_cache(maxsize=8192)
def _couplets(
    upper: str, lower: str, endings: tuple[tuple[str, int], ...], rhyme_tone: str, three_oblique: bool
) -> list[_Couplet]:
    """The best reading of a couplet for each key. `endings` are the upper line's possible last tones, with costs."""
    found = []
    for key in (LEVEL, OBLIQUE):
        options = []
        for (end, toll), stray in product(endings, (None, 1, 0)):
            keys = (_OTHER[key] if stray == 0 else key, key if stray == 1 else _OTHER[key])
            readings = [(_read(upper, keys[0], end, three_oblique), _read(lower, keys[1], rhyme_tone, three_oblique))]
            if rhyme_tone == LEVEL and (rescued := _rescue(upper, lower, keys, end)):
                readings.append(rescued)
            toll += _WRONG_LINE * (stray is not None)
            options += [_Couplet(key, stray, lines, toll + lines[0].cost + lines[1].cost) for lines in readings]
        found.append(min(options, key=lambda couplet: couplet.cost))
    return found


def _rescue(upper: str, lower: str, keys: tuple[str, ...], end: str) -> tuple[_Scansion, _Scansion] | None:
    """大拗: 仄仄平仄仄 or 仄仄仄仄仄, made good by 平 in the third place from the end of the next line."""
    wanted = (OBLIQUE, LEVEL) if len(upper) == 5 else (LEVEL, OBLIQUE)
    if keys != wanted or end != OBLIQUE or lower[-3] == OBLIQUE:
        return None
    return _match(upper, "中仄中仄仄", "拗，对句救"), _match(lower, "中平平仄平")


@lru_cache(maxsize=8192)
def _read(tones: str, key: str, end: str, three_oblique: bool) -> _Scansion:
    """The best reading of a line with a given key and ending. Seven characters are five with two put in front."""
    tail_key = key if len(tones) == 5 else _OTHER[key]
    if (tail_key, end) == (OBLIQUE, OBLIQUE):
        readings = [_match(tones, "中仄中平仄")]
    elif (tail_key, end) == (OBLIQUE, LEVEL):
        readings = [_match(tones, "中仄仄平平", naming=Kind.THREE_LEVEL)]
    elif end == LEVEL:
        first, third = tones[-5], tones[-3]
        if first == OBLIQUE and third != OBLIQUE:
            return _match(tones, "中平平仄平", "自救")
        return _match(tones, "中平中仄平" if third == LEVEL else "平平中仄平", naming=Kind.LONE_LEVEL)
    else:
        readings = [
            _match(tones, "中平平仄仄", naming=Kind.THREE_OBLIQUE, counted=three_oblique),
            _match(tones, "平平仄平仄", "用特拗（平平仄平仄）", naming=Kind.FORM, counted=False),
        ]
    return min(readings, key=lambda line: line.cost)


def _match(tones: str, tail: str, licence: str = "", naming: Kind = Kind.TONE, counted: bool = True) -> _Scansion:
    """Compare a line with a pattern. `naming` is the rule that binds the pattern's one unstressed place."""
    pattern = tail if len(tones) == 5 else EITHER + _OTHER[tail[1]] + tail
    wrong = [at for at, (have, want) in enumerate(zip(tones, pattern, strict=True)) if have == _OTHER.get(want)]
    named = len(tones) - (5 if naming in (Kind.LONE_LEVEL, Kind.FORM) else 3)
    if named in wrong and naming != Kind.FORM and _moot(naming, [at - len(tones) for at in wrong]):
        wrong.remove(named)
    slips = tuple((at, naming if at == named else Kind.TONE) for at in wrong)
    cost = sum(_FAULT if counted or at != named else _TOLERATED for at in wrong)
    return _Scansion(pattern, cost + _LICENCE * bool(licence), slips, licence if cost < _FAULT else "")


def _moot(rule: Kind, wrong: list[int]) -> bool:
    """There is no 三平尾 or 孤平 once another of the characters that would make it is itself the wrong tone."""
    involved = (-4, -1) if rule == Kind.LONE_LEVEL else (-2, -1)
    return rule != Kind.TONE and any(at in wrong for at in involved)


_REASONS = {
    Kind.LONE_LEVEL: "此处用仄而本句未救，犯孤平",
    Kind.THREE_LEVEL: "句末连用三个平声，此处应仄",
    Kind.THREE_OBLIQUE: "句末连用三个仄声，此处宜平",
    Kind.FORM: "特拗句（平平仄平仄）的这个字宜平；唐人也有用仄的",
}


class _Marks:
    """The faults and doubts of one poem. A character is at fault once at most."""

    def __init__(self, text: str, start: int, standard: Standard) -> None:
        self.text, self.start, self.standard = text, start, standard
        self.faults: dict[int, Fault] = {}
        self.doubts: list[Doubt] = []

    def add(self, at: int, kind: Kind, reason: str, counted: bool = True) -> None:
        if counted:
            self.faults.setdefault(at, Fault(self.start + at, kind, reason))
        else:
            self.doubts.append(Doubt(self.start + at, kind, reason))

    def rhymes(self, rhymed: list[int], rhyme: str, tone: str, width: int) -> None:
        used = set()
        for at in rhymed:
            entry = character(self.text[at])
            allowed = neighbours(rhyme) if at < width else {rhyme}
            if allowed.isdisjoint(entry.rhymes(tone)):
                if not entry.rhyme_unknown(tone):
                    self.add(at, Kind.OFF_RHYME, f"属{entry.described()}，本诗押{rhyme_name(rhyme)}")
                elif entry.readings:
                    self.add(at, Kind.UNLISTED, f"韵表里查不到它的韵部，请核对是否属{rhyme_name(rhyme)}", counted=False)
            elif entry.glyph in used:
                self.add(at, Kind.REPEATED_RHYME, "这个韵脚前面已经用过", self.standard.repeated_rhyme)
            used.add(entry.glyph)

    def lines(self, couplets: list[_Couplet], width: int) -> None:
        counted = {Kind.THREE_OBLIQUE: self.standard.three_oblique, Kind.FORM: False}
        for number, couplet in enumerate(couplets):
            start = 2 * width * number
            for offset, line in zip((start, start + width), couplet.lines, strict=True):
                for at, kind in line.slips:
                    readings = character(self.text[offset + at]).described()
                    reason = _REASONS.get(kind, f"应{line.pattern[at]}，此字属{readings}")
                    self.add(offset + at, kind, reason, counted.get(kind, True))
            if couplet.stray is not None:
                self._whole_line(start + width * couplet.stray, width, Kind.BROKEN_PAIR, "上下两句的平仄应当相对", True)
            if number and _unlinked(couplets[number - 1], couplet):
                reason = "本句第二字应与上一句第二字平仄相同"
                self._whole_line(start, width, Kind.BROKEN_LINK, reason, self.standard.broken_link)

    def _whole_line(self, start: int, width: int, kind: Kind, reason: str, counted: bool) -> None:
        """Marked on the second character, which gives a line its key."""
        at = next((at for at in range(start + 1, start + width) if at not in self.faults), start)
        self.add(at, kind, reason, counted)

    def readings(self, tones: str, pattern: str) -> None:
        for at, tone in enumerate(tones):
            if (tone == UNKNOWN or (tone == EITHER and pattern[at] != EITHER)) and at not in self.faults:
                self.doubts.append(reading_doubt(self.start + at, self.text[at], pattern[at]))
