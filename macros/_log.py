"""Tracebacks go to a file, never to the referee."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

log = logging.getLogger("fengyun")


@contextmanager
def logged() -> Iterator[Path]:
    """Keep tracebacks in a file, which is created only when there is one to keep."""
    path = Path(tempfile.gettempdir(), "fengyun.log")
    handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    try:
        yield path
    finally:
        log.removeHandler(handler)
        handler.close()
