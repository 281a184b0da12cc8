"""The 粘贴 sheet across several imports and rounds, and the doubts that must outlast them."""

from datetime import datetime

import pytest

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.grid import Edit, Grid
from fengyun.workbook._sheets.schema import HEADER_ROW, PASTE, PASTE_FIRST_ROW
from fengyun.workbook._storage import clipboard
from fengyun.workbook._storage.clipboard import Copied
from support import acting
from support.forum import VOTE_THREAD, copied, saved
from support.games import OPEN_VOTE, SEVEN, MemoryBook, found, sheets_of, words
from support.outbox import FIRST_VOTE, Referee

NINE = datetime(2026, 1, 6, 21, 1)
HEAD = ("投票人", "票一", "时间")


@pytest.fixture
def book():
    return MemoryBook(sheets_of(名单=SEVEN, 进程=OPEN_VOTE + "\n2,2026-01-07 21:00:00,1,1,"))


def imported(book, *rows, top=PASTE_FIRST_ROW):
    book.write([Edit("粘贴", n, c, value) for n, row in enumerate(rows, top) for c, value in enumerate(row, 1)], [])
    return acting.import_ballots(book, NINE)


def test_the_paste_is_emptied_and_its_options_last_until_the_round_closes(book):
    book.type("粘贴", 1, 来源="版面", 最后有效楼层=40)
    imported(book, HEAD, ("甲", "丁", "20:00:01"))
    imported(book, HEAD, ("乙", "丁", "20:00:02"))
    assert [row["方式"] for row in book.rows("投票")] == ["版面", "版面"]
    assert acting.resolve(book, lambda _: True, NINE).done
    assert max(book.sheets["粘贴"].rows) == HEADER_ROW


def test_a_paste_over_the_headings_is_read_and_the_headings_come_back(book):
    imported(book, HEAD, ("甲", "丁", "20:00:01"), ("乙", "丁", "20:00:02"), top=1)
    assert len(book.rows("投票")) == 2
    assert tuple(book.sheets["粘贴"].rows[HEADER_ROW].values()) == PASTE.headings


def test_a_post_that_was_left_out_is_remembered_until_its_author_gets_a_typed_row(book):
    for _ in range(2):
        imported(book, HEAD, ("甲", "不票丁", "20:00:01"))
    imported(book, HEAD, ("乙", "丁", "20:00:02"))
    asked = []
    acting.resolve(book, asked.append, NINE)
    assert asked[0].count("甲的一帖「甲 不票丁 20:00:01」没有导入") == 1
    book.type("投票", 0, 轮次=1, 投票人="甲", 票一="戊")
    assert not found(acting.recompute(book, NINE).situation, "left-out")


def test_a_doubtful_row_warns_until_its_mark_is_deleted(book):
    book.type("投票", 0, 轮次=1, 投票人="甲", 票一="戊", 备注="待核对：说法不常见")
    assert "说法不常见" in found(acting.recompute(book, NINE).situation, "doubtful-import")[0].problem
    book.type("投票", 1, 备注="说法不常见")
    assert not found(acting.recompute(book, NINE).situation, "doubtful-import")


def test_last_nights_record_imported_into_the_next_round_is_noticed(book):
    imported(book, HEAD, *((voter, "丁", f"20:00:0{n}") for n, voter in enumerate("甲乙丙丁戊己庚", 1)))
    acting.resolve(book, lambda _: True, NINE)
    assert found(imported(book, HEAD, ("甲", "戊", "20:00:01")).situation, "future-ballot")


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
    assert acting.resolve(book, lambda question: not asked.append(question), NINE).done
    assert "没导入" not in asked[0]
    assert max(book.sheets["粘贴"].rows) == HEADER_ROW + down


def test_a_round_with_no_ballots_is_refused_on_the_sheet_that_says_why(book):
    outcome = acting.resolve(book, lambda _: True, NINE)
    assert not outcome.done
    assert outcome.message in words(book.pages[outcome.place.sheet])


