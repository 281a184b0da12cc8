"""No slip of the hand puts the wrong player out unnoticed."""

import random
from datetime import datetime

import pytest

from fengyun.workbook._sheets.demo import demo_sheets
from support import acting
from support.games import NO_VOTE, OPEN_VOTE, SEVEN, MemoryBook, found, judge, judged, out, sheets_of, words
from support.outbox import in_round_two
from support.slips import SLIPS, outcomes

NIGHT = datetime(2026, 1, 6, 21, 5)
SCHEDULE = "轮次,截止时间,每人票数,票出人数,联杀帖\n1,2026-01-06 21:00:00,1,1,1\n2,2026-01-07 21:00:00,1,1,0"
VOTES = "轮次,楼层,时间,投票人,票一\n" + "\n".join(
    f"1,{n},20:1{n}:05,{name},戊" for n, name in enumerate("甲乙丙戊己庚", 2)
)
# These can leave entries that are as plausible as the true ones.
UNSEEABLE = {"a make-up not entered"}


def yes(_):
    return True


def evening(rules="诗词32", **post):
    post = {"轮次": 1, "出帖人": "甲", "目标": "丁", "白条": "是", "补帖时间": datetime(2026, 1, 6, 11, 30, 5), **post}
    return MemoryBook(sheets_of(rules, 名单=SEVEN, 进程=SCHEDULE, 杀帖=[post], 投票=VOTES))


def alarms(book, now=NIGHT):
    return [finding.code for finding in judged(book.sheets, now).critical]


@pytest.mark.parametrize("rules", ["诗词32", "风云76"])
@pytest.mark.parametrize("seed", range(3))
def test_a_slip_that_changes_the_exits_draws_an_alarm(rules, seed):
    _, caught = outcomes(rules, seed, random.Random(seed).sample(sorted(SLIPS.keys() - UNSEEABLE), 18))
    assert caught and [name for name, (alarmed, _) in caught.items() if not alarmed] == []


def test_a_clean_evening_and_the_demo_raise_none():
    questions = []
    for rules in ("诗词32", "风云76"):
        assert acting.resolve(evening(rules), questions.append, NIGHT).situation.critical == ()
    assert [question for question in questions if "注意" in question or "要紧" in question] == []
    assert judged(demo_sheets(), datetime(2026, 2, 1)).critical == ()


class TestAMakeUpDatedAYearLate:
    def book(self):
        return evening(补帖时间=datetime(2027, 1, 6, 11, 30, 5), 确认复活="是")

    def test_it_names_the_cell_the_meaning_and_the_stakes(self):
        (finding,) = judged(self.book().sheets, NIGHT).critical
        assert (str(finding.place), finding.suggestion) == ("杀帖 H3", datetime(2026, 1, 6, 11, 30, 5))
        assert "2027年1月6日" in finding.message and "甲不出局" in finding.message

    def test_it_is_in_the_closing_question_and_over_the_result(self):
        book, questions = self.book(), []
        outcome = acting.resolve(book, lambda question: not questions.append(question), NIGHT)
        assert "杀帖 H3" in questions[0] and "先别发" in outcome.message
        page = words(book.pages["公告"])
        assert page.index("杀帖 H3") < page.index("第1轮结果")

    def test_it_stands_when_the_round_is_closed_by_hand_and_a_target_has_come_early(self):
        book = self.book()
        book.type("进程", 1, 已结算="是")
        book.type("进程", 2, 联杀帖=1)
        book.type("杀帖", 0, 轮次=2, 出帖人="乙", 目标="己")
        acting.recompute(book, NIGHT)
        assert "杀帖 H3" in words(book.pages["公告"])
        for voter in "乙丙己":
            assert alarms(book) == ["misread-time"]
            book.type("投票", 0, 轮次=2, 投票人=voter, 票一="丙")
        assert alarms(book) == []

    def test_acknowledged_it_is_quiet_until_its_cell_changes(self):
        book = self.book()
        assert not acting.acknowledge(book, lambda _: False, NIGHT).done
        assert not acting.acknowledge(book, yes, NIGHT, keys=["杀帖!H4"]).done
        assert acting.acknowledge(book, yes, NIGHT, keys=["杀帖!h3"]).done and alarms(book) == []
        row = book.rows("杀帖")[0]
        book.type("杀帖", 0, **row, 备注="挪到了下一行")
        book.type("杀帖", 1, **dict.fromkeys(row))
        assert alarms(book) == [] and found(judged(book.sheets, NIGHT), "misread-time")
        book.type("杀帖", 2, 补帖时间=datetime(2028, 1, 6, 11, 30, 5))
        assert alarms(book) == ["misread-time"]


@pytest.mark.parametrize(
    ("typed", "expected"), [("8:30", []), ("11:59", []), ("22:30", []), ("1:30", ["misread-time"])]
)
def test_a_time_with_no_date_is_doubted_only_where_the_evening_is_likelier(typed, expected):
    assert alarms(evening(补帖时间=typed)) == expected


