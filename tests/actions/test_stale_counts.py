"""The thread is read at 20:55, three more ballots come by 20:59, and the round is closed after 21:00."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import httpx
import pytest

from fengyun import workbook
from fengyun.workbook._actions.creating import create
from fengyun.workbook._storage import clipboard
from fengyun.workbook._storage.clipboard import Copied
from fengyun.workbook._storage.file_book import FileBook
from support import acting
from support.cli import fengyun
from support.desk import served, set_clock
from support.excel import Excel
from support.forum import Board, copied, saved
from support.games import SEVEN, MemoryBook, found, judged, out, sheets_of, words

EARLY, LATE = datetime(2026, 1, 6, 20, 55), datetime(2026, 1, 6, 21, 1, 20)
FIRST = [
    (1, "哨子", "2026-1-6 09:00:01", "请投票"),
    *((n, voter, f"2026-1-6 20:1{n}:05", "票丁") for n, voter in enumerate("甲乙丙", 2)),
    (5, "丁", "2026-1-6 20:20:05", "票戊"),
]
ALL = [*FIRST, *((n, voter, f"2026-1-6 20:5{n}:30", "票戊") for n, voter in enumerate("戊己庚", 6))]
TABLE = "投票人,票一,时间\n" + "\n".join(f"{voter},{text[1]},{time}" for _, voter, time, text in FIRST[1:])
RIGHT = {"戊": "票杀"}
NEXT_PAGE = '<div class="pg"><a class="nxt" href="thread-77-2-1.html">下一页</a></div>'


def page(posts, made, pager=""):
    return Copied(html=saved(*posts, footer=f"{pager}<p>GMT+8, {made:%Y-%m-%d %H:%M}</p>"))


def game(address="", rules="风云76", **more):
    rounds = f"轮次,截止时间,每人票数,票出人数,投票楼\n1,2026-01-06 21:00:00,1,1,{address}\n2,2026-01-07 21:00:00,1,1,"
    return MemoryBook(sheets_of(rules, 名单=SEVEN, 进程=rounds, **more))


def read_early(address="", **more):
    book = game(address, **more)
    assert not acting.import_ballots(book, EARLY, [page(FIRST, EARLY)]).situation.alarms
    return book


def is_stale(sheets, now=LATE):
    return any(finding.critical for finding in found(judged(sheets, now), "stale-import"))


def question(book):
    asked = []
    acting.resolve(book, asked.append, LATE)
    return asked[0]


@pytest.fixture
def board():
    with Board(ALL, per_page=5) as board:
        yield board


@pytest.fixture
def desk():
    with served(LATE) as desk:
        yield desk


def client_of(desk, book, folder):
    create(folder / "局.xlsx", book.sheets)
    return httpx.Client(base_url=f"{desk.address}{desk.open(folder / '局.xlsx').id}/", trust_env=False, timeout=60)


def test_the_toolbars_close_says_that_the_count_is_stale(tmp_path):
    create(tmp_path / "局.xlsm", read_early(settings={"当前时间": LATE}).sheets)
    excel = Excel(tmp_path / "局.xlsm")
    excel.agrees = False
    excel.press("resolve")
    assert "票可能没有读全（投票楼：票读到 1月6日 20:55）" in excel.dialogs[0]


def test_a_desk_that_was_started_again_knows_it_too(desk, tmp_path):
    with client_of(desk, read_early(), tmp_path) as client:
        assert 'data-step="import"' in client.get("").text
        remarks = client.post("do/resolve", data={"closed": "0"}).json()["remarks"]
    assert any("没有读全" in remark["text"] and remark["severity"] == "urgent" for remark in remarks)


def test_a_paste_that_waited_for_the_file_is_as_old_as_the_paste(desk, tmp_path):
    desk.now = None  # a rehearsal's clock would ignore the time of the click
    with client_of(desk, game(settings={"当前时间": LATE}), tmp_path) as client:
        reply = client.post("do/import", data={"text": copied(*FIRST), "at": str(EARLY)}).json()
    assert "粘贴于 1月6日 20:55" in reply["message"]
    assert is_stale(FileBook(tmp_path / "局.xlsx").read())


@pytest.mark.parametrize(
    "again", [page(FIRST[:3], LATE, NEXT_PAGE), page(FIRST, EARLY)], ids=["only page 1", "a tab not refreshed"]
)
def test_a_paste_after_the_deadline_may_prove_nothing(again):
    book = read_early()
    acting.import_ballots(book, LATE, [again])
    assert is_stale(book.sheets) and "刷新" in judged(book.sheets, LATE).step.text
    after = acting.import_ballots(book, LATE, [page(ALL, LATE)]).situation
    assert (after.alarms, after.step.do) == ((), "close")
    acting.import_ballots(book, LATE, [again])
    assert not is_stale(book.sheets)


@pytest.mark.parametrize("old", [page(FIRST, EARLY), Copied(text=copied(*FIRST))], ids=["dated", "undated"])
def test_an_old_clipboard_that_stands_in_for_a_refused_fetch(board, monkeypatch, old):
    board.needs_login = True
    monkeypatch.setattr(clipboard, "read_clipboard", lambda: old)
    book = game(board.address)
    assert "改读了剪贴板" in acting.import_ballots(book, LATE, or_clipboard=True).message
    assert is_stale(book.sheets)


def test_the_missed_page_is_not_called_imported_once_the_round_is_closed():
    book = read_early()
    acting.resolve(book, bool, LATE)
    refusal = acting.import_ballots(book, LATE, [page(ALL, LATE)])
    assert not refusal.done
    assert all(part in refusal.message for part in ("漏了 3 张票", "己投戊", "出局的是戊（票杀）", "撤销结算"))
    acting.reopen(book, bool, LATE)
    acting.import_ballots(book, LATE, [page(ALL, LATE)])
    assert out(acting.resolve(book, bool, LATE).situation) == RIGHT


def test_a_round_closed_on_a_stale_count_that_lacked_nothing_is_cleared_by_the_fresh_page():
    book = read_early()
    acting.resolve(book, bool, LATE)
    assert is_stale(book.sheets)
    assert "都已算上" in acting.import_ballots(book, LATE, [page(FIRST, LATE)]).message
    assert not is_stale(book.sheets)


@pytest.mark.parametrize(
    ("posts", "told"),
    [
        (FIRST[:-1], "不在投票楼里"),
        ([*FIRST, (*ALL[-1][:3], "跟2楼")], "跟2楼"),
        ([*FIRST[:-1], (*FIRST[-1][:3], "票己")], "现在是「己」"),
    ],
)
def test_nor_is_it_cleared_by_a_page_that_has_changed_in_another_way(posts, told):
    book = read_early()
    acting.resolve(book, bool, LATE)
    refusal = acting.import_ballots(book, LATE, [page(posts, LATE)])
    assert told in refusal.message and "撤销结算" in refusal.message and is_stale(book.sheets)


@pytest.mark.parametrize("start", [read_early, game])
def test_closing_reads_the_thread_again_and_once_only(board, start):
    book = start(board.address)
    assert "出局：戊（票杀）" in question(book)
    requests = len(board.requests)
    assert out(acting.resolve(book, bool, LATE).situation) == RIGHT
    assert len(board.requests) == requests


def test_a_board_that_cannot_be_read_is_in_the_question_and_he_may_still_close(board):
    board.needs_login = True
    book = read_early(board.address)
    assert all(part in question(book) for part in ("没能重读论坛", "没有读全", "版主审核"))
    closed = acting.resolve(book, bool, LATE)
    assert closed.situation.verdict.closed_rounds and "没能重读论坛" in closed.text  # a command may ask nothing


def test_the_command_reads_the_thread_and_the_python_function_does_not(board, tmp_path):
    for name in ("甲.xlsx", "乙.xlsx"):
        create(tmp_path / name, read_early(board.address).sheets)
    offline = workbook.resolve(tmp_path / "甲.xlsx", now=LATE)
    assert not board.requests and "stale-import" in [finding.code for finding in offline.findings if finding.critical]
    online = fengyun("resolve", tmp_path / "乙.xlsx", "--json", "--now", LATE).json
    assert [exit["player"] for exit in online["rounds"][0]["out"]] == ["戊"]


def test_the_desk_reads_at_the_deadline_and_a_slow_board_holds_up_no_page(board, desk, tmp_path):
    asked, released = threading.Event(), threading.Event()

    def slowly(handler):
        asked.set()
        released.wait(60)
        handler.send(board.page(2))

    board.faults[2] = slowly
    set_clock(desk, EARLY)
    with client_of(desk, read_early(board.address), tmp_path) as client, ThreadPoolExecutor(1) as pool:
        (opened,) = desk.games.values()
        opened.mind_the_deadline()
        assert not board.requests
        set_clock(desk, LATE)
        reading = pool.submit(opened.mind_the_deadline)
        assert asked.wait(60)
        assert "第 2 页" in client.get("pulse").json()["progress"] and "票读到" in client.get("sheet/结果").text
        released.set()
        reading.result()
        assert 'data-step="close"' in client.get("").text
    assert not is_stale(FileBook(tmp_path / "局.xlsx").read())


def test_a_table_is_dated_by_its_paste_and_the_close_asks_whether_it_was_refreshed():
    book = game(rules="诗词32")
    acting.import_ballots(book, EARLY, [Copied(text=TABLE)])
    assert is_stale(book.sheets) and not is_stale(book.sheets, EARLY)
    acting.import_ballots(book, LATE, [Copied(text=TABLE)])
    assert not is_stale(book.sheets) and "粘贴于 1月6日 21:01" in words(book.pages["结果"])
    assert "刷新过吗" in question(book)


def test_a_table_that_came_without_its_rows_proves_nothing(tmp_path):
    book = game()
    acting.import_ballots(book, EARLY, [Copied("", TABLE)])
    (path := tmp_path / "a.csv").write_text(TABLE.splitlines()[0], "utf-8")
    acting.import_ballots(book, LATE, [path])
    assert is_stale(book.sheets)


def test_a_fresh_thread_does_not_vouch_for_the_machine_whose_ballots_alone_count():
    book = game(rules="诗词32")
    acting.import_ballots(book, LATE, [page(ALL, LATE)])
    step = judged(book.sheets, LATE).step
    assert step.do == "import" and "投票机" in step.text


def test_ballots_typed_by_hand_are_never_stale_and_fetch_nothing(board):
    typed = [{"轮次": 1, "时间": time, "投票人": voter, "票一": text[1]} for _, voter, time, text in ALL[1:]]
    book = game(board.address, 投票=typed)
    assert not acting.resolve(book, bool, LATE).situation.alarms and not board.requests
