"""Temporary files that Excel opens or writes."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from .survey import ON_MAC

if TYPE_CHECKING:
    import xlwings


@contextmanager
def opened_in(app: "xlwings.App", data: bytes, suffix: str) -> Iterator[tuple["xlwings.Book", Path]]:
    """The data as a second workbook in this Excel, and its file."""
    with scratch_folder() as folder:
        path = folder / f"{folder.name}{suffix}"  # Excel cannot hold two open books of one name
        path.write_bytes(data)
        book = app.books.open(path, update_links=False, read_only=True, add_to_mru=False)
        try:
            yield book, path
        finally:
            book.close()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """For a file that holds the game's secrets, and is therefore removed at once."""
    # On a Mac, Excel asks leave to open any file outside its sandbox.
    sandbox = Path.home() / "Library/Containers/com.microsoft.Excel/Data"
    parent = sandbox if ON_MAC and sandbox.is_dir() else None
    with tempfile.TemporaryDirectory(prefix="fengyun-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)
