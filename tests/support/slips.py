"""Ordinary slips of the hand, made in a seeded random game on the evening of one of its rounds."""

import random
from datetime import timedelta

from fengyun.workbook._sheets.grid import Edit, edited
from fengyun.workbook._sheets.schema import HEADER_ROW
from support import acting
from support.games import MemoryBook, judged, sheets_of
from support.simulation import simulate

HOUR = timedelta(hours=1)


class Evening:
    """Earlier rounds are on record. Tonight's entries are typed by hand, with every mishap that is no slip."""

    def __init__(self, rules, seed):
        self.rng = random.Random(f"{rules}{seed}")
        tables = simulate(rules, seed, rounds=self.rng.randint(2, 4), leave_open=True)
        self.number = max(row["轮次"] for row in tables["投票"])
        self.deadline = tables["进程"][self.number - 1]["截止时间"]
        self.now = self.deadline + HOUR / 2
        for row in tables["进程"][self.number - 1 :]:
            row.pop("已结算", None)
        tables["进程"][self.number - 2]["结果帖时间"] = self.deadline - 24 * HOUR + timedelta(seconds=305)
        for post in tables["杀帖"]:
            if post["轮次"] == self.number:
                post["提交时间"] = self.deadline - 24 * HOUR + timedelta(seconds=self.rng.randint(400, 1100))
        result = judged(sheets_of(rules, **tables), self.now).verdict.open_round
        for judged_post in result.posts:
            if judged_post.state == "失效":
                tables["杀帖"][judged_post.post.source.row - HEADER_ROW - 1]["确认复活"] = "是"
        self.book = MemoryBook(sheets_of(rules, **tables))
        self.clean = acting.recompute(self.book, self.now).situation

    def pick(self, sheet, wanted=lambda row: True):
        """One of tonight's rows, and its number among the entries. LookupError if there is none."""
        rows = [
            (n, row) for n, row in enumerate(self.book.rows(sheet), 1) if row.get("轮次", self.number) == self.number
        ]
        return self.rng.choice([(n, row) for n, row in rows if wanted(row)])

    def type(self, sheet, n, **cells):
        self.book.type(sheet, n, **cells)
        return sheet, HEADER_ROW + (n or len(self.book.rows(sheet)))

    def misread(self, sheet, heading, how, wanted=lambda row: True):
        n, row = self.pick(sheet, lambda row: heading in row and how(row[heading]) and wanted(row))
        return self.type(sheet, n, **{heading: how(row[heading])})

    def exits(self):
        """Who goes out if the round is closed now by hand, and the assessment then."""
        book = MemoryBook(self.book.sheets)
        book.type("进程", self.number, 已结算="是")
        closed = judged(book.sheets, self.now)
        return [{exit.player for exit in result.exits} for result in closed.verdict.closed_rounds], closed


MISREADINGS = {
    "12 hours early": lambda t: t.hour > 12 and f"{t.hour - 12}:{t:%M:%S}",
    "a day late": lambda t: t + 24 * HOUR,
    "a day early": lambda t: t - 24 * HOUR,
    "a month late": lambda t: t.replace(month=2),
    "a year late": lambda t: t.replace(year=2027),
    "a year early": lambda t: t.replace(year=2025),
    "day and month swapped": lambda t: t.day <= 12 and t.replace(month=t.day, day=t.month),
}
TIMES = [
    ("投票", "时间"),
    ("进程", "截止时间"),
    *(("杀帖", f"{name}时间") for name in ("提交", "举报", "补帖", "重写")),
]


def copied_ballot(evening):
    n, _ = evening.pick("投票", lambda row: row.get("楼层", 0) > 2)
    above = evening.book.rows("投票")[n - 2]
    return evening.type("投票", n, **{heading: above.get(heading) for heading in ("投票人", "票一", "票二")})


def wrong_voter(evening):
    (n, _), (_, other) = evening.pick("投票"), evening.pick("投票")
    return evening.type("投票", n, 投票人=other["投票人"])


def copied_post(evening):
    return evening.type("杀帖", 0, **evening.pick("杀帖")[1] | {"目标": evening.pick("投票")[1]["投票人"]})


def under_round(sheet, step):
    return lambda evening: evening.type(sheet, evening.pick(sheet)[0], 轮次=evening.number + step)


def ruling_under_round(step):
    return lambda e: e.type("裁定", 0, 轮次=e.number + step, 裁定="判出局", 对象=e.pick("投票")[1]["投票人"])


def sorted_above_header(evening):
    n, _ = evening.pick("杀帖")
    cells = evening.book.sheets["杀帖"].rows[HEADER_ROW + n]
    moved = [Edit("杀帖", row, c, v if row == 1 else None) for c, v in cells.items() for row in (1, HEADER_ROW + n)]
    evening.book.sheets = edited(evening.book.sheets, moved)
    return "杀帖", 1


def swapped_names(evening):
    (n, one), (m, other) = (
        evening.pick("名单", lambda row: "代号" in row),
        evening.pick("名单", lambda row: "代号" not in row),
    )
    evening.type("名单", m, 马甲=one["马甲"])
    return evening.type("名单", n, 马甲=other["马甲"])


SLIPS = {
    **{
        f"{sheet} {heading} {name}": lambda evening, place=(sheet, heading), how=how: evening.misread(*place, how)
        for sheet, heading in TIMES
        for name, how in MISREADINGS.items()
    },
    "a ballot an hour late": lambda e: e.misread("投票", "时间", lambda t: t + HOUR, lambda row: "楼层" in row),
    "a ballot copied": copied_ballot,
    "the wrong voter": wrong_voter,
    "a post copied": copied_post,
    **{f"{sheet} under round {step:+}": under_round(sheet, step) for sheet in ("投票", "杀帖") for step in (1, -1)},
    **{f"裁定 under round {step:+}": ruling_under_round(step) for step in (1, -1)},
    "白条 not ticked": lambda e: e.type("杀帖", e.pick("杀帖", lambda row: "白条" in row)[0], 白条=None),
    "a make-up not entered": lambda e: e.type("杀帖", e.pick("杀帖", lambda row: "补帖时间" in row)[0], 补帖时间=None),
    "a row above the header": sorted_above_header,
    "names sorted alone": swapped_names,
}


def outcomes(rules, seed, names):
    """The clean evening's alarms; and for each slip that changes the exits, whether it drew one, and at its row."""
    evening, caught = Evening(rules, seed), {}
    clean, (usual, _) = evening.book.sheets, evening.exits()
    known = {(finding.code, finding.place) for finding in evening.clean.critical}
    for name in names:
        evening.book.sheets = clean
        try:
            sheet, row = SLIPS[name](evening)
        except LookupError:
            continue
        exits, shown = evening.exits()
        if exits != usual:
            alarms = [f.place for f in (*shown.errors, *shown.critical) if (f.code, f.place) not in known]
            caught[name] = bool(alarms), any(p.sheet == sheet and (p.cell or "")[1:] == str(row) for p in alarms)
    return evening.clean.critical, caught
