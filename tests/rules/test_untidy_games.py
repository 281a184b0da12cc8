"""What an untidy opening or evening brings: the finding, the advice, and no false alarm."""

from dataclasses import replace
from datetime import datetime

import pytest

from fengyun.engine._advice.postponing import postponed_deadlines
from fengyun.engine._model.names import NameBook
from fengyun.engine._pipeline import judge as judge_records
from fengyun.engine._play.draw import Draw, Seat
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._pages.results_page import results_page
from fengyun.workbook._posts.outbox import outbox
from fengyun.workbook._posts.rule_sentences import how_to_vote
from fengyun.workbook._sheets.adding_roles import ready_role_edits, ready_role_names
from fengyun.workbook._sheets.grid import edited
from support.forum import rows, run, saved
from support.games import OPEN_VOTE, SEVEN, MemoryBook, found, judge, judged, sheets_of
from support.outbox import FIRST_VOTE, Referee, ballots, in_round_two

EVE = datetime(2026, 1, 4, 12)
PROOF = Draw("种子", tuple("甲乙丙丁戊己庚"), (Seat("游侠"),) * 7).proof


@pytest.mark.parametrize(
    ("roster", "alarms"),
    [
        (SEVEN, 0),
        (SEVEN.replace("\n丁,游侠,", ""), 1),
        (SEVEN + "\n辛,游侠,", 1),
        (SEVEN.replace("代号", "代号,别名").replace("丁,游侠,", "小丁,游侠,,丁"), 0),
        ("马甲\n甲\n乙", 0),
    ],
)
def test_the_roster_must_be_that_of_the_draw(roster, alarms):
    game = judge(settings={"抽签凭据": PROOF}, 名单=roster, 进程=OPEN_VOTE, now=EVE)
    assert [finding.critical for finding in found(game, "roster-differs")] == [True] * alarms


def test_a_player_deleted_once_play_has_begun_is_one_alarm():
    proof = Draw("种子", tuple("甲乙丙丁戊己庚辛壬癸子"), (Seat("游侠"),) * 11).proof
    referee = Referee(settings={"抽签凭据": proof}, 投票=FIRST_VOTE)
    referee.type("名单", 0, 马甲="子", 身份="游侠")
    referee.close().type("名单", 11, 马甲=None, 身份=None)
    assert found(referee.game, "deal-changed") and not found(referee.game, "roster-differs")


@pytest.mark.parametrize(
    ("players", "signed_up", "floor", "alarm"),
    [(36, 36, 38, True), (36, 36, 37, False), (36, 30, 38, False), (30, 30, 38, False)],
)
def test_the_hidden_floor_before_the_draw(players, signed_up, floor, alarm):
    names = [{"马甲": f"玩家{n}"} for n in range(players)]
    sign_ups = [{"楼层": n, **name} for n, name in enumerate(names[:signed_up], 2)]
    game = judged(sheets_of("风云76", {"暗蛋楼层": floor}, 名单=names, 报道=sign_ups), EVE)
    assert [finding.code for finding in game.critical] == ["floor-unreached"] * alarm


@pytest.mark.parametrize(
    ("signed_up", "now", "alarm"),
    [
        ("甲乙丙丁戊己庚", EVE, True),
        ("甲乙丙丁戊庚己", EVE, False),
        ("甲丁", EVE, False),
        ("甲丁", datetime(2026, 1, 5, 21), True),
    ],
)
def test_the_hidden_floor_after_the_draw(signed_up, now, alarm):
    sign_ups = [{"楼层": n, "马甲": name} for n, name in enumerate(signed_up, 2)]
    game = judge("风云76", {"暗蛋楼层": 8}, now, 进程=OPEN_VOTE, 报道=sign_ups)
    assert [finding.code for finding in game.critical] == ["floor-unreached"] * alarm


@pytest.mark.parametrize("rules", ["诗词32", "风云76", "非官方示例"])
def test_ready_made_roles_fit_every_preset_and_keep_its_head_count(rules):
    sheets = sheets_of(rules)
    seats = sum(role.count for role in judged(sheets).verdict.game.roles)
    for name in ready_role_names():
        sheets = edited(sheets, ready_role_edits(sheets, name))
        assert ready_role_edits(sheets, name) == []
    game = judged(sheets)
    roles = {role.name: role for role in game.verdict.game.roles}
    assert game.findings == () and sum(role.count for role in roles.values()) == seats
    assert (roles["医"].verb, roles["警"].verb, roles["狙击"].posts_left(0), roles["黑蛋"].side) == (
        "救",
        "查",
        1,
        "黑",
    )
    assert [round.quotas["医帖"] for round in game.reading.schedule.rounds[:3]] == [0, 1, 1]


@pytest.mark.parametrize("dealt", [False, True])
@pytest.mark.parametrize(
    ("cells", "lack"),
    [({}, "没有「出帖」"), ({"出帖": "剑帖"}, "没有「帖效」"), ({"出帖": "孤杀帖", "帖效": "救"}, "哪一轮都没有")],
)
def test_a_doctor_who_can_never_save_warns_and_is_mended(cells, lack, dealt):
    book = MemoryBook(sheets_of(名单=SEVEN + "\n辛,医生," if dealt else "马甲\n甲"))
    book.type("身份", 0, 身份="医生", 阵营="白", 人数=1, **cells)
    (finding,) = found(judged(book.sheets), "idle-role")
    assert lack in finding.message
    book.write(ready_role_edits(book.sheets, "医"), [])
    assert not found(judged(book.sheets), "idle-role") and not judged(book.sheets).errors


