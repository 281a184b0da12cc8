"""The states that a game has been in, one file each, in a folder beside its workbook. Errors pass as OSError."""

import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from .._errors import UnusableError
from .._sheets.grid import Grid, Sheets
from . import disk


@dataclass(frozen=True)
class Label:
    """The first line of a state's file: all that is needed without unpacking its cells."""

    title: str
    time: str
    token: str = ""  # names the state in 存档, where a number might be that of a co-referee's history
    digest: str = ""  # of the cells that a restore would set
    marks: str = ""  # of the rows of 存档
    closed: int = 0  # rounds
    deal: str = ""  # tells one draw from another; empty until there are roles
    found: bool = False  # the program did not write it
    for_good: bool = False
    step_from: int = 0  # the state to which undoing leads, if it can be undone
    lacks: Sequence[int] = ()  # the states that it is an older copy of


@dataclass(frozen=True)
class KeptState:
    id: str
    file: Path
    label: Label

    @property
    def name(self) -> str:
        time = datetime.fromisoformat(self.label.time)
        return f"{time.month}月{time.day}日 {time:%H:%M} {self.label.title}"

    @cached_property
    def sheets(self) -> Sheets:
        try:
            cells = zlib.decompress(self.file.read_bytes().partition(b"\n")[2])
        except (OSError, zlib.error):
            raise UnusableError(f"历史里的「{self.name}」读不了，可能已经损坏。请改选别的一条。") from None
        return {name: _grid(*grid) for name, grid in json.loads(cells).items()}


def _grid(date1904: bool, rows: dict[str, dict[str, str | float | list[str]]]) -> Grid:
    def value(kept: str | float | list[str]) -> str | float | datetime:
        return datetime.fromisoformat(kept[0]) if isinstance(kept, list) else kept

    return Grid({int(n): {int(c): value(kept) for c, kept in row.items()} for n, row in rows.items()}, date1904)


def _packed(sheets: Sheets) -> bytes:
    grids = {name: (grid.date1904, grid.rows) for name, grid in sheets.items()}
    text = json.dumps(grids, default=lambda moment: [str(moment)], ensure_ascii=False, separators=(",", ":"))
    return zlib.compress(text.encode("utf-8", "surrogatepass"), 1)


class History(NamedTuple):
    workbook: Path

    @property
    def folder(self) -> Path:
        return (
            self.workbook.parent / disk.BACKUP_FOLDER / f"{disk.short_stem(self.workbook)}{self.workbook.suffix} 历史"
        )

    def states(self) -> Iterator[KeptState]:
        """The newest first. They are numbered, because clocks get set back."""
        return filter(None, map(self.state, sorted(self._numbers(), reverse=True)))

    def state(self, number: int) -> KeptState | None:
        file = self.folder / f"{number:04}.state"
        with suppress(OSError, ValueError, TypeError), file.open("rb") as stream:
            return KeptState(str(number), file, Label(**json.loads(stream.readline())))
        return None

    def add(self, label: Label, sheets: Sheets, whole: Callable[[], bytes] | None = None) -> None:
        """`sheets` hold only plain values. `whole` gives the workbook itself, to be kept beside them."""
        self._make_folder()
        file = self.folder / f"{max(self._numbers(), default=0) + 1:04}.state"
        disk.write_private(file, json.dumps(asdict(label)).encode() + b"\n" + _packed(sheets), like=self.workbook)
        if whole:
            time = datetime.fromisoformat(label.time)
            name = (
                f"{file.stem} {time.month:02}月{time.day:02}日{time.hour:02}时{time.minute:02}分{self.workbook.suffix}"
            )
            disk.write_private(self.folder / name, whole(), like=self.workbook)

    def keep_replaced(self) -> None:
        """For a file that another workbook is about to be written over."""
        self._make_folder()
        copy = self.folder / f"被覆盖之前{self.workbook.suffix}"
        disk.write_private(copy, disk.read_shared(self.workbook), like=self.workbook)

    def drop(self, state: KeptState) -> None:
        """The latest whole workbook stays, for the day when the file itself is damaged."""
        wholes = sorted(self.folder.glob("[0-9]*分.*"))
        with suppress(OSError):  # one too many does no harm
            own = (whole for whole in wholes[:-1] if whole.name.startswith(state.file.stem))
            for file in (state.file, *own, *self.folder.glob(".fengyun-*")):  # the last are what a killed run left
                file.unlink()

    def _numbers(self) -> list[int]:
        names = (file.name for file in self.folder.glob("*.state"))
        return [int(found[1]) for name in names if (found := re.fullmatch(r"([0-9]+)\.state", name))]

    def _make_folder(self) -> None:
        if self.folder.parent.is_file():
            raise UnusableError(f"没有改动：旁边有个叫「{disk.BACKUP_FOLDER}」的文件，历史存不下来。请给它改个名字。")
        self.folder.parent.mkdir(exist_ok=True)
        self.folder.mkdir(exist_ok=True)
