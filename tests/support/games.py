"""Games written as a referee would type them, without a file."""

import csv
import re
from datetime import date, datetime
from pathlib import Path

from fengyun.workbook._sheets.grid import edited
from fengyun.workbook._sheets.presets import grid_of, preset_sheets
from fengyun.workbook._sheets.schema import INPUT_SHEETS, RULES
from fengyun.workbook._sheets.table import open_table
from fengyun.workbook._situation.situation import situation_of

START = date(2026, 1, 6)
EVENING = datetime(2026, 1, 6, 20, 0)
NOWHERE = Path("no such folder", "game.xlsx")
SHEETS = {sheet.name: sheet for sheet in INPUT_SHEETS}

SEVEN = """马甲,身份,代号
甲,联杀,花心动
乙,联杀,花想容
丙,剑侠,月上海棠
丁,游侠,
戊,游侠,
己,游侠,
庚,明蛋,一江春水"""
ONE_VOTE = "轮次,截止时间,每人票数,票出人数,已结算\n1,2026-01-06 21:00:00,1,1,是"
OPEN_VOTE = ONE_VOTE.removesuffix("是")
NO_VOTE = ONE_VOTE.replace("1,1,是", "0,0,是")


def stored(text):
    """A value as a spreadsheet stores it once typed."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", text):
        return datetime.fromisoformat(text)
    return int(text) if re.fullmatch(r"0|[1-9]\d*", text) else text


def rows_of(text):
    lines = (line.strip() for line in text.strip().splitlines())
    return [{heading: stored(cell or "") for heading, cell in row.items()} for row in csv.DictReader(lines)]


def sheets_of(rules="诗词32", settings=None, **tables):
    """A preset with whole sheets replaced, each given as CSV or as a list of rows."""
    sheets = dict(preset_sheets(rules, START))
    for name, rows in tables.items():
        sheets[name] = grid_of(SHEETS[name], rows_of(rows) if isinstance(rows, str) else rows)
    table = open_table(sheets, RULES, [])
    rows = {entry.text("设置"): entry.source.row for entry in table}
    return edited(sheets, [e for name, value in (settings or {}).items() for e in table.set(rows[name], {"值": value})])


def judged(sheets, now=EVENING):
    return situation_of(sheets, NOWHERE, now)


def judge(rules="诗词32", settings=None, now=EVENING, **tables):
    return judged(sheets_of(rules, settings, **{"名单": SEVEN, "进程": ONE_VOTE, **tables}), now)


def out(assessment, round=1):
    return {exit.player: exit.cause.value for exit in assessment.verdict.rounds[round - 1].exits}


def found(assessment, code):
    return [finding for finding in assessment.findings if finding.code == code]


def words(page):
    return "\n".join(str(cell.value) for row in page.rows for cell in row.cells)


class MemoryBook:
    """A Book with no file."""

    def __init__(self, sheets, path=NOWHERE):
        self.sheets, self.path, self.pages = sheets, path, {}

    def read(self):
        return self.sheets

    def write(self, edits, pages, show=()):
        self.sheets = edited(self.sheets, edits)
        self.pages |= {page.name: page for page in pages}

    def keep(self, label, sheets):
        """It has no history."""

    def type(self, sheet, row, **cells):
        """Type into a data row, counted from 1; row 0 is a new one."""
        table = open_table(self.sheets, SHEETS[sheet], [])
        self.write(table.set(table.header_row + row, cells) if row else table.append(cells), [])

    def rows(self, sheet):
        return [entry.cells for entry in open_table(self.sheets, SHEETS[sheet], [])]
