"""Two referees' copies of one game, without files."""

from datetime import datetime
from pathlib import Path
from unittest import mock

from fengyun.workbook._actions import merging
from support import acting
from support.games import EVENING, SEVEN, MemoryBook, judged, sheets_of

TWO_ROUNDS = "轮次,截止时间,每人票数,票出人数,已结算\n1,2026-01-06 21:00:00,1,1,\n2,2026-01-07 21:00:00,1,1,"


def ballot(voter, name, floor=None, clock=None, **more):
    """One of the first round."""
    time = datetime.fromisoformat(f"2026-01-06 {clock}") if clock else None
    cells = {"轮次": 1, "楼层": floor, "时间": time, "投票人": voter, "票一": name, **more}
    return {heading: value for heading, value in cells.items() if value is not None}


class Copies:
    """Each copy is given as the arguments of `sheets_of`, and has seven players and two open rounds unless it says."""

    def __init__(self, ours, theirs, now=EVENING):
        ours, self.theirs = (sheets_of(**{"名单": SEVEN, "进程": TWO_ROUNDS, **copy}) for copy in (ours, theirs))
        self.book, self.now, self.questions = MemoryBook(ours), now, []

    def compare(self):
        return self._run(lambda book, other, now: merging.compare(judged(book.sheets, now), other))

    def merge(self, yes=True):
        return self._run(acting.merge, lambda question: self.questions.append(question) or yes)

    def _run(self, action, *args):
        with mock.patch.object(merging, "FileBook", lambda _: MemoryBook(self.theirs)):
            return action(self.book, Path("乙.xlsx"), *args, self.now)
