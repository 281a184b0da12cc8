"""Evenings that go wrong, and the way that the next step or an alarm leads out of each."""

from datetime import datetime, timedelta
from functools import partial

import pytest
from icalendar import Calendar

from fengyun.engine._advice.early_drafts import round_for_a_post
from fengyun.workbook import _actions
from fengyun.workbook._actions.creating import create, next_game
from fengyun.workbook._actions.mending import mends
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.schema import POSTS, SUBSTITUTIONS
from fengyun.workbook._storage.file_book import FileBook
from support import acting
from support.copies import Copies
from support.games import found, judged, out
from support.outbox import FIRST_VOTE, Referee, ballots, in_round_two

A_DAY_LATE = datetime(2026, 1, 7, 21, 30)
SECOND_NIGHT = datetime(2026, 1, 7, 21, 2, 5)
SECOND_VOTE = ballots(2, {"甲": "乙丙丁戊己庚", "辛": "甲辛壬"})
NO_POSTS = "轮次,截止时间,每人票数,票出人数\n" + "\n".join(f"{n},2026-01-0{5 + n} 21:00:00,1,1" for n in (1, 2, 3))
SUBSTITUTION = {"轮次": "2", "原马甲": "丁", "新马甲": "子", "方式": "换人"}


def yes(_):
    return True


def post(round, author, target, **more):
    return {"轮次": round, "出帖人": author, "目标": target, **more}


@pytest.mark.parametrize("drafts", [[], [post(2, "甲", "庚")]])
def test_after_a_late_close_the_next_step_moves_the_days_before_anything_is_sent(drafts):
    referee = Referee("风云76", {"暗蛋楼层": None}, A_DAY_LATE, 投票=FIRST_VOTE, 杀帖=drafts)
    closed = acting.resolve(referee, yes, referee.now)
    assert "先别发" in closed.message and closed.situation.step.do == referee.game.step.do == "postpone"
    assert not acting.take_step(referee, lambda _: False, referee.now).done
    acting.take_step(referee, yes, referee.now)
    assert [row["截止时间"].day for row in referee.rows("进程")] == [6, 8, 9]
    assert not referee.game.alarms and not found(referee.game, "schedule-changed")
    sent = referee.send_all()
    assert "进程调整" in [item.key.genre for item in sent] and not [item for item in sent if "1月7日" in item.text]


@pytest.mark.parametrize(
    ("rules", "hour", "posts", "round"),
    [("风云76", 9, 1, 2), ("风云76", 9, 2, 3), ("风云76", 19, 1, 3), ("诗词32", 19, 2, 2)],
)
def test_the_round_of_a_new_post_goes_by_the_room_left_and_the_clock(rules, hour, posts, round):
    referee = Referee(rules, 投票=FIRST_VOTE, 杀帖=[post(2, "甲", "庚"), post(2, "丙", "辛")][:posts]).close()
    referee.now = datetime(2026, 1, 7, hour)
    assert round_for_a_post(referee.game.verdict) == round


@pytest.mark.parametrize(
    "posts",
    [[post(2, "丙", "辛"), post(2, "丁", "壬")], [post(2, "丁", "壬", 提交时间=datetime(2026, 1, 7, 19, 0, 5))]],
)
def test_a_draft_under_tonights_round_is_moved_with_one_click(posts):
    referee = Referee("风云76", 投票=FIRST_VOTE, 杀帖=posts).close()
    referee.now = datetime(2026, 1, 7, 19, 5)
    (mend,) = mends(referee.game, referee.game.step.finding)
    assert mend.label == "改成第3轮"
    acting.amend(referee, POSTS, mend.mark, mend.cells, yes, referee.now)
    assert "壬" not in out(referee.game, 2) and not referee.game.alarms
    assert found(referee.game, "early-draft") and not found(referee.game, "unplayed")


