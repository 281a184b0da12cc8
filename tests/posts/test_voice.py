"""What each kind of post says."""

import tomllib
from datetime import datetime, timedelta

import pytest

from fengyun.engine._model.rules import SETTINGS
from fengyun.engine._model.setting import Group, ValueType
from fengyun.templates import FOLDER
from fengyun.workbook._posts.outbox import outbox
from support import acting
from support.games import NO_VOTE, found
from support.outbox import FIRST_VOTE, TEN, Referee, ballots, in_round_two


def text_of(referee, genre):
    return "\n".join(item.text for item in outbox(referee.game.mail) if item.key.genre == genre)


@pytest.mark.parametrize("rules", ["诗词32", "风云76"])
def test_the_opening_gives_the_rules_in_sentences_and_the_roles_as_dealt(rules):
    text = text_of(Referee(rules), "开局")
    assert "联杀 2 人" in text and "前 4 轮明蛋若被贴" in text and "12:00 前补上" in text
    assert not [name for name in SETTINGS if f"{name}：" in text]


@pytest.mark.parametrize("setting", [s for s in SETTINGS.values() if s.public], ids=lambda setting: setting.attribute)
def test_changing_any_public_rule_changes_the_opening(setting):
    """Each is tried in the rulebook that has a use for it."""

    def opening(rules, value):
        return text_of(Referee(rules, {setting.name: value}, datetime(2026, 1, 3)), "开局")

    values = [setting.shown(choice) for choice in setting.choices]
    values = values or (["10:10", "10:20", ""] if setting.type is ValueType.CLOCK else [3, 5, ""])
    values = [value for value in values if value or not setting.required]
    assert any(len({opening(rules, value) for value in values}) == len(values) for rules in ("诗词32", "风云76"))


def test_a_public_rule_cannot_be_declared_without_its_sentence():
    with pytest.raises(TypeError):
        Group("投票").limit("弃票上限", help="", meaning="")
    with pytest.raises(TypeError):
        Group("投票").switch("可以弃票", help="", meaning="", says=("可以弃票。",))


def test_the_sign_up_thread_a_complaint_and_who_is_missing_at_the_deadline():
    rows = [
        {"楼层": n + 2, "时间": datetime(2026, 1, 4, 9, n, 1), "马甲": name}
        for n, name in enumerate("甲乙丙丁戊己庚辛")
    ]
    rows[0]["已编辑"], rows[1]["举报时间"] = "是", datetime(2026, 1, 5, 11)
    referee = Referee(now=datetime(2026, 1, 5, 12), 报道=rows)
    thread, complaint = Referee(now=datetime(2026, 1, 3, 12)).due[-1], referee.send_all()[-1]
    assert "1月5日 21:00 截止" in thread.text and "不少于 40 字" in thread.text
    assert "乙的报道" in complaint.text and "1月5日 23:00 前" in complaint.text
    referee.now = datetime(2026, 1, 5, 21)
    assert "还没有报道的：癸、壬。\n报道无效、还没有补上的：甲。" in referee.due[0].text


def test_a_complaint_gives_the_deadline_and_each_later_text_is_labelled():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚", 白条="是")
    assert "1月7日 12:00 前补上" in referee.send_all()[0].text
    referee.now = datetime(2026, 1, 7, 10)
    referee.send_all()
    referee.type("杀帖", 1, 补帖时间="9:30:01", 补帖正文="补" * 10)
    assert referee.due == []
    referee.type("杀帖", 1, 补帖正文="补" * 76 + ":)")
    (makeup,) = referee.send_all()
    assert makeup.title == "【第2轮补帖】花心动 贴 庚" and makeup.text.endswith("补：)")
    referee.type("杀帖", 1, 举报时间="9:50:01")
    (complaint,) = referee.send_all()
    assert "1月7日 20:00 前" in complaint.text and "甲" not in complaint.text
    referee.type("杀帖", 1, 重写时间="9:59:01", 重写正文="重" * 76)
    assert [item.title for item in referee.send_all()] == ["【第2轮重写】花心动 贴 庚"]


def test_a_complaint_that_came_too_late_is_not_announced():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚", 举报时间="17:00:01")
    assert referee.genres == ["杀帖"]


def test_a_warning_a_withdrawal_and_a_forfeit_which_keeps_its_target_secret():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚", 提交时间="2026-1-6 21:30:01")
    referee.type("裁定", 0, 轮次=2, 裁定="警告", 对象="辛", 理由="私下串联")
    referee.type("裁定", 0, 轮次=2, 裁定="退出", 对象="壬")
    text = "\n".join(item.text for item in referee.send_all())
    assert all(words in text for words in ("花心动 放弃出帖", "给予辛警告", "壬退出本局"))
    assert not any(word in text for word in ("甲", "庚", "串联"))
    referee.type("裁定", 0, 轮次=2, 裁定="警告", 对象="辛")
    assert "第 2 次" in referee.due[0].text


