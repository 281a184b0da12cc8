"""Entering, changing and removing a row, as the desk's forms do."""

from datetime import datetime

import pytest

from fengyun.workbook._actions.entering import CellError
from fengyun.workbook._actions.measuring import measure
from fengyun.workbook._actions.mending import mends
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.filled_rows import records
from fengyun.workbook._sheets.grid import Edit
from fengyun.workbook._sheets.schema import BALLOTS, POSTS, RULINGS, SUBSTITUTIONS
from support.acting import add_players, amend, enter, remove
from support.games import EVENING, ONE_VOTE, OPEN_VOTE, SEVEN, MemoryBook, found, judged, sheets_of

ROSTER = SEVEN.replace("丁", "青衫客")
PROXY = {"轮次": "1", "投票人": "甲", "票一": "己", "时间": "2026-1-6 19:00:05", "方式": "托票"}


def never(question):
    raise AssertionError(question)


def game(**tables):
    return MemoryBook(sheets_of(**{"名单": ROSTER, "进程": OPEN_VOTE, **tables}))


def mark(book, sheet, n=0):
    return records(book.sheets, sheet)[n].mark


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("2026-1-6 19:00:05", datetime(2026, 1, 6, 19, 0, 5)),
        ("2026年1月6日 晚上7点半", datetime(2026, 1, 6, 19, 30)),
        ("2026-1-6 19:00:00", "2026-1-6 19:00:00"),
        ("19:00:05", "19:00:05"),
    ],
)
def test_a_time_is_stored_as_no_more_and_no_less_than_was_typed(typed, stored):
    book = game()
    assert enter(book, BALLOTS, {**PROXY, "时间": typed}, never, EVENING).done
    assert book.rows("投票") == [{**PROXY, "轮次": 1, "时间": stored}]


@pytest.mark.parametrize(
    ("heading", "text", "words"),
    [
        ("票一", "青山客", "是不是「青衫客」"),
        ("时间", "晚饭后", "看不懂"),
        ("投票人", " ", "请填上"),
        ("轮次", "9", "没有第9轮"),
        ("备注", "长" * 40000, "太长"),
    ],
    ids=range(5),
)
def test_a_cell_that_means_nothing_is_refused_by_name(heading, text, words):
    book = game()
    with pytest.raises(CellError, match=words) as refusal:
        enter(book, BALLOTS, {**PROXY, heading: text}, never, EVENING)
    assert refusal.value.heading == heading
    assert book.rows("投票") == []


def test_the_same_entry_is_not_made_twice_however_it_is_spelt():
    book = game()
    post = {"轮次": "1", "出帖人": "花心动", "目标": "青衫客"}
    assert enter(book, POSTS, post, never, EVENING).done
    assert not enter(book, POSTS, {**post, "轮次": "第1轮", "出帖人": "甲", "提交时间": "10:00"}, never, EVENING).done
    ruling = {"轮次": "1", "裁定": "警告", "对象": "甲"}
    assert [enter(book, RULINGS, {**ruling, "理由": why}, never, EVENING).done for why in "一一二"] == [
        True,
        False,
        True,
    ]


def test_a_proxy_is_a_duplicate_only_if_its_time_is_the_same_too():
    book = game()
    choices = enumerate("己己庚己")
    proxies = ({**PROXY, "票一": name, "时间": f"19:0{n}:05"} for n, name in choices)
    assert [enter(book, BALLOTS, proxy, never, EVENING).done for proxy in proxies] == [True] * 4
    assert not enter(book, BALLOTS, {**PROXY, "票一": "庚", "时间": "19:02:05"}, never, EVENING).done


def test_a_timely_proxy_entered_after_a_late_one_saves_its_voter():
    book = game()
    enter(book, BALLOTS, {**PROXY, "时间": "20:50"}, lambda _: True, EVENING)
    after = enter(book, BALLOTS, {**PROXY, "时间": "10:00"}, never, EVENING)
    assert after.done and PROXY["投票人"] not in after.situation.verdict.open_round.unexcused


def test_an_entry_in_a_closed_round_is_asked_about():
    book, asked = game(进程=ONE_VOTE, 投票=[{**PROXY, "投票人": "乙"}]), []
    assert not enter(book, BALLOTS, PROXY, asked.append, EVENING).done
    assert "第1轮已经结算了" in asked[0]
    assert len(book.rows("投票")) == 1


