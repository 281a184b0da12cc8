"""Following a workbook's saves, for the desk and for `watch` alike."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from ...workbook._errors import UnusableError
from .._log import log_failure
from .file_state import signature

# All in seconds.
_READ_AGAIN = 60.0  # debts fall due without any save
_RETRY = 2.0  # after a failure
_SAVE_TAKES = 1.5  # a failure this soon after a change is a save in progress, and no cause for alarm

T = TypeVar("T")


class Follower(Generic[T]):
    """Keeps what `read` last made of the file. With a `problem`, that is stale, or there is nothing yet."""

    def __init__(self, path: Path, read: Callable[[], T]) -> None:
        self._path, self._read = path, read
        self.latest: T | None = None
        self.problem = self._failure = self._log_advice = ""
        self._signature = signature(path)
        self._changed = self._due = float("-inf")

    def step(self, now: float) -> bool:
        """Read the file if that is due. Gives whether there is anything new to show."""
        if (found := signature(self._path)) != self._signature:
            self._signature, self._changed, self._due = found, now, now
        if now < self._due:
            return False
        problem = self._attempt()
        if problem and now - self._changed < _SAVE_TAKES:
            return False
        self.problem, self._due = problem, now + (_RETRY if problem else _READ_AGAIN)
        return True

    def read_again(self) -> None:
        self._due = float("-inf")

    def _attempt(self) -> str:
        try:
            self.latest, self._failure = self._read(), ""
        except UnusableError as error:
            return str(error)
        except Exception as error:  # whatever one save holds, the next may be sound
            if repr(error) != self._failure:  # each retry would log it again
                self._failure, self._log_advice = repr(error), log_failure(f"Reading {self._path.name}")
            return f"程序出错了，工作簿本身没有被改动。请撤销刚才的改动再保存。{self._log_advice}"
        return ""
