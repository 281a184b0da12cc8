"""The board's addresses on 规则 and 进程 are plain text that no result depends on."""

from datetime import date

from fengyun.workbook._sheets.grid import BadCell
from fengyun.workbook._sheets.next_season import next_season
from support.games import NO_VOTE, SEVEN, judged, sheets_of

SECTION, THREAD = "http://127.0.0.1/forum-2-1.html", "http://127.0.0.1/thread-7-1-1.html"


def test_a_round_has_its_addresses_as_typed():
    row = {"轮次": 1, "截止时间": "2026-1-6 21:00:00", "每人票数": 0, "投票楼": THREAD, "投票机": BadCell("#REF!")}
    game = judged(sheets_of(名单=SEVEN, 进程=[row]))
    (round,) = game.verdict.game.rounds
    assert (round.thread, round.machine, game.errors) == (THREAD, "#REF!", ())


def test_next_season_keeps_the_section_and_not_the_sign_up_thread():
    old = judged(sheets_of(settings={"论坛版块": SECTION, "报道楼": THREAD}, 名单=SEVEN, 进程=NO_VOTE))
    assert old.verdict.game.rules.sign_up_thread == THREAD
    rules = judged(next_season(old.sheets, old.around, date(2026, 3, 1))).verdict.game.rules
    assert (rules.section, rules.sign_up_thread) == (SECTION, "")
