"""Which of the other copy's rows are new, which are corrected, and which cannot be told."""

from dataclasses import replace
from datetime import datetime, time

import pytest

from fengyun.workbook._sheets.grid import Grid
from support.copies import Copies, ballot
from support.games import SEVEN, rows_of

POEM, OTHER_POEM = "白日依山尽，黄河入海流。", "床前明月光，疑是地上霜。"
NOTE = "第1轮｜版面｜5楼｜2026-01-06 20:10:05｜丁｜甲"
OWN = ballot("丁", "甲", 5, "20:10:05")
PROXY = ballot("丁", "甲", None, "10:00:07", 方式="托票")
BARE = ballot("丁", "甲")
POST = {"轮次": 1, "出帖人": "花心动", "目标": "丁", "提交时间": "21:10:03", "正文": POEM}
BARE_POST = {"轮次": 1, "出帖人": "花心动", "目标": "丁"}
RULING = {"轮次": 1, "裁定": "免自杀", "对象": "丁", "理由": "事先请假"}
SUBSTITUTION = {"轮次": 1, "原马甲": "甲", "新马甲": "辛", "方式": "换人"}
SIGN_UP = {"楼层": 3, "时间": datetime(2026, 1, 4, 9, 0, 5), "马甲": "丁", "正文": POEM}


def test_a_missing_proxy_is_added_once_and_changes_who_goes_out():
    both = [ballot("甲", "丁", 2, "19:00:01"), ballot("戊", "甲", 3, "19:10:01")]
    copies = Copies({"投票": both}, {"投票": [*both, ballot("己", "丁", None, "19:05:09", 方式="托票")]})
    (tonight,) = copies.compare().exits
    assert tonight.now == ("甲（票杀）",)
    copies.now = datetime(2026, 1, 6, 21, 1)
    (tonight,) = copies.compare().exits
    assert {"甲（票杀）", "己（没投票）"} <= set(tonight.now)
    assert "丁（票杀）" in tonight.merged and tonight.merged == tonight.theirs
    assert "出局名单变了" in copies.merge().message
    assert "第1轮的出局名单会变" in copies.questions[0]
    once = copies.book.sheets
    assert "一致" in copies.merge().message
    assert copies.book.sheets == once and len(copies.questions) == 1
    assert [row["投票人"] for row in copies.book.rows("投票")] == ["甲", "戊", "己"]


def test_a_no_adds_nothing():
    copies = Copies({}, {"投票": [OWN]})
    assert not copies.merge(yes=False).done
    assert copies.book.rows("投票") == []


@pytest.mark.parametrize(
    ("sheet", "ours", "change"),
    [
        ("投票", OWN, {"时间": "20:10:05", "楼层": "5#", "轮次": "第一轮", "方式": "投票机", "作废": "否"}),
        ("投票", OWN, {"时间": time(20, 10, 5), "投票人": "@丁 "}),
        ("投票", OWN | {"票二": "乙"}, {"票一": "甲、乙", "票二": None}),
        ("投票", OWN, {"导入记录": NOTE}),
        ("杀帖", POST, {"出帖人": "甲", "正文": POEM.replace("，", "，\n")}),
        ("杀帖", POST | {"举报时间": "08:00:03"}, {"举报结果": "成立"}),
        ("杀帖", POST, {"出帖人": "花心動（甲）"}),
        ("裁定", RULING | {"裁定": "杀帖无效", "对象": "花心动→丁"}, {"对象": "甲 -> 丁"}),
    ],
)
def test_another_spelling_is_no_difference(sheet, ours, change):
    assert "一致" in Copies({sheet: [ours]}, {sheet: [ours | change]}).compare().headline


