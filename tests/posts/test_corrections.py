"""A 更正 falls due when a fact has changed, and only then."""

from datetime import datetime, timedelta

import pytest

from support import acting
from support.outbox import FIRST_VOTE, TEN, Referee, in_round_two
from support.simulation import simulate


def corrections(referee):
    return [item for item in referee.due if item.key.genre == "更正"]


def test_a_changed_result_is_corrected_once_without_repeating_a_living_players_role():
    referee = in_round_two()
    referee.reopen()
    referee.type("投票", 1, 票一="壬")
    assert referee.due == []
    (correction,) = referee.close().due
    assert correction.text.splitlines()[2:6] == [
        "出局：原为 癸（票杀），应为 壬（票杀）。",
        "身份：壬（游侠）。",
        "得票：原为 癸（5 票）、壬（4 票），应为 壬（5 票）、癸（4 票）。",
        "计入的票：原为 甲 投 癸，应为 甲 投 壬。",
    ]
    assert referee.send_all() == [correction]
    referee.type("投票", 1, 票一="癸")
    (again,) = referee.due
    assert again.id != correction.id and "应为 癸（票杀）" in again.text
    acting.undo_sent(referee, referee.now)
    assert referee.due == []


def test_neither_wording_nor_a_clause_nor_a_rename_with_an_alias_is_a_change_of_fact():
    referee = Referee(now=datetime(2026, 1, 3))
    referee.send_all()
    referee.now = datetime(2026, 1, 6, 21, 2)
    for row in FIRST_VOTE:
        referee.type("投票", 0, **row)
    referee.close().send_all()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚", 正文="一二三")
    referee.send_all()
    for row, cells in enumerate(referee.rows("措辞"), 1):
        referee.type("措辞", row, 措辞=cells["措辞"] + "\n钦此")
    referee.set_rule("条文·票杀", "九")
    referee.set_rule("本局名称", "第一百届")
    referee.type("名单", 7, 马甲="阿庚", 别名="庚、1")
    referee.type("名单", 1, 马甲="阿甲", 别名="甲、花心动")
    assert referee.due == []


@pytest.mark.parametrize("rules", ["诗词32", "风云76"])
def test_a_game_played_without_a_slip_never_needs_one(rules):
    tables = simulate(rules, 2, rounds=2)
    schedule = [{**row, "已结算": None} for row in tables["进程"]]
    referee, sent = Referee(rules, now=datetime(2026, 1, 5, 21), 名单=tables["名单"], 进程=schedule), []
    for row in schedule[:2]:
        for sheet, hours_left in (("杀帖", 23), ("投票", 8)):
            for cells in (cells for cells in tables[sheet] if cells["轮次"] == row["轮次"]):
                referee.type(sheet, 0, **cells, **({"确认复活": "是"} if sheet == "杀帖" else {}))
            referee.now = row["截止时间"] - timedelta(hours=hours_left)
            sent += [item for item in referee.due if item.key.genre == "身份通知"] or referee.send_all()
        referee.now = row["截止时间"] + timedelta(minutes=1)
        sent += referee.close().send_all()
    genres = {item.key.genre for item in sent}
    assert "更正" not in genres and {"结果", "杀帖", "投票楼", "约帖"} <= genres
    for days in (-30, 60):
        referee.now += timedelta(days=days)
        assert corrections(referee) == []


def test_a_mended_target_is_a_correction_and_not_a_second_post():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="己", 正文="第一行\n第二行")
    assert "烟花" in referee.send_all()[0].text
    referee.type("杀帖", 1, 目标="庚", 正文="第一行\n第贰行")
    correction, *returns = referee.send_all()
    assert [item.text.splitlines()[1][0] for item in returns] == ["己", "甲"]
    assert "目标：原为 己，应为 庚。\n烟花：原为 有，应为 没有。" in correction.text
    assert "第贰行" in correction.text and not any(
        word in correction.text for word in ("甲", "明蛋", "第一行", "第二行")
    )


def test_a_post_whose_row_is_deleted_is_withdrawn_and_due_again_if_it_comes_back():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚")
    referee.send_all()
    referee.type("杀帖", 1, 轮次=None, 出帖人=None, 目标=None)
    withdrawal, revival = referee.send_all()
    assert "「第2轮杀帖 花心动 贴 庚」是误发" in withdrawal.text and "仍在场上" in revival.text
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚")
    assert referee.genres == ["更正", "杀帖"]


