"""Times that cannot be known, two sources of one ballot, and rows that the referee has touched."""

from datetime import datetime

import pytest

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.grid import Edit, Grid, edited
from support.forum import BOARD_RULES, MACHINE_RULES, blank_sheets, copied, fates, rows, run

AT = "2026-01-07 20:30:09"
BOARD = copied((5, "听雨", AT, "票疏影 墨池"))
EDITED = copied((5, "听雨", AT, "本帖最后由 听雨 于 2026-1-7 20:42 编辑\n\n票疏影 画屏"))
TYPED = {"轮次": 2, "投票人": "听雨", "票一": "疏影", "票二": "墨池"}


def machine(*ballots):
    return "序号\t玩家\t投票对象\t时间\n" + "\n".join("\t".join(map(str, ballot)) for ballot in ballots)


@pytest.mark.parametrize("when", ["刚刚", "30 秒前", "3\xa0分钟前", "半小时前", "昨天 20:58", "前天 20:58", "3 天前"])
def test_a_relative_time_is_imported_blank_and_only_up_to_the_last_floor(when):
    text = copied((5, "听雨", when, "票疏影"), (6, "墨池", when, "票画屏"))
    plan, sheets = run(text)
    assert (rows(sheets), plan.needs_look) == ([], 2)
    assert "最后有效楼层" in plan.summary
    plan, sheets = run(text, last_floor=5)
    assert (rows(sheets, "楼层", "时间"), fates(plan)) == ([("5", "")], ["已导入", "待核对"])


@pytest.mark.parametrize(("later", "count"), [("2026-1-7 20:59:59", 1), ("2026-1-7 20:59", 1), ("2026-1-7 21:00", 0)])
def test_a_later_floor_may_prove_a_ballot_in_time(later, count):
    assert len(rows(run(copied((5, "听雨", "刚刚", "票疏影"), (6, "墨池", later, "顶")))[1])) == count


@pytest.mark.parametrize("first", ["3 分钟前", "2026-1-7 20:30"])
def test_the_exact_time_is_filled_in_when_it_comes(first):
    _, sheets = run(copied((5, "听雨", first, "票疏影 墨池")), last_floor=5)
    plan, sheets = run(BOARD, sheets=sheets)
    assert (rows(sheets, "时间", "备注"), fates(plan)) == ([(AT, "")], ["已合并"])


@pytest.mark.parametrize(
    ("when", "cell"),
    [
        ("2026/1/7 20:30:09", datetime(2026, 1, 7, 20, 30, 9)),
        ("1月7日 20:30:09", datetime(2026, 1, 7, 20, 30, 9)),
        ("2026-1-7 21:00:00", "2026-01-07 21:00:00"),
        ("2026-1-7 20:30", "2026-01-07 20:30"),
        ("21:00:30", "21:00:30"),
    ],
)
def test_a_time_is_written_with_no_more_than_was_shown(when, cell):
    assert Edit("投票", 3, 3, cell) in run(machine((1, "听雨", "疏影", when)))[0].edits


@pytest.mark.parametrize("when", ["2026-1-6 20:59:59", "2026-1-8 21:00:00", "02/07/2026 20:30:09", "下午"])
def test_another_days_ballot_or_an_unreadable_time_needs_a_look(when):
    plan, sheets = run(machine((1, "听雨", "疏影", when)))
    assert (rows(sheets), fates(plan)) == ([], ["待核对"])


@pytest.mark.parametrize(("rules", "name"), [(MACHINE_RULES, "墨池"), (BOARD_RULES, "画屏")])
def test_where_the_sources_differ_the_rules_choose(rules, name):
    sources = machine((1, "听雨", "疏影,墨池", "2026-1-7 20:30:41")), EDITED
    for first, second in (sources, sources[::-1]):
        plan, sheets = run(second, sheets=run(first, rules=rules)[1], rules=rules)
        assert rows(sheets) == rows(run(first, second, rules=rules)[1])
        assert rows(sheets, "楼层", "时间", "票二", "方式", "已编辑") == [
            ("5", "2026-01-07 20:30:41", name, "投票机", "是")
        ]
        (difference,) = plan.differences
        assert "墨池" in difference.machine
        assert "画屏" in difference.board


