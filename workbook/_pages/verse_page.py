"""格律: each post character by character, with a verdict that can be sent to its author."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...engine._model.texts import CheckedText, Text
from ...engine.prosody import Kind, Poem, Report
from ...engine.prosody._phonology.rhymes import EITHER, GROUPS, group_name
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style

_COLUMNS = 32  # two couplets of a 七律, each line with a cell after it for its rhyme
_MOST_POEMS, _LONGEST_GRID, _LONGEST_QUOTE = 12, 300, 300
_GROUP_NUMBERS = {group_name(number): number for number in range(1, len(GROUPS) + 1)}
_LEGEND = (
    "字下是它的平仄（“两”是可平可仄，“？”是韵表里没有），句末蓝格是韵部。"
    "红色是出律，整字黄色是存疑。只有“两”字标黄的，请看它是否按合律的那个音读；没标色的“两”不必看。"
)


class _Glyph(NamedTuple):
    text: str
    tone: str
    faulty: bool
    doubtful: bool
    two_toned: bool


class _VerseLine(NamedTuple):
    glyphs: list[_Glyph]
    rhyme: str


def verse_page(texts: Sequence[CheckedText], note: str) -> Page:
    page = PageBuilder("格律", [4.2] * _COLUMNS)
    page.heading("格律", note)
    if texts:
        page.line(_LEGEND, Style.NOTE)
    for text in texts:
        page.gap(10)
        _add_post(page, text)
    return page.build(landscape=True)


def verse_text(report: Report) -> str:
    """The same for a terminal: × marks a fault and ? a doubt."""
    out = []
    for poem in report.poems[:_MOST_POEMS]:
        if _has_grid(poem):
            out.append(_caption(poem))
            out += map(_terminal_line, _lines(poem))
        else:
            out.append(_quoted(poem))
        out.append("")
    return "\n".join([*out, *_footnotes(report), report.verdict])


def _terminal_line(line: _VerseLine) -> str:
    text, tones = "".join(glyph.text for glyph in line.glyphs), "".join(glyph.tone for glyph in line.glyphs)
    marks = "".join(f"  {'×' if g.faulty else '?'}{g.text}" for g in line.glyphs if g.faulty or g.doubtful)
    return f"  {text:　<9}　{tones:　<9}{line.rhyme}{marks}".rstrip()


def _add_post(page: PageBuilder, checked: CheckedText) -> None:
    text, report = checked.text, checked.report
    summary, style = _standing(text, report)
    page.row(
        Cell(text.label, Style.HEAD, 12),
        Cell(summary, style, _COLUMNS - 17),
        Cell(str(text.place), Style.LINK, 5, text.place),
    )
    for poem in report.poems[:_MOST_POEMS]:
        if _has_grid(poem):
            _add_grid(page, poem)
        else:
            page.line(_quoted(poem), Style.CELL)
    page.line(report.verdict, Style.LINE_TO_COPY)
    page.clip("复制结论", report.verdict)
    if notes := list(_footnotes(report)):
        page.line("\n".join(notes), Style.NOTE)


def _standing(text: Text, report: Report) -> tuple[str, Style]:
    """A post that cannot be judged is neither passed nor failed on its metre."""
    short = text.least_length is not None and report.length < text.least_length
    over = text.most_faults is not None and len(report.faults) > text.most_faults
    doubts = sum(doubt.kind != Kind.TWO_TONES for doubt in report.doubts)
    summary = f"{report.length} 字"
    if short:
        summary += f"（不足 {text.least_length} 字）"
    if report.recognised or over:
        summary += f"，出律 {len(report.faults)} 处"
        if text.most_faults is not None and report.faults:
            summary += f"（最多 {text.most_faults} 处）"
    else:
        summary += "，格律无法判断"
    if doubts:
        summary += f"，存疑 {doubts} 处"
    if short or over:
        return summary, Style.BAD
    unsettled = not report.recognised or doubts or (text.most_faults is None and report.faults)
    return summary, Style.WARN if unsettled else Style.GOOD


def _add_grid(page: PageBuilder, poem: Poem) -> None:
    """Bands of up to four lines: the characters, and under them their tones."""
    band: list[tuple[Cell, Cell]] = []
    count = 0
    for line in _lines(poem):
        columns = [*map(_glyph_cells, line.glyphs), _rhyme_cells(line.rhyme)]
        if len(band) + len(columns) > _COLUMNS or (count == 4 and poem.book == "平水韵"):
            _add_band(page, band)
            band, count = [], 0
        band += columns
        count += 1
    _add_band(page, band)


def _add_band(page: PageBuilder, band: list[tuple[Cell, Cell]]) -> None:
    page.row(*(upper for upper, _ in band), height=21)
    page.row(*(lower for _, lower in band), height=16)
    page.gap(4)


def _glyph_cells(glyph: _Glyph) -> tuple[Cell, Cell]:
    marked = Style.BAD if glyph.faulty else Style.WARN if glyph.doubtful else None
    tone_style = Style.WARN if glyph.two_toned else Style.SMALL
    return Cell(glyph.text, marked or Style.MID), Cell(glyph.tone, marked or tone_style)


def _rhyme_cells(rhyme: str) -> tuple[Cell, Cell]:
    """What fits in a column: 侵 over 韵 for 下平十二侵, and 13 over 部 for 第十三部."""
    if not rhyme:
        return Cell("", Style.TEXT), Cell("", Style.TEXT)
    group = _GROUP_NUMBERS.get(rhyme)
    return Cell(group or rhyme[-1], Style.COOL), Cell("部" if group else "韵", Style.COOL)


def _lines(poem: Poem) -> Iterator[_VerseLine]:
    faults = {fault.index for fault in poem.faults}
    two_toned = {doubt.index for doubt in poem.doubts if doubt.kind == Kind.TWO_TONES}
    doubts = {doubt.index for doubt in poem.doubts if doubt.kind != Kind.TWO_TONES}
    glyphs = [
        _Glyph(text, "两" if tone == EITHER else tone, at in faults, at in doubts, at in two_toned)
        for at, (text, tone) in enumerate(zip(poem.text, poem.tones, strict=True), poem.start)
    ]
    rhymes = dict(poem.rhymes)
    start = poem.start
    for end in sorted({*poem.line_ends, *rhymes}):
        for first in range(start, end + 1, _COLUMNS - 1):
            last = min(end, first + _COLUMNS - 2)
            yield _VerseLine(glyphs[first - poem.start : last + 1 - poem.start], rhymes.get(last, ""))
        start = end + 1


def _has_grid(poem: Poem) -> bool:
    """A poem of unknown form gets one too, so that the referee can check it against a printed 词谱."""
    return len(poem.text) <= _LONGEST_GRID


def _caption(poem: Poem) -> str:
    return f"{poem.form or '未能认出的体式'}（{len(poem.text)}字）"


def _quoted(poem: Poem) -> str:
    return f"正文过长，只录开头：{poem.text[:_LONGEST_QUOTE]}…"


def _footnotes(report: Report) -> Iterator[str]:
    """What the verdict has no room for."""
    from ...engine.prosody._summary import particulars

    for poem in report.poems[:_MOST_POEMS]:
        if details := particulars(poem):
            yield f"{poem.form}：{details}"
    if len(report.poems) > _MOST_POEMS:
        yield f"另有 {len(report.poems) - _MOST_POEMS} 首没有列出，已计入字数和出律。"
    if report.left_out:
        asides = "；".join(
            f"{aside.role}「{aside.text[:60]}{'…' * (len(aside.text) > 60)}」" for aside in report.left_out[:12]
        )
        yield f"未计入正文：{asides}{'等' * (len(report.left_out) > 12)}"
