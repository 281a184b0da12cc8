"""A workbook of format 2 must open whole in every later version.

Each game has a substitute, posts marked as sent and an acknowledged finding.
"""

from datetime import datetime

import pytest

from fengyun import workbook
from support.cli import fengyun
from support.saved_formats import rounds, saved_in, written

NOW = datetime(2026, 1, 8, 20, 59, 59)


@pytest.mark.parametrize("saved", saved_in(2), ids=["example", "prose"])
def test_it_gives_the_same_game_with_nothing_to_send_or_acknowledge_again(saved, tmp_path):
    path = written(saved, tmp_path / "saved.xlsx")
    result = workbook.recompute(path, now=NOW)
    assert rounds(result) == saved["rounds"]
    assert "no-debt" in [finding.code for finding in result.findings]
    assert [finding for finding in result.findings if finding.level == "error" or finding.critical] == []
    assert fengyun("posts", path, "--json", "--now", NOW).json == []
