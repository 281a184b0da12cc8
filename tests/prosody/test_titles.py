"""A title leaves the verdict as it is, and no verse is taken for a title."""

import re

import pytest

from fengyun.engine.prosody import check_post
from fengyun.engine.prosody._parsing.sections import han
from support.poems import CHANG_E, CLIMBING, SILK_STREAM, SPRING_VIEW, STORK_TOWER, WATER_TUNE, WHITE_EMPEROR

# 苏轼, 浣溪沙
DATE_FLOWERS = "簌簌衣巾落枣花。村南村北响缫车。牛衣古柳卖黄瓜。酒困路长惟欲睡，日高人渴漫思茶。敲门试问野人家。"
# 晏殊, 玉楼春
GREEN_WILLOWS = (
    "绿杨芳草长亭路，年少抛人容易去。楼头残梦五更钟，花底离愁三月雨。"
    "无情不似多情苦，一寸还成千万缕。天涯地角有穷时，只有相思无尽处。"
)
# 李煜, 相见欢
WEST_TOWER = "无言独上西楼，月如钩。寂寞梧桐深院锁清秋。剪不断，理还乱，是离愁。别是一般滋味在心头。"

TITLES = [
    "丙辰秋日与诸友同登江楼感时抚事叠前韵成之",
    "暮春与二三故人泛舟湖上薄暮遇雨投宿山寺主僧出纸索句因书此",
    "去岁客江南与故人约看梅花今年花时故人已远行独至其地徘徊久之归而成此寄之",
    "雨后过西园，主人留饮，次壁间韵",
    "雨后过西园，主人留饮。归来不寐，有作 其三",
    "读《西园集》有「一灯如豆」之句，感而和之二首 其二",
    "秋兴八首 其四",
    "秋兴八首",
    "秋兴八首（四）",
    "登高二首（其一）",
    "杂感四首选一",
    "杂感 二首 癸丑 其二",
]
LAYOUTS = {
    "as printed": lambda poem: poem,
    "one line": lambda poem: poem.replace("\n", ""),
    "a line each": lambda poem: "\n".join(re.findall(r"\w+", poem)),
}


def reading(post):
    return [(poem.form, poem.text, len(poem.faults)) for poem in check_post(post).poems]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("poem", [CLIMBING, SPRING_VIEW, WHITE_EMPEROR], ids=["七律", "五律", "七绝"])
@pytest.mark.parametrize("title", TITLES)
def test_a_shi_keeps_its_verdict(title, poem, layout):
    assert reading(f"{title}\n{LAYOUTS[layout](poem)}") == reading(poem)


@pytest.mark.parametrize("joint", ["·", " "])
@pytest.mark.parametrize("title", [*TITLES, "和友人七律", "读日报有作，用前人词韵", "丙辰中秋，欢饮达旦，作此篇。"])
@pytest.mark.parametrize(
    ("tune", "poem"),
    [("浣溪沙", SILK_STREAM), ("玉楼春", GREEN_WILLOWS), ("水调歌头", WATER_TUNE)],
    ids=["小令", "齐言", "长调"],
)
def test_a_ci_keeps_its_verdict(tune, poem, title, joint):
    assert reading(f"{tune}{joint}{title}\n{poem}") == [(tune, han(poem), 0)]


@pytest.mark.parametrize("title", TITLES)
def test_each_of_two_poems_may_have_such_a_title(title):
    assert reading(f"{title}\n{CLIMBING}\n\n{title}\n{STORK_TOWER}") == reading(CLIMBING) + reading(STORK_TOWER)


@pytest.mark.parametrize("title", TITLES[:5])
@pytest.mark.parametrize(("tune", "poem"), [("", CLIMBING), ("浣溪沙·", SILK_STREAM)], ids=["诗", "词"])
def test_a_poem_with_a_character_missing_is_counted_without_its_title(title, tune, poem):
    flawed = poem[:-3] + poem[-2:]
    assert reading(f"{tune}{title}\n{flawed}") == [("", han(flawed), 0)]


def test_a_second_poem_with_a_word_of_the_forum_is_no_remark():
    second = CHANG_E.replace("\n", "").replace("应悔", "多谢")
    assert check_post(f"{WHITE_EMPEROR}\n\n友人邀饮，谢不往\n{second}").body == han(WHITE_EMPEROR + second)


@pytest.mark.parametrize("title", ["", "七律 ", "七律\n"])
@pytest.mark.parametrize("stop", ["回。", "来。"])
@pytest.mark.parametrize("lost", ["急", "苦"])
def test_opening_lines_that_lack_their_full_stop_are_no_title(title, stop, lost):
    poem = CLIMBING.replace("\n", "").replace(stop, stop[0] + "\n").replace(lost, "")
    assert reading(title + poem) == [("", han(poem), 0)]


@pytest.mark.parametrize("title", ["秋兴八首 其四", "登高二首（其一）", "秋兴八首", "七律·秋兴二首"])
def test_a_place_in_a_set_does_not_hide_a_broken_link(title):
    first, second, third, fourth = CLIMBING.split()
    poem = first + second + fourth + third
    assert reading(f"{title}\n{poem}") == [("七律", han(poem), 1)]


@pytest.mark.parametrize("title", ["减字浣溪沙\n", "无名小令\n", ""])
def test_two_ci_with_even_lines_are_no_long_shi(title):
    assert reading(f"{title}{SILK_STREAM}\n{DATE_FLOWERS}") == reading(SILK_STREAM) + reading(DATE_FLOWERS)


def test_a_title_of_one_character_does_not_make_a_rare_variant():
    assert reading(f"相见欢\n{WEST_TOWER}\n\n又\n{WEST_TOWER}") == [("相见欢", han(WEST_TOWER), 0)] * 2


@pytest.mark.parametrize("title", ["杨柳枝", "柳枝 其二"])
def test_a_faultless_shi_is_not_faulted_by_a_tune_with_its_lines(title):
    # 杜甫: the third line is 仄仄平平仄平仄, which the tune's few examples lack.
    poem = "岐王宅里寻常见，崔九堂前几度闻。正是江南好风景，落花时节又逢君。"
    assert reading(f"{title}\n{poem}") == [("七绝", han(poem), 0)]
    assert check_post(f"{title}\n{poem.replace('逢君', '逢卿')}").faults


def test_two_regulated_poems_in_one_rhyme_are_parted_evenly():
    # 骆宾王
    cicada = "西陆蝉声唱，南冠客思侵。那堪玄鬓影，来对白头吟。露重飞难进，风多响易沉。无人信高洁，谁为表予心。"
    assert reading(f"感怀二首\n{SPRING_VIEW}{cicada}") == reading(SPRING_VIEW) + reading(cicada)


@pytest.mark.parametrize("after", ["七夕前一日晚坐，闻隔墙琴声。\n", ""], ids=["a preface", "the verse"])
@pytest.mark.parametrize(("form", "poem"), [("浣溪沙", SILK_STREAM), ("七律", CLIMBING)])
def test_a_dot_parts_the_name_of_a_form_from_a_sentence(form, poem, after):
    assert reading(f"{form}·{after}{poem}") == [(form, han(poem), 0)]