@pytest.mark.parametrize(
    ("sheet", "ours", "change"),
    [
        ("投票", OWN, {"票一": "乙"}),
        ("投票", OWN, {"投票人": "戊"}),
        ("投票", OWN, {"投票人": "丁丁"}),
        ("投票", OWN, {"时间": "18:10:05"}),
        ("投票", OWN, {"楼层": 50}),
        ("投票", OWN, {"方式": "托票"}),
        ("投票", OWN, {"作废": "是"}),
        ("投票", OWN, {"轮次": 2}),
        ("投票", OWN, {"轮次": 2, "时间": datetime(2026, 1, 7, 20, 10, 5)}),
        ("投票", OWN, {"轮次": None}),
        ("投票", OWN, {"楼层": None, "时间": None}),
        (
            "投票",
            OWN | {"方式": "版面", "导入记录": NOTE},
            {"方式": None, "导入记录": None, "楼层": None, "时间": "20:10"},
        ),
        ("投票", OWN | {"导入记录": NOTE}, {"投票人": "戊", "票一": "乙", "楼层": 9, "时间": "19:00:01"}),
        ("投票", PROXY, {"票一": "乙"}),
        ("杀帖", POST, {"目标": "戊"}),
        ("杀帖", POST, {"出帖人": "乙"}),
        ("杀帖", POST, {"轮次": 2}),
        ("杀帖", POST, {"正文": OTHER_POEM}),
        ("杀帖", BARE_POST, {"目标": None}),
        ("杀帖", BARE_POST | {"白条": "是"}, {"补帖时间": "11:00:03"}),
        ("裁定", RULING, {"理由": "另有原因"}),
        ("报道", SIGN_UP, {"马甲": "戊"}),
        ("报道", SIGN_UP, {"楼层": 4}),
    ],
)
@pytest.mark.parametrize("way", [1, -1])
def test_a_corrected_row_is_shown_as_cells_that_differ(sheet, ours, change, way):
    copies = Copies(*[{sheet: [ours]}, {sheet: [ours | change]}][::way])
    comparison, rows = copies.compare(), copies.book.rows(sheet)
    assert comparison.differences and not (comparison.new or comparison.held or comparison.only_here)
    copies.merge()
    assert copies.book.rows(sheet) == rows


UNSURE = [
    ("投票", BARE, {"票一": "乙"}),
    ("投票", BARE, {"投票人": "戊"}),
    ("投票", BARE, {"轮次": 2}),
    ("投票", PROXY, {"时间": "11:00:07"}),
    ("投票", PROXY, {"投票人": "戊"}),
    ("投票", OWN, {"方式": "版面", "楼层": 31, "时间": "20:11:40"}),
    ("杀帖", BARE_POST, {"目标": "戊"}),
    ("杀帖", BARE_POST, {"出帖人": "花想容"}),
    ("杀帖", BARE_POST, {"轮次": 2}),
    ("裁定", RULING, {"对象": "戊"}),
    ("裁定", RULING, {"裁定": "警告"}),
    ("换人", SUBSTITUTION, {"新马甲": "壬"}),
]


@pytest.mark.parametrize(("sheet", "ours", "change"), UNSURE)
def test_where_it_cannot_tell_it_adds_nothing_and_names_both_rows(sheet, ours, change):
    comparison = Copies({sheet: [ours]}, {sheet: [ours | change]}).compare()
    assert not comparison.new
    assert [f"本表 {sheet} A3" in row.reason for row in comparison.held] == [True]


@pytest.mark.parametrize(("sheet", "ours", "change"), UNSURE)
def test_beside_its_original_the_same_row_is_a_second_one(sheet, ours, change):
    comparison = Copies({sheet: [ours]}, {sheet: [ours | change, ours]}).compare()
    assert [row.place.cell for row in comparison.new] == ["A3"] and not comparison.held


@pytest.mark.parametrize(
    ("sheet", "ours", "change"),
    [
        ("投票", OWN, {"楼层": 9, "时间": "20:30:01"}),
        ("投票", OWN, {"楼层": 6, "投票人": "戊"}),
        ("投票", PROXY, {"票一": "乙", "时间": "15:00:01"}),
        ("投票", PROXY, {"方式": None, "时间": "15:00:01"}),
        ("投票", OWN, {"轮次": 2, "时间": datetime(2026, 1, 7, 9, 0, 1)}),
        ("杀帖", POST, {"目标": "戊", "正文": OTHER_POEM}),
        ("杀帖", BARE_POST, {"出帖人": "乙", "目标": "戊"}),
        ("裁定", RULING, {"对象": "戊", "理由": "论坛登录不上"}),
        ("报道", SIGN_UP, {"楼层": 9, "时间": datetime(2026, 1, 4, 12, 0, 5)}),
    ],
)
def test_a_true_second_row_is_new_even_without_the_first(sheet, ours, change):
    copies = Copies({sheet: [ours]}, {sheet: [ours | change]})
    copies.merge()
    assert len(copies.book.rows(sheet)) == 2


def test_a_row_that_fits_two_equally_well_is_paired_with_neither():
    comparison = Copies({"投票": [BARE]}, {"投票": [OWN, ballot("丁", "甲", 9, "20:30:01")]}).compare()
    assert len(comparison.held) == 2 and not comparison.new