def test_a_typo_withdraws_nothing_and_a_void_post_is_a_revival():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚")
    referee.send_all()
    referee.type("杀帖", 1, 目标="赓")
    assert referee.due == []
    referee.type("杀帖", 1, 目标="庚")
    referee.type("裁定", 0, 轮次=2, 裁定="杀帖无效", 对象="甲")
    assert referee.genres == ["复活"]


def test_a_private_message_is_corrected_in_private_and_only_to_those_who_may_know():
    referee = Referee(now=datetime(2026, 1, 3))
    referee.send_all()
    referee.type("名单", 2, 身份="游侠", 代号=None)
    referee.type("名单", 7, 身份="联杀", 代号="花想容")
    texts = {item.to: item.text for item in referee.due}
    assert set(texts) == {("甲",), ("乙",), ("庚",)}
    assert "庚（联杀）" in texts["甲",] and "乙" not in texts["甲",]
    assert not {"甲", "庚"} & set(texts["乙",])


def test_a_changed_rule_corrects_the_opening_and_a_changed_deadline_the_vote_thread():
    referee = Referee(now=datetime(2026, 1, 5, 21))
    referee.send_all()
    referee.set_rule("杀帖字数", 60)
    referee.type("进程", 1, 截止时间=datetime(2026, 1, 6, 21, 30))
    text = "".join(item.text for item in referee.due)
    assert set(referee.genres) == {"更正"}
    assert "杀帖字数：原为 56 字，应为 60 字" in text and "截止时间：原为 1月6日 21:00，应为 1月6日 21:30" in text


def test_a_result_that_an_earlier_version_published_is_corrected_too():
    archive = [
        {"轮次": 1, "项目": item, "内容": content, "记录时间": datetime(2026, 1, 6, 21, 1)}
        for item, content in {"出局": "癸（游侠，票杀）", "得票": "癸 5 票；壬 4 票；辛 1 票"}.items()
    ]
    referee = Referee(settings={"格式版本": 1}, 投票=FIRST_VOTE, 存档=archive)
    referee.type("进程", 1, 已结算="是")
    assert referee.genres == ["约帖", "约帖"]
    referee.reopen()
    referee.type("投票", 1, 票一="壬")
    assert referee.close().genres == ["更正", "约帖", "约帖"]
    assert "出局：原为 癸（票杀），应为 壬（票杀）" in referee.send_all()[0].text


def test_a_withdrawal_names_the_player_where_the_title_does_not():
    referee = in_round_two()
    for name in "庚辛":
        referee.type("裁定", 0, 轮次=2, 裁定="警告", 对象=name)
    referee.send_all()
    referee.type("裁定", 2, 轮次=None, 裁定=None, 对象=None)
    (withdrawal,) = referee.due
    assert "「第2轮 哨子裁定（辛）」是误发" in withdrawal.text


def test_the_sign_up_deadline_is_corrected_before_the_draw():
    referee = Referee(now=datetime(2026, 1, 3), 名单=[])
    referee.send_all()
    referee.type("进程", 1, 截止时间=datetime(2026, 1, 6, 20))
    (correction,) = referee.due
    assert "报道截止：原为 1月5日 21:00，应为 1月5日 20:00" in correction.text


@pytest.mark.parametrize("roster", [TEN, [{"马甲": "甲"}]], ids=["dealt", "not dealt"])
def test_a_complaint_on_a_sign_up_is_withdrawn_if_dismissed_but_not_if_answered(roster):
    complained = {"楼层": 2, "马甲": "甲", "举报时间": datetime(2026, 1, 5, 11)}
    referee = Referee(now=datetime(2026, 1, 5, 12), 名单=roster, 报道=[complained])
    referee.send_all()
    referee.type("报道", 0, 楼层=3, 马甲="甲")
    assert referee.due == []
    referee.type("报道", 1, 举报结果="驳回")
    (withdrawal,) = referee.due
    assert "「甲的报道须重写」是误发" in withdrawal.text


def test_a_text_entered_later_is_no_correction_but_a_refusal_is():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚")
    referee.send_all()
    referee.type("杀帖", 1, 正文="一二三")
    assert referee.due == []
    referee.type("杀帖", 1, 拒收="是")
    (correction,) = referee.send_all()
    assert "此帖改按白条论，正文须在 1月7日 12:00 前补上" in correction.text
    referee.type("杀帖", 1, 重写时间=datetime(2026, 1, 7, 9, 0, 5))
    assert referee.genres == ["重写"]


def test_another_author_of_a_post_on_a_bomb_is_said_to_be_out():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="己")
    referee.send_all()
    referee.type("杀帖", 1, 出帖人="乙")
    assert "己、乙烟花出局。" in referee.due[0].text
