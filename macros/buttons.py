"""What a workbook's buttons run. Saved workbooks call `press` with these action names, so neither may change."""

from collections.abc import Callable, Mapping
from functools import partial

from ..engine._model.findings import Place
from ..workbook import _actions
from ..workbook._actions import Action, Asking, Outcome, going_back
from ..workbook._actions.attendant import Attendant, Prompt
from ..workbook._actions.board_access import name_the_board
from ..workbook._actions.creating import next_game
from ..workbook._actions.looking_back import show_history
from ..workbook._actions.outcome import refuse
from ..workbook._errors import UnusableError
from ..workbook._forum.addresses import section_of
from ..workbook._sheets.schema import ANNOUNCEMENTS, CHECKS, HISTORY, HOME, NOTICES, RESULTS
from ..workbook._situation.situation import Situation, read_situation
from ..workbook._storage.file_book import FileBook
from ..workbook._storage.live.live_book import LiveBook
from ..workbook._storage.live.xlwings_import import import_xlwings
from ._attendants import InExcel
from ._desk.programs import open_desk
from ._log import log, logged

__all__ = ["press"]

_SAVE_FIRST = "请先保存本文件，再点一次「登录论坛」。"


def _log_in(before: Situation, attendant: Attendant) -> Outcome:
    """The desk takes the password, which Excel's box would show. It knows only the board that the saved file names."""
    if not before.session:
        if not (address := attendant.ask(Prompt("请在浏览器里打开比赛的版块，把地址栏里的网址贴在这里：")).strip()):
            return refuse(before, "没有登录。")
        section_of(address)  # refuses any other address
        return name_the_board(before, address).saying(f"已记下「论坛版块」。{_SAVE_FIRST}")
    if read_situation(FileBook(before.path)).verdict.game.rules.section != before.verdict.game.rules.section:
        return refuse(before, _SAVE_FIRST)
    open_desk(before.path, "--login")
    return Outcome(before, "正在浏览器里打开登录页。登录以后，回到这里接着点。")


_ACTIONS: Mapping[str, Action] = {
    "check": _actions.check,
    "recompute": _actions.recompute,
    "reopen": _actions.reopen,
    "import_ballots": partial(_actions.import_ballots, or_clipboard=True),
    "import_sign_ups": partial(_actions.import_sign_ups, or_clipboard=True),
    "draw": partial(_actions.draw, adjust=True),
    "adjust_schedule": _actions.adjust_schedule,
    "export_review": _actions.export_review,
    "export_calendar": _actions.export_calendar,
    "resolve_again": _actions.resolve_again,
    "merge": _actions.merge,
    "next_game": next_game,
    "acknowledge": _actions.acknowledge,
    "accept_ruling": _actions.accept_ruling,
    "copy_next_post": _actions.copy_next_post,
    "undo_sent": _actions.undo_sent,
    "undo": going_back.undo,
    "history": show_history,
}
_ATTENDED: Mapping[str, Callable[..., Outcome | Asking]] = {  # these may wait on the board
    "next_step": _actions.take_step,
    "resolve": _actions.read_and_resolve,
    "log_in": _log_in,
    "send": _actions.send,
    "read_inbox": partial(_actions.read_inbox, or_clipboard=True),
}
_EVENING = ("send", "next_step", "import_ballots", "resolve", "copy_next_post", "undo_sent")


def press(action: str) -> None:
    """Run an action on the workbook whose button was clicked.

    Raises only when the workbook cannot be told of a failure; its VBA then says that the program did not start.
    """
    with logged() as log_file:
        book = LiveBook(import_xlwings().Book.caller())
        try:
            if action == "self_check":
                _self_check(book)
                return
            outcome = _run(action, book)
        except UnusableError as refusal:
            log.warning("%s was refused", action, exc_info=True)
            _report(book, str(refusal))
        except Exception:
            log.exception("%s failed", action)
            _report(
                book,
                f"程序出了意外，各表可能没有更新。请先保存，再试一次；若仍不行，请把这个文件发给维护者：{log_file}",
            )
        else:
            _present(book, outcome, Place(HOME) if _goes_on_at_home(action, outcome) else outcome.place)


def _run(action: str, book: LiveBook) -> Outcome:
    if action in _ATTENDED:
        attendant = InExcel(book.app)
        try:
            return _actions.perform(
                book, partial(_ATTENDED[action], attendant=attendant), book.ask, shows_refusals=True
            )
        finally:
            attendant.finish()
    if action == "restore":
        return _actions.perform(book, partial(going_back.restore, id=book.selected_id()), book.ask, shows_refusals=True)
    if action not in _ACTIONS:
        raise UnusableError("这个按钮来自更新的版本，请先升级这台电脑上的 fengyun。")
    return _actions.perform(book, _ACTIONS[action], book.ask, shows_refusals=True)


def _goes_on_at_home(action: str, outcome: Outcome) -> bool:
    """While all is well, an evening's clicks stay on 首页, where the next button is."""
    game = outcome.situation
    has_outbox_buttons = (game.verdict.game.rules.format or 1) > 1
    is_output = outcome.place.sheet in (RESULTS, ANNOUNCEMENTS, NOTICES)
    return action in _EVENING and is_output and has_outbox_buttons and not game.alarms


def _present(book: LiveBook, outcome: Outcome, place: Place) -> None:
    shown = _tried(lambda: book.show(place.sheet, place.cell))
    # 首页 shows the message itself, and 检查 what the message sums up. Whoever said no needs no telling.
    in_view = shown and outcome.done and place.sheet in (HOME, CHECKS, HISTORY)
    if book.caution:
        book.tell(f"{outcome.text}\n\n{book.caution}", alarm=True)
    elif not in_view and not book.declined:
        book.tell(outcome.text, alarm=not outcome.done)


def _self_check(book: LiveBook) -> None:
    from ..workbook._storage import clipboard
    from ..workbook._storage.live.self_check import self_check

    report = self_check(book.app)
    file = book.path.with_name("风云自检.txt")
    _tried(lambda: book.say(report.text.splitlines()[0]))
    _tried(lambda: book.show(HOME))
    where = []
    if _tried(lambda: file.write_text(report.text, encoding="utf-8-sig")):
        where.append(f"存为本文件旁边的「{file.name}」")
    if _tried(lambda: clipboard.copy_text(report.text)):
        where.append("复制到剪贴板")
    kept = f"这份报告已{'，也已'.join(where)}。" if where else "请把这个窗口截图。"
    book.tell(f"{report.text}\n\n{kept}里面没有本局的任何内容，请发给维护者。", alarm=not report.passed)


def _report(book: LiveBook, message: str) -> None:
    if _tried(lambda: book.say(message)):
        _tried(lambda: book.show(HOME))
    book.tell(message, alarm=True)


def _tried(step: Callable[[], object]) -> bool:
    """For a step that may be refused, as by a protected workbook, and that a dialog can make up for."""
    try:
        step()
    except Exception:
        log.exception("Could not pass on the message")
        return False
    return True