def test_a_voters_two_ballots_each_find_their_own():
    board = EDITED + copied((9, "听雨", "2026-1-7 20:33:00", "票疏影 画屏"))
    plan, sheets = run(board, machine((5, "听雨", "疏影,画屏", "2026-1-7 20:33:02")))
    assert sorted(rows(sheets, "楼层", "方式", "已编辑")) == [("5", "版面", "是"), ("9", "投票机", "")]
    assert [difference.outcome for difference in plan.differences] == ["只见于版面。"]


def test_other_names_at_another_hour_are_another_ballot():
    plan, sheets = run(BOARD, machine((5, "听雨", "画屏", "2026-1-7 12:00:01")))
    assert (len(rows(sheets)), plan.needs_look) == (2, 1)


def test_the_machine_gives_a_relative_post_its_time():
    plan, sheets = run(EDITED.replace(AT, "刚刚"), machine((1, "听雨", "疏影,画屏", AT)))
    assert (rows(sheets, "楼层", "时间", "已编辑"), plan.needs_look) == ([("5", AT, "是")], 0)


def test_a_post_edited_since_the_last_import_is_updated_and_shown():
    plan, sheets = run(EDITED, sheets=run(BOARD)[1])
    assert (rows(sheets, "票二", "已编辑"), fates(plan)) == ([("画屏", "是")], ["待核对"])
    assert "墨池" in plan.lines[0].why
    assert run(BOARD, sheets=sheets)[0].edits == ()
    assert rows(run(BOARD, EDITED)[1]) == rows(sheets)
    assert rows(run(EDITED, BOARD)[1], "票二", "已编辑", "备注") == [("画屏", "是", "")]


@pytest.mark.parametrize(
    ("on_machine", "on_board", "outcome"),
    [
        ("2026-1-7 20:30:11", "20:30:09", None),
        ("21:00:05", "21:00:03", None),
        ("2026-1-7 20:35:11", "20:30:09", "时间不同"),
        ("2026-1-7 20:59:59", "21:00:00", "截止"),
        ("21:00:01", "20:59:59", "截止"),
    ],
)
def test_a_time_difference_is_listed_only_if_it_is_large_or_crosses_the_deadline(on_machine, on_board, outcome):
    plan, _ = run(machine((1, "听雨", "疏影", on_machine)), copied((5, "听雨", f"2026-1-7 {on_board}", "票疏影")))
    assert [outcome in difference.outcome for difference in plan.differences] == ([True] if outcome else [])
    assert ("有 1 张票两边只是时间相差" in plan.summary) == (outcome is None)


def test_a_ballot_edited_into_chat_is_shown():
    plan, _ = run(EDITED.replace("票疏影 画屏", "算了算了"), sheets=run(BOARD)[1])
    assert fates(plan) == ["待核对"]


@pytest.mark.parametrize("when", [AT, "2026-1-7 20:30"])
def test_two_posts_at_one_time_are_two_ballots(when):
    assert len(rows(run(copied((5, "听雨", when, "票疏影"), (6, "听雨", when, "票墨池")))[1])) == 2


def test_floors_that_moved_up_after_a_deletion_add_nothing():
    assert rows(run(BOARD.replace("5#", "4#"), sheets=run(BOARD)[1])[1], "楼层") == [("4",)]


@pytest.mark.parametrize(
    ("column", "value"), [(1, 3), (2, 50), (3, "20:00:00"), (4, "枕流"), (5, "兰若"), (6, None), (7, "托票"), (8, None)]
)
def test_a_corrected_row_is_neither_added_again_nor_put_back(column, value):
    sheets = edited(run(EDITED)[1], [Edit("投票", 3, column, value)])
    plan, _ = run(EDITED, sheets=sheets)
    assert (plan.edits, fates(plan)) == ((), ["重复"])


def test_a_correction_survives_the_other_source():
    sheets = edited(run(BOARD)[1], [Edit("投票", 3, 6, "兰若")])
    plan, sheets = run(machine((1, "听雨", "疏影,画屏", AT)), sheets=sheets, rules=MACHINE_RULES)
    assert (rows(sheets, "票二", "方式"), fates(plan)) == ([("兰若", "投票机")], ["待核对"])


