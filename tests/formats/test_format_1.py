"""A workbook of format 1 must open whole in every later version.

The JSON files are the input sheets of two games as format 1 saved them, cell by cell. Never regenerate them: a new
format adds files of its own, and a migration for these.
"""

from datetime import datetime

import pytest

from fengyun import workbook
from support.cli import fengyun, sheet_text
from support.excel import Excel
from support.saved_formats import rounds, saved_in, written

NOW = datetime(2026, 1, 8, 20)
SAVED = saved_in(1)
ACTIONS = "check recompute resolve reopen import_ballots import_sign_ups draw adjust_schedule export_review"
STALE = (
    "published-differs",
    "rules-changed",
    "schedule-changed",
    "unknown-setting",
    "unknown-wording",
    "unknown-field",
)


@pytest.mark.parametrize("saved", SAVED, ids=["prose", "verse"])
def test_it_gives_the_same_game_before_and_after_an_upgrade(saved, tmp_path):
    path = written(saved, tmp_path / "old.xlsx")
    result = workbook.recompute(path, now=NOW)
    assert rounds(result) == saved["rounds"]
    assert [f for f in result.findings if f.level == "error" or f.code in STALE] == []
    assert "第2轮结果" in sheet_text(path, "公告")
    fengyun("upgrade", path, "-o", tmp_path / "new.xlsm")
    assert rounds(workbook.check(tmp_path / "new.xlsm", now=NOW)) == saved["rounds"]


def test_every_action_that_its_buttons_name_still_runs(tmp_path):
    excel = Excel(written(SAVED[0], tmp_path / "old.xlsx"))
    excel.agrees = False
    for action in ACTIONS.split():
        excel.press(action)
    assert [dialog for dialog in excel.dialogs if "升级" in dialog or "意外" in dialog] == []
    assert any("结算第3轮" in dialog for dialog in excel.dialogs)
