"""词 against the built-in tune book and 词林正韵."""

import re

import pytest

from fengyun.engine.prosody import check_post
from fengyun.engine.prosody._tunebooks.builtin import builtin_book
from support.poems import BODHISATTVA, SILK_STREAM, WATER_TUNE

# 辛弃疾: 平 and 仄 rhymes of one 部.
WEST_RIVER = (
    "醉里且贪欢笑，要愁那得工夫。近来始觉古人书，信著全无是处。"
    "昨夜松边醉倒，问松我醉何如。只疑松动要来扶，以手推松曰去。"
)
# 李清照
DREAM = "昨夜雨疏风骤，浓睡不消残酒。试问卷帘人，却道海棠依旧。知否，知否？应是绿肥红瘦。"
# 辛弃疾
UGLY_SLAVE = "少年不识愁滋味，爱上层楼。爱上层楼，为赋新词强说愁。而今识尽愁滋味，欲说还休。欲说还休，却道天凉好个秋。"
# 苏轼: 断肠处 turns 平仄仄 into 仄平仄.
RIVER_TOWN = (
    "十年生死两茫茫，不思量，自难忘。千里孤坟，无处话凄凉。纵使相逢应不识，尘满面，鬓如霜。"
    "夜来幽梦忽还乡，小轩窗，正梳妆。相顾无言，惟有泪千行。料得年年断肠处，明月夜，短松冈。"
)
# 毛文锡: the corpus has only two poems to this tune.
GAUZE_WINDOW = "新春燕子还来至，一双飞。垒巢泥湿时时坠，涴人衣。后园里看百花发，香风拂，绣户金扉。月照纱窗，恨依依。"
# 欧阳炯
THREE_WORDS = (
    "春欲尽，日迟迟，牡丹时。罗幌卷，翠帘垂。彩笺书，红粉泪，两心知。"
    "人不在，燕空归，负佳期。香烬落，枕函欹。月分明，花淡薄，惹相思。"
)
# Two anonymous Song poems, each the only one to its tune.
BEFORE_FLOWERS = (
    "雨馀天色渐寒渗。海棠绽、胭脂如锦。告你休看书，且共我、花前饮。"
    "皓月穿帘未成寝。篆香透、鸳衾双枕。似恁天色时，你道是、好做甚。"
)
JADE_PLUM = (
    "寒色犹高，春力尚怯。微律先催梅拆。晓日轻烘，清风烦触，凝散数枝残雪。嫩英妒粉，嗟素艳、有蜂蝶。"
    "全似人人，向我依然，顿成离缺。裴回寸肠万结。又因花、暗成凝咽。拈蕊怜香，不禁恨深难绝。"
    "若是芳心解语，应共把、此情细细说。泪满阑干，无言强折。"
)
POEMS = {
    "浣溪沙": SILK_STREAM,
    "菩萨蛮": BODHISATTVA,
    "水调歌头": WATER_TUNE,
    "西江月": WEST_RIVER,
    "如梦令": DREAM,
    "采桑子": UGLY_SLAVE,
    "江城子": RIVER_TOWN,
}


def faults(post):
    report = check_post(post)
    assert report.recognised
    return [(report.body[fault.index], fault.kind) for fault in report.faults]


@pytest.mark.parametrize("tune", POEMS)
@pytest.mark.parametrize("titled", [True, False])
def test_a_tune_is_named_from_its_title_or_its_text(tune, titled):
    report = check_post(f"{tune}·春\n" * titled + POEMS[tune])
    assert [poem.form for poem in report.poems] == [tune]
    assert not report.faults
    assert "内置词谱" in report.verdict


@pytest.mark.parametrize(
    ("alias", "tune"),
    [("丑奴儿", "采桑子"), ("减字浣溪沙", "浣溪沙"), ("百字令", "念奴娇"), ("鹊踏枝", "蝶恋花"), ("菩薩蠻", "菩萨蛮")],
)
def test_aliases(alias, tune):
    assert tune in [entry.name for entry in builtin_book().named(alias)]


def test_a_fault_cites_its_evidence():
    (fault,) = check_post("浣溪沙\n" + SILK_STREAM.replace("飞花", "飞絮")).faults
    examples, agreeing = map(int, re.search(r"前人(\d+)例中(\d+)例此处用平", fault.reason).groups())
    assert fault.index == 24
    assert examples >= agreeing > 500


@pytest.mark.parametrize(
    ("tune", "old", "new", "expected"),
    [
        ("浣溪沙", "小银钩", "小银环", ("环", "出韵")),
        ("菩萨蛮", "楼上愁", "楼上花", ("花", "出韵")),
        ("西江月", "曰去", "曰走", ("走", "出韵")),
        ("如梦令", "知否，知否", "知否，依旧", ("旧", "叠韵")),
    ],
)
def test_rhyme_changes_and_refrains_are_checked(tune, old, new, expected):
    assert faults(f"{tune}\n{POEMS[tune].replace(old, new)}") == [expected]


def test_a_line_that_rescues_itself_passes_as_in_a_shi():
    report = check_post("浣溪沙\n" + SILK_STREAM.replace("轻寒上小楼", "晓寒生小楼"))
    assert [mark.kind for mark in report.faults + report.doubts if mark.kind != "两读"] == []


def test_a_lone_level_tone_without_its_rescue_is_a_fault():
    assert faults("浣溪沙\n" + SILK_STREAM.replace("轻寒", "晓寒")) == [("晓", "平仄")]


