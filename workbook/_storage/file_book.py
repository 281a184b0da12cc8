"""A workbook file on disk."""

import errno
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from .._errors import UnusableError
from .._render.page import Page
from .._sheets import limits
from .._sheets.grid import Edit, Sheets
from .._sheets.schema import INPUT_SHEETS
from . import disk
from .kept_states import History, Label
from .xlsx.grid_reader import read_tabs
from .xlsx.package import Package
from .xlsx.patching import patch

_DAMAGE = (BadZipFile, zlib.error, ParseError, EOFError, LookupError, NotImplementedError, ValueError)
_WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}


class FileBook:
    """Reads `path`, and writes it in place or, given `out`, writes a copy there."""

    def __init__(self, path: Path, out: Path | None = None) -> None:
        self._path = path
        self._out = out
        self._seen: bytes | None = None

    @property
    def path(self) -> Path:
        return self._path

    def read(self) -> Sheets:
        self._seen = _load(self._path)
        with _naming_file(self._path), _refusing_damage():
            package = Package(self._seen)
            tabs = {sheet.name: tab for sheet in INPUT_SHEETS if (tab := package.tab(sheet.name))}
            if not tabs:
                raise UnusableError("不是风云的工作簿：里面没有「名单」「投票」这些表。请用 fengyun new 新建一个。")
            return read_tabs(package, tabs)

    def write(self, edits: Sequence[Edit], pages: Sequence[Page], show: Collection[str] = ()) -> None:
        old = _load(self._path) if self._seen is None else self._seen
        with _naming_file(self._path):
            new = patched(old, edits, pages, show)
        out = self._out or self._path
        with _naming_file(out), _refusing_disk_errors():
            target = _real_path(out)
            in_place = self._in_place()
            if not in_place and self._path.suffix.lower() in _WORKBOOK_SUFFIXES - {out.suffix.lower()}:
                raise UnusableError(f"的扩展名和原文件不同，Excel 会打不开。请改用 {self._path.suffix} 结尾的文件名。")
            if not in_place and target.is_file() and disk.read_shared(target) != new:
                History(out).keep_replaced()
            disk.replace_file(target, new, expected=old if in_place else None)
        if in_place:
            self._seen = new

    def keep(self, label: Label, sheets: Sheets) -> None:
        with _naming_file(self._path), _refusing_disk_errors():
            if self._in_place():
                disk.check_writable(self._path)
                whole = self._seen or _load(self._path)
                History(self._path).add(label, sheets, (lambda: whole) if label.found else None)

    def _in_place(self) -> bool:
        target = _real_path(self._out or self._path)
        return target == _real_path(self._path) or _same_file(target, self._path)


def read_any(path: Path) -> Sheets:
    """Every sheet of any workbook, by its title."""
    data = _load(path)
    with _naming_file(path), _refusing_damage():
        package = Package(data)
        return read_tabs(package, {tab.title: tab for tab in package.tabs if tab.has_cells})


def patched(data: bytes, edits: Sequence[Edit], pages: Sequence[Page], show: Collection[str] = ()) -> bytes:
    """The workbook with the input cells set, the output sheets replaced and the sheets in `show` unhidden."""
    with _refusing_damage():
        package = Package(data)
        patch(package, edits, pages, show)
        return package.archive.saved()


def create_file(path: Path, data: bytes) -> None:
    """Write a new file, whole or not at all, and never over another."""
    with _naming_file(path), _refusing_disk_errors():
        disk.create(path, data)


def overwrite_file(path: Path, data: bytes) -> None:
    """For a file that holds nothing of the referee's own."""
    with _naming_file(path), _refusing_disk_errors():
        disk.replace_file(path, data)


def _real_path(path: Path) -> Path:
    """The file behind any links, so that saving does not replace a link with a copy."""
    try:
        return path.resolve()
    except RuntimeError:
        raise OSError(errno.ELOOP, "links in a circle") from None


def _same_file(one: Path, other: Path) -> bool:
    """True also where the drive ignores the case of names."""
    return one.exists() and other.exists() and one.samefile(other) and one.name.lower() == other.name.lower()


def _load(path: Path) -> bytes:
    with _naming_file(path):
        try:
            if path.is_dir():
                raise UnusableError("是一个文件夹。请给出里面那个工作簿的文件名。")
            if not path.is_file():
                raise UnusableError("不存在。请检查文件名和所在的文件夹。")
            return disk.read_shared(path, min(path.stat().st_size, limits.FILE_BYTES) + 1)
        except PermissionError:
            raise UnusableError("读不了：没有权限，或正被别的程序独占。请关闭那个程序，或复制一份再试。") from None
        except OSError as error:
            raise UnusableError(f"读不了（系统错误 {error.errno}）。请检查文件名，以及磁盘是否还连着。") from None


@contextmanager
def _naming_file(path: Path) -> Iterator[None]:
    """Begin any refusal with the file's name."""
    try:
        yield
    except UnusableError as error:
        line = " ".join(f"「{path}」{error}".splitlines())
        raise UnusableError(line.encode("utf-8", "replace").decode()) from error


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        remedy = f"请用 Excel 或 WPS 打开并重新保存，或从「{disk.BACKUP_FOLDER}」里取回一份，再到「历史」里恢复。"
        raise UnusableError("已损坏，或者还没保存完。" + remedy) from error


@contextmanager
def _refusing_disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            cause = "磁盘已满。请腾出空间后再试。"
        elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            cause = "文件正在 Excel 或 WPS 里打开着，或者文件夹是只读的。请关闭它，或换一个文件夹再试。"
        elif error.errno in (errno.ENOENT, errno.ENOTDIR):
            cause = "找不到所在的文件夹。请先建好文件夹，或换一个位置。"
        else:
            cause = f"系统错误 {error.errno}。请检查文件名是否太长或带有特殊符号，以及磁盘是否还连着。"
        raise UnusableError(f"没能写入，原有的文件没有改动：{cause}") from error
