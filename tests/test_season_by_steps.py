"""A referee who only follows 下一步 finishes an untidy season rightly. FENGYUN_SEASONS sets the games a rulebook."""

import os
from collections import Counter

import pytest

from fengyun.engine import _pipeline
from fengyun.workbook._actions import performing
from fengyun.workbook._situation import situation
from fengyun.workbook._storage import clipboard
from support.season import NEWCOMER, Season


def fates(game, first_name=str):
    rounds = game.verdict.closed_rounds
    return [{(first_name(exit.player), exit.cause) for exit in result.exits} for result in rounds]


def remembering(assess):
    """A step reads the same sheets up to three times over."""
    last = []

    def remembered(sheets, around, *more):
        if last[:2] != [sheets, more]:
            last[:] = sheets, more, assess(sheets, around, *more)
        return last[2]

    return remembered


@pytest.mark.parametrize("seed", range(int(os.environ.get("FENGYUN_SEASONS", "1"))))
@pytest.mark.parametrize(("rules", "turn"), [("诗词32", 0), ("风云76", 1)], ids=["verse", "prose"])
def test_he_is_never_stuck_sends_nothing_twice_and_ends_as_a_clean_game(rules, turn, seed, tmp_path, monkeypatch):
    season, copied = Season(rules, seed, tmp_path / "局.xlsx", reopens_first=seed % 2 != turn), []
    monkeypatch.setattr(clipboard, "copy_text", copied.append)
    monkeypatch.setattr(clipboard, "read_clipboard", season.copied)
    monkeypatch.setattr(performing, "all_pages", lambda *_: ())  # he reads neither, and they are most of the cost
    monkeypatch.setattr(_pipeline, "with_what_ifs", lambda verdict: verdict)
    monkeypatch.setattr(situation, "assess", remembering(situation.assess))
    try:
        game, clean = season.play(), season.entered_cleanly()
    finally:
        print(*season.diary, sep="\n")

    assert season.happened >= {"absent", "late close", "postpone", "confirm", "proxy", "substitute"}
    assert copied == [item.bbcode for item in season.sent]
    assert max(Counter((item.to, item.title, item.text) for item in season.sent).values()) == 1
    assert not game.alarms and list(game.reading.roster.players) == season.players.present
    assert fates(game, season.players.first_name) == fates(clean)
    assert game.verdict.ending.winner is clean.verdict.ending.winner
    public = "".join(item.text for item in season.sent if item.key.genre in ("结果", "更正"))
    assert all(exit.player in public for result in game.verdict.closed_rounds for exit in result.exits)
    assert any("自己投票" in item.text for item in season.sent if item.to == (NEWCOMER,))
