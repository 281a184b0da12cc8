"""Other boards' rules: what is said of them. house.toml has their outcomes."""

import tomllib
from datetime import datetime

import pytest

from fengyun.engine._advice.forecast import forecast
from fengyun.templates import FOLDER
from fengyun.workbook._pages.results_page import results_page
from fengyun.workbook._posts.outbox import outbox
from fengyun.workbook._sheets.grid import Edit, edited
from support.games import found, judge, out, words
from support.outbox import Referee, ballots, in_round_two

TIED = ballots(1, {"壬": "甲乙丙丁", "癸": "戊己辛壬", "庚": "癸庚"})
DOCTORS = """身份,阵营,人数,出帖,帖效,目标限制
联杀,黑,1,联杀帖,,
医,白,1,医帖,救,{}
游侠,白,3,,,"""
CAST = "马甲,身份\n甲,联杀\n乙,医\n丙,游侠\n丁,游侠\n戊,游侠"
NIGHTS = "轮次,截止时间,每人票数,联杀帖,医帖,已结算\n" + "\n".join(
    f"{n},2026-01-0{5 + n} 21:00:00,0,0,1,是" for n in (1, 2, 3)
)


def said(referee, genre):
    return "\n".join(item.text for item in outbox(referee.game.mail) if item.key.genre == genre)


@pytest.mark.parametrize(
    ("rule", "gone", "reason"),
    [
        ("先到先出", "壬", "癸的最后一票在 10:07:07，晚于壬的 10:03:07，先到先出，壬排在前面。"),
        ("都出局", "壬癸", "同为 4 票，在出局线上平票，都出局。"),
        ("都不出局", "", "同为 4 票，在出局线上平票，都不出局。"),
    ],
)
def test_every_post_and_reason_follows_the_tie_rule(rule, gone, reason):
    referee = Referee(settings={"平票处理": rule}, 投票=TIED)
    before = said(referee, "开局") + said(referee, "投票楼")
    result, page = said(referee.close(), "结果"), words(results_page(referee.game))
    assert set(out(referee.game)) == set(gone)
    assert before.count(rule) == 2 and result.count(reason) == 1 and reason in page
    assert "后到" not in before + result + page


@pytest.mark.parametrize(("rule", "alive"), [("后到先出", 9), ("都出局", 8), ("都不出局", 10)])
def test_the_forecast_starts_from_those_whom_the_tie_leaves(rule, alive):
    assert forecast(Referee(settings={"平票处理": rule}, 投票=TIED).game.verdict).alive == alive


@pytest.mark.parametrize("rule", ["都出局", "都不出局"])
def test_a_ruling_still_breaks_a_tie_and_no_order_is_needed(rule):
    votes = "轮次,投票人,票一,时间\n1,甲,丁,19:00:01\n1,乙,戊,"
    settings = {"平票处理": rule, "不投票的处罚": "无"}
    assert judge(settings=settings, 投票=votes).errors == ()
    assert out(judge(settings=settings, 投票=votes, 裁定="轮次,裁定,对象\n1,平票先出,丁")) == {"丁": "票杀"}
    assert found(judge(settings=settings, 投票=votes, 裁定="轮次,裁定,对象\n1,平票先出,己"), "idle-ruling")


def test_first_out_needs_the_order_as_last_out_does():
    game = judge(settings={"平票处理": "先到先出"}, 投票="轮次,投票人,票一,时间\n1,甲,丁,19:00:01\n1,乙,戊,")
    assert [error.code for error in game.errors] == ["unsettled-tie"]


