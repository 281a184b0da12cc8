"""Closing and reopening rounds, the archive that guards them, and the schedule."""

from datetime import timedelta

import pytest

from fengyun.engine._advice.forecast import forecast
from fengyun.workbook._actions.creating import create
from fengyun.workbook._journal.side_file import side_file
from fengyun.workbook._sheets.table import writable_table
from fengyun.workbook._situation.situation import situation_of
from fengyun.workbook._storage.file_book import FileBook
from support import acting
from support.games import EVENING, NO_VOTE, OPEN_VOTE, SEVEN, SHEETS, MemoryBook, found, judged, sheets_of, words
from support.simulation import simulate

SCHEDULE = OPEN_VOTE + "\n2,2026-01-07 21:00:00,1,1,"
BALLOTS = """轮次,时间,投票人,票一
1,10:00:01,甲,丁
1,10:01:01,乙,丁
1,10:02:01,丙,戊
1,10:03:01,丁,戊
1,10:04:01,戊,己
1,10:05:01,己,丁"""


def yes(_question):
    return True


@pytest.fixture
def book(tmp_path):
    return MemoryBook(sheets_of(名单=SEVEN, 进程=SCHEDULE, 投票=BALLOTS), tmp_path / "局.xlsx")


def recomputed(book):
    return acting.recompute(book, EVENING).situation


def test_the_question_sets_suicides_apart_and_warns_of_switches_and_the_clock(book):
    book.type("投票", 0, 轮次=1, 时间="11:00:01", 投票人="己", 票一="戊")
    asked, before = [], book.sheets
    assert not acting.resolve(book, asked.append, EVENING).done
    assert "出局：丁（票杀）\n" in asked[0]
    assert "按自杀出局，请确认不是漏录了票：庚" in asked[0]
    assert "若改为「末次为准」，丁不出局，戊会出局" in asked[0]
    assert "还没到截止时间" in asked[0]
    assert {**book.sheets, "存档": None} == {**before, "存档": None}
    assert "末次为准" in found(recomputed(book), "switch-matters")[0].problem
    assert "末次为准" in acting.resolve(book, yes, EVENING).text


def test_it_refuses_on_an_error_without_asking(book):
    book.type("投票", 1, 票一="钉")
    outcome = acting.resolve(book, pytest.fail, EVENING)
    assert (outcome.done, outcome.place.sheet) == (False, "检查")
    assert "已结算" not in book.rows("进程")[0]


def test_it_refuses_a_vote_with_no_ballots(book):
    acting.resolve(book, yes, EVENING)
    outcome = acting.resolve(book, pytest.fail, EVENING)
    assert "一张票也没有" in outcome.message
    assert "已结算" not in book.rows("进程")[1]


def test_a_later_edit_is_announced_loudly_until_the_round_is_reopened(book):
    acting.resolve(book, yes, EVENING)
    assert recomputed(book).drift == ()
    book.type("投票", 6, 票一="戊")
    (drift,) = recomputed(book).drift
    assert "出局原来是「丁（游侠，票杀）」，现在是「戊（游侠，票杀）」" in drift.problem
    assert all("已发布" in words(book.pages[name]) for name in ("首页", "检查", "结果", "公告"))

    book.type("进程", 1, 已结算=None)
    assert "被清掉了" in recomputed(book).drift[0].problem
    assert acting.reopen(book, yes, EVENING).situation.drift == ()
    assert acting.resolve(book, yes, EVENING).done
    assert recomputed(book).drift == ()
    assert [row["内容"][0] for row in book.rows("存档") if row["项目"] == "出局"] == ["丁", "庚"]


def test_without_writing_the_book_the_record_is_kept_beside_it_and_moves_in_later(book):
    book.type("进程", 1, 已结算="是")
    before = book.sheets
    acting.preview(book, EVENING)
    kept = side_file(book.path).read_bytes()
    acting.preview(book, EVENING)
    assert (book.sheets, side_file(book.path).read_bytes()) == (before, kept)

    book.type("投票", 6, 票一="戊")
    assert "已发布的结果被改动了" in words(acting.preview(book, EVENING)[0])
    assert recomputed(book).drift
    moved = book.rows("存档")
    assert recomputed(book).drift and book.rows("存档") == moved

    for word in ("重开", "是"):
        book.type("进程", 1, 已结算=word)
        assert "已发布的结果被改动了" not in words(acting.preview(book, EVENING)[0])


def test_the_side_file_is_as_private_as_the_workbook_and_goes_once_its_entries_are_in(book):
    create(book.path, book.sheets)
    file = FileBook(book.path)
    file.write(writable_table(file.read(), SHEETS["进程"]).set(3, {"已结算": "是"}), [])
    book.path.chmod(0o600)
    acting.preview(FileBook(book.path), EVENING)
    assert side_file(book.path).stat().st_mode == book.path.stat().st_mode
    acting.recompute(FileBook(book.path), EVENING)
    assert not side_file(book.path).exists() and judged(FileBook(book.path).read()).reading.journal.published


