"""A Windows of its own under Wine: Windows 10 in Chinese, with a user whose name has Chinese and a space in it."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.tools import need

USER = "哨子 甲"
TESTS = Path(__file__).parents[1]
PATIENCE = 150  # seconds

# The installed Python ignores PYTHONPATH. It ends abruptly, because a served COM object would keep it waiting.
CALL = """
import json, os, pkgutil, sys
sys.path.insert(0, sys.argv[1])
print(json.dumps(pkgutil.resolve_name(sys.argv[2])(*json.loads(sys.argv[3]))), flush=True)
os._exit(0)
"""


@dataclass
class Done:
    code: int
    out: str
    err: str


def until(condition):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)
    return value


class Wine:
    def __init__(self, folder, display, installer):
        self.folder, self.installer = folder, installer
        self.drive = folder / "prefix/drive_c"
        self.user = self.drive / "users" / USER
        self.program = self.user / "AppData/Local/fengyun"
        self.python = self.program / "python.exe"
        self.notes = self.drive / "opened.txt"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "USER": USER,
            "DISPLAY": display,
            "LOCPATH": str(folder),
            "LC_ALL": "zh_CN.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            # No downloads, no debugger, and nothing that reaches this machine's menus or browser.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe,winebrowser.exe=",
        }

    def boot(self):
        subprocess.run([need("localedef"), "-i", "zh_CN", "-f", "UTF-8", self.folder / "zh_CN.UTF-8"], check=True)
        (self.folder / "prefix").mkdir()
        # A server that stays, or each command would start Windows anew.
        subprocess.run([need("wineserver"), "--persistent"], env=self.environment, check=True)
        self._run_unheard("winecfg", "-v", "win10")
        for link in filter(Path.is_symlink, list(self.user.iterdir())):  # Desktop, Documents and the like
            link.unlink()
            link.mkdir()

    def _run_unheard(self, *command):
        """For a command that leaves others running, which would inherit its pipes and never close them."""
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run([need("wine"), *command], env=self.environment, check=True, timeout=PATIENCE, **silent)

    def double_click(self, path):
        self._run_unheard("start", self.path(path))

    @contextmanager
    def holding(self, path, *, may_delete=False):
        with self.started(*self.calling("desktop:hold", path, may_delete)) as holder:
            assert holder.stdout.readline() == "held\n"
            yield
            holder.communicate()

    def is_running(self, program):
        return program in self.call("desktop:programs")

    def shut_down(self):
        subprocess.run([need("wineserver"), "--kill"], env=self.environment)

    def path(self, path):
        """As Windows spells it."""
        spelled = f"C:/{path.relative_to(self.drive)}" if path.is_relative_to(self.drive) else f"Z:{path}"
        return spelled.replace("/", "\\")

    @contextmanager
    def started(self, *command, **variables):
        words = [self.path(word) if isinstance(word, Path) else word for word in command]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = self.environment | variables
        process = subprocess.Popen(["wine", *words], env=environment, cwd=self.user, encoding="gbk", **pipes)
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    def run(self, *command, expect=0, typed="", **variables):
        with self.started(*command, **variables) as process:
            out, err = process.communicate(typed, timeout=PATIENCE)
        done = Done(process.returncode, out, err)
        assert done.code == expect, f"exit {done.code}\n{out}\n{err}"
        return done

    def fengyun(self, *arguments, **options):
        return self.run(self.program / "bin/fengyun.exe", *arguments, **options)

    def calling(self, function, *arguments):
        """The command that calls a function of `guest/` in the installed Python. Arguments and result go as JSON."""
        return (
            self.python,
            "-B",
            "-c",
            CALL,
            TESTS,
            f"windows.guest.{function}",
            json.dumps(arguments, default=self.path),
        )

    def call(self, function, *arguments):
        return json.loads(self.run(*self.calling(function, *arguments)).out)

    def shortcuts(self):
        return sorted(self.user.rglob("风云.lnk"))

    def install(self, **options):
        self.run(self.installer, "/S", **options)

    def opened(self):
        """Wait for the browser or the spreadsheet to be given something, and take it off the notes."""
        line = until(lambda: self.notes.exists() and self.notes.read_text("utf-8").strip())
        self.notes.unlink()
        return line
