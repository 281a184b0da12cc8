"""For one file and one time, the buttons, the commands, the desk and `watch` give one answer.

FENGYUN_GAMES sets the number of random games.
"""

import os
import random
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

import httpx
import pytest
from bs4 import BeautifulSoup

from fengyun import workbook
from fengyun.engine._model.rules import Rules
from fengyun.macros._desk import open_game
from fengyun.workbook._actions.creating import create
from fengyun.workbook._actions.viewing import pages_of
from fengyun.workbook._sheets import assessment
from fengyun.workbook._sheets.grid import Edit, edited
from fengyun.workbook._sheets.readers.rules_sheet import setting_edits
from fengyun.workbook._sheets.schema import PASTE_FIRST_ROW
from fengyun.workbook._storage.build.new_workbook import build
from fengyun.workbook._storage.clipboard import Copied
from support import acting
from support.cli import fengyun
from support.desk import served
from support.excel import Excel
from support.games import sheets_of
from support.simulation import simulate
from support.slips import HOUR, SLIPS, Evening


def as_record(ballot):
    names = "、".join(ballot[heading] for heading in ("票一", "票二") if heading in ballot)
    return f"{ballot['时间']} {ballot['投票人']} 投给 {names}"


def a_ballot_left_on_the_paste_sheet(evening):
    n, ballot = evening.pick("投票", lambda row: "方式" not in row)
    evening.type("投票", n, **dict.fromkeys(ballot))
    evening.book.sheets = edited(evening.book.sheets, [Edit("粘贴", PASTE_FIRST_ROW, 1, as_record(ballot))])


def closed_by_hand(evening):
    evening.type("进程", evening.number, 已结算="是")


def closed_by_hand_over_the_paste(evening):
    a_ballot_left_on_the_paste_sheet(evening)
    closed_by_hand(evening)


def read_too_early(evening):
    _, ballot = evening.pick("投票", lambda row: "方式" not in row and row["时间"] < evening.deadline - HOUR)
    acting.import_ballots(evening.book, evening.deadline - HOUR, [Copied(text=as_record(ballot))])


MISHAPS = (closed_by_hand_over_the_paste, a_ballot_left_on_the_paste_sheet, read_too_early, closed_by_hand)


def squeezed(text):
    return re.sub(r"\s+", "", text)


def text_of(html, selector):
    return BeautifulSoup(html, "html.parser").select_one(selector).get_text()


@dataclass
class Shown:
    """A front end's text for 首页, 检查 and 结果; and the rounds that are closed after a yes to its 结算本轮."""

    home: str
    checks: str
    results: str
    closed_afterwards: list[int] | None = None


def closed_in(results):
    return sorted(map(int, re.findall(r"第(\d)轮\s[^第]*?截止\s已结算", results)))


def by_the_commands(path, code):
    texts = [fengyun("show", path, sheet, expect=code).out for sheet in ("首页", "检查", "结果")]
    with suppress(AssertionError):  # of its exit code, since it may refuse
        fengyun("resolve", path, "-y")
    return Shown(*texts, [each.round for each in workbook.check(path).rounds if each.closed])


def by_the_buttons(path):
    excel = Excel(path)

    def text(sheet):
        return "".join(str(value) for _, value in sorted(excel[sheet].values().items()))

    excel.press("recompute")
    texts = [text(sheet) for sheet in ("首页", "检查", "结果")]
    excel.press("resolve")
    return Shown(*texts, closed_in(text("结果")))


def by_the_desk(path):
    with served() as desk, client_of(desk, path) as client:

        def text(sheet):
            return text_of(client.get(f"sheet/{sheet}").text, ".paper")

        shown = Shown(text_of(client.get("").text, ".next"), text("检查"), text("结果"))
        fields = {"closed": len(closed_in(shown.results))}
        question = client.post("do/resolve", data=fields).json()
        client.post("do/resolve", data={**fields, "answer": question["answer"]})
        return replace(shown, closed_afterwards=closed_in(text("结果")))


def by_watch(path):
    fengyun("watch", path, "--once", "--no-browser")
    html = path.with_name(f"{path.name} 看板（保密）.html").read_text("utf-8")
    return Shown(*(text_of(html, f"section:nth-of-type({n})") for n in (1, 2, 3)))


def client_of(desk, path):
    return httpx.Client(base_url=f"{desk.address}{desk.open(path).id}/", trust_env=False, timeout=60)


def saved(evening, folder):
    """With its clock fixed on 规则, which is the only way to tell a button the time."""
    path, typed = folder / "局.xlsm", evening.book.sheets
    sheets = edited(typed, setting_edits(typed, {Rules.fixed_now: str(evening.now)}))
    path.write_bytes(build(sheets, pages_of(sheets, path), macros=True))
    return path


def copy_of(path):
    return Path(shutil.copy(path, mkdtemp(dir=path.parent)))


@pytest.mark.parametrize("seed", range(int(os.environ.get("FENGYUN_GAMES", 3))))
def test_every_front_end_gives_the_same_findings_closed_rounds_and_next_step(seed, tmp_path):
    evening, mishap = Evening(("诗词32", "风云76")[(seed + seed // 4) % 2], seed), MISHAPS[seed % len(MISHAPS)]
    mishap(evening)
    for slip in random.Random(seed).sample(sorted(SLIPS), seed % 3):
        with suppress(LookupError):
            SLIPS[slip](evening)
    path = saved(evening, tmp_path)
    checked = workbook.check(path)
    code = 1 if checked.errors else 0
    step = fengyun("next", path, "--json", expect=code).json["text"]
    assert bool(checked.errors) or "paste" not in mishap.__name__

    commands, watched = by_the_commands(copy_of(path), code), by_watch(copy_of(path))
    buttons, desk = by_the_buttons(copy_of(path)), by_the_desk(copy_of(path))
    for shown in (commands, buttons, desk, watched):
        assert squeezed(step) in squeezed(shown.home)
        assert all(squeezed(finding.message) in squeezed(shown.checks) for finding in checked.findings)
        assert squeezed(shown.checks) == squeezed(commands.checks)
        assert closed_in(shown.results) == [each.round for each in checked.rounds if each.closed]
    assert commands.closed_afterwards == buttons.closed_afterwards == desk.closed_afterwards


def test_closing_on_the_desk_assesses_the_game_three_times_at_most(tmp_path, monkeypatch):
    """The page before, the question, the yes and the page after are all counted."""
    path, judged_games, judge = tmp_path / "局.xlsx", [], assessment.judge
    create(path, sheets_of(**simulate("诗词32", 1, rounds=1, leave_open=True)))
    monkeypatch.setattr(open_game, "_minute", lambda: 1)
    monkeypatch.setattr(assessment, "judge", lambda *given: judged_games.append(given) or judge(*given))
    with served(datetime(2026, 1, 6, 21, 1)) as desk, client_of(desk, path) as client:
        assert 'data-step="close"' in client.get("").text
        question = client.post("do/resolve", data={"closed": 0}).json()
        client.post("do/resolve", data={"closed": 0, "answer": question["answer"]})
        assert "第1轮出局" in client.get("").text
    assert len(judged_games) <= 3
