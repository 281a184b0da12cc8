"""Clauses that end in a ruling: the program proposes it, and puts nobody out by itself."""

from datetime import datetime

import pytest

from fengyun.engine._advice.forecast import forecast
from fengyun.engine._advice.todo import tasks
from fengyun.workbook._pages.home_page import described
from support import acting
from support.games import EVENING, NO_VOTE, OPEN_VOTE, SEVEN, MemoryBook, judge, judged, out, sheets_of

HEAD = "轮次,截止时间,每人票数,票出人数,杀刺帖,决胜轮,已结算,结果帖时间\n1,2026-01-05 21:00:00,0,0,0,,是,21:05:01\n"
FINAL = HEAD + "2,2026-01-06 21:00:00,1,1,2,是"


def proposals(game):
    return [(task.ruling.kind, task.ruling.subject) for task in tasks(game.verdict) if task.ruling]


@pytest.mark.parametrize(("hour", "expected"), [(19, []), (21, [("判出局", "丁")])])
def test_an_overdue_rewritten_sign_up(hour, expected):
    game = judge(now=datetime(2026, 1, 6, hour), 进程=OPEN_VOTE, 报道="马甲,举报时间\n丁,2026-01-06 08:00:01")
    assert (proposals(game), out(game)) == (expected, {})


def test_no_post_in_a_deciding_round_is_accepted_once():
    book = MemoryBook(sheets_of(名单=SEVEN, 进程=FINAL, 杀帖="轮次,出帖人,目标\n2,甲,丁"))
    assert proposals(judged(book.sheets, datetime(2026, 1, 5, 21, 10))) == []
    assert (proposals(judged(book.sheets)), out(judged(book.sheets), 2)) == ([("判出局", "乙")], {"丁": "贴杀"})
    assert out(acting.accept_ruling(book, lambda _: True, EVENING).situation, 2) == {"丁": "贴杀", "乙": "判罚"}
    assert not acting.accept_ruling(book, lambda _: True, EVENING).done


@pytest.mark.parametrize(
    ("white", "lost"),
    [("丁,游侠\n戊,游侠", True), ("丁,游侠\n戊,游侠\n己,游侠\n辛,游侠", False), ("丁,游侠\n庚,明蛋", False)],
)
def test_white_can_no_longer_win(white, lost):
    book = MemoryBook(sheets_of(名单=f"马甲,身份\n甲,联杀\n乙,联杀\n{white}", 进程=FINAL.removesuffix("是")))
    assert (("判负", "白") in proposals(judged(book.sheets))) == lost
    if lost:
        acting.accept_ruling(book, lambda _: True, EVENING)
        closed = acting.resolve(book, lambda _: True, datetime(2026, 1, 6, 21)).situation
        assert (closed.verdict.ending.winner, closed.critical, out(closed, 2)) == ("黑", (), {})


def test_the_prose_edition_wants_posts_by_eight():
    schedule = FINAL + "\n3,2026-01-07 21:00:00,1,1,1"
    game = judge("风云76", 进程=schedule, 杀帖="轮次,出帖人,目标,提交时间\n2,甲,丁,2026-01-05 20:30:05")
    assert [task.due for task in tasks(game.verdict) if task.topic == "交稿"] == [datetime(2026, 1, 6, 20), None]
    assert proposals(game) == [("警告", "花心动")]
    assert any(task.text.endswith("杀刺帖 1 篇找甲、乙。") for task in tasks(game.verdict))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"举报时间": "15:00:01"}, {"甲": "判罚"}),
        ({"举报时间": "15:00:01", "举报结果": "驳回"}, {"丁": "贴杀"}),
        ({"举报时间": "15:00:01", "举报结果": "待审"}, {"丁": "贴杀"}),
        ({"拒收": "是"}, {"甲": "判罚"}),
        ({"拒收": "是", "补帖时间": "11:00:01"}, {"丁": "贴杀"}),
        ({"拒收": "是", "重写时间": "21:30:01"}, {"丁": "贴杀"}),
        ({"拒收": "是", "重写时间": "13:00:01"}, {"甲": "判罚"}),
    ],
)
def test_a_complaints_outcome_and_a_refused_post(cells, expected):
    assert out(judge(进程=NO_VOTE, 杀帖=[{"轮次": 1, "出帖人": "甲", "目标": "丁", **cells}])) == expected


def test_the_forecast_counts_a_sniper_once_and_a_save_or_check_as_no_death():
    roles = judged(sheets_of("非官方示例")).verdict.game.roles
    roster = [{"马甲": f"{role.name}{n}", "身份": role.name} for role in roles for n in range(role.count)]
    ahead = forecast(judged(sheets_of("非官方示例", 名单=roster)).verdict)
    assert [described(round) for round in ahead.plan[1:3]] == ["贴 4，查 1，救 1，票出 2", "贴 3，查 1，救 1，票出 3"]
    assert (ahead.left(ahead.plan)[-1], ahead.proposal) == (2, ())


def test_of_players_who_cannot_confer_only_the_one_who_was_asked_may_be_expelled():
    roster = SEVEN.replace("联杀", "独刺")
    game = judge(now=datetime(2026, 1, 6, 12), 名单=roster, 进程=HEAD + "2,2026-01-06 21:00:00,1,1,1,是")
    assert proposals(game) == [("判出局", "甲")]
