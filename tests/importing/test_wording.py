"""Free wording. In the cases, | stands for a line break."""

import pytest

from fengyun.engine._model.names import NameBook
from fengyun.workbook._importing.votes.vote_text import read_list, read_vote
from support.forum import NAMES

BOTH = ("疏影", "渡头人")


def vote(text, names=NAMES):
    return read_vote(text.replace("|", "\n"), "落梅风", names, 2)


def cases(text):
    return pytest.mark.parametrize("text", [line.strip() for line in text.strip().splitlines()])


@cases("""
    我投疏影和渡头人吧
    投票给疏影，还有渡头人
    疏影渡头人
    @疏影 @渡头人
    疏影一票，渡头人一票
    疏影、渡头人各一票
    票一：疏影 票二：渡头人
    第一票疏影，第二票渡头人
    ①疏影②渡头人
    １、疏影|２、渡头人
    （1）疏影（2）渡头人
    投一票给疏影，再投一票给渡头人
    票【疏影】【渡頭人】。。。。。
    票 疏 影\u3000渡\u200b头人
    票疏影😀 渡头人~~~
    对不起了，票疏影渡头人
    看了一天帖子，头都大了。|票疏影 渡头人|祝大家好运
    昨天没看帖，票疏影 渡头人
    落梅风：票疏影 渡头人
    本轮投票如下：|1.疏影|2.渡头人
    票：|疏影|渡头人
    票疏影（杀手） 渡头人（刺客）
    票疏影 渡头人 疏影 凑够十个字节 1234567890
    票疏影，渡头人，还有谁没投？
    票疏影 渡头人|落花人独立，微雨燕双飞
    票疏影 渡头人|上届我票了竹里馆
    [b]票疏影[/b] 渡头人
""")
def test_plain_wordings_pass_unremarked(text):
    assert (vote(text).names, vote(text).doubts) == (BOTH, ())


@cases("""
    不票疏影，渡头人
    千万不要 票 疏影
    我不会投疏影的
    疏影，渡头人，我都不票
    票疏影，渡头人？
    票疏影还是渡头人
    谁票了疏影
    疏影票渡头人
    疏影是好人
    疏影，你好
    @疏影 快来投票
    怀疑：疏影、渡头人
    好人：|疏影|渡头人
    建议票疏影
    如果平票就票疏影
    昨天票疏影
    改票：疏影改成墨池
    票疏影的都是杀手
    代墨池票疏影
    疏影 3票|渡头人 2票
    票数：疏影3 渡头人2
    现在疏影三票了|渡头人一票
    那我就挑渡头那位老兄好了
    渡头入
    撤票
    弃权
    同上
    +1
    票3楼
    投票机坏了
    #NAME?
    \u200b
""")
def test_talk_about_votes_is_left_to_the_referee(text):
    assert vote(text).names == ()
    assert vote(text).doubts


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("不票墨池，票疏影和渡头人", BOTH),
        ("票疏影不票渡头人", ("疏影",)),
        ("票疏影，渡头人不票", ("疏影",)),
        ("票疏影，渡头人就算了", ("疏影",)),
        ("票疏影|墨池横斜水清浅", ("疏影",)),
        ("@墨池|票疏影", ("疏影",)),
        ("回复 墨池 的帖子|票疏影 渡头人", BOTH),
        ("改票疏影 渡头人", BOTH),
        ("票疏影 渡头人，开玩笑的", BOTH),
        ("如果平票，就票疏影", ("疏影",)),
        ("票疏影，好不好？", ("疏影",)),
        ("我的怀疑名单|1.疏影|2.渡头人", BOTH),
        ("票疏影儿 渡头人", BOTH),
        ("票疏影 渡头人 青山客", BOTH),
        ("票疏影 渡头人 墨池", (*BOTH, "墨池")),
        ("票疏影 渡头入", ("疏影", "渡头入")),
        ("票疏影|渡头入", ("疏影", "渡头入")),
        ("票渡头入，疏影", ("渡头入", "疏影")),
        ("渡头入，疏影", ("渡头入", "疏影")),
        ("1.渡头入|2.疏影", ("渡头入", "疏影")),
        ("投疏影，张三", ("疏影", "张三")),
        ("票疏影吧，再加个渡头", ("疏影",)),
        ("票疏影 渡头人，再加个青衫", BOTH),
        ("票疏影，另一票给那个写词的", ("疏影",)),
        ("票疏影。小墨也跑不了", ("疏影",)),
        ("票疏影、渡头人两票", BOTH),
        ("目前票数：墨池3票 画屏1票。我票疏影", ("疏影",)),
        ("票張三，李四", ("張三", "李四")),
    ],
)
def test_a_ballot_with_something_odd_is_read_and_doubted(text, names):
    assert vote(text).names == names
    assert vote(text).doubts


@pytest.mark.parametrize("text", ["还在看帖，等会儿再来", "顶一下", "好诗好诗", "哨子辛苦了"])
def test_chat_is_no_vote(text):
    assert (vote(text).names, vote(text).doubts) == ((), ())


@pytest.mark.parametrize("text", ["目前票数：疏影3票 墨池2票", "统计一下|疏影：三票|墨池：1票", "得票 疏影（2票）"])
def test_a_running_count_is_no_vote(text):
    assert (vote(text).names, vote(text).doubts) == ((), ())


def test_a_misspelt_name_comes_with_a_suggestion():
    assert "是不是「渡头人」" in vote("票渡头入").doubts[0]


@pytest.mark.parametrize(
    "name", ["不归人", "投石", "票友", "和尚", "谁家燕", "9527", "Ann Lee", "a[1]=b", "改之", "甲"]
)
def test_a_name_may_look_like_grammar(name):
    roster = NameBook([name, "疏影"])
    for text in (f"票{name} 疏影", f"{name}、疏影", f"投 {name}，疏影"):
        assert (vote(text, roster).names, vote(text, roster).doubts) == ((name, "疏影"), ())
    assert read_list(f"{name},疏影", "", roster, 2).names == (name, "疏影")


def test_the_longest_name_wins_and_latin_names_are_whole_words():
    roster = NameBook(["听雨", "听雨轩", "Ann"])
    assert vote("票听雨轩 ANN", roster).names == ("听雨轩", "Ann")
    assert vote("票 Anna", roster).names == ("Anna",)


def test_an_alias_of_two_players_stays_as_typed():
    found = vote("票小山", NameBook(["孤山雪", "南山樵"], [("小山", "孤山雪"), ("小山", "南山樵")]))
    assert found.names == ("小山",)
    assert "也可能是" in found.doubts[0]


@pytest.mark.parametrize("typed", ["听雨轩", "疏影儿", "张三", "随便", "zz"])
def test_a_list_keeps_every_unknown_name(typed):
    assert read_list(f"墨池,{typed}", "", NAMES, 2).names == ("墨池", typed)