def test_an_unknown_ready_made_role_is_refused():
    with pytest.raises(UnusableError, match="医、警"):
        ready_role_edits(sheets_of(), "女巫")


def closed(at, now=None, **tables):
    """The verdict at `now`, round 1 having been closed at `at`."""
    referee = Referee(now=at, **{"投票": FIRST_VOTE, **tables}).close()
    game = referee.game.verdict.game
    return referee, judge_records(replace(game, history=replace(game.history, closed_at={1: at})), now or at)


@pytest.mark.parametrize(
    ("at", "now", "days"),
    [
        (datetime(2026, 1, 6, 21, 5), datetime(2026, 1, 7, 21, 1), 0),
        (datetime(2026, 1, 7, 9), None, 0),
        (datetime(2026, 1, 7, 11), None, 1),
        (datetime(2026, 1, 7, 21, 30), None, 1),
        (datetime(2026, 1, 7, 21, 30), datetime(2026, 1, 8, 20), 2),
        (datetime(2026, 6, 1), None, 0),
    ],
)
def test_a_late_close_moves_the_remaining_rounds_by_whole_days(at, now, days):
    _, verdict = closed(at, now)
    moved = {n: datetime(2026, 1, 5 + n + days, 21) for n in (2, 3) if days}
    assert postponed_deadlines(verdict) == moved
    assert [finding.code for finding in verdict.findings if finding.critical] == ["late-close"] * bool(days)


def test_a_round_that_was_voted_on_is_not_moved():
    _, verdict = closed(datetime(2026, 1, 7, 21, 30), 投票=FIRST_VOTE + ballots(2, {"辛": "甲"}))
    assert postponed_deadlines(verdict) == {}


def test_moved_deadlines_put_no_doubt_on_the_round_before():
    late = {"轮次": 1, "时间": datetime(2026, 1, 6, 21, 0, 30), "投票人": "壬", "票一": "辛"}
    referee, verdict = closed(datetime(2026, 1, 7, 21, 30), 投票=[*FIRST_VOTE[:-1], late])
    for number, deadline in postponed_deadlines(verdict).items():
        referee.type("进程", number, 截止时间=deadline)
    assert referee.game.critical == ()


@pytest.mark.parametrize(("penalty", "ending"), [("自杀", "自己投票，否则算自杀。"), ("无", "自己投票。")])
def test_a_substitute_is_told_to_vote_until_he_has(penalty, ending):
    referee = in_round_two(settings={"不投票的处罚": penalty})
    referee.type("投票", 0, 轮次=2, 投票人="丁", 票一="辛")
    referee.type("换人", 0, 轮次=2, 原马甲="丁", 新马甲="子", 方式="换人")

    def notice():
        return next(item.text for item in outbox(referee.game.mail) if item.key.genre == "接替通知")

    assert f"不再作数。请你在 1月7日 21:00 前{ending}" in notice()
    referee.type("投票", 0, 轮次=2, 投票人="子", 票一="辛")
    assert "自己投票" not in notice()


def test_the_correction_of_a_reversed_tie_gives_the_times_and_the_clause():
    referee = Referee(投票=ballots(1, {"壬": "甲乙丙丁戊", "癸": "己庚辛壬癸"})).close()
    referee.send_all()
    referee.reopen()
    referee.type("投票", 5, 时间=datetime(2026, 1, 6, 20, 0, 7))
    text = next(item.text for item in referee.close().due if item.key.genre == "更正" and not item.to)
    assert "壬的最后一票在 20:00:07，晚于癸的 10:09:07，后到先出，壬排在前面（规则六.8）" in text


def test_replies_on_the_results_page_hold_only_what_is_public():
    votes = [dict(row) for row in FIRST_VOTE]
    votes[1]["作废"] = "是"
    votes.append({"轮次": 1, "时间": datetime(2026, 1, 6, 20, 50, 1), "投票人": "丙", "票一": "辛", "方式": "托票"})
    referee = Referee(
        投票=votes, 杀帖="轮次,出帖人,目标,白条\n1,甲,庚,是", 裁定="轮次,裁定,对象,理由\n1,判出局,丁,私下串联"
    )

    def replies():
        return [clip.text for clip in results_page(referee.game).clips]

    # That 甲 has lost his vote would tell who wrote the unpaid 白条.
    assert [reply[0] for reply in replies()] == ["乙", "丁"]
    referee.close()
    assert [reply[0] for reply in replies() if "轮出局（" in reply] == ["甲", "丁", "壬"]
    assert not [reply for reply in replies() if "串联" in reply or "托票" in reply]
    referee.type("裁定", 0, 轮次=1, 裁定="判出局", 对象="戊")  # the result now differs from the one on record
    assert not [reply for reply in replies() if "身份是" in reply]


def test_the_reply_that_the_vote_thread_prescribes_is_long_enough_and_reads_as_a_plain_vote():
    words = how_to_vote(judge("风云76").verdict.game.rules, 2).partition("「")[2].partition("」")[0]
    assert len(words.replace("某某", "").strip(" 、").encode("gbk")) >= 10
    reply = words.replace("某某、某某", "画屏、疏影")
    plan, sheets = run(saved((2, "听雨", "2026-1-7 20:00:05", reply)), names=NameBook(["听雨", "画屏", "疏影"]))
    assert [list(row) for row in rows(sheets, "票一", "票二")] == [["画屏", "疏影"]] and not plan.needs_look