def test_a_substitution_that_voids_a_ballot_asks_once_and_ends_in_an_offered_excuse():
    referee, questions = Referee(进程=NO_POSTS, 投票=FIRST_VOTE + SECOND_VOTE).close(), []
    referee.now = datetime(2026, 1, 7, 15)
    assert not acting.enter(referee, SUBSTITUTIONS, SUBSTITUTION, questions.append, referee.now).done
    assert "子须自己投票，否则算自杀" in questions[0] and not referee.rows("换人")
    acting.enter(referee, SUBSTITUTIONS, SUBSTITUTION, yes, referee.now)
    assert not referee.game.alarms
    referee.now = SECOND_NIGHT
    assert referee.game.step.do == "mend"
    acting.accept_ruling(referee, yes, referee.now)
    assert "子" not in out(referee.close().game, 2)


def test_a_substitution_typed_in_the_sheet_offers_the_next_round():
    referee = Referee(进程=NO_POSTS, 投票=FIRST_VOTE + SECOND_VOTE).close()
    referee.now = datetime(2026, 1, 7, 15)
    referee.type("换人", 0, **SUBSTITUTION)
    assert [mend.label for mend in mends(referee.game, referee.game.step.finding)] == ["改成第3轮"]


def test_the_calendar_names_nobody_and_a_later_export_moves_the_same_events(tmp_path):
    referee, file = Referee(now=A_DAY_LATE, 投票=FIRST_VOTE).close(), tmp_path / "时限.ics"

    def events():
        assert _actions.export_calendar(referee.game, file).done
        return {str(event["SUMMARY"]).split()[1]: event for event in Calendar.from_ical(file.read_bytes()).events}

    old = events()["第3轮补白条截止"]
    referee.now += timedelta(minutes=1)
    acting.adjust_schedule(referee, yes, referee.now)
    referee.type("杀帖", 0, **post(2, "甲", "庚", 白条="是"))
    new = events()["第3轮补白条截止"]
    assert (old.start.isoformat(), new.start - old.start) == ("2026-01-08T04:00:00+00:00", timedelta(days=1))
    assert new.uid == old.uid and new.sequence > old.sequence and new.walk("VALARM")
    assert not set(file.read_text("utf-8")) & set(referee.game.verdict.game.players)
    with pytest.raises(UnusableError, match="ics"):
        _actions.export_calendar(referee.game, tmp_path / "局.xlsx")


def copies_of(mine, his):
    copies = Copies({}, {}, his.now)
    copies.book, copies.theirs = mine, his.sheets
    return copies


def test_what_a_co_referee_sent_does_not_fall_due_again():
    mine, his = Referee(投票=FIRST_VOTE), in_round_two(杀帖=[post(2, "甲", "庚"), post(2, "丙", "辛")])
    his.type("进程", 2, 投票楼="http://127.0.0.1/thread-7-1-1.html")
    copies = copies_of(mine, his)
    assert copies.merge().done and "投票楼" in copies.questions[0] and "更正" not in copies.questions[0]
    assert mine.close().due == [] and mine.rows("进程") == his.rows("进程")
    assert mine.game.mail.log.marks == his.game.mail.log.marks
    acting.undo_sent(mine, mine.now)
    assert not copies.compare().gains and mine.genres == ["投票楼"]


def test_a_merge_warns_when_what_he_sent_disagrees_with_this_copy():
    mine, his = in_round_two(), in_round_two()
    mine.type("杀帖", 0, **post(2, "甲", "庚", 正文="其一"))
    his.type("杀帖", 0, **post(2, "甲", "庚", 正文="其二"))
    his.send_all()
    assert "会多出「【诗词32】更正" in copies_of(mine, his).merge().text


@pytest.mark.parametrize("penalty", ["自杀", "无"])
def test_the_absent_compare_alike_in_an_open_round_and_a_closed_one(penalty):
    mine, his = (Referee(settings={"不投票的处罚": penalty}, 投票=FIRST_VOTE[1:]) for _ in range(2))
    comparison = copies_of(mine, his.close()).compare()
    assert not [line for line in comparison.lines if line.urgent]
    assert ("甲（没投票）" in comparison.text) == (penalty == "自杀")


def test_the_buttons_merge_the_copy_in_the_folder_and_begin_the_next_game(tmp_path):
    referee, path = Referee(投票=FIRST_VOTE), tmp_path / "局.xlsx"
    create(path, referee.sheets)

    def press(action):
        return acting.run(FileBook(path), action, referee.now)

    assert press(next_game).done and not judged(FileBook(tmp_path / "局-下一局.xlsx").read()).reading.roster.players
    assert "没有找到" in press(_actions.merge).message
    referee.type("杀帖", 0, **post(2, "甲", "庚"))
    create(tmp_path / "他的.xlsx", referee.sheets)
    assert "「他的.xlsx」：添入 1 行" in press(_actions.merge).message