def test_a_row_typed_twice_is_added_once():
    copies = Copies({}, {"杀帖": [POST, POST | {"出帖人": "甲"}]})
    copies.merge()
    copies.merge()
    assert len(copies.book.rows("杀帖")) == 1
    assert "不止一遍" in copies.compare().held[0].reason


def test_a_merged_row_that_was_then_deleted_stays_deleted():
    copies = Copies({}, {"投票": [OWN]})
    copies.merge()
    copies.book.type("投票", 1, **dict.fromkeys(OWN))
    assert "以前合并过" in copies.compare().held[0].reason
    copies.merge()
    assert copies.book.rows("投票") == []


def test_a_second_row_like_a_merged_one_is_not_taken_for_a_deleted_one():
    warning = RULING | {"裁定": "警告"}
    copies = Copies({}, {"裁定": [warning]})
    copies.merge()
    copies.theirs = Copies({}, {"裁定": [warning, warning | {"理由": "灌水"}]}).theirs
    assert len(copies.compare().new) == 1


def test_a_row_in_error_stays_out_and_the_rest_come_in():
    copies = Copies({}, {"投票": [ballot("路人", "甲", 2, "19:00:01"), OWN]})
    assert "没有「路人」" in copies.compare().held[0].reason
    assert not copies.merge().situation.errors
    assert [row["投票人"] for row in copies.book.rows("投票")] == ["丁"]


def test_an_error_in_this_copy_does_not_stop_a_merge():
    copies = Copies({"投票": [ballot("路人", "乙", 2, "19:00:01")]}, {"投票": [OWN]})
    assert "还算不出" in copies.compare().text
    copies.merge()
    assert len(copies.book.rows("投票")) == 2


def test_moved_columns_own_columns_and_the_1904_epoch():
    serial = (datetime(2026, 1, 6, 20, 10, 5) - datetime(1904, 1, 1)).total_seconds() / 86400
    headings = ["经手", "票一", "票二", "投票人", "时间", "楼层", "轮次", "方式", "已编辑", "作废"]
    rows = {
        1: dict(enumerate(headings, 1)),
        2: {1: "小王", 2: "乙", 4: "戊", 5: serial + 60 / 86400, 6: 6.0, 7: 1},
        5: {1: "小李", 2: "甲", 4: "丁", 5: serial, 6: 5, 7: 1},
    }
    copies = Copies({"投票": [OWN]}, {})
    copies.theirs = {**copies.theirs, "投票": replace(Grid(rows), date1904=True)}
    assert not copies.compare().differences
    copies.merge()
    assert copies.book.rows("投票") == [OWN, ballot("戊", "乙", 6, "20:11:05", 经手="小王")]


def test_a_renamed_player_is_no_new_player():
    roster = SEVEN.replace("甲,联杀", "甲甲,联杀").replace("丁,", "新人,")
    comparison = Copies({}, {"名单": roster}).compare()
    assert [(cell.ours, cell.theirs) for cell in comparison.differences] == [("甲", "甲甲")]
    assert len(comparison.held) == 1 and not comparison.new


def test_before_the_draw_new_players_come_with_their_sign_ups():
    names = "马甲\n听雨\n疏影\n青衫客"
    theirs = {"名单": [*rows_of(f"{names}\n半卷书")[:2], {"马甲": "青山客"}, {"马甲": "半卷书"}]}
    copies = Copies({"名单": names}, theirs | {"报道": [SIGN_UP | {"马甲": "半卷书"}]})
    assert not copies.merge().situation.errors
    assert [row["马甲"] for row in copies.book.rows("名单")] == ["听雨", "疏影", "青衫客", "半卷书"]
    assert len(copies.book.rows("报道")) == 1


def test_a_substitute_comes_with_his_ballot_even_to_a_workbook_without_the_sheet():
    dismissed, substitute = ballot("甲", "丁", 2, "19:00:01"), ballot("辛", "戊", 3, "19:30:01")
    theirs = {"换人": [SUBSTITUTION], "投票": [dismissed, substitute], "杀帖": [BARE_POST | {"出帖人": "辛"}]}
    copies = Copies({"投票": [dismissed], "杀帖": [BARE_POST]}, theirs)
    copies.book.sheets = {name: grid for name, grid in copies.book.sheets.items() if name != "换人"}
    comparison = copies.compare()
    assert [row.place.sheet for row in comparison.new] == ["投票", "换人"]
    assert not comparison.held and not comparison.differences
    assert comparison.exits[0].merged == comparison.exits[0].theirs
    assert not copies.merge().situation.errors
    assert copies.book.rows("换人") == [SUBSTITUTION] and "一致" in copies.compare().headline
