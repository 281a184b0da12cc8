"""Installing and upgrading, under Wine."""

import shutil

from packaging.utils import canonicalize_name
from windows.pins import pins
from windows.wine import until

LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\fengyun"
IMPORT_ALL = """
import pathlib, pkgutil, bz2, lzma, ssl, fengyun
from fengyun.macros import buttons
top = pathlib.Path(buttons.__file__).parents[1]
for file in top.rglob("*.py"):
    if not {"__main__.py", "_derive", "tk_clipboard.py"} & set(file.parts):
        print(__import__(".".join(("fengyun", *file.relative_to(top).with_suffix("").parts))).__name__)
"""


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")}


def test_it_is_small_and_asks_for_no_administrator(installer):
    assert installer.stat().st_size <= 40_000_000
    assert b'requestedExecutionLevel level="asInvoker"' in installer.read_bytes()


def test_it_lists_itself_and_adds_shortcuts_that_show_no_console(windows):
    assert "风云" in windows.run("reg", "query", LISTING, "/v", "DisplayName").out
    assert [link.parent.name for link in windows.shortcuts()] == ["Programs", "Desktop"]
    assert all(rb"\fengyun\pythonw.exe" in link.read_bytes() for link in windows.shortcuts())


def test_every_part_has_its_licence_and_none_is_unfree(windows):
    parts = [part for part in (windows.program / "licenses").iterdir() if part.is_dir() and files(part)]
    licensed = {canonicalize_name(part.name.rsplit("-", 1)[0]) for part in parts}
    assert licensed == {*pins("runtime.txt"), *pins("wheels.txt"), "fengyun", "nsis"}
    assert not (windows.program / "Lib/site-packages/xlwings/pro").exists()
    assert not list((windows.program / "Lib/site-packages/xlwings").rglob("*.xl[as]m"))


def test_nothing_is_missing_but_pandas(windows):
    (complaint,) = windows.run(windows.python, "-m", "pip", "check", expect=1).out.splitlines()
    assert complaint.endswith("requires pandas, which is not installed.")
    assert windows.run(windows.python, "-c", IMPORT_ALL).out.count("fengyun") > 100


def test_another_python_on_the_machine_does_not_disturb_it(windows, folder):
    (folder / "click.py").write_text("raise SystemExit(9)")
    elsewhere = windows.path(folder)
    assert windows.fengyun("--version", PYTHONHOME=elsewhere, PYTHONPATH=elsewhere).out.startswith("fengyun")


def test_an_upgrade_removes_the_old_version_and_prepares_the_first_click(windows):
    outdated = windows.program / "Lib/site-packages/outdated.py"
    outdated.touch()
    manifest = windows.program / "installed.txt"
    manifest.write_bytes(b"Lib\\site-packages\\outdated.py\r\n" + manifest.read_bytes())
    windows.install()
    assert not outdated.exists()
    assert list(windows.program.glob("Lib/site-packages/win32com/gen_py/__pycache__/00020813-*.pyc"))
    assert windows.call("desktop:user_path").split(";").count(windows.path(windows.program / "bin")) == 1


def test_a_running_program_stops_a_silent_upgrade_and_can_be_ended(windows):
    with windows.started(windows.python, "-c", "print(flush=True); input()") as running:
        running.stdout.readline()
        before = files(windows.program)
        windows.install(expect=2)
        assert files(windows.program) == before
        windows.run(windows.python, "-m", "fengyun_setup", "stop")
        until(lambda: running.poll() is not None)


def test_a_damaged_program_says_so_and_a_half_finished_install_is_mended(windows):
    shutil.rmtree(windows.program / "Lib/site-packages/click")
    windows.double_click(windows.shortcuts()[0])
    assert "请重新运行安装程序" in windows.call("desktop:dismiss_dialog")
    log = windows.user / "Temp/fengyun.log"
    assert "No module named 'click'" in log.read_text("utf-8")
    log.unlink()
    until(lambda: not windows.is_running("pythonw.exe"))

    with windows.started(windows.installer, "/S"):
        until(lambda: not (windows.program / "Lib/site-packages/xlwings").exists())
        until((windows.program / "Lib/site-packages/click").exists)
    assert not (windows.program / "Lib/site-packages/xlwings").exists(), "it was to be killed halfway"
    windows.install()
    assert windows.fengyun("--version").out.startswith("fengyun")
