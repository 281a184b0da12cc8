"""The backups that released versions made, as states of the history. They are only read."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path

from .._sheets.grid import Sheets
from .._sheets.reverting import plain
from . import disk
from .file_book import FileBook
from .kept_states import KeptState, Label


class _Backup(KeptState):
    @cached_property
    def sheets(self) -> Sheets:
        return plain(FileBook(self.file).read())


def old_backups(path: Path) -> Iterator[KeptState]:
    """The newest first."""
    pattern = re.escape(disk.short_stem(path)) + r" 备份(\d+) (\d\d)月(\d\d)日(\d\d)时(\d\d)分" + re.escape(path.suffix)
    for file in sorted((path.parent / disk.BACKUP_FOLDER).glob("*"), reverse=True):
        if found := re.fullmatch(pattern, file.name):
            year = datetime.fromtimestamp(file.stat().st_mtime).year
            time = "{}-{}-{} {}:{}:00".format(year, *found.groups()[1:])
            yield _Backup(f"b{int(found[1])}", file, Label(f"旧版留下的备份{found[1]}", time))