def from_page(book, *posts, footer="", **options):
    return acting.import_ballots(book, NINE, [Copied(saved(*posts, footer=footer))], **options).situation


def from_text(book, *posts, **options):
    return acting.import_ballots(book, NINE, [Copied(text=copied(*posts))], **options).situation


def test_a_button_reads_the_paste_first_and_else_the_clipboard(book, monkeypatch):
    monkeypatch.setattr(clipboard, "read_clipboard", lambda: Copied(saved(*VOTE_THREAD[:2]), "只是文字"))
    book.write([Edit("粘贴", PASTE_FIRST_ROW, 1, "20:00:01 乙 投给 丁")], [])
    for voters in (["乙"], ["乙", "甲"]):
        acting.import_ballots(book, NINE, or_clipboard=True)
        assert [row["投票人"] for row in book.rows("投票")] == voters
    with pytest.raises(UnusableError, match="是空的"):
        acting.import_ballots(book, NINE)


@pytest.mark.parametrize("text", ["hunter2", "甲是联杀，别告诉乙", " "])
def test_what_else_a_clipboard_holds_never_reaches_the_book(book, text):
    for action in (acting.import_ballots, acting.import_sign_ups):
        with pytest.raises(UnusableError, match="剪贴板里"):
            action(book, NINE, [Copied(text=text)])
    assert not book.pages


@pytest.mark.parametrize("has_the_sheet", [True, False])
def test_a_withdrawal_warns_until_it_is_ticked_and_does_not_come_back(book, has_the_sheet):
    book.sheets = {name: grid for name, grid in book.sheets.items() if has_the_sheet or name != "待核对"}
    book.type("投票", 0, 轮次=1, 投票人="甲", 票一="丁")
    posts = (VOTE_THREAD[1], (3, "甲", "2026-1-6 20:30:01", "撤票"))
    from_page(book, *posts)
    (finding,) = found(from_page(book, *posts), "left-out")
    assert (str(finding.place), finding.round) == ("待核对 G3", 1)
    book.type("待核对", 1, 已核对="是")
    assert not found(from_text(book, *posts), "left-out")


def test_a_better_source_answers_a_doubt_and_a_worse_one_does_not(book):
    assert found(from_text(book, (2, "甲", "3 分钟前", "票丁")), "left-out")
    assert not found(from_page(book, VOTE_THREAD[1]), "left-out")
    from_page(book, (3, "乙", "2026-1-6 20:30:01", "<s>票丁</s>"))
    assert found(from_text(book, (3, "乙", "2026-1-6 20:30:01", "票丁")), "left-out")


def test_ballots_of_another_night_are_one_doubt_and_their_floors_are_not_read(book):
    assert len(found(from_page(book, *VOTE_THREAD, round=2), "left-out")) == 1
    assert missing(from_page(book, (5, "甲", "2026-1-7 20:00:01", "票戊"), round=2)) == ["2-4 楼。"]


def missing(assessment):
    return [finding.problem.partition("：")[2] for finding in found(assessment, "missing-floors")]


def test_missing_floors_follow_the_pages_as_they_come(book):
    more = '<a class="nxt" href="x">下一页</a>'
    assert missing(from_page(book, *VOTE_THREAD[:2], footer=more)) == ["3 楼。"]
    assert missing(from_page(book, *VOTE_THREAD[6:])) == ["3-6 楼。"]
    assert missing(from_page(book, *VOTE_THREAD[4:6], footer=more)) == ["3-4 楼。"]
    assert missing(from_text(book, (3, "乙", "刚刚", "看看"), (4, "丙", "刚刚", "看看"))) == []
    assert missing(from_page(book, (10, "丙", "2026-1-6 20:50:01", "看看"))) == ["9 楼。"]
    book.type("待核对", 2, 已核对="是")
    assert missing(from_page(book, *VOTE_THREAD[:2], footer=more)) == []


