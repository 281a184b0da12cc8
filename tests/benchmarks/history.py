"""The history's cost in CPU time, and its size over a whole game. Usage: python tests/benchmarks/history.py"""

import sys
import tempfile
import time
from collections import Counter
from datetime import timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from fengyun.workbook import _actions
from fengyun.workbook._actions.creating import create
from fengyun.workbook._actions.keeping import Keeper
from fengyun.workbook._actions.outcome import applied
from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._sheets.presets import grid_of
from fengyun.workbook._sheets.table import writable_table
from fengyun.workbook._situation import situation
from fengyun.workbook._storage.file_book import FileBook
from fengyun.workbook._storage.kept_states import History
from support.games import SHEETS, MemoryBook, judged

BALLOTS_AT_A_TIME = 4
spent = Counter()


def timed(function):
    def timing(*arguments):
        start = time.process_time()
        result = function(*arguments)
        spent["history"] += time.process_time() - start
        return result

    return timing


def appending(sheets, name, rows):
    table = writable_table(sheets, SHEETS[name])
    return [edit for row in rows for edit in table.append(row)]


class Replay:
    """The demo game, played again. Each kill post is typed in the spreadsheet, so each keeps a whole workbook."""

    def __init__(self, path):
        self.path, self.demo, self.now = path, MemoryBook(demo_sheets()), None
        self.totals, self.shares, self.runs, self.sizes, self.peak = Counter(), Counter(), Counter(), {}, 0
        schedule = [{**row, "已结算": None, "结果帖时间": None} for row in self.demo.rows("进程")]
        tables = {"进程": schedule, "杀帖": [], "投票": [], "裁定": [], "存档": []}
        create(path, {**self.demo.sheets, **{name: grid_of(SHEETS[name], rows) for name, rows in tables.items()}})

    def act(self, kind, action):
        spent.clear()
        start = time.process_time()
        outcome = _actions.perform(FileBook(self.path), action, lambda _: True, self.now)
        self.totals[kind] += time.process_time() - start
        self.shares[kind] += spent["history"]
        self.runs[kind] += 1
        sizes = {file.name: file.stat().st_size for file in History(self.path).folder.iterdir()}
        self.sizes, self.peak = self.sizes | sizes, max(self.peak, sum(sizes.values()))
        return outcome.situation

    def play(self, round):
        posts, rulings, ballots = (
            [row for row in self.demo.rows(name) if row["轮次"] == round.number] for name in ("杀帖", "裁定", "投票")
        )
        self.now = round.deadline + timedelta(minutes=2)
        for name, row in [("杀帖", post) for post in posts] + [("裁定", ruling) for ruling in rulings]:
            book = FileBook(self.path)
            book.write(appending(book.read(), name, [row]), [])
            self.act("recompute after typing", _actions.recompute)
        for first in range(0, len(ballots), BALLOTS_AT_A_TIME):
            rows = ballots[first : first + BALLOTS_AT_A_TIME]
            self.act("add ballots", lambda game, rows=rows: applied(game, appending(game.sheets, "投票", rows)))
        game = self.act("close a round", _actions.resolve)
        while game.due:
            game = self.act("mark as sent", lambda now: _actions.mark_sent(now, now.due[0].id))
        self.act("recompute, nothing new", _actions.recompute)


def main(folder):
    for name in ("__init__", "keep_found", "keep_written"):
        setattr(Keeper, name, timed(getattr(Keeper, name)))
    findings = situation.older_copy_findings
    situation.older_copy_findings = timed(lambda game: list(findings(game)))
    replay = Replay(folder / "demo.xlsm")
    for result in judged(replay.demo.sheets).verdict.closed_rounds:
        replay.play(result.round)
    for kind, total in replay.totals.items():
        added = replay.shares[kind] / (total - replay.shares[kind])
        print(f"{kind:26}{replay.runs[kind]:4} runs {total / replay.runs[kind]:6.2f} s  adds {added:.3f} (at most 0.1)")
    print(
        f"peak {replay.peak / 1e6:.1f} MB (at most 100); with nothing dropped {sum(replay.sizes.values()) / 1e6:.1f} MB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