def after_two_rounds(**tables):
    referee = Referee(now=SECOND_NIGHT, 进程=NO_POSTS, 投票=FIRST_VOTE + SECOND_VOTE, **tables)
    referee.close().send_all()
    referee.close().send_all()
    return referee


def test_drafts_that_came_early_leave_the_schedule_open_until_the_result_is_out():
    referee = Referee("风云76", 投票=FIRST_VOTE, 杀帖=[post(2, "甲", "庚"), post(2, "丙", "辛")]).close()
    assert "打完会剩 4 人" in referee.game.step.text and "采纳进程" in referee.game.step.text
    assert "照此打完剩 3 人" in str(_actions.adjust_schedule(referee.game).question)
    referee.send_all()
    assert not acting.adjust_schedule(referee, yes, referee.now).done


def test_an_older_round_is_closed_again_with_the_later_ones():
    referee, questions = after_two_rounds(), []
    assert not acting.resolve_again(referee, yes, referee.now).done
    referee.type("投票", 1, 票一="壬")
    assert "重新结算" in referee.game.step.text
    assert not acting.resolve_again(referee, questions.append, referee.now).done
    assert "第1、2轮" in questions[0] and "癸第2轮没投票" in questions[0]
    referee.type("裁定", 0, 轮次=2, 裁定="免自杀", 对象="癸")
    acting.resolve_again(referee, yes, referee.now)
    assert len(referee.game.verdict.closed_rounds) == 2 and not referee.game.drift
    assert next(item.title for item in referee.due if not item.to).endswith("更正：第1轮结果")


def test_after_reopening_from_an_older_round_the_next_step_closes_as_many_as_it_can():
    referee = after_two_rounds()
    acting.run(referee, partial(_actions.reopen, first=1), referee.now)
    assert referee.game.step.do == "close-again"
    acting.take_step(referee, yes, referee.now)
    assert len(referee.game.verdict.closed_rounds) == 2 and not referee.due

    acting.run(referee, partial(_actions.reopen, first=1), referee.now)
    referee.type("杀帖", 0, **post(2, "甲", "癸"))  # who went out in round 1
    acting.resolve_again(referee, yes, referee.now)
    assert [row.get("已结算") for row in referee.rows("进程")] == ["是", None, None]
    assert referee.game.step.finding.code == "already-out"


def finished(tmp_path=None):
    referee = after_two_rounds(裁定="轮次,裁定,对象\n2,判负,黑")
    referee.path = tmp_path / "局.xlsx" if tmp_path else referee.path
    return referee


@pytest.mark.parametrize(
    ("sheet", "cells", "told"),
    [
        ("裁定", {"对象": "白"}, ["原为 白方获胜，应为 黑方获胜", "原因应为"]),
        ("裁定", {"轮次": 1}, ["「大结局」是误发"]),
        ("投票", {"票一": "壬"}, ["结局：", "壬（第1轮票杀）"]),
    ],
)
def test_a_changed_finale_is_corrected_under_a_heading_that_names_no_winner(sheet, cells, told):
    referee = finished()
    referee.type(sheet, 1, **cells)
    assert acting.resolve_again(referee, yes, referee.now).done
    (correction,) = (item for item in referee.due if "更正：大结局" in item.title)
    assert correction.title.endswith("大结局") and all(words in correction.text for words in told)


def test_the_plain_name_holds_the_latest_review_and_an_alarm_holds_it_back(tmp_path):
    referee = finished(tmp_path)
    assert "可以分享" in acting.export_review(referee, referee.now).message
    referee.type("裁定", 1, 对象="白")
    acting.resolve_again(referee, yes, referee.now)
    referee.type("名单", 7, 身份="剑侠")
    assert "先别分享" in acting.export_review(referee, referee.now).message
    assert "黑方获胜" in (tmp_path / "局-复盘.html").read_text("utf-8")
    assert "白方获胜" in (tmp_path / "局-复盘-旧版勿发.html").read_text("utf-8")
