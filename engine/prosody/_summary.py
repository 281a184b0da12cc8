"""A report in one line of Chinese."""

from bisect import bisect_left
from collections.abc import Sequence

from ._phonology.characters import character
from ._phonology.rhymes import numeral
from ._poem import Aside, Doubt, Fault, Kind, Poem

_MOST_LISTED = 6
_MOST_POEMS = 8


def verdict_on(poems: Sequence[Poem], left_out: Sequence[Aside]) -> str:
    if not poems:
        return "没有正文，无法判断。"
    if len(poems) == 1:
        line = _on_poem(poems[0])
    else:
        parts = (f"第{numeral(n)}首：{_on_poem(poem)}" for n, poem in enumerate(poems[:_MOST_POEMS], 1))
        length = sum(len(poem.text) for poem in poems)
        line = f"共{len(poems)}首，{length}字，{_total(poems)}。{''.join(parts)}"
    return line + ("序文未计入字数。" if any(aside.role == "序" for aside in left_out) else "")


def particulars(poem: Poem) -> str:
    """What the verdict leaves out: how the poem was read, its further faults and doubts, and the two-tone readings."""
    if not poem.recognised:
        return ""
    further: list[Fault | Doubt] = [*poem.faults[_MOST_LISTED:], *_weighty(poem)[_MOST_LISTED:]]
    parts = [poem.remark, *(_described(poem, mark) for mark in further[: 5 * _MOST_LISTED])]
    readings = (_reading_needed(poem.text[at], poem.pattern[at]) for at in _two_toned(poem))
    return "；".join(filter(None, [*parts, *dict.fromkeys(readings)]))


def _two_toned(poem: Poem) -> list[int]:
    return [doubt.index - poem.start for doubt in poem.doubts if doubt.kind == Kind.TWO_TONES]


def _reading_needed(glyph: str, tone: str) -> str:
    return f"“{glyph}”须读{tone}声（{character(glyph).described()}）"


def _weighty(poem: Poem) -> tuple[Doubt, ...]:
    return tuple(doubt for doubt in poem.doubts if doubt.kind != Kind.TWO_TONES)


def _described(poem: Poem, mark: Fault | Doubt) -> str:
    return f"{_where(poem, mark.index)}{_label(mark)}（{mark.reason}）"


def _where(poem: Poem, index: int) -> str:
    """第3句第2字“春”."""
    line = bisect_left(poem.line_ends, index)
    first = poem.line_ends[line - 1] + 1 if line else poem.start
    return f"第{line + 1}句第{index - first + 1}字“{poem.text[index - poem.start]}”"


def _total(poems: Sequence[Poem]) -> str:
    count = sum(len(poem.faults) for poem in poems)
    faults = f"{count}处出律" if count else ""
    if all(poem.recognised for poem in poems):
        return f"合计{faults}" if faults else "未见出律"
    unjudged = f"有{sum(not poem.recognised for poem in poems)}首无法判断"
    return f"{unjudged}，其余有{faults}" if faults else unjudged


def _on_poem(poem: Poem) -> str:
    if not poem.recognised:
        return f"正文{len(poem.text)}字，无法判断：{poem.remark}。"
    line = f"{poem.form}，{len(poem.text)}字，依{poem.book}，"
    line += f"{len(poem.faults)}处出律：{_listed(poem, poem.faults)}。" if poem.faults else "未见出律。"
    if weighty := _weighty(poem):
        line += f"{len(weighty)}处存疑：{_listed(poem, weighty)}。"
    if two_toned := list(dict.fromkeys(f"“{poem.text[at]}”" for at in _two_toned(poem))):
        line += f"多音字{''.join(two_toned[: 2 * _MOST_LISTED])}按合律的读音算。"
    return line


def _listed(poem: Poem, marks: tuple[Fault, ...] | tuple[Doubt, ...]) -> str:
    listed = "；".join(_described(poem, mark) for mark in marks[:_MOST_LISTED])
    return listed + ("等" if len(marks) > _MOST_LISTED else "")


def _label(mark: Fault | Doubt) -> str:
    if isinstance(mark, Doubt):
        return ""
    return {Kind.TONE: "平仄不合", Kind.REFRAIN: "未叠韵"}.get(mark.kind, mark.kind)
