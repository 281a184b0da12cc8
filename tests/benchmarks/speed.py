"""CPU time and memory of a recompute and a click, as ratios. Usage: python tests/benchmarks/speed.py (Linux or Mac)."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from fengyun.workbook import recompute
from fengyun.workbook._actions.creating import create
from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._sheets.grid import Edit
from fengyun.workbook._sheets.presets import grid_of
from fengyun.workbook._storage.build.vba import CONFIG_SHEET
from fengyun.workbook._storage.file_book import patched
from fengyun.workbook._storage.page_digests import DIGESTS_CELL
from support.games import SHEETS, MemoryBook

RUNS = 7
LOAD_AND_SAVE = "import openpyxl, sys; openpyxl.load_workbook(sys.argv[1], keep_vba=True).save(sys.argv[2])"
NAMES = ("马甲", "代号", "出帖人", "目标", "投票人", "票一", "票二")
PER_GAME = ("人数", "票出人数", "联杀帖", "独刺帖", "杀刺帖", "剑帖")


def multiplied(times):
    """That many copies of the demo game played as one: players, posts, poems and ballots all multiply."""
    book = MemoryBook(demo_sheets())
    sheets = dict(book.sheets)
    for name in ("名单", "报道", "杀帖", "投票"):
        rows = [
            {heading: f"{value}{copy or ''}" if heading in NAMES else value for heading, value in row.items()}
            for row in book.rows(name)
            for copy in range(times)
        ]
        sheets[name] = grid_of(SHEETS[name], rows)
    for name in ("身份", "进程"):
        rows = [{h: value * times if h in PER_GAME else value for h, value in row.items()} for row in book.rows(name)]
        sheets[name] = grid_of(SHEETS[name], rows)
    return sheets


def cold(*command):
    """Seconds and peak megabytes of a fresh process. A small parent starts it, or it would inherit this one's peak."""
    script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
    script += (
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    seconds, peak = printed_by("-S", "-c", script, sys.executable, *command)
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def click(path):
    """Seconds and calls into Excel of 重新计算 in a fresh process."""
    return printed_by(Path(__file__).with_name("one_click.py"), path, "recompute")


def printed_by(*arguments):
    printed = subprocess.run([sys.executable, *arguments], capture_output=True, check=True).stdout
    return tuple(map(float, printed.split()))


def medians(runs):
    return {name: tuple(map(median, zip(*each, strict=True))) for name, each in runs.items()}


def warm(path, out):
    """Seconds and peak megabytes of the work alone, with everything imported and loaded."""
    recompute(path, out)
    times = []
    for _ in range(RUNS):
        out.unlink()
        start = time.process_time()
        recompute(path, out)
        times.append(time.process_time() - start)
    tracemalloc.start()
    recompute(path, out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return median(times), peak / 2**20


def main(folder):
    demo, big, out = folder / "demo.xlsm", folder / "big.xlsm", folder / "out.xlsm"
    create(demo, multiplied(1))
    create(big, multiplied(10))
    commands = {
        "openpyxl load and save": ("-c", LOAD_AND_SAVE, demo, out),
        "cold recompute": ("-m", "fengyun.macros", "recompute", demo, "-o", out),
        "cold recompute, tenfold game": ("-m", "fengyun.macros", "recompute", big, "-o", out),
    }
    stale = folder / "stale.xlsm"
    stale.write_bytes(patched(demo.read_bytes(), [Edit(CONFIG_SHEET, *DIGESTS_CELL, None)], []))
    clicked = {"nothing changed": demo, "every sheet redrawn": stale}
    runs, clicks = {name: [] for name in commands}, {name: [] for name in clicked}
    for _ in range(RUNS):  # interleaved, so that a busy moment slows all alike
        for name, command in commands.items():
            out.unlink(missing_ok=True)
            runs[name].append(cold(*command))
        for name, path in clicked.items():
            clicks[name].append(click(path))
    figures = medians(runs)
    figures |= {"warm recompute": warm(demo, out), "warm recompute, tenfold game": warm(big, out)}
    for name, (seconds, megabytes) in figures.items():
        print(f"{name:32}{seconds:7.2f} s {megabytes:6.0f} MB")

    baseline, small, large, warm_small, warm_large = figures.values()
    print(f"\ncold recompute / load and save  {small[0] / baseline[0]:.2f} (at most 0.6)")
    for name, (one, ten) in {"cold": (small, large), "warm": (warm_small, warm_large)}.items():
        print(
            f"tenfold / demo, {name}            time {ten[0] / one[0]:.1f}, memory {ten[1] / one[1]:.1f} (at most 10)"
        )
    print("\nCold click on 重新计算 (at most 0.7 of load and save; 80 calls if nothing changed, else 300)")
    for name, (seconds, calls) in medians(clicks).items():
        print(f"{name:32}{seconds:7.2f} s {seconds / baseline[0]:6.2f} {calls:6.0f} calls")
    print(f"{'nothing changed, tenfold game':48}{click(big)[1]:7.0f} calls")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        # An installed program runs from compiled files, whatever this terminal asks for.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "compiled"))
        main(Path(scratch))
