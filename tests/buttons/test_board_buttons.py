"""What the board's buttons ask in Excel, and what they do when he gives no answer."""

from datetime import timedelta

from fengyun.macros import _attendants, buttons
from fengyun.workbook._actions.creating import create
from fengyun.workbook._sheets.schema import HOME, MESSAGE_CELL
from fengyun.workbook._storage.live.live_book import dialog_pages
from support.board import board as board
from support.excel import Excel
from support.games import EVENING, sheets_of
from support.inbox import STORY
from support.online import PLAYERS
from support.outbox import TEN, THREE_ROUNDS


def game_on(board, folder):
    """Round 1, an hour before its deadline, with the opening posts and the roles still to be sent."""
    settings = {"论坛版块": board.address, "当前时间": str(EVENING)}
    create(folder / "局.xlsm", sheets_of(settings=settings, 名单=TEN, 进程=THREE_ROUNDS))
    board.now = EVENING.replace(tzinfo=board.zone) - timedelta(minutes=10)
    board.hook = lambda request: board.advance(1)  # a process under Wine cannot move its clock by sleeping
    for name in PLAYERS:
        board.join(name)
    return folder / "局.xlsm"


def test_the_login_page_opens_once_the_saved_file_names_the_board(board, tmp_path, monkeypatch):
    desks, path = [], tmp_path / "局.xlsm"
    monkeypatch.setattr(buttons, "open_desk", lambda *arguments: desks.append(arguments))
    create(path, sheets_of())
    excel = Excel(path)
    excel.typing = [False, board.root, f" {board.address} "]
    for words in ("没有登录", "不是版块的网址", "已记下「论坛版块」", "请先保存"):
        excel.press("log_in")
        assert words in excel[HOME][MESSAGE_CELL] and not desks
    create(tmp_path / "存好的.xlsm", excel.live().read())
    (tmp_path / "存好的.xlsm").replace(path)
    excel.press("log_in")
    assert desks == [(path, "--login")] and not board.requests


def test_a_captcha_that_he_cancels_sends_nothing_and_frees_the_status_bar(board, tmp_path, monkeypatch):
    pictures = []
    monkeypatch.setattr(_attendants, "open_in_browser", pictures.append)
    excel = Excel(game_on(board, tmp_path))
    board.session()
    board.captcha = True
    excel.press("send")
    assert "没有人填写" in excel.dialogs[-1] and not board.threads
    assert excel.statuses[-1] is False and "正在发" in excel.statuses[-2]
    assert [picture.exists() for picture in pictures] == [False]


def test_a_long_private_message_comes_in_dialogs_that_fit_the_screen(board, tmp_path):
    excel = Excel(game_on(board, tmp_path))
    board.session()
    board.write("庚", "哨子", f"{STORY}\n{STORY}\n全文完")
    board.advance(5)
    excel.press("read_inbox")
    first, last = excel.dialogs[:2]
    assert len(dialog_pages(first.removesuffix("\n（还有下一页）"))) == 1 and "是：" not in first
    assert "全文完\n\n是：" in last
