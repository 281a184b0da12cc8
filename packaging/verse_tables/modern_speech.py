"""What Mandarin and Cantonese still show of a character's old tone, for those that the rhyme books lack or misprint."""

from pypinyin import Style, pinyin
from ToJyutping import get_jyutping_candidates

from fengyun.engine.prosody._phonology.rhymes import LEVEL, OBLIQUE


def mandarin(glyph: str) -> list[str]:
    """Its syllables with their tone numbers, the commonest first."""
    return [syllable for syllable in pinyin(glyph, Style.TONE3, heteronym=True)[0] if syllable[-1] in "1234"]


def mandarin_tone(syllable: str) -> str:
    """The old tone that the syllable descends from, unless it was 入声."""
    return LEVEL if syllable[-1] in "12" else OBLIQUE


def spoken_tones(glyph: str) -> list[str]:
    """The tone of its commonest reading, then any other. Both languages must show each."""
    northern = list(map(mandarin_tone, mandarin(glyph)))
    syllables = get_jyutping_candidates(glyph)[0][1]
    if not northern or not syllables:
        return []
    # Cantonese keeps 入声 as a final p, t or k.
    if syllables[0][-2] in "ptk":
        return [OBLIQUE]
    southern = [LEVEL if syllable[-1] in "14" and syllable[-2] not in "ptk" else OBLIQUE for syllable in syllables]
    return [tone for tone in dict.fromkeys(northern) if tone in southern] if northern[0] == southern[0] else []
