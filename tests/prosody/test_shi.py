"""近体诗 against 平水韵."""

import pytest

from fengyun.engine.prosody import Standard, check_post
from support.poems import CHANG_E, CLIMBING, SPRING_VIEW, STORK_TOWER, WHITE_EMPEROR

# 王维: its second couplet repeats the pattern of the first.
WEI_CITY = "渭城朝雨浥轻尘，客舍青青柳色新。劝君更尽一杯酒，西出阳关无故人。"
# 钱起
ZITHER = (
    "善鼓云和瑟，常闻帝子灵。冯夷空自舞，楚客不堪听。苦调凄金石，清音入杳冥。"
    "苍梧来怨慕，白芷动芳馨。流水传湘浦，悲风过洞庭。曲终人不见，江上数峰青。"
)


def marks(report, found):
    return [(report.body[mark.index], mark.kind) for mark in found]


def faults(text, **standard):
    report = check_post(text, standard=Standard(**standard))
    assert report.recognised
    return marks(report, report.faults)


@pytest.mark.parametrize(
    ("text", "form"),
    [(STORK_TOWER, "五绝"), (WHITE_EMPEROR, "七绝"), (SPRING_VIEW, "五律"), (CLIMBING, "七律"), (ZITHER, "五言排律")],
)
def test_each_form_is_named_and_passes(text, form):
    report = check_post(text)
    assert [poem.form for poem in report.poems] == [form]
    assert not report.faults
    assert "平水韵" in report.verdict


def test_traditional_script_reads_the_same():
    assert faults("朝辭白帝彩雲間，千里江陵一日還。兩岸猿聲啼不住，輕舟已過萬重山。") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SPRING_VIEW.replace("国破", "国亡"), [("亡", "平仄")]),
        (SPRING_VIEW.replace("家书抵", "一书抵"), [("一", "孤平")]),
        (SPRING_VIEW.replace("鸟惊心", "莺惊心"), [("莺", "三平尾")]),
        (SPRING_VIEW.replace("万金", "万钱"), [("钱", "出韵")]),
        (SPRING_VIEW.replace("万金", "万卷"), [("卷", "出韵")]),
        (SPRING_VIEW.replace("万金", "万心"), [("心", "重韵")]),
        (SPRING_VIEW.replace("连三月", "连三春"), [("春", "平仄")]),
        (SPRING_VIEW.replace("家书抵万金", "尺素抵千金"), [("素", "失对")]),
        (WEI_CITY, [("君", "失粘")]),
        (CHANG_E.replace("烛影深", "烛影斜"), [("斜", "出韵")]),
    ],
)
def test_one_slip_is_one_fault_with_its_name(text, expected):
    assert faults(text) == expected


def test_a_broken_link_is_not_paid_again_in_later_lines():
    first, second, third, fourth = SPRING_VIEW.split()
    assert [kind for _, kind in faults(first + third + second + third.replace("金", "琴"))] == ["失粘"]
    assert [kind for _, kind in faults(first + second + fourth + third)] == ["失粘"]


@pytest.mark.parametrize(
    "text",
    [
        "离离原上草，一岁一枯荣。野火烧不尽，春风吹又生。",  # 白居易: 大拗, rescued in the next line
        "移舟泊烟渚，日暮客愁新。野旷天低树，江清月近人。",  # 孟浩然: 平平仄平仄
        "少小离家老大回，乡音无改鬓毛催。儿童相见不相识，笑问客从何处来。",  # 贺知章: 孤平自救
        "清明时节雨纷纷，路上行人欲断魂。借问酒家何处有，牧童遥指杏花村。",  # 杜牧: a neighbouring rhyme in line 1
    ],
)
def test_the_recognised_licences_pass(text):
    assert faults(text) == []


def test_an_unrescued_line_is_a_fault():
    assert faults("离离原上草，一岁一枯荣。野火烧不尽，春风吹又生。".replace("吹", "一")) == [("不", "平仄")]


def test_a_neighbouring_rhyme_is_allowed_only_in_the_first_line():
    assert faults(WHITE_EMPEROR.replace("万重山", "万重峦")) == [("峦", "出韵")]


@pytest.mark.parametrize(
    ("setting", "text", "kind"),
    [
        ("three_oblique", STORK_TOWER.replace("千里", "万里"), "三仄尾"),
        ("broken_link", WEI_CITY, "失粘"),
        ("repeated_rhyme", SPRING_VIEW.replace("万金", "万心"), "重韵"),
    ],
)
def test_a_disputed_point_is_a_fault_or_a_doubt_as_set(setting, text, kind):
    assert [found for _, found in faults(text, **{setting: True})] == [kind]
    lenient = check_post(text, standard=Standard(**{setting: False}))
    assert not lenient.faults
    assert kind in [doubt.kind for doubt in lenient.doubts]


def test_a_character_outside_the_tables_is_a_doubt():
    report = check_post(STORK_TOWER.replace("河", "兙"))
    assert not report.faults
    assert ("兙", "韵书未收") in marks(report, report.doubts)


def test_old_style_verse_fails():
    # 柳宗元
    text = "汲井漱寒齿，清心拂尘服。闲持贝叶书，步出东斋读。真源了无取，妄迹世所逐。遗言冀可冥，缮性何由熟。"
    assert len(check_post(text).faults) > 2


def test_a_faulty_lvshi_does_not_escape_as_a_tune_or_as_two_quatrains():
    report = check_post(CLIMBING.replace("独登台", "独登楼").replace("万里", "万山"))
    assert [poem.form for poem in report.poems] == ["七律"]
    assert len(report.faults) == 2


def test_a_first_line_that_can_rhyme_is_read_as_rhyming():
    poem = check_post("朝辞白帝彩云间，千里江陵一日还。两岸猿声啼不住，轻舟已过万重山。").poems[0]  # 李白
    assert [at for at, _ in poem.rhymes] == [6, 13, 27]
