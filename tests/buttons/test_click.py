"""A real mouse click on a real button, in LibreOffice on a virtual screen."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from pyopenvba import ExcelFile

from fengyun.workbook._actions import pages_of
from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._storage.build.new_workbook import build
from fengyun.workbook._storage.file_book import FileBook
from support.acting import check
from support.tools import need

HERE = Path(__file__).parent
PATIENCE = 180  # seconds
SETTING = '<item oor:path="/org.openoffice.{}"><prop oor:name="{}" oor:op="fuse"><value>{}</value></prop></item>'


@contextmanager
def running(command, **options):
    process = subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)  # its own session: soffice is a chain of processes
        process.communicate()


@contextmanager
def screen():
    command = [need("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
    with running(command, stdout=subprocess.PIPE, text=True) as server:
        display = f":{server.stdout.readline().strip()}"
        yield {**os.environ, "DISPLAY": display, "SAL_USE_VCLPLUGIN": "gen", "LC_ALL": "C.UTF-8"}


def office(path):
    """The command that opens a file with a new profile, which trusts the macros in that one folder."""
    settings = [
        ("Office.Common/Security/Scripting", "SecureURL", f"<it>{path.parent.as_uri()}</it>"),
        ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
        ("Office.Common/Misc", "FirstRun", "false"),
        ("Setup/Product", "ooSetupLastVersion", "99.9"),  # no bar of release notes to push the buttons down
    ]
    profile = path.parent / "profile"
    (profile / "user").mkdir(parents=True)
    items = "".join(SETTING.format(*setting) for setting in settings)
    registry = f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    (profile / "user/registrymodifications.xcu").write_text(registry, encoding="utf-8")
    return [need("soffice"), f"-env:UserInstallation={profile.as_uri()}", "--norestore", "--nologo", path]


def clickable(path, sheets):
    path.write_bytes(build(sheets, pages_of(sheets, path), macros=True))
    stand_in = (HERE / "libreoffice.bas").read_text(encoding="ascii")
    with ExcelFile(path) as file:
        file.set_module("xlwings", stand_in.format(script=HERE / "run_python.py", folder=path.parent))
        file.vba_project().delete_module("Dictionary")
        file.save()
    return path


def written(path, meanwhile=lambda: None):
    deadline = time.monotonic() + PATIENCE
    while not (path.exists() and path.stat().st_size):
        assert time.monotonic() < deadline, f"{path.name} never appeared"
        meanwhile()
        time.sleep(0.5)
    return path.read_text(encoding="utf-8")


def test_clicking_check_runs_python(tmp_path):
    xdotool = need("xdotool")
    path = clickable(tmp_path / "game.xlsm", demo_sheets())
    with screen() as environment, running(office(path), env=environment):
        places = {caption: place for caption, *place in map(str.split, written(tmp_path / "places.txt").splitlines())}
        click = [xdotool, "mousemove", *places["检查"], "sleep", "0.3", "click", "1", "sleep", "2"]
        command = written(tmp_path / "command.txt", lambda: subprocess.run(click, env=environment, check=True))
        answer = written(tmp_path / "answer.txt")
    assert command.endswith("press('check')")
    (tmp_path / "apart").mkdir()  # from the history, to which the click added what it never saved
    headless = check(FileBook(path.rename(tmp_path / "apart" / path.name)))
    assert answer == f"{headless.place.sheet}\n{headless.message}"
