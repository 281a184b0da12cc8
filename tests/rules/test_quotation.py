"""The share of a post that is found in the source that a complaint cites."""

import pytest

from fengyun.workbook._pages.results_page import results_page
from support.games import OPEN_VOTE, found, judge, words

VERSE = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"  # 王之涣


def own(length):
    return "".join(chr(0x4E00 + n * 7) for n in range(length))


def cited(text, source=VERSE, rules="风云76", settings=None, **cells):
    row = {"轮次": 1, "出帖人": "甲", "目标": "丁", "正文": text, "举报原文": source, **cells}
    return judge(rules, settings, 进程=OPEN_VOTE, 杀帖=[row])


@pytest.mark.parametrize(("length", "warned"), [(179, True), (180, False)])
def test_a_tenth_is_allowed_and_more_is_not(length, warned):
    assert bool(found(cited(own(length) + VERSE), "quoted-text")) == warned


def test_script_punctuation_and_codes_hide_nothing():
    disguised = "白日依山盡 [color=red]黃河[/color]入海流\n欲窮千里目……更上一層樓"
    game = cited(f"{own(30)}，{disguised}！{own(10)}")
    (finding,), page = found(game, "quoted-text"), results_page(game)
    (clip,) = page.clips
    assert "共 60 字，有 20 字" in finding.message and "33.4%" in clip.text and "（规则四.3）" in clip.text
    assert "，【白日依山盡" in words(page) and "更上一層樓】！" in words(page)
    assert not finding.critical and "甲" not in clip.text and "color" not in clip.text


def test_short_common_phrases_are_no_quotation():
    game = cited("说时迟那时快，他不由分说，because of you。", "不由分说地，说时迟那时快呀，because I")
    assert not found(game, "quoted-text") and "没有连续 7 字以上" in words(results_page(game))


def test_with_no_limit_the_share_is_only_shown():
    game = cited(VERSE, rules="诗词32")
    assert not found(game, "quoted-text") and "占 100%。" in words(results_page(game))


def test_the_make_up_of_an_iou_is_what_is_compared():
    (finding,) = found(cited("", 白条="是", 补帖时间="11:00:01", 补帖正文=VERSE), "quoted-text")
    assert "补帖" in finding.message


@pytest.mark.parametrize(
    ("typed", "limit"), [(15, 15), ("15%", 15), (0.15, 15), ("百分之十五", 15), ("15％", 15), (150, None)]
)
def test_the_limit_reads_as_a_spreadsheet_stores_it(typed, limit):
    game = cited(VERSE, settings={"引用上限": typed})
    assert game.verdict.game.rules.quotation_limit == limit and bool(game.errors) == (limit is None)


def test_an_address_in_place_of_the_source_does_not_clear_the_post():
    assert "只有网址" in words(results_page(cited(VERSE, "见 http://127.0.0.1/poem?id=1")))


def test_layout_codes_do_not_make_a_text_long_enough():
    (finding,) = found(cited(f"[color=darkslateblue]{own(590)}[/color]", ""), "short-text")
    assert "590 字" in finding.message