def test_a_victim_who_was_never_told_is_offered_an_excuse():
    book = evening(补帖时间=None)
    assert (alarms(book, datetime(2026, 1, 6, 20, 50)), alarms(book)) == ([], ["untold-revival"])
    assert acting.accept_ruling(book, yes, NIGHT).done and alarms(book) == []
    assert out(acting.resolve(book, yes, NIGHT).situation) == {"甲": "判罚", "戊": "票杀"}


def test_a_rename_that_keeps_the_old_name_as_an_alias_changes_nothing_on_record():
    book = evening()
    acting.resolve(book, yes, NIGHT)
    book.type("名单", 5, 马甲="戊戌")
    book.type("名单", 5, 别名="戊")
    assert alarms(book) == []


def test_the_deal_goes_on_record_with_the_first_entry_and_the_hidden_bomb_with_it():
    sign_ups = "楼层,马甲\n5,丁\n6,戊"
    book = MemoryBook(sheets_of("风云76", {"暗蛋楼层": 5}, 名单=SEVEN, 进程=OPEN_VOTE, 报道=sign_ups))
    acting.recompute(book, NIGHT)
    book.type("名单", 6, 身份="剑侠")
    book.type("投票", 0, 轮次=1, 投票人="甲", 票一="丙")
    assert acting.recompute(book, NIGHT).situation.critical == ()
    book.type("报道", 1, 已编辑="是")
    (finding,) = judged(book.sheets, NIGHT).critical
    assert str(finding.place) == "报道 E3" and "是丁，现在却是戊" in finding.message
    book.type("名单", 4, 身份="暗蛋")
    assert alarms(book) == []


@pytest.mark.parametrize(
    ("text", "leaks"),
    [
        ("听雨(12345) 2026/1/6 11:30:05\n正文", True),
        ("戊 对我说：\n正文", True),
        ("丁：\n正文", False),
        ("戊：正文", True),
        ("正文\n戊\n昨天 11:30", True),
        ("正文\n[20:01] 戊: 收到，谢谢。", True),
        ("正文\n三天前，戊，还在渡口喝酒。", False),
        ("正文\n夜里23:00，戊，推开了门。", False),
        ("发件人：某某\n正文", True),
        ("正文\n——小雨", True),
        ("夜里 23:00 的钟声\n正文\n——花间意", False),
    ],
)
def test_a_text_that_carries_a_header_or_an_alias(text, leaks):
    roster = "马甲,身份,代号,别名\n听雨,联杀,花间意,小雨\n丁,游侠\n戊,游侠"
    game = judge(名单=roster, 进程=NO_VOTE, 杀帖=[{"轮次": 1, "出帖人": "听雨", "目标": "丁", "正文": text}])
    assert any(finding.code in ("message-header", "names-author") for finding in game.critical) == leaks


def test_export_warns_when_a_published_result_has_changed(tmp_path):
    book = MemoryBook(sheets_of(名单=SEVEN, 进程=NO_VOTE, 裁定="轮次,裁定,对象\n1,判负,黑"), tmp_path / "game.xlsx")
    acting.recompute(book, NIGHT)
    book.type("裁定", 1, 对象="白")
    assert "先别分享" in acting.export_review(book, NIGHT).message


@pytest.mark.parametrize(
    ("target", "change", "back"),
    [
        ("己", ("裁定", 0, {"轮次": 2, "裁定": "杀帖无效", "对象": "甲"}), "甲"),
        ("庚", ("杀帖", 1, {"目标": "辛"}), "庚"),
    ],
)
def test_whoever_a_sent_post_put_out_is_told_that_he_is_back_or_else_offered_an_excuse(target, change, back):
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标=target)
    referee.type("杀帖", 0, 轮次=2, 出帖人="丙", 目标="壬")
    referee.send_all()
    referee.type(*change[:2], **change[2])
    for voter in set("甲乙丙丁戊己庚") - {back}:
        referee.type("投票", 0, 轮次=2, 投票人=voter, 票一="乙")
    night = datetime(2026, 1, 7, 21, 1)
    assert [f.problem[0] for f in judged(referee.sheets, night).critical if f.code == "untold-revival"] == [back]
    assert any(f"{back}：" in item.text and "必须投票" in item.text for item in referee.send_all())
    assert "untold-revival" not in alarms(referee, night)
    referee.now = night
    assert "更正" not in referee.close().genres


def test_a_ruling_typed_under_the_round_before():
    referee = in_round_two()
    for voter in "甲乙丙丁戊己庚辛":
        referee.type("投票", 0, 轮次=2, 投票人=voter, 票一="乙")
    referee.type("裁定", 0, 轮次=1, 裁定="免自杀", 对象="壬")
    (finding,) = (f for f in judged(referee.sheets, datetime(2026, 1, 7, 21, 1)).critical if f.code == "wrong-round")
    assert str(finding.place) == "裁定 A3" and "壬不出局" in finding.message