def test_a_change_follows_its_row_when_the_sheet_is_sorted_and_touches_only_what_differs():
    rows = [{**PROXY, "时间": datetime(2026, 1, 6, 19), "已编辑": "否"}, {**PROXY, "投票人": "乙"}]
    record = records(game(投票=rows).sheets, BALLOTS)[0]
    book = game(投票=rows[::-1])
    assert amend(book, BALLOTS, record.mark, {**record.shown, "票一": "庚"}, never, EVENING).done
    assert book.rows("投票") == [rows[1], {**rows[0], "票一": "庚"}]


def test_a_row_that_was_changed_meanwhile_is_left_alone():
    book = game(投票=[PROXY])
    seen = mark(book, BALLOTS)
    book.type("投票", 1, 票一="丙")
    with pytest.raises(CellError, match="刚在别处改过"):
        amend(book, BALLOTS, seen, {"票一": "庚"}, never, EVENING)


def test_removing_one_of_two_equal_rows_twice_leaves_the_other():
    book = game(投票=[PROXY, PROXY])
    seen = mark(book, BALLOTS)
    assert not remove(book, BALLOTS, seen, lambda _: False, EVENING).done
    assert remove(book, BALLOTS, seen, lambda _: True, EVENING).done
    with pytest.raises(CellError):
        remove(book, BALLOTS, seen, lambda _: True, EVENING)
    assert book.rows("投票") == [PROXY]


def test_a_misspelt_name_is_mended_with_what_is_offered():
    book = game(投票=[{**PROXY, "票一": "青山客"}])
    assessment = judged(book.sheets)
    (mend,) = mends(assessment, found(assessment, "unknown-name")[0])
    assert not amend(book, BALLOTS, mend.mark, mend.cells, never, EVENING).situation.errors
    assert book.rows("投票")[0]["票一"] == "青衫客"


def test_a_mistyped_year_is_mended_with_what_is_offered():
    post = {"轮次": 1, "出帖人": "甲", "目标": "己", "白条": "是", "补帖时间": datetime(2027, 1, 6, 10, 0, 5)}
    book = game(杀帖=[post])
    assessment = judged(book.sheets)
    (mend,) = (mend for finding in assessment.critical for mend in mends(assessment, finding))
    assert mend.label == "改成 2026年1月6日 10:00:05"
    amend(book, POSTS, mend.mark, mend.cells, never, EVENING)
    assert book.rows("杀帖")[0]["补帖时间"] == datetime(2026, 1, 6, 10, 0, 5)


def test_players_are_added_once_and_only_before_the_draw():
    book = game(名单="马甲\n听雨")
    assert add_players(book, "聽雨\r\n 疏影 、007\n\n疏影", EVENING).done
    assert [row["马甲"] for row in book.rows("名单")] == ["听雨", "疏影", "007"]
    assert not add_players(game(), "疏影", EVENING).done


def test_a_text_is_measured_as_the_checks_will_measure_it():
    poem = "登鹳雀楼\n白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。\n花心动"  # 王之涣
    entered = judged(game(杀帖=[{"轮次": 1, "出帖人": "甲", "目标": "己", "正文": poem}]).sheets)
    for author in ("花心动", "甲", ""):
        measured = measure(judged(game().sheets), "杀帖", "正文", poem, author)
        assert f"只有 {measured.length} 字，不足 {measured.least} 字" in found(entered, "short-text")[0].problem
        assert measured.verse.report.verdict == entered.verdict.verse[0].report.verdict


def test_a_sheet_or_a_column_that_an_older_workbook_lacks_is_added():
    book = game()
    book.write([Edit("杀帖", 2, POSTS.headings.index("拒收") + 1, None)], [])
    book.sheets = {name: grid for name, grid in book.sheets.items() if name != "换人"}
    change = {"轮次": "1", "原马甲": "己", "新马甲": "辛", "方式": "换人"}
    assert "辛" in enter(book, SUBSTITUTIONS, change, never, EVENING).situation.verdict.open_round.before.alive
    post = {"轮次": "1", "出帖人": "甲", "目标": "戊", "正文": "不成诗", "拒收": "是"}
    assert enter(book, POSTS, post, never, EVENING).situation.verdict.game.posts[0].refused


def test_a_damaged_header_is_not_written_over():
    book = game(换人=[{"轮次": 1, "原马甲": "己", "新马甲": "辛", "方式": "换人"}])
    book.write([Edit("换人", 2, 2, "旧名")], [])
    with pytest.raises(UnusableError, match="缺少「原马甲」列"):
        enter(book, SUBSTITUTIONS, {"轮次": "1", "原马甲": "戊", "新马甲": "壬", "方式": "换人"}, never, EVENING)
