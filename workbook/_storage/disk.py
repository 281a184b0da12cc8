"""Saving a file so that whatever goes wrong, the old one is still there.

Errors of the system pass through as OSError. A refusal's message continues a sentence that the file's name begins.
"""

import os
import re
import stat
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .._errors import UnusableError

BACKUP_FOLDER = "风云备份"
BACKUPS_KEPT = 10
_LOCK_PATIENCE = 3.0  # seconds; a save holds the lock for a few hundredths
_SWAP_TRIES = 10


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise UnusableError("是一个文件夹。请给出工作簿的文件名。")
    if not path.exists():
        return
    if not path.is_file():
        raise UnusableError("不是普通的文件。请换一个文件名。")
    for marker in _open_markers(path):
        if _exists(path.with_name(marker)):
            raise UnusableError(
                "正在 Excel、WPS 或 LibreOffice 里打开着，没有改动。请保存并关闭它后再试；"
                f"如果确实没有打开，请删掉同一文件夹里的隐藏文件「{marker}」。"
            )
    if not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK):
        raise UnusableError("是只读的，没有改动。请在文件的属性里去掉「只读」，或复制一份再用。")


def _open_markers(path: Path) -> list[str]:
    """The hidden files by which spreadsheet programs say that they have the file open."""
    # Office drops up to two characters from the front of a long name.
    shortened = [path.name[n:] for n in (1, 2) if len(path.stem) > 5 + n]
    names = [path.name, *(name for name in shortened if not _exists(path.with_name(name)))]
    return [f".~lock.{path.name}#", *(f"~${name}" for name in names)]


def _exists(path: Path) -> bool:
    return os.path.lexists(path)  # unlike Path.exists, it takes a name that is too long as absent


def replace_file(path: Path, data: bytes, *, expected: bytes | None = None, backup: bool = True) -> None:
    """Swap in new content. With `expected`, refuse if the file no longer holds it."""
    with _locked(path):
        check_writable(path)
        old = path.read_bytes() if path.exists() else None
        if old == data:
            return
        if expected is not None and old != expected:
            raise _changed()
        with _draft(path, data, like=path) as draft:
            if backup and old is not None:
                _back_up(path, old)
            _swap(draft, path, old)
        if backup:
            with suppress(OSError):  # the save itself has succeeded
                for _, outdated in _backups(path)[:-BACKUPS_KEPT]:
                    outdated.unlink()


def create(path: Path, data: bytes) -> None:
    taken = UnusableError("已经存在，没有覆盖它。请换一个文件名，或先把它移走。")
    with _locked(path):
        if _exists(path):
            raise taken
        with _draft(path, data, like=path) as draft:
            try:
                os.link(draft, path)  # unlike a rename, it fails if the name has been taken meanwhile
            except OSError:  # or the drive has no links, like most USB sticks
                if _exists(path):
                    raise taken from None
                draft.rename(path)


def _changed() -> UnusableError:
    return UnusableError("在运行期间被别的程序改动了。为了不盖掉那些改动，这次没有写入；请再运行一次。")


def _swap(draft: Path, path: Path, old: bytes | None) -> None:
    for tries_left in reversed(range(_SWAP_TRIES)):
        # Excel does not heed our lock, so look once more at the last moment.
        check_writable(path)
        if (path.read_bytes() if path.exists() else None) != old:
            raise _changed()
        try:
            draft.replace(path)
        except PermissionError:  # on Windows, a virus scanner or a reader holds the file for a moment
            if not tries_left:
                raise
            time.sleep(0.05)
        else:
            return


@contextmanager
def _draft(path: Path, data: bytes, like: Path) -> Iterator[Path]:
    """The data, safely on disk beside `path`. The name is fixed, so the next run clears up after a killed one."""
    draft = path.with_name(f".fengyun-{_key(like.name)}.tmp")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as stream:
            with suppress(OSError):  # a new file, or a drive without permissions
                draft.chmod(stat.S_IMODE(like.stat().st_mode))
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _key(name: str) -> str:
    return f"{zlib.crc32(os.fsencode(os.path.normcase(name))):08x}"


def _backup_stem(path: Path) -> str:
    return path.stem if len(path.stem) <= 50 else f"{path.stem[:40]}~{_key(path.name)}"


def _backups(path: Path) -> list[tuple[int, Path]]:
    """This file's backups, oldest first. They are numbered, because clocks get set back."""
    pattern = re.compile(rf"{re.escape(_backup_stem(path))} 备份(\d+) \d\d月\d\d日\d\d时\d\d分{re.escape(path.suffix)}")
    files = (path.parent / BACKUP_FOLDER).iterdir()
    return sorted((int(found[1]), file) for file in files if (found := pattern.fullmatch(file.name)))


def _back_up(path: Path, data: bytes) -> None:
    folder = path.parent / BACKUP_FOLDER
    if _exists(folder) and not folder.is_dir():
        raise UnusableError(f"没有改动：旁边有个叫「{BACKUP_FOLDER}」的文件，备份文件夹建不起来。请给它改个名字。")
    folder.mkdir(exist_ok=True)
    number, latest = max(_backups(path), default=(0, None))
    if latest is None or latest.read_bytes() != data:
        when = "{1:02}月{2:02}日{3:02}时{4:02}分".format(*time.localtime())
        copy = folder / f"{_backup_stem(path)} 备份{number + 1:03} {when}{path.suffix}"
        with _draft(copy, data, like=path) as draft:
            draft.replace(copy)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """One save at a time. The system holds the lock, so it ends with the process, however that ends."""
    from filelock import FileLock, Timeout

    path.parent.stat()  # fails for a missing folder, which filelock would make
    lock = FileLock(path.with_name(f".fengyun-{_key(path.name)}.lock"))
    try:
        lock.acquire(timeout=_LOCK_PATIENCE)
    except Timeout:
        raise UnusableError("正由另一个 fengyun 写入，这次没有改动。请等它结束后再试。") from None
    except OSError:
        pass  # Some network drives cannot lock at all; there the comparison before the swap has to do.
    try:
        yield
    finally:
        with suppress(OSError):  # only on Windows does filelock remove its file by itself
            Path(lock.lock_file).unlink()
        lock.release()
