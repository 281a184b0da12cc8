"""Reading a post as it is posted."""

import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fengyun.engine.prosody import check_post
from fengyun.engine.prosody._parsing.sections import body_of, han
from support.poems import BODHISATTVA, CHANG_E, CLIMBING, SILK_STREAM, SPRING_VIEW, WATER_TUNE, WHITE_EMPEROR

STYLES = {
    "as printed": lambda poem: poem,
    "one line": lambda poem: poem.replace("\n", ""),
    "no last stop": lambda poem: poem[:-1],
    "a line each": lambda poem: "\n".join(re.findall(r"\w+", poem)),
    "spaces": lambda poem: re.sub("[，。？]", " ", poem),
    "nothing": han,
    "ASCII marks": lambda poem: poem.replace("，", ", ").replace("。", "."),
    "double spaced": lambda poem: poem.replace("\n", "\r\n\r\n"),
    "markup": lambda poem: "[size=4][b]" + poem.replace("\n", "\u200b<br>") + "[/b][/size]",
}
FRAMES = [
    "{title}\n{poem}",
    "【{title}】{poem}\n——花心动",
    "《{title}》\n文/花心动\n{poem}",
    "{title}·春日有感\n\n{poem}\n\n一江春水",
    "{title} {poem}",
    "来迟了，见谅！\n{title}·春\n{poem}",
    "{title}\n丙辰中秋，欢饮达旦，大醉，作此篇，兼怀子由。\n{poem}",
    "{title}\n（与友人同游，\n归而有作）\n{poem}\n注：首句用典。\n代号：花想容",
    "杀帖：\n{title}\n{poem}\n注释：\n1、某某：地名。\n2、某某：人名。",
    "大家好，我来报道了！\n{title}\n{poem}\n本帖最后由 清风 于 2026-3-5 编辑",
]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    ("title", "poem", "form"), [("春望", SPRING_VIEW, "五律"), ("水调歌头", WATER_TUNE, "水调歌头")], ids=["诗", "词"]
)
def test_only_the_poem_is_counted(style, frame, title, poem, form):
    report = check_post(frame.format(title=title, poem=STYLES[style](poem)))
    assert report.body == han(poem)
    assert [found.form for found in report.poems] == [form]
    assert not report.faults


def test_what_was_left_out_is_reported():
    report = check_post(f"春望\n序：至德二载作。\n{SPRING_VIEW.replace('溅', '溅（去声）')}\n花心动")
    assert report.length == 40
    assert [aside.role for aside in report.left_out] == ["标题", "序", "注", "署名"]


@pytest.mark.parametrize("joint", ["，", "。", "\n", ""])
def test_a_known_signature_is_left_out_however_it_is_joined(joint):
    assert body_of(han(CLIMBING) + joint + "月上海棠", ["月上海棠"]) == han(CLIMBING)


def test_a_code_name_above_the_title_is_not_taken_for_the_tune():
    assert [poem.form for poem in check_post(f"花心动\n浣溪沙·春\n{SILK_STREAM}").poems] == ["浣溪沙"]


@pytest.mark.parametrize("between", ["\n", "\n\n", "\n其二\n", "\n嫦娥\n", "\n（二）\n"])
def test_faults_add_up_over_several_poems(between):
    report = check_post(f"绝句二首\n{WHITE_EMPEROR.replace('江陵', '江水')}{between}{CHANG_E.replace('青天', '青石')}")
    assert [poem.form for poem in report.poems] == ["七绝", "七绝"]
    assert report.length == 56
    assert [report.body[fault.index] for fault in report.faults] == ["水", "石"]


def test_poems_of_different_forms():
    report = check_post(f"浣溪沙\n{SILK_STREAM}\n菩萨蛮\n{BODHISATTVA}\n五律·春望\n{SPRING_VIEW}")
    assert [poem.form for poem in report.poems] == ["浣溪沙", "菩萨蛮", "五律"]


def test_one_poem_that_cannot_be_judged_spares_the_other():
    report = check_post(f"{SPRING_VIEW}\n\n自度曲\n春来。花满小园人未回，风也吹。雨也吹来一片片。")
    assert [poem.form for poem in report.poems] == ["五律", ""]
    assert not report.recognised


@pytest.mark.parametrize("style", ["as printed", "a line each", "spaces"])
@pytest.mark.parametrize(("old", "new"), [("风急", "风"), ("万里", "万万里"), ("浊酒", "酒")])
def test_a_line_of_the_wrong_length_is_not_trimmed_away(style, old, new):
    poem = CLIMBING.replace(old, new)
    report = check_post("登高\n" + STYLES[style](poem))
    assert report.body == han(poem)
    assert not report.recognised


@pytest.mark.parametrize(
    "text", ["花" * 76, "今天下午我们去了公园，看见很多人在放风筝。后来下雨了，大家就回家了。", "白条"]
)
def test_text_that_is_no_verse_keeps_its_length(text):
    report = check_post(text)
    assert report.body == han(text)
    assert not report.recognised


def test_an_empty_post():
    report = check_post(" \n... ")
    assert (report.length, report.recognised, report.faults) == (0, False, ())


SCRAPS = [
    *"，。、\n （）【】《》·：—花春月不\ud800𧣴",
    "\n\n",
    "浣溪沙",
    "七律",
    "其二",
    "注：",
    "序",
    "花心动",
    "[quote]",
    "1.",
]


@given(st.lists(st.sampled_from([*SCRAPS, *SPRING_VIEW.split(), *SILK_STREAM.split()]) | st.text(max_size=4)))
def test_any_post_gives_a_consistent_report(scraps):
    text = "".join(scraps)
    report = check_post(text, signatures=["花心动", "", "x"])
    assert report.body == body_of(text, ["花心动"]) == han(report.body)
    assert all(0 <= mark.index < report.length for mark in report.faults + report.doubts)
    assert len({fault.index for fault in report.faults}) == len(report.faults)
    assert len(report.verdict.splitlines()) == 1


@pytest.mark.parametrize("scrap", ["花", "花\n", "（花", "其二\n花，花。\n", "[quote]", "花 "])
def test_a_full_cell_of_junk(scrap):
    assert not check_post((scrap * 32767)[:32767]).recognised


def test_importing_loads_neither_the_tables_nor_the_judges():
    code = "import sys, fengyun.engine.prosody._parsing.sections; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not re.search(r"prosody\.\w+\.(characters|builtin|shi|ci|splitting)\b|opencc", loaded)
