"""Posts with what a forum adds round the verse, and posts of two short poems."""

import pytest

from fengyun.engine.prosody import check_post
from fengyun.engine.prosody._parsing.sections import han
from support.poems import CLIMBING, SILK_STREAM, SPRING_VIEW, STORK_TOWER, WHITE_EMPEROR

# 白居易
SOUTH = "江南好，风景旧曾谙。日出江花红胜火，春来江水绿如蓝。能不忆江南？"
HANGZHOU = "江南忆，最忆是杭州。山寺月中寻桂子，郡亭枕上看潮头。何日更重游？"
# 欧阳修: the two stanzas of one 忆江南.
BUTTERFLY = (
    "江南蝶，斜日一双双。身似何郎全傅粉，心如韩寿爱偷香。天赋与轻狂。\n\n"
    "微雨后，薄翅腻烟光。才伴游蜂来小院，又随飞絮过东墙。长是为花忙。"
)
POEMS = [("五律", SPRING_VIEW), ("七律", CLIMBING), ("浣溪沙", SILK_STREAM), ("忆江南", SOUTH)]


def forms(post, body):
    report = check_post(post)
    assert report.body == han(body)
    assert not report.faults
    return [poem.form for poem in report.poems]


@pytest.mark.parametrize(("form", "poem"), POEMS, ids=[form for form, _ in POEMS])
@pytest.mark.parametrize(
    "frame",
    [
        "{form}·秋思\n{poem}\n祝游戏愉快！",
        "新人来报道，请多多关照！\n{form}\n{poem}\n请各位多多指教。",
        "俺也来凑个热闹！\n{form}\n{poem}\n望君笑纳！",
        "{form}\n{poem}祝大家玩得开心！",
        "{form}\n{poem}\n①首句用杜诗意。",
        "{form}\n{poem}\n[1]西楼，在城西。\n[2]阿连，指谢惠连。",
        "{form}\n{poem}\n注1 故园在江南",
        "{form}\n{poem}\n① 《诗经》有此句。",
        "{form}\n{poem}\n\n----------\n海内存知己，天涯若比邻。",
        "{form}\n{poem}\n[hr]宠辱不惊，看庭前花开花落；去留无意，望天上云卷云舒。",
        "{form}\n{poem}\n-----我是分割线-----\n" + STORK_TOWER,
        "{form}\n{poem}\n\n行到水穷处，坐看云起时。",
        "{form}\n————\n{poem}\n昨夜梦回故里，醒后有作。",
        "秋思（{form}）\n{poem}",
        "久未动笔，手生得很。\n秋思【{form}】\n{poem}",
        "秋思 {form}\n{poem}",
        "一江春水\n{form}\n{poem}\n花深深",
    ],
)
def test_only_the_verse_counts(frame, form, poem):
    assert forms(frame.format(form=form, poem=poem), poem) == [form]


@pytest.mark.parametrize("title", ["秋思", "一江春水", "花心动"])
def test_a_subject_or_code_name_that_is_also_a_tune_casts_no_doubt_on_a_shi(title):
    report = check_post(f"{title}\n{CLIMBING}")
    assert [poem.form for poem in report.poems] == ["七律"]
    assert "体式" not in [doubt.kind for doubt in report.doubts]


def test_a_well_known_tune_over_a_shi_is_a_doubt():
    assert "体式" in [doubt.kind for doubt in check_post(f"水调歌头\n{WHITE_EMPEROR}").doubts]


def test_a_greeting_as_long_as_a_line_does_not_push_the_first_line_out():
    lines = "\n".join(han(WHITE_EMPEROR)[at : at + 7] for at in range(0, 28, 7))
    assert forms(f"七绝\n{lines}\n请各位多多指教。", WHITE_EMPEROR) == ["七绝"]


def test_verse_with_a_word_of_the_forum_stays_verse():
    poem = SILK_STREAM.replace("宝帘闲挂", "\n大家闲挂")
    assert forms(f"浣溪沙\n{poem}", poem) == ["浣溪沙"]


@pytest.mark.parametrize(
    ("form", "poem", "extra"), [("七律", CLIMBING, "酒楼灯影渐分红。"), ("浣溪沙", SILK_STREAM, "小窗残月一灯幽。")]
)
def test_a_line_too_many_is_not_taken_for_a_remark(form, poem, extra):
    report = check_post(f"{form}\n{poem}\n{extra}")
    assert report.body == han(poem + extra)
    assert not report.recognised


def test_a_flawed_poem_is_counted_without_its_greeting():
    poem = SILK_STREAM.replace("轻寒", "寒")
    report = check_post(f"浣溪沙\n{poem}\n祝游戏愉快！")
    assert report.body == han(poem)
    assert not report.recognised


def test_prose_keeps_its_greetings_and_what_is_under_a_rule():
    text = "大家好！\n今天下午去了公园，看见很多人在放风筝。\n-----\n后来下雨，只好回家。\n祝游戏愉快！"
    assert check_post(text).body == han(text)


@pytest.mark.parametrize(
    "frame",
    [
        "忆江南二首\n{a}\n\n{b}",
        "忆江南（两首）\n{a}\n{b}\n祝游戏愉快！",
        "忆江南\n{a}\n\n{b}",
        "忆江南\n1.\n{a}\n2.\n{b}",
        "忆江南\n①{a}\n②{b}",
        "忆江南\n{a}\n-----\n{b}",
        "{a}\n\n{b}",
    ],
)
def test_two_short_poems_are_told_apart(frame):
    assert forms(frame.format(a=SOUTH, b=HANGZHOU), SOUTH + HANGZHOU) == ["忆江南", "忆江南"]


@pytest.mark.parametrize(("title", "count"), [("忆江南", 1), ("忆江南二首之一", 1), ("忆江南二首", 2)])
def test_two_stanzas_in_one_rhyme_are_one_poem_unless_the_title_counts_two(title, count):
    assert forms(f"{title}\n{BUTTERFLY}", BUTTERFLY) == ["忆江南"] * count


def test_a_stanza_with_a_fault_does_not_escape_as_a_second_poem():
    report = check_post("忆江南\n" + BUTTERFLY.replace("东墙", "东楼"))
    assert len(report.poems) == 1
    assert [report.body[fault.index] for fault in report.faults] == ["楼"]


def test_a_flawed_second_poem_under_a_rule_is_no_signature():
    report = check_post(f"忆江南\n{SOUTH}\n-----\n{HANGZHOU.replace('山寺', '寺')}")
    assert report.length == 53
    assert not report.recognised
