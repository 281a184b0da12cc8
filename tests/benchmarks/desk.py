"""How long the desk takes to answer on the demo game. Usage: python tests/benchmarks/desk.py

An action is timed over loopback, with the file written and backed up: to its answer, and to the redrawn page.
"""

import sys
import tempfile
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from statistics import median

import httpx

sys.path.insert(0, str(Path(__file__).parents[1]))

from fengyun.macros._desk.open_game import OpenGame
from fengyun.workbook._actions.creating import create
from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._sheets.filled_rows import records
from fengyun.workbook._sheets.schema import BALLOTS
from support.desk import served
from support.forum import saved

RUNS = 7
LIMIT = 0.5  # seconds
NIGHT = datetime(2026, 1, 11, 21, 1)


def evening(game, client, taken):
    """The last round is reopened, and its evening played again."""

    def timed(name, action, **fields):
        wall, cpu = time.perf_counter(), time.process_time()
        reply = client.post(f"do/{action}", data=fields).json()
        assert reply["state"] in ("done", "question"), reply
        answered = time.perf_counter() - wall, time.process_time() - cpu
        if reply["state"] == "done":
            client.get("").raise_for_status()
        taken[name].append((*answered, time.perf_counter() - wall, time.process_time() - cpu))
        return reply

    def agreed(name, action, **fields):
        timed(name, action, **fields, answer=timed(f"{name}: the question", action, **fields)["answer"])

    agreed("reopen", "reopen", closed="6")
    rows = [row for row in records(game.view().situation.sheets, BALLOTS) if row.shown["轮次"] == "6"]
    voter, target = rows[0].shown["投票人"], rows[0].shown["票一"]
    proxy = {"轮次": "6", "投票人": voter, "票一": target, "时间": "08:00:05", "方式": "托票"}
    timed("enter a proxy", "row", sheet="投票", **{f"cell:{heading}": text for heading, text in proxy.items()})
    agreed(
        "remove a row", "row", sheet="投票", mark=records(game.view().situation.sheets, BALLOTS)[-1].mark, remove="1"
    )
    posts = [(floor, voter, f"2026-1-11 20:{floor:02}:05", f"票{target}") for floor in range(2, 11)]
    timed(
        "paste a page of a thread", "import", html=saved((1, "哨子", "2026-1-11 08:00:05", "投票楼"), *posts), round="6"
    )
    agreed("close the round", "resolve", closed="5")
    timed("mark a post as sent", "sent", id=game.view().situation.due[0].id)


def main(folder):
    taken = defaultdict(list)
    with served(NIGHT) as desk:
        for run in range(RUNS + 1):
            path = folder / str(run) / "demo.xlsm"
            path.parent.mkdir()
            create(path, demo_sheets())
            game = OpenGame(path, NIGHT)
            desk.add(game)
            with httpx.Client(base_url=f"{desk.address}{game.id}/", trust_env=False, timeout=60) as client:
                client.get("")
                evening(game, client, taken)
    print(f"Seconds; an answer may take {LIMIT}.\n{'':32}  answer     CPU    page     CPU")
    for name, (_warming_up, *later) in taken.items():
        print(f"{name:32}" + "".join(f"{median(times):8.2f}" for times in zip(*later, strict=True)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
