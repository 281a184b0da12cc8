"""Tracebacks go to a file, never to the referee."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

log = logging.getLogger("fengyun")


class _QuietFileHandler(logging.Handler):
    """On a full disk it loses the record, where logging's own handler would raise or print a second traceback."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError), _log_file().open("a", encoding="utf-8", errors="backslashreplace") as stream:
            print(logging.Formatter("%(asctime)s %(message)s").format(record), file=stream)


def _log_file() -> Path:
    with suppress(OSError):  # no temporary folder can be written
        return Path(tempfile.gettempdir(), "fengyun.log")
    return Path.home() / "fengyun.log"


@contextmanager
def logged() -> Iterator[Path]:
    """Keep tracebacks in a file, which is created only when there is one to keep."""
    handler = _QuietFileHandler()
    log.addHandler(handler)
    try:
        yield _log_file()
    finally:
        log.removeHandler(handler)


def log_failure(what: str) -> str:
    """Log the exception that is being handled, and give the sentence that tells the referee where."""
    with logged() as log_file:
        log.exception("%s failed", what)
    return f"请把这个文件发给维护者：{log_file}"
