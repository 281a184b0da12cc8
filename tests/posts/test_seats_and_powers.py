"""The posts of substitutes, and of roles that save, check or may hold back."""

from datetime import datetime, timedelta

import pytest

from fengyun.workbook._posts.outbox import outbox
from support.outbox import FIRST_VOTE, Referee, ballots, in_round_two

CAST = """马甲,身份,代号
甲,联杀,临江仙
乙,联杀,蝶恋花
丙,医,杏花天
丁,警,探春令
戊,狙击,破阵乐
己,明蛋,满江红
庚,游侠,
辛,游侠,"""
ROUNDS = [
    {
        "轮次": n,
        "截止时间": datetime(2026, 1, 5 + n, 21),
        "每人票数": 1,
        "票出人数": 1,
        "联杀帖": 1,
        "医帖": 1,
        "查帖": 1,
        "狙帖": 1,
    }
    for n in (1, 2)
]


def example(**tables):
    return Referee("非官方示例", now=datetime(2026, 1, 5, 21), 名单=CAST, 进程=ROUNDS, **tables)


def public(referee):
    return [item for item in outbox(referee.game.mail) if not item.to]


def substitute(referee, round, old, new, how="换人"):
    referee.type("换人", 0, 轮次=round, 原马甲=old, 新马甲=new, 方式=how)


def test_a_substitute_learns_his_seat_and_his_teammates_learn_of_him():
    referee = in_round_two(settings={"第几轮后必联合": 1})
    substitute(referee, 2, "丁", "子")
    notice, briefing, word = referee.send_all()
    assert notice.to == () and "丁退出本局，由子接替" in notice.text and "独刺" not in notice.text
    assert briefing.to == ("子",) and all(
        each in briefing.text for each in ("万年欢慢", "甲（联杀，花心动）", "独刺帖")
    )
    assert word.to == ("丙", "甲", "乙") and "仍是独刺" in word.text


def test_a_lone_assassins_substitute_is_told_to_nobody_and_a_renamed_player_needs_no_notice():
    referee = in_round_two()
    substitute(referee, 2, "丙", "子")
    substitute(referee, 2, "甲", "丑", "改名")
    substitute(referee, 3, "乙", "寅")
    assert [item.to for item in referee.due] == [(), (), ("子",), ("乙",)]
    assert not set("甲乙丁丑") & set(referee.due[2].text)


@pytest.mark.parametrize("how", ["换人", "改名"])
def test_a_substitution_alone_brings_no_correction_and_each_round_keeps_its_names(how):
    referee = Referee(now=datetime(2026, 1, 5, 21))
    referee.send_all()
    substitute(referee, 1, "乙", "丑", how)
    for row in [*FIRST_VOTE, *ballots(1, {"辛": "丑"})]:
        referee.type("投票", 0, **row)
    referee.now += timedelta(days=1, minutes=1)
    sent = referee.send_all() + referee.close().send_all()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚")
    referee.type("杀帖", 0, 轮次=2, 出帖人="丁", 目标="辛")
    sent += referee.send_all()
    substitute(referee, 2, "庚", "子", how)
    substitute(referee, 2, "甲", "寅", how)
    sent += referee.send_all()
    referee.type("裁定", 0, 轮次=2, 裁定="判平")
    result, finale = referee.close().send_all()
    assert "更正" not in [item.key.genre for item in sent]
    assert "〔贴杀〕子" in result.text and "庚" not in result.text and "其中联杀 2 人" in result.text
    assert "甲→寅：联杀" in finale.text and "开局时的马甲" in finale.text


def test_an_account_that_was_replaced_is_told_nothing_more():
    referee = Referee(now=datetime(2026, 1, 3))
    substitute(referee, 1, "乙", "丑")
    sent = referee.send_all()
    assert "丑（联杀）" in next(item.text for item in sent if item.to == ("甲",))
    referee.type("名单", 7, 身份="联杀", 代号="花间意")
    assert "乙" not in [name for item in sent + referee.due for name in item.to]
    assert ("丑",) in [item.to for item in referee.due]


def test_each_role_gets_a_fitting_notice_and_request():
    texts = {(str(item.key.genre), item.to): item.text for item in example().due}
    assert "出医帖" in texts["身份通知", ("丙",)] and "杀帖" not in texts["身份通知", ("丁",)]
    assert "要救的人" in texts["约帖", ("丙",)] and "要查的人" in texts["约帖", ("丁",)]
    assert "本轮可以不出" in texts["约帖", ("戊",)] and "可以不出" not in texts["约帖", ("甲", "乙")]
    assert "不是任何论坛的正式规则" in texts["开局", ()] and "医可以救自己" in texts["开局", ()]


def test_kill_posts_wait_for_the_save_and_a_saved_bomb_stays_hidden():
    referee = example(杀帖="轮次,出帖人,目标\n1,甲,己")
    assert "杀帖" not in referee.genres
    referee.type("杀帖", 0, 轮次=1, 出帖人="丙", 目标="己", 白条="是")
    posts = [item for item in referee.send_all() if not item.to][-4:]
    assert [item.title.split("】")[1] for item in posts] == ["临江仙 贴 己", "杏花天 救 己", "复活公告", "第1轮投票楼"]
    assert "烟花" not in "".join(item.text for item in posts)

    referee.now = datetime(2026, 1, 6, 13)
    assert referee.due == []
    referee.type("杀帖", 2, 确认复活="是")
    (lapse,) = referee.send_all()
    assert "己没有得救" in lapse.text and "己是明蛋" in lapse.text and "丙" not in lapse.text


@pytest.mark.parametrize(
    "cells",
    [
        {},
        {"白条": "是", "确认复活": "是"},
        {"举报时间": "9:00:01"},
        {"白条": "是", "补帖时间": "9:00:01", "补帖正文": "查" * 500},
    ],
)
@pytest.mark.parametrize("ruling", [None, "杀帖有效", "杀帖无效"])
def test_a_check_changes_nothing_public(cells, ruling):
    plain, checked = (example(杀帖="轮次,出帖人,目标\n1,甲,庚\n1,丙,辛") for _ in range(2))
    checked.type("杀帖", 0, 轮次=1, 出帖人="丁", 目标="己", **cells)
    if ruling:
        checked.type("裁定", 0, 轮次=1, 裁定=ruling, 对象="丁")
    plain.now = checked.now = datetime(2026, 1, 6, 17)
    assert public(checked) == public(plain)


def test_a_check_is_answered_in_private_and_handed_on_to_a_substitute():
    referee = example(杀帖="轮次,出帖人,目标\n1,丁,甲", 投票=ballots(1, {"辛": "甲乙丙丁戊己庚辛"}))
    referee.now = datetime(2026, 1, 6, 21, 1)
    (answer,) = (item for item in referee.close().send_all() if item.key.genre == "查验结果")
    assert answer.to == ("丁",) and "甲属黑方" in answer.text
    substitute(referee, 2, "丁", "子")
    assert "此前查到的：甲属黑方" in referee.due[1].text


def test_a_refused_text_is_never_published():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚", 正文="拒收的稿子", 拒收="是")
    assert "白条" in referee.send_all()[0].text
    referee.type("杀帖", 1, 重写时间="2026-1-6 21:40:01", 重写正文="重" * 76)
    assert [item.key.genre for item in referee.send_all()] == ["重写"]
    assert "拒收的稿子" not in "".join(item.text for item in outbox(referee.game.mail))
