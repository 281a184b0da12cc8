"""Derive characters.tsv: 平水韵 first, then 广韵, other spellings and modern speech, checked against practice."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from pypinyin import lazy_pinyin

from fengyun.engine.prosody._parsing.pieces import han
from fengyun.engine.prosody._phonology.rhymes import GROUPS, LEVEL, OBLIQUE, RHYMES_BY_TONE, TONE_OF

from .corpus import Sources
from .modern_speech import mandarin, mandarin_tone, spoken_tones
from .practice import Usage, count_usage
from .spellings import Spellings, notes

_ORDER = "".join(RHYMES_BY_TONE.values())
# For each rhyme of 平水韵, in order, the rhymes of 广韵 that it merged.
_MERGED = """
東 冬鍾 江 支脂之 微 魚 虞模 齊 佳皆 灰咍 真諄臻 文欣 元魂痕 寒桓 刪山 先仙 蕭宵 肴 豪 歌戈 麻 陽唐 庚耕清 青 蒸登
尤侯幽 侵 覃談 鹽添嚴 咸銜凡
董 腫 講 紙旨止 尾 語 麌姥 薺 蟹駭 賄海 軫準 吻隱 阮混很 旱緩 潸產 銑獮 篠小 巧 晧 哿果 馬 養蕩 梗耿靜 迥拯等
有厚黝 寑 感敢 琰忝儼 豏檻范
送 宋用 絳 寘至志 未 御 遇暮 霽祭 泰 卦怪夬 隊代廢 震稕 問焮 願慁恨 翰換 諫襇 霰線 嘯笑 效 号 箇過 禡 漾宕 映諍勁
徑證嶝 宥候幼 沁 勘闞 豔㮇釅 陷鑑梵
屋 沃燭 覺 質術櫛 物迄 月沒 曷末 黠鎋 屑薛 藥鐸 陌麥昔 錫 職德 緝 合盍 葉怗 洽狎業乏
"""
_FROM_GUANGYUN = {old: new for new, olds in zip(_ORDER, _MERGED.split(), strict=True) for old in olds}
# 词林正韵 splits these along the old 广韵 boundaries.
_HALVES = {"灰賄隊廢": 3, "咍海代": 5, "魂痕混很慁恨": 6, "元阮願": 7}

_COMMON_BLOCKS = range(0x3400, 0xA000)
_MANY_USES = 60
_MISPRINT_SHARE = 0.02
_SOME_USES, _SHUNNED_SHARE = 10, 0.03
_ATTESTED_USES, _ATTESTED_SHARE = 6, 0.2


@dataclass
class Entry:
    codes: set[str]
    """Readings as the table writes them: 东1, or a bare 平 or 仄."""
    source: str

    def rhymes(self) -> set[str]:
        return {code[0] for code in self.codes if code[1:]}

    def in_tone(self, tone: str) -> set[str]:
        return {code for code in self.codes if _tone(code) == tone}


def character_rows(sources: Sources, spellings: Spellings) -> Iterator[str]:
    guangyun = _guangyun(sources)
    entries = _listed(sources, guangyun, spellings)
    usage = count_usage(sources.shi(), {glyph: entry.rhymes() for glyph, entry in entries.items()})
    for glyph in sorted({*entries, *usage, *map(chr, _COMMON_BLOCKS)}):
        entry = entries.setdefault(glyph, Entry(set(), ""))
        spelt = {glyph, *spellings.standard.get(glyph, "")}
        old = Entry(guangyun.get(glyph) or {code for form in spelt for code in guangyun.get(form, ())}, "广")
        practice = _pooled(usage, spelt)
        _follow_speech(glyph, entry, old, practice)
        _follow_practice(glyph, entry, old, practice)
        _follow_guangyun(glyph, entry, old, practice)
    for glyph, *codes in notes("readings.txt"):
        entry = entries.setdefault(glyph, Entry(set(), ""))
        entry.codes = (entry.codes | {c for c in codes if c[0] != "-"}) - {c[1:] for c in codes if c[0] == "-"}
        entry.source += "补"
    loans = {word[0]: word[1:] for line in notes("loans.txt") for word in line}
    for glyph in sorted(entries.keys() | spellings.traditional.keys()):
        if row := _row(glyph, spellings.traditional.get(glyph, glyph), loans.get(glyph, ""), entries, usage):
            yield row


def _row(glyph: str, forms: str, stands_in_for: str, entries: dict[str, Entry], usage: dict[str, Usage]) -> str:
    """A simplified character has the readings of all that it stands for, and not those of an old namesake."""
    found = [entries[form] for form in forms if form in entries and entries[form].codes]
    if not found and glyph in entries:
        found = [entries[glyph]]
    codes = {code for entry in found for code in entry.codes}
    tones = _pooled(usage, {glyph, *forms}).tones
    if tones.total() >= 5 * _MANY_USES:
        # 了 also stands for 瞭, but is not on that account ever read in 平.
        main = max(forms, key=lambda form: _pooled(usage, {form}).tones.total())
        own = entries[main].codes if main in entries else codes
        codes = {code for code in codes if code in own or tones[_tone(code)] * 200 >= tones.total()}
    for other in stands_in_for:
        codes |= entries[other].codes
    codes -= {_tone(code) for code in codes if code[1:]}
    if not codes:
        return ""
    listed = " ".join(sorted(codes, key=lambda code: (_ORDER.find(code[0]), code)))
    source = "".join(dict.fromkeys("".join(entry.source for entry in found) + "通" * bool(stands_in_for)))
    return f"{glyph}\t{listed}\t{tones[LEVEL]}\t{tones[OBLIQUE]}\t{source}"


def _listed(sources: Sources, guangyun: dict[str, set[str]], spellings: Spellings) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for rhyme, glyphs in zip(_ORDER, sources.pingshui(), strict=True):
        for glyph in filter(han, glyphs):
            known = {code for code in guangyun.get(glyph, ()) if code[0] == rhyme}
            entries.setdefault(glyph, Entry(set(), "平")).codes |= known or _codes(glyph, rhyme)
    pingshui = dict(entries)
    for glyph, codes in guangyun.items():
        if glyph not in entries and not _is_namesake(glyph, codes):
            entries[glyph] = Entry(set(codes), "广")
    for glyph, forms in spellings.standard.items():
        if glyph not in pingshui:
            found = [pingshui[f] for f in forms if f in pingshui] or [entries[f] for f in forms if f in entries]
            if found:
                entries[glyph] = Entry({code for entry in found for code in entry.codes}, "异")
    return entries


def _is_namesake(glyph: str, codes: set[str]) -> bool:
    """Whether 广韵 means some other word: its 您 and 够 have tones that today's words cannot descend from."""
    today = set(map(mandarin_tone, mandarin(glyph)))
    return bool(today) and all(TONE_OF[code[0]] != "入" and _tone(code) not in today for code in codes)


