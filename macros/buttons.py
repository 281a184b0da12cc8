"""What a workbook's buttons run. Saved workbooks call `press` with these action names, so neither may change."""

from collections.abc import Callable

from ..workbook import _actions
from ..workbook._actions import Outcome
from ..workbook._errors import UnusableError
from ..workbook._sheets.schema import CHECKS, HOME
from ..workbook._storage.live.live_book import LiveBook
from ._log import log, logged

__all__ = ["press"]


def press(action: str) -> None:
    """Run an action on the workbook that called RunPython.

    Raises only when the workbook cannot be told of a failure; its VBA then says that the program did not start.
    """
    import xlwings

    with logged() as log_file:
        book = LiveBook(xlwings.Book.caller())
        try:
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
            _present(book, outcome)


def _run(action: str, book: LiveBook) -> Outcome:
    actions: dict[str, Callable[[], Outcome]] = {
        "check": lambda: _actions.check(book),
        "recompute": lambda: _actions.recompute(book),
        "resolve": lambda: _actions.resolve(book, book.ask),
        "reopen": lambda: _actions.reopen(book, book.ask),
        "import_ballots": lambda: _actions.import_ballots(book),
        "import_sign_ups": lambda: _actions.import_sign_ups(book),
        "draw": lambda: _actions.draw(book),
        "adjust_schedule": lambda: _actions.adjust_schedule(book, book.ask),
        "export_review": lambda: _actions.export_review(book),
    }
    if action not in actions:
        raise UnusableError("这个按钮来自更新的版本，请先升级这台电脑上的 fengyun。")
    return actions[action]()


def _present(book: LiveBook, outcome: Outcome) -> None:
    shown = _tried(lambda: book.show(outcome.sheet))
    # 首页 shows the message itself, and 检查 what the message sums up. Whoever said no needs no telling.
    in_view = shown and outcome.done and outcome.sheet in (HOME, CHECKS)
    if not in_view and not book.declined:
        book.tell(outcome.message, alarm=not outcome.done)


def _report(book: LiveBook, message: str) -> None:
    if _tried(lambda: book.say(message)):
        _tried(lambda: book.show(HOME))
    book.tell(message, alarm=True)


def _tried(step: Callable[[], None]) -> bool:
    """For a step that a protected workbook may refuse, and that a dialog can make up for."""
    try:
        step()
    except Exception:
        log.exception("Could not show the message")
        return False
    return True