def test_a_text_signed_with_the_seats_former_name():
    posts = [{"轮次": 1, "出帖人": "疏影", "目标": "丁", "正文": "正文\n花间意 听雨"}]
    change = "轮次,原马甲,新马甲,方式\n1,听雨,疏影,改名"
    game = judge(名单="马甲,身份,代号\n听雨,联杀,花间意\n丁,游侠\n戊,游侠", 进程=NO_VOTE, 杀帖=posts, 换人=change)
    assert "names-author" in [finding.code for finding in game.critical]


@pytest.mark.parametrize("sheet", ["投票", "裁定"])
def test_a_row_under_the_next_round_is_still_critical_at_the_close_and_after_it(sheet):
    book, questions = evening(), []
    if sheet == "投票":
        book.type("投票", 1, 轮次=2, 楼层=None, 时间=None, 方式="托票")
    else:
        book.type("裁定", 0, 轮次=2, 裁定="判出局", 对象="己")
    assert alarms(book) == ["unplayed"]
    acting.resolve(book, lambda question: not questions.append(question), NIGHT)
    assert f"要紧（{sheet} A3）" in questions[0] and alarms(book) == ["unplayed"]


def test_rows_of_rounds_that_play_had_reached_raise_none_when_an_earlier_one_is_reopened():
    book, now = MemoryBook(demo_sheets()), datetime(2026, 1, 11, 21, 20)
    acting.recompute(book, now)
    assert acting.reopen(book, yes, now, first=2).situation.critical == ()
    for _ in range(5):
        closed = acting.resolve(book, yes, now)
        assert closed.done and closed.situation.critical == ()


@pytest.mark.parametrize(("now", "expected"), [(NIGHT, ["unplayed"]), (datetime(2026, 1, 7, 12), [])])
def test_a_row_under_the_round_after_a_reopened_one_is_a_slip_only_until_the_result_is_out(now, expected):
    book = evening()
    acting.resolve(book, yes, NIGHT)
    book.type("裁定", 0, 轮次=2, 裁定="判出局", 对象="己")
    acting.reopen(book, yes, now)
    assert alarms(book, now) == expected


def test_a_ruling_for_the_next_round_raises_none_once_the_result_is_sent():
    referee = in_round_two()
    referee.type("裁定", 0, 轮次=2, 裁定="判出局", 对象="己")
    assert referee.game.critical == ()


@pytest.mark.parametrize(
    ("role", "change"), [("明蛋", {"烟花轮数": None}), ("独刺", {"帖效": "查"}), ("明蛋", {"阵营": "黑"})]
)
def test_a_change_to_a_role_once_play_has_begun(role, change):
    book = evening()
    acting.recompute(book, NIGHT)
    book.type("身份", [row["身份"] for row in book.rows("身份")].index(role) + 1, **change)
    (finding,) = judged(book.sheets, NIGHT).critical
    assert finding.place.sheet == "身份" and f"{role}的「{next(iter(change))}」" in finding.message


def test_a_change_of_rules_that_altered_the_result_outlasts_the_close():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚", 白条="是", 补帖时间=datetime(2026, 1, 7, 11, 30, 5))
    for voter in "甲乙丙丁戊己辛壬":
        referee.type("投票", 0, 轮次=2, 投票人=voter, 票一="壬")
    referee.set_rule("白条补交截止", "11:00")
    referee.now = datetime(2026, 1, 7, 21, 5)
    assert "rules-changed" in [finding.code for finding in referee.close().game.critical]


@pytest.mark.parametrize(("round", "expected"), [(1, []), (2, ["换人 A3"])])
def test_a_substitute_who_has_voted_before_his_round(round, expected):
    book = evening()
    book.type("换人", 0, 轮次=round, 原马甲="己", 新马甲="辛", 方式="换人")
    book.type("投票", 0, 轮次=1, 楼层=9, 时间="20:30:05", 投票人="辛", 票一="丙")
    assert [str(finding.place) for finding in judged(book.sheets, NIGHT).critical] == expected


def test_a_late_ballot_typed_as_the_morning_below_rows_with_floors():
    book = evening()
    for floor in (8, 9, 10):
        book.type("投票", 0, 轮次=1, 楼层=floor, 时间=f"20:4{floor - 8}:05", 投票人="丁", 票一="戊", 作废="是")
    book.type("投票", 6, 作废="是", 投票人="丁")
    book.type("投票", 0, 轮次=1, 时间="9:01:05", 投票人="庚", 票一="戊")
    assert alarms(book) == ["misread-time"]


def test_a_result_time_typed_a_row_down():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚", 提交时间="21:45:05")
    referee.type("进程", 1, 结果帖时间=None)
    referee.type("进程", 2, 结果帖时间="21:02:05")
    assert [str(finding.place) for finding in referee.game.critical if finding.code == "wrong-round"] == ["进程 L4"]