def _follow_speech(glyph: str, entry: Entry, old: Entry, usage: Usage) -> None:
    """Give a character the tone that it is spoken in, unless both rhyme books or the poets are against it."""
    tones = spoken_tones(glyph)
    if entry.codes:
        tones = tones[:1]
    for tone in tones:
        in_both_books = entry.source == "平" and old.codes and not old.in_tone(tone)
        agreeing = usage.tones[tone]
        against = usage.tones.total() - agreeing
        if entry.in_tone(tone) or in_both_books or against > max(3 * agreeing, 2):
            continue
        # The list of 平水韵 has look-alikes in place of rare characters, such as 娼 for 媢.
        if entry.source == "平" and not old.codes and agreeing > 2 and not against:
            entry.codes = set()
        entry.codes |= old.in_tone(tone) or {tone}
        entry.source += "今"


def _follow_practice(glyph: str, entry: Entry, old: Entry, usage: Usage) -> None:
    """Drop a tone that only one source gives and the poets shun; add a tone or a rhyme that they plainly use."""
    uses = usage.tones.total()
    for tone in (LEVEL, OBLIQUE):
        count, listed = usage.tones[tone], entry.in_tone(tone)
        corroborated = entry.source.startswith("平") and old.in_tone(tone)
        if listed and uses >= _MANY_USES and count < _MISPRINT_SHARE * uses and not corroborated:
            entry.codes -= listed
        elif not listed and _attested(count, uses, lacking=not entry.codes or bool(old.in_tone(tone))):
            entry.codes |= old.in_tone(tone) or {tone}
            entry.source += "诗"
    for rhyme, count in usage.rhymes.items():
        in_guangyun = {code for code in old.codes if code[0] == rhyme}
        lacking = bool(in_guangyun) or not entry.in_tone(LEVEL) - {LEVEL}
        if rhyme not in entry.rhymes() and entry.in_tone(LEVEL) and _attested(count, usage.rhymes.total(), lacking):
            entry.codes |= in_guangyun or _codes(glyph, rhyme)
            entry.source += "诗"


