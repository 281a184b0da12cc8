"""Speed and memory of a recompute, as ratios from one run. Usage: python tests/benchmarks/speed.py (Linux or Mac)."""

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
from fengyun.workbook._sheets.presets import grid_of
from support.excel import Excel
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
    start = time.perf_counter()
    script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
    script += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    peak = subprocess.run(
        [sys.executable, "-S", "-c", script, sys.executable, *command], capture_output=True, check=True
    )
    return time.perf_counter() - start, int(peak.stdout) / (2**20 if sys.platform == "darwin" else 2**10)


def warm(path, out):
    """Seconds and peak megabytes of the work alone, with everything imported and loaded."""
    recompute(path, out)
    times = []
    for _ in range(RUNS):
        out.unlink()
        start = time.perf_counter()
        recompute(path, out)
        times.append(time.perf_counter() - start)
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
    runs = {name: [] for name in commands}
    for _ in range(RUNS):  # interleaved, so that a busy moment slows all alike
        for name, command in commands.items():
            out.unlink(missing_ok=True)
            runs[name].append(cold(*command))
    figures = {name: tuple(map(median, zip(*each, strict=True))) for name, each in runs.items()}
    figures |= {"warm recompute": warm(demo, out), "warm recompute, tenfold game": warm(big, out)}
    for name, (seconds, megabytes) in figures.items():
        print(f"{name:32}{seconds:7.2f} s {megabytes:6.0f} MB")

    baseline, small, large, warm_small, warm_large = figures.values()
    print(f"\ncold recompute / load and save  {small[0] / baseline[0]:.2f} (at most 1.5)")
    for name, (one, ten) in {"cold": (small, large), "warm": (warm_small, warm_large)}.items():
        print(
            f"tenfold / demo, {name}            time {ten[0] / one[0]:.1f}, memory {ten[1] / one[1]:.1f} (at most 10)"
        )
    calls = [Excel(path).press("recompute") for path in (demo, big)]
    print(f"calls into Excel, 重新计算       demo {calls[0]}, tenfold {calls[1]} (at most 300)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
