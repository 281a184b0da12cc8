"""The desk while a real spreadsheet program has the file open, edits it and saves it."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from html import escape
from pathlib import Path

from fengyun.workbook._sheets.filled_rows import records
from fengyun.workbook._sheets.schema import BALLOTS
from fengyun.workbook._storage.file_book import FileBook
from support.browser import wait
from support.tools import need

MODULE = '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1">{}</script:module>'


@contextmanager
def libreoffice(path, close_signal):
    """Runs referee.bas, as the first macro of a new profile."""
    profile = path.parent / "profile"
    command = [need("soffice"), f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    subprocess.run([*command, "--terminate_after_init"], check=True, capture_output=True, timeout=180)
    macro = Path(__file__).with_name("referee.bas").read_text("utf-8")
    macro = macro.format(book=path.as_uri(), signal=close_signal.as_uri())
    (profile / "user/basic/Standard/Module1.xba").write_text(MODULE.format(escape(macro)), "utf-8")
    with subprocess.Popen([*command, "macro:///Standard.Module1.Main"], start_new_session=True) as process:
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)  # its own session: soffice is a chain of processes


def test_the_desk_follows_its_saves_and_writes_once_it_is_closed(at_the_game, path, tmp_path):
    referee, close_signal = at_the_game, tmp_path / "close"
    with libreoffice(path, close_signal):
        wait(referee.browser, lambda: "长亭柳" in referee.text(".tally"), seconds=180)
        referee.sees("正在表格里开着", "#held")
        referee.press("3")
        referee.fill(投票人="甲", 票一="己", 时间="19:30:05")
        referee.click("记下")
        referee.sees("保存并关闭", "#waiting")
        assert len(records(FileBook(path).read(), BALLOTS)) == 1
        close_signal.touch()
        referee.sees("已有 3 人投票", "#count")
    ballots = [(row.shown["投票人"], row.shown.get("时间")) for row in records(FileBook(path).read(), BALLOTS)]
    assert ballots == [("乙", "2026-01-06 19:10:05"), ("丙", None), ("甲", "19:30:05")]
    referee.until(lambda: not referee.text("#waiting") and not referee.text("#held"))