def test_a_revived_bomb_is_told_to_have_lost_his_firework_only_if_it_was_seen():
    def revival(**cells):
        referee = in_round_two()
        referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="己", **cells)
        referee.now = datetime(2026, 1, 7, 13)
        return referee

    assert "烟花从此失效" in text_of(revival(白条="是", 确认复活="是"), "复活")
    never_posted = revival()
    never_posted.type("裁定", 0, 轮次=2, 裁定="杀帖无效", 对象="甲")
    assert "烟花" not in "".join(item.text for item in never_posted.due)


@pytest.mark.parametrize("opening_marked", [True, False])
def test_an_adjusted_schedule_is_announced_each_time(opening_marked):
    referee = Referee(now=datetime(2026, 1, 3))
    if opening_marked:
        referee.send_all()
    referee.now = datetime(2026, 1, 6, 21, 2)
    for row in FIRST_VOTE:
        referee.type("投票", 0, **row)
    referee.close().send_all()
    assert acting.adjust_schedule(referee, lambda _: True, referee.now).done
    assert "进程调整" in [item.key.genre for item in referee.send_all()]
    referee.type("进程", 3, 截止时间=datetime(2026, 1, 8, 22))
    (again,) = referee.send_all()
    assert "第3轮：1月8日 22:00 截止" in again.text and "第1轮" not in again.text


@pytest.mark.parametrize(("rules", "way"), [("诗词32", "请用投票机"), ("风云76", "「本轮我投票给 某某」")])
def test_the_vote_thread_lists_each_name_once_and_says_how_to_vote(rules, way):
    text = text_of(Referee(rules, 杀帖="轮次,出帖人,目标\n1,甲,庚"), "投票楼")
    assert way in text and [text.count(name) for name in "甲乙辛"] == [1, 1, 1] and text.count("庚") <= 1


def test_a_result_gives_its_tie_break_once_marks_proxies_and_lists_wasted_votes_and_roles_left():
    votes = ballots(1, {"壬": "甲乙丙丁", "癸": "戊己辛壬", "庚": "癸"})
    votes[0]["方式"] = "托票"
    text = text_of(Referee(投票=votes, 杀帖="轮次,出帖人,目标\n1,甲,庚").close(), "结果")
    assert text.count("后到先出") == 1 and text.count("本轮票出") == 1
    assert "甲（托）、乙" in text and "癸：庚已经出局，投给他的票不计" in text
    assert "其中联杀 2 人、独刺 2 人、剑侠 1 人、明蛋 1 人、游侠 2 人。" in text


@pytest.mark.parametrize(
    ("floor", "told"),
    [
        (3, "那一楼的甲已是联杀，4 楼庚的报道不能作数，于是顺延给 7 楼的辛。"),
        (4, "那一楼庚的报道不能作数，于是顺延给 7 楼的辛。"),
        (5, "那一楼不是玩家的报道，于是顺延给 7 楼的辛。"),
        (7, "踩中的是 7 楼的辛。"),
    ],
)
def test_the_finale_explains_where_the_hidden_bombs_floor_led(floor, told):
    sign_ups = "楼层,马甲,已编辑\n2,壬,\n3,甲,\n4,庚,是\n7,辛,\n8,癸,"
    referee = Referee("风云76", {"暗蛋楼层": floor}, 进程=NO_VOTE, 报道=sign_ups, 裁定="轮次,裁定\n1,判平")
    assert f"暗蛋埋在报道楼的 {floor} 楼。{told}" in text_of(referee, "大结局")


def test_nothing_public_shows_the_moment_when_the_hidden_bomb_is_seated():
    def public(sign_ups):
        referee = Referee("风云76", {"暗蛋楼层": 5}, datetime(2026, 1, 4), 报道=sign_ups)
        return [item for item in outbox(referee.game.mail) if not item.to]

    assert public("楼层,马甲\n2,庚") == public("楼层,马甲\n2,庚\n5,辛")


def test_old_wording_gives_way_unless_the_referee_changed_it():
    old = tomllib.loads((FOLDER / "first_wording.toml").read_text("utf-8"))

    def referee(change):
        rows = [{"条目": name, "措辞": change(text)} for name, text in old.items()]
        return Referee(名单=TEN, 措辞=rows, now=datetime(2026, 1, 6) - timedelta(hours=1))

    untouched, changed = referee(lambda text: text.replace("\n", "\r\n")), referee(lambda text: text + "钦此")
    assert outbox(untouched.game.mail) == outbox(Referee(now=untouched.now).game.mail)
    assert not found(changed.game, "unknown-field")
    assert "全票（必须投票，否则算自杀）：丙" in text_of(changed, "投票楼") and "钦此" in text_of(changed, "身份通知")