@pytest.mark.parametrize("cells", [{}, {"票一": "疏影，墨池", "票二": " "}, {"投票人": "@聽雨", "时间": "20:30:09"}])
def test_a_ballot_that_the_referee_typed_is_a_duplicate(cells):
    plan, _ = run(BOARD, sheets=blank_sheets(投票=[{**TYPED, "楼层": "5#", "时间": AT, **cells}]))
    assert (plan.edits, fates(plan)) == ((), ["重复"])


def test_a_typed_row_has_its_blanks_filled_and_keeps_counting():
    plan, sheets = run(BOARD, sheets=blank_sheets(投票=[TYPED]), rules=MACHINE_RULES)
    assert (rows(sheets, "楼层", "时间", "方式"), fates(plan)) == ([("5", AT, "")], ["已合并"])
    assert run(BOARD, sheets=sheets)[0].edits == ()


def test_a_typed_row_that_disagrees_is_kept_and_shown():
    plan, sheets = run(BOARD, sheets=blank_sheets(投票=[{**TYPED, "楼层": 5, "票二": "兰若"}]))
    assert (rows(sheets, "票二"), fates(plan)) == ([("兰若",)], ["待核对"])


def test_what_the_machine_writes_over_is_kept_in_the_remark():
    typed = {**TYPED, "时间": "2026-1-7 20:29", "方式": "版面", "备注": "短信补的"}
    _, sheets = run(machine((1, "听雨", "疏影,画屏", AT)), sheets=blank_sheets(投票=[typed]), rules=MACHINE_RULES)
    ((time, name, channel, remark),) = rows(sheets, "时间", "票二", "方式", "备注")
    assert (time, name, channel) == (AT, "画屏", "投票机")
    assert all(old in remark for old in ("短信补的", "2026-1-7 20:29", "墨池", "版面"))


@pytest.mark.parametrize("cells", [{"方式": "托票"}, {"轮次": 1}])
def test_a_proxy_or_another_rounds_row_is_never_merged(cells):
    before = blank_sheets(投票=[{**TYPED, "时间": AT, **cells}])
    plan, sheets = run(BOARD, sheets=before)
    assert (rows(sheets)[0], fates(plan)) == (rows(before)[0], ["已导入"])


def test_a_doubtful_post_is_settled_once_the_referee_has_typed_it():
    plan, _ = run(copied((5, "听雨", AT, "同上")), sheets=blank_sheets(投票=[{**TYPED, "楼层": 5}]))
    assert fates(plan) == ["重复"]


def test_two_posts_on_one_floor_are_shown():
    plan, _ = run(BOARD + copied((5, "墨池", "2026-1-7 20:31:09", "票画屏")))
    assert plan.needs_look == 2


def test_moved_and_missing_columns():
    headings = ["我的", "票二", "票一", "投票人", "时间", "楼层", "轮次", "方式", "已编辑", "作废"]
    sheets = {"投票": Grid({2: dict(enumerate(headings, 1)), 7: {1: "记事"}})}
    plan, sheets = run(BOARD, sheets=sheets)
    assert plan.new_rows[0][:4] == ("", "墨池", "疏影", "听雨")
    assert {edit.row for edit in plan.edits} == {2, 8}
    assert run(BOARD, sheets=sheets)[0].edits == ()


def test_a_missing_sheet_is_named():
    with pytest.raises(UnusableError, match="找不到「投票」"):
        run(BOARD, sheets={"名单": Grid()})


@pytest.mark.parametrize("numbered", [True, False])
def test_a_voter_with_very_many_rows_is_not_imported_twice(numbered):
    lines = (f"{n + 1 if numbered else ''},听雨,疏影,2026-1-7 {10 + n // 50}:{n % 50:02}:07" for n in range(150))
    record = "\n".join(["序号,投票人,票一,时间", *lines])
    _, sheets = run(record, record)
    assert len(rows(sheets)) == 150
    assert not run(record, sheets=sheets)[0].edits
