"""Whatever goes wrong during a save, the referee's file is intact and the message says what to do."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.grid import Edit
from fengyun.workbook._sheets.reverting import plain
from fengyun.workbook._storage import disk
from fengyun.workbook._storage.file_book import FileBook, create_file
from fengyun.workbook._storage.kept_states import History, Label
from support.xlsx import result_page, small_game

ORIGINAL = small_game()
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def path(tmp_path):
    folder = tmp_path / "风云 [32]"
    folder.mkdir()
    (folder / "诗词 (决赛).xlsx").write_bytes(ORIGINAL)
    return folder / "诗词 (决赛).xlsx"


def save(path, text="丁出局", **options):
    book = FileBook(path, **options)
    book.keep(Label("", "2026-01-06 21:00", found=True), plain(book.read()))
    book.write([], [result_page(text)])


def refused(path, words, **options):
    with pytest.raises(UnusableError, match=words):
        save(path, **options)
    assert path.read_bytes() == ORIGINAL
    assert not list(path.parent.rglob("*.tmp"))


def test_saving_the_same_again_touches_nothing(path):
    save(path)
    before = path.stat()
    save(path)
    assert (path.stat().st_mtime_ns, path.stat().st_ino) == (before.st_mtime_ns, before.st_ino)


def test_a_copy_leaves_the_source_alone_even_while_it_is_open(path):
    out = path.with_name("副本.xlsx")
    out.write_bytes(b"something else")
    path.with_name(f"~${path.name}").touch()
    save(path, out=out)
    assert path.read_bytes() == ORIGINAL
    assert FileBook(out).read() == FileBook(path).read()
    assert [file.read_bytes() for file in History(out).folder.iterdir()] == [b"something else"]


@pytest.mark.parametrize(("name", "words"), [("副本.xlsm", "扩展名"), ("没有/副本.xlsx", "找不到所在的文件夹")])
def test_a_copy_that_cannot_be_made(path, name, words):
    refused(path, words, out=path.parent / name)


@pytest.mark.parametrize(
    "marker",
    ["~$诗词 (决赛).xlsx", ".~诗词 (决赛).xlsx", ".~ (决赛).xlsx", "~$词 (决赛).xlsx", ".~lock.诗词 (决赛).xlsx#"],
)
def test_a_file_open_in_a_spreadsheet_is_left_alone_and_the_marker_is_named(path, marker):
    path.with_name(marker).touch()
    refused(path, "请保存并关闭.*隐藏文件「.*决赛")
    path.with_name(marker).unlink()
    save(path)


def test_a_read_only_file(path):
    path.chmod(0o444)
    refused(path, "只读")


def failing(code):
    def fail(*args, **kwargs):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize(
    ("owner", "call", "code", "words"),
    [
        (os, "fsync", errno.ENOSPC, "磁盘已满"),
        (os, "fsync", errno.EIO, "系统错误"),
        (Path, "mkdir", errno.EROFS, "只读"),
        (Path, "replace", errno.EACCES, "打开着"),
    ],
)
def test_a_failing_disk(path, monkeypatch, owner, call, code, words):
    monkeypatch.setattr(owner, call, failing(code))
    refused(path, words)


def test_a_file_held_by_excel_on_windows(path, monkeypatch):
    replace = Path.replace
    monkeypatch.setattr(Path, "replace", lambda a, b: failing(errno.EACCES)() if b == path else replace(a, b))
    refused(path, "打开着")
    refused(path, "打开着")


def test_a_file_changed_since_it_was_read_keeps_the_change(path):
    book = FileBook(path)
    book.read()
    FileBook(path).write([Edit("投票", 3, 2, "甲")], [])
    with pytest.raises(UnusableError, match="被别的程序改动了"):
        book.write([], [result_page()])
    assert FileBook(path).read()["投票"].rows[3] == {2: "甲"}


def test_a_file_changed_during_the_save_keeps_the_change(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda handle: path.write_bytes(b"saved by Excel"))
    with pytest.raises(UnusableError, match="被别的程序改动了"):
        save(path)
    assert path.read_bytes() == b"saved by Excel"


def test_of_runs_that_read_the_same_file_only_one_writes(path):
    books = [FileBook(path) for _ in range(6)]
    for book in books:
        book.read()
    with ThreadPoolExecutor(len(books)) as pool:
        runs = {n: pool.submit(book.write, [Edit("投票", 3, 1, n)], []) for n, book in enumerate(books)}
    (winner,) = (n for n, run in runs.items() if not isinstance(run.exception(), UnusableError))
    assert FileBook(path).read()["投票"].rows[3] == {1: winner}


STALLING = """
import os, sys
from pathlib import Path
from fengyun.workbook._storage.file_book import FileBook
from fengyun.workbook._sheets.grid import Edit

os.fsync = lambda handle: (print("writing", flush=True), sys.stdin.read())
FileBook(Path(sys.argv[1])).write([Edit("\\u6295\\u7968", 3, 1, 1)], [])
"""


def test_a_run_killed_in_mid_write_leaves_the_file_whole_and_no_lock(path, monkeypatch):
    monkeypatch.setattr(disk, "_LOCK_PATIENCE", 0.1)
    command = [sys.executable, "-c", STALLING, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline().strip() == b"writing"
        with pytest.raises(UnusableError, match="另一个 fengyun"):
            save(path)
        other.kill()
    assert path.read_bytes() == ORIGINAL
    save(path)
    assert not list(path.parent.rglob("*.tmp"))


@posix
def test_links_and_permissions_survive(path):
    path.chmod(0o600)
    link = path.with_name("链接.xlsx")
    link.symlink_to(path)
    save(link)
    assert link.is_symlink()
    assert path.read_bytes() != ORIGINAL
    assert {file.stat().st_mode & 0o777 for file in path.parent.rglob("*.xlsx")} == {0o600}


def test_the_longest_name_still_gets_a_backup(path):
    save(long := path.rename(path.with_name("长" * 83 + ".xlsx")))
    assert [file.read_bytes() for file in History(long).folder.glob("*.xlsx")] == [ORIGINAL]


@pytest.mark.parametrize("has_links", [True, False])
def test_creating_never_overwrites(path, monkeypatch, has_links):
    if not has_links:
        monkeypatch.setattr(os, "link", failing(errno.EPERM))
    new = path.with_name("新.xlsx")
    create_file(new, b"first")
    with pytest.raises(UnusableError, match="已经存在"):
        create_file(new, b"second")
    assert new.read_bytes() == b"first"
    assert set(path.parent.iterdir()) == {path, new}