def _follow_guangyun(glyph: str, entry: Entry, old: Entry, usage: Usage) -> None:
    """Add a second tone that 广韵 has and Mandarin keeps, unless the poets used the character often and never so."""
    if not entry.codes or any(TONE_OF.get(code[0]) == "入" for code in entry.codes):
        return
    uses = usage.tones.total()
    for tone in sorted(set(map(mandarin_tone, mandarin(glyph)))):
        shunned = uses >= _SOME_USES and usage.tones[tone] < _SHUNNED_SHARE * uses
        if old.in_tone(tone) and not entry.in_tone(tone) and not shunned:
            entry.codes |= old.in_tone(tone)
            entry.source += "广"


def _attested(count: int, uses: int, lacking: bool) -> bool:
    """It takes less to fill a gap, or to confirm 广韵, than to overrule the books."""
    if lacking:
        return count >= _ATTESTED_USES / 2 and count >= _ATTESTED_SHARE / 2 * uses
    return count >= _ATTESTED_USES * 2 and count >= _ATTESTED_SHARE * uses


def _pooled(usage: dict[str, Usage], forms: set[str]) -> Usage:
    total = Usage()
    for form in forms & usage.keys():
        total.tones.update(usage[form].tones)
        total.rhymes.update(usage[form].rhymes)
    return total


def _guangyun(sources: Sources) -> dict[str, set[str]]:
    codes = defaultdict(set)
    for glyph, old, description in sources.guangyun():
        if len(glyph) == 1 and glyph.isalpha():
            rhyme = _FROM_GUANGYUN[old]
            half = next((group for olds, group in _HALVES.items() if old in olds), None)
            if old == "泰":
                half = 5 if "開" in description else 3
            codes[glyph].update({f"{rhyme}{half}"} if half else _codes(glyph, rhyme))
    return dict(codes)


def _codes(glyph: str, rhyme: str) -> set[str]:
    """A split rhyme's halves still differ in Mandarin: 回 and 来, 门 and 园, 街 and 娃."""
    groups = [number for number, rhymes in enumerate(GROUPS, 1) if rhyme in rhymes]
    if len(groups) == 1:
        return {f"{rhyme}{groups[0]}"}
    first, second = groups
    syllable = lazy_pinyin(glyph)[0]
    # 崖 and 差 came to end in -a only after 词林正韵 had put them with 街.
    if first == 5 and syllable.endswith("a") and not syllable.endswith(("ua", "wa")):
        return {f"{rhyme}{first}", f"{rhyme}{second}"}
    in_second = syllable.endswith({3: "ai", 5: "a", 6: "an"}[first])
    return {f"{rhyme}{second if in_second else first}"}


def _tone(code: str) -> str:
    return LEVEL if TONE_OF.get(code[0], code) == LEVEL else OBLIQUE
