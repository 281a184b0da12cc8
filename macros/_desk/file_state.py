"""What can be told about a workbook's file without reading it."""

import sys
from pathlib import Path

from ...workbook._storage.disk import open_markers

Signature = tuple[int, int, int] | None


def signature(path: Path) -> Signature:
    """It changes with every save, and is None while there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def is_held(path: Path) -> bool:
    """Another program has the file open, so that it cannot be written."""
    if open_markers(path):
        return True
    if sys.platform == "win32":
        try:
            path.rename(path)
        except OSError as error:
            return error.winerror == 32  # a sharing violation
    return False
