"""Saving a file so that whatever goes wrong, the old one is still there.

Errors of the system pass through as OSError. A refusal's message continues a sentence that the file's name begins.
"""

import os
import stat
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .._errors import UnusableError

BACKUP_FOLDER = "风云备份"
_LOCK_PATIENCE = 3.0  # seconds; a save holds the lock for a few hundredths
_SWAP_TRIES = 10


def read_shared(path: Path, most: int = -1) -> bytes:
    """The file's bytes, whoever else has it open."""
    with open(path, "rb", opener=_open_sharing_all) as stream:
        return stream.read(most)


def _open_sharing_all(path: str, flags: int) -> int:
    """On Windows a plain open fails if another program may delete the file, as Excel on OneDrive may."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        from ctypes import wintypes

        generic_read, share_read_write_delete, open_existing = wintypes.DWORD(0x8000_0000), 7, 3
        create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
        create_file.restype = wintypes.HANDLE
        handle = create_file(os.fspath(path), generic_read, share_read_write_delete, None, open_existing, 0, None)
        if handle == wintypes.HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, flags)
    return os.open(path, flags)


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise UnusableError("是一个文件夹。请给出工作簿的文件名。")
    if not path.exists():
        return
    if not path.is_file():
        raise UnusableError("不是普通的文件。请换一个文件名。")
    if markers := open_markers(path):
        raise UnusableError(
            "正在 Excel、WPS 或 LibreOffice 里打开着，没有改动。请保存并关闭它后再试；"
            f"如果确实没有打开，请删掉同一文件夹里的隐藏文件「{markers[0].name}」。"
        )
    if not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK):
        raise UnusableError("是只读的，没有改动。请在文件的属性里去掉「只读」，或复制一份再用。")


def open_markers(path: Path) -> list[Path]:
    """The hidden files by which spreadsheet programs say that they have the file open, as far as they exist."""
    # Excel and WPS may drop up to two characters from the front of the name; Excel only from a long one.
    shortened = [path.name[n:] for n in (1, 2) if len(path.stem) > n and not _exists(path.with_name(path.name[n:]))]
    by_excel = [f"~${name}" for name in shortened if len(name) > len(path.suffix) + 5]
    by_wps = [f".~{name}" for name in shortened]
    names = (f".~lock.{path.name}#", f"~${path.name}", f".~{path.name}", *by_excel, *by_wps)
    return [marker for name in names if _exists(marker := path.with_name(name))]


def _exists(path: Path) -> bool:
    return os.path.lexists(path)  # unlike Path.exists, it takes a name that is too long as absent


def replace_file(path: Path, data: bytes, *, expected: bytes | None = None) -> None:
    """Swap in new content. With `expected`, refuse if the file no longer holds it."""
    with locked(path):
        check_writable(path)
        old = read_shared(path) if path.exists() else None
        if old == data:
            return
        if expected is not None and old != expected:
            raise _changed()
        with _draft(path, data) as draft:
            _swap(draft, path, old)


def write_private(file: Path, data: bytes, like: Path) -> None:
    """Swap in a file that holds a game's secrets, for no more readers than the workbook `like` has."""
    mode = 0o600
    with suppress(OSError):
        mode |= like.stat().st_mode & 0o044
        if file.read_bytes() == data and not file.stat().st_mode & 0o044 & ~mode:
            return
    draft = file.with_name(f".fengyun-{_key(file.name)}-{os.getpid()}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def create(path: Path, data: bytes) -> None:
    taken = UnusableError("已经存在，没有覆盖它。请换一个文件名，或先把它移走。")
    with locked(path):
        if _exists(path):
            raise taken
        with _draft(path, data) as draft:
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
        if (read_shared(path) if path.exists() else None) != old:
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
def _draft(path: Path, data: bytes) -> Iterator[Path]:
    """The data, safely on disk beside `path`. The name is fixed, so the next run clears up after a killed one."""
    draft = path.with_name(f".fengyun-{_key(path.name)}.tmp")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as stream:
            with suppress(OSError):  # a new file, or a drive without permissions
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _key(name: str) -> str:
    return f"{zlib.crc32(os.fsencode(os.path.normcase(name))):08x}"


def short_stem(path: Path) -> str:
    """Short enough to be added to, in the name of a file."""
    return path.stem if len(path.stem) <= 50 else f"{path.stem[:40]}~{_key(path.name)}"


@contextmanager
def locked(path: Path) -> Iterator[None]:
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
