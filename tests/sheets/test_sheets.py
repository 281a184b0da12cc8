"""Sheets as people type and arrange them give the verdict of clean ones, or a message at the cell."""

from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fengyun.engine._model.names import NameBook
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._pages.all_pages import all_pages
from fengyun.workbook._results import result_of
from fengyun.workbook._sheets.grid import BadCell, Edit, Grid, edited
from support.games import MemoryBook, found, judged, sheets_of
from support.simulation import NAMES, simulate

ROSTER = """马甲,身份,代号,别名
听雨,联杀,花心动,小雨 雨儿
云中鹤,联杀,花想容,
007,剑侠,月上海棠,
Ann Lee,游侠,,
和风,游侠,,
9527,游侠,,
后来,明蛋,,"""
SCHEDULE = "轮次,截止时间,每人票数,票出人数,已结算\n1,2026-01-06 21:00:00,2,1,是"
BALLOTS = """轮次,楼层,时间,投票人,票一,票二
1,2,2026-01-06 20:59:59,听雨,云中鹤,和风
1,3,2026-01-06 10:00:01,云中鹤,007,
1,4,2026-01-06 10:00:02,007,Ann Lee,后来
1,5,2026-01-06 10:00:03,Ann Lee,听雨,
1,6,2026-01-06 10:00:04,和风,云中鹤,
1,7,2026-01-06 10:00:05,后来,云中鹤,"""


def clean():
    return MemoryBook(sheets_of(名单=ROSTER, 进程=SCHEDULE, 投票=BALLOTS, 杀帖="轮次,出帖人,目标\n1,花心动,9527"))


def verdict(sheets):
    result = result_of(judged(sheets))
    return result.errors, result.rounds


@pytest.mark.parametrize(
    ("sheet", "row", "cells"),
    [
        *(("投票", 1, {"投票人": name}) for name in ["聽雨", " 听　雨\u200b", "@听雨", "＠听雨\xa0", "小雨", "雨兒"]),
        *(("投票", 1, {"轮次": typed}) for typed in ["第一轮", "第 1 輪", "１", 1.0]),
        *(("投票", 1, {"楼层": typed}) for typed in ["沙发", "2#", "２楼"]),
        *(
            ("投票", 1, {"时间": typed})
            for typed in [
                "２０：５９：５９",
                "2026年1月6日 晚上8点59分59秒",
                "1-6 20:59:59",
                46028.874988425,
                datetime(2026, 1, 6, 20, 59, 58, 999_000),
                time(20, 59, 59),
            ]
        ),
        *(
            ("投票", 1, {"票一": typed, "票二": None})
            for typed in [
                "云中鹤、和风",
                "雲中鶴，和風",
                "云中鹤 和风",
                "@云中鹤@和风",
                "票云中鹤 票和风",
                "云中鹤\n和风",
                "云中鹤+和风。",
            ]
        ),
        ("投票", 3, {"票一": "ann lee与後來", "票二": None}),
        ("投票", 3, {"投票人": 7.0}),
        *(("投票", 2, {"票二": typed}) for typed in ["无", "-", "／"]),
        ("投票", 1, {"时间": "20；59；59"}),
        *((sheet, 0, {"轮次": 1}) for sheet in ["投票", "杀帖", "裁定"]),
        ("投票", 1, {"已编辑": "否", "作废": False, "方式": "投票機"}),
        *(("进程", 1, {"已结算": typed}) for typed in ["√", True, "TRUE", "已结算", 1]),
        *(("名单", 1, {"身份": typed}) for typed in ["杀手", "聯合殺手"]),
        ("名单", 4, {"身份": "虾米"}),
        ("名单", 1, {"马甲": "\ufeff@听雨 "}),
        *(("杀帖", 1, {"出帖人": typed}) for typed in ["听雨", "花心動", "花心动（听雨）"]),
        ("杀帖", 1, {"目标": 9527.0}),
    ],
)
def test_a_spelling_changes_nothing(sheet, row, cells):
    book = clean()
    book.type(sheet, row, **cells)
    assert verdict(book.sheets) == verdict(clean().sheets)
    assert verdict(book.sheets)[0] == ()


def test_titles_blank_rows_and_moved_and_added_columns_change_nothing():
    def rearranged(grid):
        rows = {3 * n: {30 - column: value for column, value in row.items()} for n, row in grid.rows.items()}
        return Grid(
            {1: {1: "第七十七届"}, **{n: {**row, 1: f"我的第{n}条笔记"} for n, row in rows.items()}, 999: {1: "完"}}
        )

    assert verdict({name: rearranged(grid) for name, grid in clean().sheets.items()}) == verdict(clean().sheets)


