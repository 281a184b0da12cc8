"""`fengyun new --like`: next season from an old game."""

import json
import zipfile
from datetime import date, datetime, time
from pathlib import Path

import pytest

from fengyun.workbook._actions.creating import create, new_game
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.grid import Grid
from fengyun.workbook._sheets.next_season import next_season
from fengyun.workbook._sheets.presets import preset_names, preset_sheets
from fengyun.workbook._storage.beside import Beside
from fengyun.workbook._storage.file_book import FileBook
from support import acting
from support.cli import fengyun
from support.games import NOWHERE, SHEETS, START, MemoryBook, judged, sheets_of
from support.simulation import LONG_AFTER, NAMES, simulate

NEXT = date(2027, 3, 1)


def following(sheets):
    return MemoryBook(next_season(sheets, Beside(NOWHERE), NEXT))


@pytest.mark.parametrize("rules", preset_names())
def test_an_untouched_preset_gives_the_preset_again(rules):
    fresh, again = MemoryBook(preset_sheets(rules, NEXT)), following(preset_sheets(rules, START))
    assert {name: again.rows(name) for name in SHEETS} == {name: fresh.rows(name) for name in SHEETS}


def test_the_referees_changes_are_kept():
    schedule = "轮次,截止时间,每人票数,票出人数,剑帖,决胜轮\n1,2026-1-6 22:30,1,1,1\n2,1月8日 20:00,两票,3,,是"
    old = MemoryBook(
        sheets_of(
            settings={"本局名称": "诗词33", "重复投票": "末次为准", "托票截止": time(20, 30), "杀帖字数": None},
            进程=schedule,
            词谱=[{"词牌": "试调", "格律": "平平仄仄平（韵）。"}],
        )
    )
    old.type("身份", 1, 人数=4)
    old.type("措辞", 1, 措辞="另一种说法")
    new = following(old.sheets)
    then, now = judged(old.sheets), judged(new.sheets)
    assert now.reading.game.rules.values == then.reading.game.rules.values
    assert now.reading.game.roles == then.reading.game.roles and now.wording == then.wording
    assert new.rows("词谱") == old.rows("词谱")
    assert [(r.deadline, r.votes_each, r.numbers["剑帖"], r.deciding) for r in now.reading.schedule.rounds] == [
        (datetime(2027, 3, 1, 22, 30), 1, 1, False),
        (datetime(2027, 3, 3, 20), 2, 0, True),
    ]


def test_no_player_and_no_secret_is_anywhere_in_the_new_file(tmp_path):
    secrets = {"抽签种子": "seed-x", "抽签指纹": "print-x", "抽签凭据": "proof-x", "暗蛋楼层": 987654}
    old = MemoryBook(sheets_of("风云76", secrets | {"当前时间": "2026-1-9 20:00"}, **simulate("风云76", 1, rounds=2)))
    acting.recompute(old, LONG_AFTER)
    old.type("进程", 1, 投票楼="http://forum.invalid/1", 结果帖时间="21:05", 记事=NAMES[0])
    old.type("身份", 1, 去年是谁=NAMES[0])
    old.type("试律", 0, 正文=NAMES[0])
    create(tmp_path / "old.xlsx", old.sheets)
    fengyun("new", tmp_path / "new.xlsm", "--like", tmp_path / "old.xlsx", "--start", NEXT)
    with zipfile.ZipFile(tmp_path / "new.xlsm") as package:
        text = "".join(package.read(part).decode() for part in package.namelist() if part.endswith(".xml"))
    assert [word for word in (*NAMES, *secrets.values(), "forum.invalid") if str(word) in text] == []
    new_game(tmp_path / "fresh.xlsm", "风云76", NEXT)
    assert FileBook(tmp_path / "new.xlsm").read() == FileBook(tmp_path / "fresh.xlsm").read()


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[1].glob("formats/format1-*.json")), ids=lambda p: p.stem)
def test_format_1_gives_a_whole_workbook_of_today(path):
    def value(cell):
        return datetime.fromisoformat(cell["time"]) if isinstance(cell, dict) else cell

    old = {
        name: Grid({n: {c: value(v) for c, v in enumerate(row, 1) if v is not None} for n, row in enumerate(rows, 1)})
        for name, rows in json.loads(path.read_text("utf-8"))["sheets"].items()
    }
    new, then = following(old), judged(old).reading.game.rules
    fresh, now = MemoryBook(preset_sheets(then.edition, NEXT)), judged(new.sheets)
    assert not now.errors and now.reading.game.rules.format == 3
    assert now.reading.game.rules.in_force == then.in_force
    assert [new.sheets[name].rows[2] for name in SHEETS] == [fresh.sheets[name].rows[2] for name in SHEETS]
    for sheet, heading in (("规则", "设置"), ("规则", "出处"), ("措辞", "条目")):
        assert [row.get(heading) for row in new.rows(sheet)] == [row.get(heading) for row in fresh.rows(sheet)]


def test_only_an_error_in_what_is_copied_is_in_the_way():
    assert following(sheets_of(名单="马甲,身份\n甲,大侠", 投票="轮次,投票人\n99,路人")).rows("名单") == []
    with pytest.raises(UnusableError, match=r"进程 B3.*看不懂"):
        following(sheets_of(进程="轮次,截止时间,每人票数,票出人数\n1,改天,1,1"))


def test_the_command_takes_one_source_and_overwrites_nothing(tmp_path):
    old, new = tmp_path / "old.xlsx", tmp_path / "new.xlsx"
    fengyun("new", old, "--rules", "诗词32")
    assert "--like" in fengyun("new", new, expect=2).err
    assert "只能选一个" in fengyun("new", new, "--rules", "诗词32", "--like", old, expect=2).err
    saved = old.read_bytes()
    fengyun("new", old, "--like", old, expect=2)
    assert old.read_bytes() == saved and not new.exists()


def test_a_quota_that_a_role_names_comes_along():
    old = MemoryBook(sheets_of())
    old.type("身份", 0, 身份="医", 阵营="白", 人数=1, 出帖="医帖")
    old.type("进程", 2, 医帖=1)
    assert [row["医帖"] for row in following(old.sheets).rows("进程")] == [0, 1, 0, 0, 0, 0]