def test_an_entering_tone_for_a_level_one_is_a_doubt_where_poets_have_put_it():
    # 晏几道
    poem = "彩袖殷勤捧玉钟，当年拚却醉颜红。舞低杨柳楼心月，歌尽桃花扇底风。从别后，忆相逢。几回魂梦与君同。"
    poem = f"鹧鸪天\n{poem}今宵剩把银釭照，犹恐相逢是梦中。"
    assert faults(poem.replace("从别后", "一别后")) == []
    assert faults(poem.replace("从别后", "自别后")) == [("自", "平仄")]


def test_another_pattern_for_a_line_needs_more_than_a_stray_precedent():
    # Of some 650 菩萨蛮, thirteen turn these two places together. Of some 850 浣溪沙, one turns these.
    assert faults("菩萨蛮\n" + BODHISATTVA.replace("玉阶空伫立", "玉砌空阶立")) == []
    assert faults("浣溪沙\n" + SILK_STREAM.replace("淡烟流水", "淡月流云")) == [("月", "平仄"), ("云", "平仄")]


def test_thin_evidence_gives_a_doubt():
    report = check_post("纱窗恨\n" + GAUZE_WINDOW.replace("纱窗", "纱帐"))
    assert report.recognised
    assert not report.faults
    assert ("帐", "平仄") in [(report.body[doubt.index], doubt.kind) for doubt in report.doubts]


@pytest.mark.parametrize(
    ("post", "hint"),
    [
        ("自度曲·春\n春来。花满小园人未回，风也吹。雨也吹来一片片，知是谁家，旧楼台上月。", "对不上"),
        ("浣溪沙\n" + SILK_STREAM.replace("轻寒", "寒"), "这首是41字"),
        ("鹧鸪天\n" + SILK_STREAM, "倒像《浣溪沙》"),
    ],
)
def test_what_fits_no_tune_is_neither_passed_nor_failed(post, hint):
    report = check_post(post)
    assert not report.recognised
    assert not report.faults
    assert "无法判断" in report.verdict
    assert hint in report.verdict


def test_a_tune_with_two_examples_invents_no_rhymes():
    assert faults("三字令\n" + THREE_WORDS.replace("红粉泪", "红粉字").replace("人不在", "人不见")) == []
    report = check_post("三字令\n" + THREE_WORDS.replace("两心知", "两心同"))
    assert not report.faults
    assert [report.body[doubt.index] for doubt in report.doubts if doubt.kind == "出韵"] == ["同"]


def test_a_tone_that_many_poets_leave_free_is_no_doubt():
    report = check_post("浣溪沙\n" + SILK_STREAM.replace("上小楼", "登小楼"))
    assert [mark.kind for mark in report.faults + report.doubts if mark.kind != "两读"] == []


def test_a_line_repeated_on_purpose_is_no_repeated_rhyme():
    assert "重韵" not in [doubt.kind for doubt in check_post("采桑子\n" + UGLY_SLAVE).doubts]


def test_an_added_comma_is_no_doubt_but_a_line_end_run_over_is():
    def pauses(text):
        report = check_post("浣溪沙\n" + text)
        return [report.body[doubt.index] for doubt in report.doubts if doubt.kind == "句读"]

    assert pauses(SILK_STREAM.replace("自在飞花", "自在飞花，")) == []
    assert pauses(SILK_STREAM.replace("似梦，无边", "似梦无边，")) == ["梦"]


@pytest.mark.parametrize(
    ("name", "tune"),
    [("一江春水", "虞美人"), ("花想容", "武陵春"), ("花间意", "菩萨蛮"), ("花深深", "忆秦娥"), ("月照梨花", "河传")],
)
def test_a_code_name_is_a_tunes_name(name, tune):
    assert [entry.name for entry in builtin_book().named(name)] == [tune]


def test_a_poem_may_be_written_in_its_authors_code_name():
    report = check_post(f"花间意\n{BODHISATTVA}\n花间意", signatures=["花间意"])
    assert [poem.form for poem in report.poems] == ["菩萨蛮"]
    assert [aside.role for aside in report.left_out] == ["标题", "署名"]


def test_the_only_poem_to_a_tune_passes_whole():
    assert faults("花前饮\n" + BEFORE_FLOWERS) == []
    assert faults("玉梅香慢\n" + JADE_PLUM) == []


def test_an_example_that_may_be_damaged_does_not_blame_the_post():
    report = check_post("玉梅香慢\n" + JADE_PLUM.replace("嗟素艳", "嗟此素艳"))
    assert not report.recognised
    assert "原文可能有脱误" in report.verdict


def test_the_book_is_whole_and_consistent():
    tunes = builtin_book().tunes
    assert sum(sum(variant.examples for variant in tune.variants()) >= 3 for tune in tunes) >= 300
    for tune in tunes:
        assert tune.lengths == {len(variant.tones) for variant in tune.variants()}
        for variant in tune.variants():
            assert variant.phrasing.length == len(variant.tones) == len(variant.evidence.split())
            assert {at for rhymes in variant.rhymes for at in rhymes.required} <= set(variant.phrasing.ends)
            assert not (variant.thin and any(rhymes.required for rhymes in variant.rhymes))
            assert all(sum(variant.counts(at)) >= 3 for at, tone in enumerate(variant.tones) if tone in "平仄")