@pytest.mark.parametrize(
    ("sheet", "cells", "code", "place"),
    [
        ("投票", {"票一": BadCell("#N/A")}, "error-cell", "投票 E3"),
        ("投票", {"票一": BadCell("=A1")}, "error-cell", "投票 E3"),
        ("投票", {"票二": "云中鹤、何风"}, "unknown-name", "投票 F3"),
        ("投票", {"票一": "云中鹤和风"}, "unknown-name", "投票 E3"),
        ("投票", {"票一": None, "票二": None}, "empty-ballot", "投票 E3"),
        ("投票", {"时间": "3 分钟前"}, "unreadable", "投票 C3"),
        ("投票", {"时间": date(2026, 1, 6)}, "unreadable", "投票 C3"),
        ("投票", {"作废": "×"}, "unreadable", "投票 I3"),
        ("投票", {"轮次": None}, "missing-value", "投票 A3"),
        ("投票", {"轮次": 11}, "unknown-round", "投票 A3"),
        ("杀帖", {"出帖人": "花心动、云中鹤"}, "ambiguous-name", "杀帖 B3"),
        ("杀帖", {"目标": None}, "missing-value", "杀帖 C3"),
        ("名单", {"身份": "黑蛋"}, "unknown-name", "名单 B3"),
        ("进程", {"截止时间": "21:00"}, "no-date", "进程 B3"),
    ],
)
def test_a_doubtful_cell_is_named_and_nothing_is_final(sheet, cells, code, place):
    book = clean()
    book.type(sheet, 1, **cells)
    game = judged(book.sheets)
    assert (code, place) in [(error.code, str(error.place)) for error in game.errors]
    assert game.verdict.closed_rounds == ()


def test_an_alias_of_two_players_is_ambiguous():
    book = clean()
    book.type("名单", 2, 别名="小雨")
    book.type("投票", 4, 票一="小雨")
    assert "听雨，也可能是云中鹤" in found(judged(book.sheets), "ambiguous-name")[0].problem


def test_a_space_between_two_names_that_also_spell_a_third_is_ambiguous():
    book = clean()
    book.type("名单", 0, 马甲="听雨和风", 身份="游侠")
    book.type("投票", 4, 票一="听雨 和风")
    assert found(judged(book.sheets), "ambiguous-name")


def test_a_morning_time_among_evening_floors_is_queried():
    book = clean()
    book.type("投票", 1, 楼层=9, 时间="20:59:59")
    assert not found(judged(book.sheets), "floor-order")
    book.type("投票", 0, 轮次=1, 楼层=10, 时间="9:01:00", 投票人="9527", 票一="听雨")
    assert found(judged(book.sheets), "floor-order")


def test_a_struck_ballot_may_name_anybody():
    book = clean()
    book.type("投票", 4, 票一="弃权", 作废="是")
    assert judged(book.sheets).errors == ()


@pytest.mark.parametrize("sheet", ["规则", "身份", "进程", "名单", "报道", "杀帖", "投票", "裁定"])
def test_a_missing_sheet_is_named(sheet):
    game = judged({name: grid for name, grid in clean().sheets.items() if name != sheet})
    assert [error.problem for error in game.errors] == [f"找不到「{sheet}」表。"]
    assert game.verdict.closed_rounds == ()


def test_a_missing_column_is_named():
    assert "缺少「票一」列" in judged(edited(clean().sheets, [Edit("投票", 2, 5, None)])).errors[0].problem


def test_a_newer_format_and_too_many_players_are_refused():
    with pytest.raises(UnusableError, match="升级"):
        judged(sheets_of(settings={"格式版本": 4}))
    with pytest.raises(UnusableError, match="上限"):
        judged(sheets_of(名单=[{"马甲": f"玩家{n}"} for n in range(501)]))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("书影", "疏影"),
        ("云中贺", "云中鹤"),
        ("烟波钩叟", "烟波钓叟"),
        ("江上", "江上数峰"),
        ("hjdd", "寒江独钓"),
        ("zhenliu", "枕流"),
    ],
)
def test_suggestions_by_sound_shape_and_initials(typed, meant):
    assert NameBook(NAMES).suggest(typed)[0] == meant


GAME = sheets_of("风云76", **simulate("风云76", 3, rounds=2), 裁定="轮次,裁定,对象\n1,警告,听雨", 报道="马甲\n听雨")
JUNK = st.one_of(
    st.none(),
    st.text(max_size=12),
    st.sampled_from(
        [
            *NAMES[:3],
            "是",
            "重开",
            "托票",
            "判负",
            "复活",
            "杀帖无效",
            "→",
            "联杀",
            "游侠",
            "暗蛋",
            "0:00",
            BadCell("#REF!"),
        ]
    ),
    st.integers(-3, 8),
    st.integers(),
    st.floats(),
    st.booleans(),
    st.datetimes(),
    st.times(),
    st.timedeltas(timedelta(days=-9), timedelta(days=9)),
)


@settings(max_examples=150)
@given(
    st.lists(
        st.builds(Edit, st.sampled_from(list(GAME)), st.integers(1, 9) | st.integers(1, 80), st.integers(1, 15), JUNK),
        max_size=4,
    )
)
def test_no_cell_can_cause_a_traceback(edits):
    try:
        game = judged(edited(GAME, edits))
    except UnusableError:
        return
    assert len(all_pages(game, "")) == 8
    assert all(finding.remedy for finding in game.errors)
