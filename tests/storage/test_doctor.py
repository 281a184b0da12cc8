import sys
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest
from pyopenvba import ExcelFile

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.grid import Edit
from fengyun.workbook._sheets.presets import preset_sheets
from fengyun.workbook._storage import doctor
from fengyun.workbook._storage.build.new_workbook import build
from fengyun.workbook._storage.build.vba import settings
from fengyun.workbook._storage.doctor import diagnose, relink
from fengyun.workbook._storage.file_book import FileBook, patched, read_any
from fengyun.workbook._storage.interpreter import INSTALLED, interpreter_key

SHEETS = preset_sheets("风云76", date(2026, 1, 6))
OWN_ROW = list(settings()).index(interpreter_key()) + 1
OTHER_ROW = 3 - OWN_ROW


@pytest.fixture(scope="module")
def fresh():
    return build(SHEETS, [], macros=True)


@pytest.fixture
def path(tmp_path, fresh):
    path = tmp_path / "game.xlsm"
    path.write_bytes(fresh)
    return path


@pytest.fixture
def started(monkeypatch):
    """The commands that the doctor runs, recorded and not run."""
    commands = []
    monkeypatch.setattr(doctor.subprocess, "run", lambda command, **options: commands.append(command))
    return commands


def record(path, row, value, column=2):
    path.write_bytes(patched(path.read_bytes(), [Edit("xlwings.conf", row, column, value)], []))


def replace_parts(path, suffix, content):
    with ZipFile(path) as old:
        parts = {name: content if name.endswith(suffix) else old.read(name) for name in old.namelist()}
    with ZipFile(path, "w") as new:
        for name, part in parts.items():
            new.writestr(name, part)


def problems(path):
    diagnosis = diagnose(path)
    found = "\n".join(line for line in diagnosis.lines if line.startswith("问题"))
    assert diagnosis.well == (not found)
    return found


def test_a_new_workbook_is_well_and_left_untouched(path, fresh):
    diagnosis = diagnose(path)
    assert (diagnosis.well, diagnosis.needs_relink) == (True, False)
    assert any("WPS" in line and "fengyun desk" in line for line in diagnosis.lines)
    assert path.read_bytes() == fresh


def test_an_xlsx_is_sent_to_upgrade(tmp_path):
    path = tmp_path / "局.xlsx"
    path.write_bytes(build(SHEETS, [], macros=False))
    assert "fengyun upgrade" in problems(path)
    with pytest.raises(UnusableError, match="没有按钮"):
        relink(path)


@pytest.mark.parametrize(
    ("suffix", "content", "words"), [(".bin", b"junk", "宏丢了"), ("Drawing2.vml", b"<xml/>", "「粘贴」表上少了按钮")]
)
def test_lost_parts_are_named(path, started, suffix, content, words):
    replace_parts(path, suffix, content)
    assert words in problems(path)


def test_another_version_of_xlwings_is_named(path, started, monkeypatch):
    monkeypatch.setattr(doctor.metadata, "version", lambda name: "9.9.9")
    assert "9.9.9" in problems(path)


@pytest.mark.parametrize(("recorded", "words"), [(None, "没有记下"), (r"Z:\没有\python.exe", "没有文件里记的")])
def test_a_co_referees_workbook_is_relinked(path, started, recorded, words):
    record(path, OWN_ROW, recorded)
    record(path, OTHER_ROW, "/他的/python")
    inputs = FileBook(path).read()
    assert words in problems(path)
    assert diagnose(path).needs_relink
    relink(path)
    assert not problems(path)
    assert read_any(path)["xlwings.conf"].rows[OTHER_ROW][2] == "/他的/python"
    assert FileBook(path).read() == inputs


def test_a_recorded_interpreter_is_never_run(path, started):
    stranger = path.with_name("python")
    stranger.touch(0o755)
    record(path, OWN_ROW, str(stranger))
    assert "另一个 Python" in problems(path)
    assert not started


def test_a_network_path_is_not_even_looked_at(path, monkeypatch):
    record(path, OWN_ROW, r"\\host.invalid\share\python.exe")
    looked = []
    monkeypatch.setattr(doctor.os.path, "isfile", looked.append)
    assert "网络" in problems(path)
    assert not [place for place in looked if "host.invalid" in str(place)]


def test_relinking_mends_a_gap_in_the_settings(path, started):
    record(path, 4, None, column=1)
    assert "设置不全" in problems(path)
    relink(path)
    assert [row[1] for row in read_any(path)["xlwings.conf"].rows.values()] == list(settings())


def test_an_interpreter_that_cannot_load_fengyun_is_named(path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(path.with_name("gone")))
    relink(path)
    assert "载入不了" in problems(path)


def test_a_downloaded_file_stays_blocked_until_the_referee_says_otherwise(path, started):
    Path(f"{path}:Zone.Identifier").write_bytes(b"[ZoneTransfer]\r\nZoneId=3\r\n")
    record(path, OWN_ROW, None)
    relink(path)
    assert "解除锁定" in problems(path)


def test_a_name_that_xlwings_would_cut_short(path, started):
    assert "改个名字" in problems(path.rename(path.with_name("a=b.xlsm")))


def test_a_mac_needs_its_script_and_an_ascii_name(path, started, monkeypatch):
    path = path.rename(path.with_name("风云.xlsm"))
    monkeypatch.setattr(Path, "home", lambda: path.parent)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "xlwings runpython install" in problems(path)
    assert "文件名带中文" in problems(path)


def test_the_last_failure_to_start_is_quoted(path, started):
    said = "Traceback (most recent call last):\r\nModuleNotFoundError: No module named 'fengyun'\x1b\r\n"
    path.write_bytes(patched(path.read_bytes(), [Edit("Error", 1, 1, said)], []))
    assert any(line.endswith("No module named 'fengyun'") for line in diagnose(path).lines)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    python = tmp_path / "fengyun" / "python.exe"
    python.parent.mkdir()
    python.touch()
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    return python


def make_old(path):
    """As the first release made it: no macro that looks for the installer's Python, and fewer buttons."""
    with ExcelFile(path) as file:
        file.set_module("Buttons", file.get_module("Buttons").replace(INSTALLED, "").replace("OnSelfCheck", "Gone"))
        file.save()
    with ZipFile(path) as old:
        buttons = old.read("xl/drawings/vmlDrawing1.vml").replace(b"OnSelfCheck", b"")
    replace_parts(path, "Drawing1.vml", buttons)


def test_with_the_installer_a_co_referees_workbook_needs_no_relinking(path, started, installed):
    record(path, OWN_ROW, r"Z:\没有\python.exe")
    assert not problems(path)
    assert started[0][0] == str(installed)


def test_an_old_workbook_is_linked_to_the_installer_by_the_variable(path, started, installed, monkeypatch):
    make_old(path)
    monkeypatch.setattr(sys, "executable", str(installed.with_name("pythonw.exe")))
    assert diagnose(path).needs_relink
    relink(path)
    assert read_any(path)["xlwings.conf"].rows[OWN_ROW][2] == INSTALLED
    assert not problems(path)
    assert any("新版另有" in line and "自检" in line for line in diagnose(path).lines)


def test_a_python_that_hangs_is_given_up_on(path, monkeypatch):
    python = path.with_name("python")
    python.write_text("#!/bin/sh\nexec sleep 30\n", encoding="ascii")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(doctor, "_START_PATIENCE", 0.2)
    relink(path)
    assert "载入不了" in problems(path)