def test_with_no_penalty_nothing_speaks_of_suicide_and_the_absent_raise_no_alarm():
    votes = ballots(1, {"壬": "甲乙丙", "癸": "丁"})
    votes[3]["作废"] = "是"
    referee = Referee(settings={"不投票的处罚": "无"}, 投票=votes, 杀帖="轮次,出帖人,目标,白条\n1,甲,庚,是")
    referee.type("进程", 1, 联杀帖=1)
    assert referee.game.verdict.open_round.unexcused and not referee.game.verdict.open_round.facing_suicide
    texts = [item.text for item in outbox(referee.game.mail)]
    texts += [said(referee.close(), "结果"), words(results_page(referee.game))]
    assert not [text for text in texts if "自杀" in text or "必须投票" in text or "要投票" in text]
    assert out(referee.game) == {"甲": "判罚", "壬": "票杀"} and not referee.game.critical


def test_a_game_saved_before_these_rules_owes_no_correction_and_has_no_changed_rule():
    referee = Referee("风云76", now=datetime(2026, 1, 3))
    rows = referee.sheets["规则"].rows.items()
    newer = [(n, row) for n, row in rows if row.get(2) in ("平票处理", "不投票的处罚", "引用上限")]
    referee.sheets = edited(referee.sheets, [Edit("规则", n, column, None) for n, row in newer for column in row])
    referee.send_all()
    assert len(newer) == 3 and not referee.game.errors and "更正" not in referee.genres
    referee = in_round_two()
    row = next(n for n, cells in enumerate(referee.rows("存档"), 1) if cells["项目"] == "规则")
    recorded = referee.rows("存档")[row - 1]["内容"]
    referee.type("存档", row, 内容=recorded.removeprefix("不投票的处罚：自杀；平票处理：后到先出；"))
    assert referee.rows("存档")[row - 1]["内容"] != recorded and not found(referee.game, "rules-changed")


def test_the_wording_that_format_2_saved_gives_way_to_one_that_follows_the_rules():
    saved = tomllib.loads((FOLDER / "second_wording.toml").read_text("utf-8"))
    rows = [{"条目": name, "措辞": text} for name, text in saved.items()]
    thread = said(Referee(settings={"平票处理": "都出局"}, 措辞=rows), "投票楼")
    assert "都出局" in thread and "后到先出" not in thread


@pytest.mark.parametrize(
    ("limit", "targets", "barred"),
    [("不自选", "丙丙乙", [3]), ("不连选", "乙丙乙", []), ("不连选", "乙丙丙", [3]), ("不连选，不自选", "丙乙丁", [2])],
)
def test_a_barred_target_is_an_error_in_its_own_round(limit, targets, barred):
    posts = [{"轮次": n, "出帖人": "乙", "目标": target} for n, target in enumerate(targets, 1)]
    game = judge(身份=DOCTORS.format(limit), 名单=CAST, 进程=NIGHTS, 杀帖=posts)
    assert [(error.code, error.round) for error in game.errors] == [("barred-target", n) for n in barred]


def test_the_choice_of_both_limits_is_shown_as_one():
    errors = judge(身份=DOCTORS.format("不能自选"), 名单=CAST, 进程=NIGHTS).errors
    assert "不自选、不连选、「不自选、不连选」" in errors[0].message


def test_the_last_target_follows_a_substitute_and_a_void_post_is_none():
    tables = {
        "身份": DOCTORS.format("不连选"),
        "名单": CAST,
        "进程": NIGHTS,
        "杀帖": "轮次,出帖人,目标\n1,乙,丙\n2,乙,丙",
    }
    assert found(judge(**tables, 换人="轮次,原马甲,新马甲,方式\n2,丙,辛,换人"), "barred-target")
    assert not judge(**tables, 裁定="轮次,裁定,对象\n1,杀帖无效,乙").errors


@pytest.mark.parametrize(("limit", "may"), [("", True), ("不连选", True), ("不自选", False)])
def test_the_notice_and_the_opening_give_the_limit(limit, may):
    referee = Referee(身份=DOCTORS.format(limit), 名单=CAST, 进程=NIGHTS.replace("是", ""), now=datetime(2026, 1, 3))
    for text in (said(referee, "开局"), said(referee, "身份通知")):
        assert ("可以救自己" in text, "不能以自己为目标" in text) == (may, not may)
        assert ("不能连续两轮" in text) == (limit == "不连选")