def test_floors_after_the_deadline_are_not_missed(book):
    late = (3, "乙", "2026-1-6 21:00:05", "票丁")
    assert missing(from_page(book, *VOTE_THREAD[:2], late, footer='<a class="nxt" href="x">下一页</a>')) == []


@pytest.mark.parametrize("when", ["3 分钟前", "2026-1-6 20:00:01"])
def test_last_rounds_thread_is_refused(book, when):
    posts = [(floor, voter, when, words) for floor, voter, _, words in VOTE_THREAD]
    from_text(book, *posts, last_floor=8)
    book.type("进程", 1, 已结算="是")
    with pytest.raises(UnusableError, match="第 1 轮已经导入过"):
        from_text(book, *posts, last_floor=8)


def paste(book, text):
    lines = enumerate(text.split("\n"), PASTE_FIRST_ROW)
    book.write([Edit("粘贴", n, 1, line or None) for n, line in lines], [])


def previewed(book):
    return words(acting.preview(book, NINE)[-1])


def test_last_rounds_last_floor_is_not_used_after_a_round_is_closed_by_typing(book, tmp_path):
    book.path = tmp_path / "game.xlsx"
    book.type("粘贴", 1, 最后有效楼层=40)
    paste(book, copied((2, "甲", "3 分钟前", "票戊")))
    assert "已导入 1" in previewed(book)
    for voter in "甲乙丙丁戊己庚":
        book.type("投票", 0, 轮次=1, 投票人=voter, 票一="丁")
    book.type("进程", 1, 已结算="是")
    assert "还是上一轮填的" in previewed(book) and "已导入 0" in previewed(book)
    assert "还是上一轮填的" in acting.import_ballots(book, NINE).message
    book.type("粘贴", 1, 最后有效楼层=40)
    paste(book, copied((2, "甲", "3 分钟前", "票戊")))
    assert "已导入 1" in previewed(book)


def test_the_preview_names_an_option_that_it_cannot_read(book, tmp_path):
    book.path = tmp_path / "game.xlsx"
    book.type("粘贴", 1, 最后有效楼层="四十多")
    paste(book, copied(VOTE_THREAD[1]))
    assert "看不懂「最后有效楼层」" in previewed(book)


def test_sign_ups_are_previewed_after_the_draw_and_counted_as_the_check_counts(book):
    poem = "登鹳雀楼（五绝）\n白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。\n甲"  # 王之涣
    paste(book, copied((2, "甲", "2026-1-4 20:00:01", poem)))
    assert "报道：共 1 条" in previewed(book) and "\n20 字\n" in previewed(book)
    assert "只有 20 字" in found(acting.import_sign_ups(book, NINE).situation, "short-text")[0].problem


def test_a_paste_into_a_page_is_told_apart_by_what_it_holds(book):
    for posts in ([(2, "甲", "2026-1-4 20:00:01", "诗" * 40)], VOTE_THREAD):
        acting.import_either(book, NINE, [Copied(saved(*posts))])
    assert (len(book.rows("报道")), len(book.rows("投票"))) == (1, 7)


def test_a_vote_thread_is_refused_as_sign_ups(book):
    with pytest.raises(UnusableError, match="像是投票楼"):
        acting.import_sign_ups(book, NINE, [Copied(saved(*VOTE_THREAD))])


def test_the_referees_own_post_left_on_the_clipboard_is_not_imported(monkeypatch):
    referee = Referee(投票=FIRST_VOTE).close()
    result = next(item for item in referee.send_all() if "结果" in item.title)
    own = Copied(text=result.bbcode.replace("\n", "\r\n"))
    monkeypatch.setattr(clipboard, "read_clipboard", lambda: own)
    for options in ({"or_clipboard": True}, {"sources": [own]}):
        with pytest.raises(UnusableError, match="刚才复制的"):
            acting.import_ballots(referee, referee.now, **options)
