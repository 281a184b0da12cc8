"""Judge a 近体诗 by 平水韵."""

from collections import Counter

from .._parsing.shapes import even_lines
from .._phonology.characters import UNKNOWN, character, tones_of
from .._phonology.context import reading_doubt
from .._phonology.rhymes import EITHER, LEVEL, OBLIQUE, OTHER_TONE, neighbours, rhyme_name
from .._poem import Doubt, Fault, Kind, Poem
from .._standard import Standard
from .scansion import Couplet, ScannedPoem, unlinked

SHI_BOOK = "平水韵"


def judge_shi(text: str, start: int, width: int, standard: Standard) -> Poem:
    breaks = even_lines(width, len(text) // width).breaks
    tones = tones_of(text, breaks)
    ends = tones[2 * width - 1 :: 2 * width]
    # 近体 rhymes in 平. A poem that plainly rhymes in 仄 is held to the same lines, the other way round.
    rhyme_tone = OBLIQUE if ends.count(OBLIQUE) > ends.count(LEVEL) + ends.count(EITHER) else LEVEL
    marks = _Marks(text, start, standard)
    rhyme = _choose_rhyme(text, width, rhyme_tone)
    first = character(text[width - 1])
    may_rhyme = first.rhyme_unknown(rhyme_tone) or not neighbours(rhyme).isdisjoint(first.rhymes(rhyme_tone))
    scanned = ScannedPoem(tones, width, rhyme_tone, may_rhyme, standard)
    pattern = scanned.pattern
    rhymed = [at for at in range(width - 1, len(text), width) if pattern[at] == rhyme_tone]
    marks.rhymes(rhymed, rhyme, rhyme_tone, width)
    marks.lines(scanned.couplets, width)
    marks.readings(tones, scanned, breaks)
    if rhyme_tone == OBLIQUE:
        marks.doubts.append(Doubt(start + rhymed[-1], Kind.FORM, "押仄声韵；近体诗通常押平声韵，是否接受由哨子定"))
    licences = (f"第{number}句{line.licence}" for number, line in enumerate(scanned.lines, 1) if line.licence)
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

    def lines(self, couplets: list[Couplet], width: int) -> None:
        counted = {Kind.THREE_OBLIQUE: self.standard.three_oblique, Kind.FORM: False}
        for number, couplet in enumerate(couplets):
            start = 2 * width * number
            for offset, line in zip((start, start + width), couplet.lines, strict=True):
                for at, kind in line.slips:
                    readings = character(self.text[offset + at]).described(OTHER_TONE[line.pattern[at]])
                    reason = _REASONS.get(kind, f"应{line.pattern[at]}，此字属{readings}")
                    self.add(offset + at, kind, reason, counted.get(kind, True))
            if couplet.stray is not None:
                self._whole_line(start + width * couplet.stray, width, Kind.BROKEN_PAIR, "上下两句的平仄应当相对", True)
            if number and unlinked(couplets[number - 1], couplet):
                reason = "本句第二字应与上一句第二字平仄相同"
                self._whole_line(start, width, Kind.BROKEN_LINK, reason, self.standard.broken_link)

    def _whole_line(self, start: int, width: int, kind: Kind, reason: str, counted: bool) -> None:
        """Marked on the second character, which gives a line its key."""
        at = next((at for at in range(start + 1, start + width) if at not in self.faults), start)
        self.add(at, kind, reason, counted)

    def readings(self, tones: str, scanned: ScannedPoem, breaks: int) -> None:
        for at, (tone, wanted) in enumerate(zip(tones, scanned.pattern, strict=True)):
            if tone in (EITHER, UNKNOWN) and wanted != EITHER and at not in self.faults:
                doubt = reading_doubt(self.text, breaks, at, wanted, self.start)
                if doubt and (tone == UNKNOWN or scanned.is_bound(at)):
                    self.doubts.append(doubt)
