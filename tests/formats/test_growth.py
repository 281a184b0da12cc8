"""A saved workbook keeps working when the program gains a setting, a column or a sheet."""

from datetime import UTC, datetime

import pytest

from fengyun.engine._model.rules import SETTINGS, Rules
from fengyun.workbook._sheets.grid import Edit, edited
from fengyun.workbook._sheets.readers.rules_sheet import setting_edits
from fengyun.workbook._sheets.schema import INPUT_SHEETS
from support import acting
from support.games import EVENING, NO_VOTE, SEVEN, MemoryBook, found, judged, sheets_of


def without_row(sheets, name):
    number, cells = next((n, row) for n, row in sheets["规则"].rows.items() if name in row.values())
    return edited(sheets, [Edit("规则", number, column, None) for column in cells])


def closed_game():
    book = MemoryBook(sheets_of(名单=SEVEN, 进程=NO_VOTE))
    acting.recompute(book, EVENING)
    return book


def test_a_setting_that_the_archive_never_knew_is_no_change_of_rules():
    book = closed_game()
    row = next(n for n, cells in enumerate(book.rows("存档"), 1) if cells["项目"] == "规则")
    book.type("存档", row, 内容=book.rows("存档")[row - 1]["内容"].replace("失粘算出律：是；", ""))
    assert found(judged(without_row(book.sheets, "失粘算出律")), "rules-changed") == []
    book.write(setting_edits(book.sheets, {Rules.broken_link: "否"}), [])
    assert "「失粘算出律：是」" in found(judged(book.sheets), "rules-changed")[0].message


def test_the_archive_is_compared_by_value():
    book = closed_game()
    row = next(n for n, cells in enumerate(book.rows("存档"), 1) if cells["项目"] == "规则")
    book.type("存档", row, 内容=book.rows("存档")[row - 1]["内容"].replace("09:00", "9点").replace("56 字", "五十六"))
    assert found(judged(book.sheets), "rules-changed") == []


@pytest.mark.parametrize("name", [name for name, setting in SETTINGS.items() if not setting.needs_row])
def test_a_missing_optional_setting_is_no_error(name):
    assert judged(without_row(sheets_of(名单=SEVEN, 进程=NO_VOTE), name)).errors == ()


def test_missing_optional_sheets_and_rows_are_added_when_an_action_writes_there():
    sheets = without_row(sheets_of(名单=[{"马甲": f"玩家{n}"} for n in range(32)], 进程=NO_VOTE[:-1]), "抽签指纹")
    book = MemoryBook({sheet.name: sheets[sheet.name] for sheet in INPUT_SHEETS if sheet.required})
    assert acting.draw(book, EVENING).done and "存档" not in book.sheets
    assert len(judged(book.sheets).verdict.game.rules.fingerprint) == 64
    assert acting.resolve(book, lambda _: True, EVENING).done
    assert "出局" in [row["项目"] for row in book.rows("存档")]


@pytest.mark.parametrize(("zone", "hour"), [(8, 21), (0, 13)])
def test_a_now_with_a_zone_is_read_on_the_boards_clock(zone, hour):
    game = judged(sheets_of(settings={"时区": zone}), datetime(2026, 1, 6, 13, 30, tzinfo=UTC))
    assert game.verdict.now == datetime(2026, 1, 6, hour, 30)
