"""How characters are read, alone and beside their neighbours."""

import pytest

from fengyun.engine.prosody import Standard, check_post
from fengyun.engine.prosody._phonology.characters import character
from support.poems import CLIMBING, SILK_STREAM, SPRING_VIEW, STORK_TOWER


def marks_on(glyph, post):
    report = check_post(post)
    assert report.recognised
    assert not report.faults
    return [doubt for doubt in report.doubts if report.body[doubt.index] == glyph]


@pytest.mark.parametrize(("glyphs", "tone"), [("呆葡娼瞧氢", "平"), ("茉搁够擱夠躲碟", "仄")])
def test_characters_that_the_rhyme_books_lack_or_misprint(glyphs, tone):
    assert {character(glyph).tone for glyph in glyphs} == {tone}


@pytest.mark.parametrize(("glyph", "other"), ["么幺", "酖鸩", "徬彷", "捻撚", "扬飏", "揚颺", "它他", "奄淹"])
def test_a_character_has_the_readings_of_one_that_it_is_written_for(glyph, other):
    assert set(character(glyph).readings) >= set(character(other).readings) != set()


@pytest.mark.parametrize("glyph", "尚番杆迟")
def test_a_second_tone_that_the_list_of_rhymes_lacks(glyph):
    assert character(glyph).tone == "中"


@pytest.mark.parametrize(("glyphs", "groups"), [("崖厓睚差涯佳", {5, 10}), ("街鞋", {5}), ("娃蛙", {10})])
def test_the_halves_of_a_split_rhyme(glyphs, groups):
    for glyph in glyphs:
        assert {reading.group for reading in character(glyph).readings if reading.rhyme == "佳"} == groups


def test_only_han_characters_are_listed():
    assert not character("P").readings


@pytest.mark.parametrize(
    ("glyph", "post"),
    [("胜", SPRING_VIEW), ("难", CLIMBING), ("将", STORK_TOWER.replace("白日", "名将"))],
    ids=["不胜", "艰难", "名将"],
)
def test_a_reading_that_its_word_confirms_has_no_mark(glyph, post):
    assert character(glyph).tone == "中"
    assert marks_on(glyph, post) == []


@pytest.mark.parametrize(
    ("word", "post"),
    [
        ("名将", STORK_TOWER.replace("黄河", "名将")),
        ("名將", STORK_TOWER.replace("黄河", "名將")),
        ("人间", STORK_TOWER.replace("白日", "人间")),
        ("珍重", "浣溪沙\n" + SILK_STREAM.replace("飞花", "珍重")),
    ],
)
def test_a_reading_that_its_word_contradicts_is_a_doubt_that_names_the_word(word, post):
    (doubt,) = marks_on(word[1], post)
    assert doubt.kind == "词义"
    assert f"“{word}”" in doubt.reason
    assert f"“{word}”" in check_post(post).verdict


def test_an_unsettled_reading_is_flagged_with_the_readings():
    (doubt,) = marks_on("胜", STORK_TOWER.replace("白日", "鳄胜"))
    assert doubt.kind == "两读"
    assert "下平十蒸、去声二十五径" in doubt.reason


@pytest.mark.parametrize("old", ["白日", "黄河"])
def test_a_character_with_one_meaning_in_both_tones_has_no_mark(old):
    assert marks_on("看", STORK_TOWER.replace(old, "相看")) == []


def test_no_mark_where_a_licence_allows_the_other_tone():
    """铁骑 is 仄仄, which makes 三仄尾. That is a fault only if the referee says so."""
    post = STORK_TOWER.replace("欲穷千里目", "谁知铁骑至")
    assert marks_on("骑", post) == []
    (doubt,) = check_post(post, standard=Standard(three_oblique=True)).doubts
    assert "铁骑" in doubt.reason


def test_a_fault_on_bu_gives_only_the_reading_that_it_has_there():
    (fault,) = check_post(STORK_TOWER.replace("黄河", "黄不")).faults
    assert fault.reason == "应平，此字属入声五物"


def test_a_verdict_quotes_each_two_tone_character():
    post = STORK_TOWER.replace("白日", "鳄胜").replace("欲穷", "鳄禁")
    assert check_post(post).verdict.endswith("多音字“胜”“禁”按合律的读音算。")
    assert check_post(STORK_TOWER.replace("白日", "鳄为")).verdict.endswith("多音字“为”按合律的读音算。")
