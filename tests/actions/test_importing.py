"""The 粘贴 sheet across several imports and rounds, and the doubts that must outlast them."""

from datetime import datetime

import pytest

from fengyun.workbook import _actions
from fengyun.workbook._sheets.grid import Edit, Grid
from fengyun.workbook._sheets.schema import HEADER_ROW, PASTE, PASTE_FIRST_ROW
from support.games import OPEN_VOTE, SEVEN, MemoryBook, found, sheets_of, words

NINE = datetime(2026, 1, 6, 21, 1)
HEAD = ("投票人", "票一", "时间")


@pytest.fixture
def book():
    return MemoryBook(sheets_of(名单=SEVEN, 进程=OPEN_VOTE + "\n2,2026-01-07 21:00:00,1,1,"))


def imported(book, *rows, top=PASTE_FIRST_ROW):
    book.write([Edit("粘贴", n, c, value) for n, row in enumerate(rows, top) for c, value in enumerate(row, 1)], [])
    return _actions.import_ballots(book, NINE)


def test_the_paste_is_emptied_and_its_options_last_until_the_round_closes(book):
    book.type("粘贴", 1, 来源="版面", 最后有效楼层=40)
    imported(book, HEAD, ("甲", "丁", "20:00:01"))
    imported(book, HEAD, ("乙", "丁", "20:00:02"))
    assert [row["方式"] for row in book.rows("投票")] == ["版面", "版面"]
    assert _actions.resolve(book, lambda _: True, NINE).done
    assert max(book.sheets["粘贴"].rows) == HEADER_ROW


def test_a_paste_over_the_headings_is_read_and_the_headings_come_back(book):
    imported(book, HEAD, ("甲", "丁", "20:00:01"), ("乙", "丁", "20:00:02"), top=1)
    assert len(book.rows("投票")) == 2
    assert tuple(book.sheets["粘贴"].rows[HEADER_ROW].values()) == PASTE.headings


def test_a_post_that_was_left_out_is_remembered_when_its_author_would_be_a_suicide(book):
    for _ in range(2):
        imported(book, HEAD, ("甲", "不票丁", "20:00:01"))
    imported(book, HEAD, ("乙", "丁", "20:00:02"))
    asked = []
    _actions.resolve(book, asked.append, NINE)
    assert asked[0].count("甲算没有投票，但他有一帖") == 1
    book.type("投票", 0, 轮次=1, 投票人="甲", 票一="戊")
    assert not found(_actions.recompute(book, NINE).assessment, "left-out")


def test_a_doubtful_row_warns_until_its_mark_is_deleted(book):
    book.type("投票", 0, 轮次=1, 投票人="甲", 票一="戊", 备注="待核对：说法不常见")
    assert "说法不常见" in found(_actions.recompute(book, NINE).assessment, "doubtful-import")[0].problem
    book.type("投票", 1, 备注="说法不常见")
    assert not found(_actions.recompute(book, NINE).assessment, "doubtful-import")


def test_last_nights_record_imported_into_the_next_round_is_noticed(book):
    imported(book, HEAD, *((voter, "丁", f"20:00:0{n}") for n, voter in enumerate("甲乙丙丁戊己庚", 1)))
    _actions.resolve(book, lambda _: True, NINE)
    assert found(imported(book, HEAD, ("甲", "戊", "20:00:01")).assessment, "future-ballot")


def move_paste_sheet(book, down, right):
    rows = book.sheets["粘贴"].rows
    moved = {n + down: {c + right: value for c, value in row.items()} for n, row in rows.items() if n + down}
    book.sheets = {**book.sheets, "粘贴": Grid(moved)}
    return moved


@pytest.mark.parametrize(("down", "right"), [(1, 0), (3, 0), (-1, 0), (0, 1), (2, 2)])
def test_the_options_are_kept_and_then_reset_wherever_they_have_been_moved(book, down, right):
    book.type("粘贴", 1, 来源="版面", 最后有效楼层=40)
    before = move_paste_sheet(book, down, right)
    imported(book, HEAD, ("甲", "丁", "20:00:01"), top=PASTE_FIRST_ROW + down)
    assert book.sheets["粘贴"].rows == before
    asked = []
    assert _actions.resolve(book, lambda question: not asked.append(question), NINE).done
    assert "没导入" not in asked[0]
    assert max(book.sheets["粘贴"].rows) == HEADER_ROW + down


def test_a_round_with_no_ballots_is_refused_on_the_sheet_that_says_why(book):
    outcome = _actions.resolve(book, lambda _: True, NINE)
    assert not outcome.done
    assert outcome.message in words(book.pages[outcome.sheet])
