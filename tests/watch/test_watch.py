"""When the watcher recomputes, and its launcher."""

import io
import os
import subprocess
import sys
import tempfile
import time

import pytest

from fengyun.macros._desk.launcher import launcher_script, write_launcher
from fengyun.macros._desk.watch import Watcher, watch
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.grid import Edit
from fengyun.workbook._storage.file_book import FileBook, patched
from support.xlsx import result_page, small_game


def with_voter(name):
    return patched(small_game(), [Edit("投票", 3, 2, name)], [])


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "-第 32 届's 100% $HOME😀.xlsx"
    path.write_bytes(with_voter("青衫客"))
    return path


def last_voter(path):
    return lambda: [result_page(FileBook(path).read()["投票"].rows[3][2])]


def shown(watcher, *seconds):
    start = time.monotonic()
    for offset in seconds:
        watcher.step(start + offset)
    return watcher.page.read_text(encoding="utf-8")


def test_a_save_in_progress_raises_no_alarm_but_a_damaged_file_does(path):
    watcher = Watcher(path, last_voter(path))
    path.unlink()
    assert 'id="notice"' not in shown(watcher, 0, 0.25)
    path.write_bytes(with_voter("白衣秀士")[:900])
    assert 'id="notice"' not in shown(watcher, 0.5, 0.75)
    page = shown(watcher, 3)
    assert all(words in page for words in ("已损坏", "旧的结果，请勿照此发帖", "青衫客"))
    path.write_bytes(saved := with_voter("白衣秀士"))
    page = shown(watcher, 4, 4.25)
    assert "白衣秀士" in page
    assert 'id="notice"' not in page
    assert path.read_bytes() == saved


def test_without_a_save_it_recomputes_once_a_minute(path):
    runs = iter(["第一次", "第二次"])
    watcher = Watcher(path, lambda: [result_page(next(runs))])
    assert "第一次" in shown(watcher, 1, 30, 55)
    assert "第二次" in shown(watcher, 61, 62)


def test_a_fault_in_the_program_is_shown_and_a_deleted_page_comes_back(path):
    watcher = Watcher(path, lambda: 1 / 0)
    watcher.page.unlink()
    assert "程序出错了" in shown(watcher, 4)


def test_a_fault_is_logged_once_and_the_page_says_where(path, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    watcher = Watcher(path, lambda: 1 / 0)
    assert "fengyun.log" in shown(watcher, 4, 8, 12)
    assert (tmp_path / "fengyun.log").read_text(encoding="utf-8").count("ZeroDivisionError") == 1


def test_once_writes_a_page_and_names_it_on_a_gbk_console(path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="gbk")
    monkeypatch.setattr(sys, "stdout", console)
    watch(path, last_voter(path), open_browser=False, once=True)
    (page,) = set(path.parent.iterdir()) - {path}
    assert "青衫客" in page.read_text(encoding="utf-8")
    assert str(page).encode("gbk", "replace") in console.buffer.getvalue()


def test_interrupting_tells_the_page(path, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr(time, "sleep", interrupt)
    watch(path, last_voter(path), open_browser=False)
    assert '"until": 0' in next(path.parent.glob("*.js")).read_text(encoding="utf-8")


@pytest.mark.parametrize("once", [True, False])
def test_a_missing_file_is_refused(tmp_path, once):
    path = tmp_path / "没有.xlsx"
    with pytest.raises(UnusableError, match="没有"):
        watch(path, last_voter(path), open_browser=False, once=once)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="runs a shell script")
def test_the_launcher_finds_the_workbook_after_both_are_moved(path, tmp_path, monkeypatch):
    python = tmp_path / "我的 python"
    python.write_text('#!/bin/sh\ntest -f "$4" && printf "%s\\n" "$@"\n', encoding="utf-8")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    launcher = write_launcher(path)
    (tmp_path / "别 处").mkdir()
    *_, moved = (file.rename(tmp_path / "别 处" / file.name) for file in (path, launcher))
    output = subprocess.run([moved], capture_output=True, check=True, encoding="utf-8").stdout
    assert output.splitlines() == ["-m", "fengyun.macros", "desk", f"./{path.name}"]


def test_the_windows_launcher_is_ascii_until_it_has_set_the_code_page():
    suffix, script = launcher_script("win32", r"C:\用户\5% off\pythonw.exe", "风云 100%&!.xlsm")
    before, after = script.split("chcp 65001 >nul\r\n")
    assert suffix == ".bat"
    assert before.isascii()
    assert after.startswith(r'"C:\用户\5%% off\python.exe" -m fengyun.macros desk "%~dp0风云 100%%&!.xlsm"')


def test_a_launcher_replaces_only_a_launcher(path):
    launcher = write_launcher(path)
    assert write_launcher(path) == launcher
    launcher.write_text("my own script", encoding="utf-8")
    with pytest.raises(UnusableError, match="没有覆盖"):
        write_launcher(path)
    assert launcher.read_text(encoding="utf-8") == "my own script"