def test_what_waits_beside_the_file_does_not_outrank_a_later_record(book, tmp_path):
    book.type("进程", 1, 已结算="是")
    acting.preview(book, EVENING)
    corrected = MemoryBook(book.sheets, tmp_path / "elsewhere" / "局.xlsx")
    corrected.type("投票", 6, 票一="戊")
    acting.recompute(corrected, EVENING + timedelta(hours=2))
    book.sheets = corrected.sheets
    assert recomputed(book).drift == ()
    assert [row["内容"][0] for row in book.rows("存档") if row["项目"] == "出局"] == ["庚"]


def test_a_missing_archive_is_an_alarm_that_outlasts_its_replacement(book):
    book.sheets = {name: grid for name, grid in book.sheets.items() if name != "存档"}
    acting.preview(book, EVENING)
    assert not side_file(book.path).exists()
    acting.resolve(book, yes, EVENING)
    assert [row["项目"] for row in book.rows("存档")][:2] == ["存档重建", "出局"]
    assert found(recomputed(book), "archive-missing")[0].critical
    assert not acting.acknowledge(book, yes, EVENING).situation.critical


def test_a_renamed_archive_is_not_blamed_on_an_older_copy(book):
    create(book.path, book.sheets)
    acting.resolve(FileBook(book.path), yes, EVENING)
    renamed = {name.replace("存档", "旧档"): grid for name, grid in FileBook(book.path).read().items()}
    situation = situation_of(renamed, book.path, EVENING)
    assert found(situation, "older-copy") and situation.step.finding.code == "archive-missing"


def test_rules_may_not_change_once_the_game_is_on_nor_the_schedule_within_a_round(book):
    acting.resolve(book, yes, EVENING)
    book.type("进程", 2, 票出人数=2)
    recomputed(book)
    book.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="戊")
    assert not found(recomputed(book), "schedule-changed")
    book.type("进程", 2, 票出人数=3)
    assert found(recomputed(book), "schedule-changed")
    row = next(n for n, row in enumerate(book.rows("规则"), 1) if row["设置"] == "半票算法")
    book.type("规则", row, 值="折半计入")
    assert "折半计入" in found(recomputed(book), "rules-changed")[0].problem


@pytest.mark.parametrize(("rules", "left"), [("诗词32", [31, 24, 18, 11, 5, 1]), ("风云76", [34, 27, 19, 12, 6, 2])])
def test_the_forecast_of_a_full_roster_is_the_printed_one(rules, left):
    ahead = forecast(judged(sheets_of(rules, **simulate(rules, 1, rounds=0))).verdict)
    assert (ahead.left(ahead.plan), ahead.proposal) == (left, ())


@pytest.mark.parametrize("extra", [1, 3, 12, 21])
def test_extra_deaths_get_a_schedule_that_leaves_one_again(extra):
    tables = simulate("诗词32", 1, rounds=0)
    plain = [row for row in tables["名单"] if row["身份"] == "游侠"]
    book = MemoryBook(sheets_of(名单=[row for row in tables["名单"] if row not in plain[:extra]]))
    ahead = forecast(recomputed(book).verdict)
    assert ahead.left(ahead.plan)[-1] == 1 - extra
    ahead = forecast(acting.adjust_schedule(book, yes, EVENING).situation.verdict)
    assert (ahead.left(ahead.plan)[-1], ahead.proposal) == (1, ())


def test_the_schedule_is_not_adjusted_within_a_round(book):
    assert "本轮已经开始" in acting.adjust_schedule(book, pytest.fail, EVENING).message


def test_a_schedule_that_runs_out_gets_another_round():
    book = MemoryBook(sheets_of(名单=SEVEN, 进程=NO_VOTE))
    added = acting.adjust_schedule(book, yes, EVENING).situation.verdict.open_round.round
    assert (added.number, added.deadline.day, added.deciding) == (2, 7, True)


def test_a_round_closed_by_hand_too_early_or_with_most_ballots_missing_raises_an_alarm(book):
    for row in range(2, 7):
        book.type("投票", row, 轮次=None, 时间=None, 投票人=None, 票一=None)
    book.type("进程", 1, 已结算="是")
    pages = {page.name: words(page) for page in acting.preview(book, EVENING)}
    assert "还没到截止时间" in pages["首页"] and "5 人因为没投票算自杀" in pages["首页"]
    assert "先别发" in pages["公告"]


def test_closing_straight_after_typing_reopen_leaves_no_alarm():
    book = MemoryBook(sheets_of(名单=SEVEN, 进程=NO_VOTE))
    acting.recompute(book, EVENING)
    book.type("进程", 1, 已结算="重开")
    book.type("裁定", 0, 轮次=1, 裁定="判出局", 对象="丁")
    assert acting.resolve(book, lambda _: True, EVENING).done
    assert judged(book.sheets).drift == () and "先别发" not in words(book.pages["公告"])
