"""What falls due when, and the record of what was sent."""

import json
from datetime import datetime, timedelta

import pytest

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._posts.outbox import outbox
from fengyun.workbook._sheets.presets import grid_of
from fengyun.workbook._storage import clipboard
from support import acting
from support.cli import fengyun
from support.games import SHEETS, judged, sheets_of, words
from support.outbox import FIRST_VOTE, TEN, Referee, ballots, in_round_two
from support.simulation import simulate


def test_before_play_come_the_opening_the_roles_and_the_sign_up_thread_but_not_yet_the_vote():
    referee = Referee(now=datetime(2026, 1, 3, 20))
    assert referee.genres == ["开局", *["身份通知"] * 10, "报道楼"]
    referee.send_all()
    referee.now = datetime(2026, 1, 5, 20, 55)
    assert referee.genres == ["投票楼"]


@pytest.mark.parametrize("typed", ["", "甲乙丙"])
def test_before_the_draw_only_the_sign_up_thread_is_due_and_it_names_no_players(typed):
    referee = Referee(now=datetime(2026, 1, 3, 20), 名单=[{"马甲": name} for name in typed])
    assert referee.genres == ["报道楼"]
    assert "应到" not in referee.send_all()[0].text
    assert referee.due == []


def test_the_sign_up_thread_counts_as_sent_once_someone_has_replied_to_it():
    referee = Referee(now=datetime(2026, 1, 3, 20), 报道=[{"楼层": 2, "马甲": "甲"}])
    assert referee.genres == ["开局", *["身份通知"] * 10]


def test_an_evening_goes_result_requests_unions_kill_posts_vote_thread(copied):
    referee = Referee(settings={"第几轮后必联合": 1}, 投票=FIRST_VOTE).close()
    assert referee.genres == ["结果", "约帖", "约帖", "联合通知"]
    first = acting.copy_next_post(referee, referee.now)
    assert copied[0].startswith("[size=4][b]【诗词32】第1轮结果") and "公开" in first.message
    assert referee.rows("进程")[0]["结果帖时间"] == referee.now
    *requests, union = referee.send_all()
    assert all("21:17:05" in item.text for item in requests) and union.to == tuple("丙丁甲乙")

    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚")
    assert referee.genres == ["杀帖"]
    assert "正文" in acting.copy_next_post(referee, referee.now).text
    waiting = acting.copy_next_post(referee, referee.now)
    assert not waiting.done and "独刺帖 1 篇" in waiting.message and len(copied) == 2
    referee.type("杀帖", 0, 轮次=2, 出帖人="丁", 目标="辛")
    assert referee.genres == ["杀帖", "投票楼"]


def test_the_vote_thread_does_not_wait_for_ever_and_says_what_is_missing():
    referee = in_round_two()
    referee.now += timedelta(minutes=20)
    assert referee.due == []
    referee.now += timedelta(hours=1)
    assert referee.genres == ["投票楼"]
    assert "还差联杀帖 1 篇、独刺帖 1 篇" in acting.copy_next_post(referee, referee.now).text


@pytest.mark.parametrize("rules", ["诗词32", "风云76"])
def test_for_a_referee_who_never_marked_anything_the_result_still_comes_first(rules):
    referee = Referee(rules, now=datetime(2026, 1, 8, 21, 1), **simulate(rules, 1, rounds=3, leave_open=True))
    assert not {"开局", "身份通知", "票况", "约帖"} & set(referee.genres)
    referee.close()
    assert referee.due[0].id == "3-结果" and set(referee.genres) <= {"结果", "联合通知", "约帖"}


def test_undoing_makes_it_due_again_and_takes_back_only_a_time_that_sending_filled_in():
    referee = Referee(投票=FIRST_VOTE).close()
    before = referee.due
    acting.copy_next_post(referee, referee.now)
    acting.copy_next_post(referee, referee.now)
    assert "约帖" in acting.undo_sent(referee, referee.now).message
    assert "结果" in acting.undo_sent(referee, referee.now).message
    assert referee.due == before and not acting.undo_sent(referee, referee.now).done

    referee.type("进程", 1, 结果帖时间="21:01:30")
    acting.mark_sent(referee, "1-结果", referee.now)
    acting.mark_sent(referee, "1-结果", referee.now, undo=True)
    assert referee.rows("进程")[0]["结果帖时间"] == "21:01:30"


def test_marking_twice_records_once_and_an_unknown_id_is_refused():
    referee = Referee(投票=FIRST_VOTE).close()
    acting.mark_sent(referee, "1-结果", referee.now)
    rows = referee.rows("存档")
    assert acting.mark_sent(referee, "1-结果", referee.now).done and referee.rows("存档") == rows
    assert not any(acting.mark_sent(referee, id, referee.now).done for id in ("9-结果", "1-结果.2", ""))


def test_a_post_that_could_not_be_copied_stays_due(monkeypatch):
    def busy(text):
        raise UnusableError("剪贴板正被别的程序占用。")

    monkeypatch.setattr(clipboard, "copy_text", busy)
    referee = Referee(投票=FIRST_VOTE).close()
    outcome = acting.copy_next_post(referee, referee.now)
    assert not outcome.done and "占用" in outcome.message
    assert referee.due[0].id == "1-结果" and "结果帖时间" not in referee.rows("进程")[0]


def test_ids_outlast_sorting_and_inserting():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="辛")
    (sent,) = referee.send_all()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚")
    before = outbox(referee.game.mail)
    for name in ("杀帖", "名单", "投票"):
        referee.sheets = {**referee.sheets, name: grid_of(SHEETS[name], referee.rows(name)[::-1])}
    assert outbox(referee.game.mail) == before
    assert [item.sent for item in before if item.key.genre == "杀帖"] == [True, False] and before[-2].id == sent.id


def test_a_long_post_goes_part_by_part_and_is_not_due_again_when_the_limit_changes():
    referee = Referee(settings={"帖子字节上限": 1500}, now=datetime(2026, 1, 3))
    parts = [item.id for item in referee.due if item.key.genre == "开局"]
    assert parts[:2] == ["1-开局", "1-开局.2"]
    acting.copy_next_post(referee, referee.now)
    assert referee.due[0].id == "1-开局.2" and "上一帖" in referee.due[0].where
    referee.send_all()
    referee.set_rule("帖子字节上限", 1000)
    assert referee.due == []


def test_a_text_too_long_for_a_cell_or_a_mark_typed_over_breaks_nothing():
    referee = in_round_two(settings={"帖子字节上限": 999999})
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="辛", 正文="风" * 32767)
    referee.send_all()
    assert len(referee.rows("存档")[-1]["内容"]) < 32767
    for junk in ("已经发了", "[]", '{"分帖": 3}', "7"):
        referee.type("存档", len(referee.rows("存档")), 内容=junk)
        assert referee.genres == ["杀帖"]


def test_a_critical_finding_stands_over_the_result_and_is_said_when_it_is_copied():
    referee = Referee(投票=[*FIRST_VOTE[:-1], {**FIRST_VOTE[-1], "时间": datetime(2027, 1, 6, 10, 9, 7)}]).close()
    problem = referee.game.critical[0].problem
    page = words(referee.pages["公告"])
    assert page.index(problem) < page.index("第1轮结果")
    message = acting.copy_next_post(referee, referee.now).text
    assert message.startswith("先别发") and problem in message


def test_the_assassins_are_asked_one_at_a_time_and_in_turn():
    referee = Referee(投票=FIRST_VOTE).close()
    assert [item.to for item in referee.due if item.to] == [("甲", "乙"), ("丁",)]
    referee.type("杀帖", 0, 轮次=2, 出帖人="丁", 目标="庚")
    assert [item.to for item in referee.due if item.to] == [("甲", "乙")]
    for row in ballots(2, {"辛": "甲乙丙丁戊己辛壬"}):
        referee.type("投票", 0, **row)
    referee.now += timedelta(days=1)
    assert [item.to for item in referee.close().due if item.to] == [("丙",)]


def test_an_inherited_quota_goes_round_the_assassins_without_showing_them_to_each_other():
    roster = TEN.replace("联杀,花心动", "游侠,").replace("联杀,花想容", "游侠,")
    requests = [item for item in Referee(名单=roster, 投票=FIRST_VOTE).close().due if item.to]
    assert sorted(item.to for item in requests) == [("丁",), ("丙",)]
    assert not set("丙丁") & set("".join(item.text for item in requests))


@pytest.mark.parametrize("rules", ["诗词32", "风云76"])
def test_in_a_format_1_game_the_closed_rounds_count_as_sent_but_the_next_result_is_due(rules):
    tables = simulate(rules, 1, rounds=3, leave_open=True)
    referee = Referee(rules, {"格式版本": 1}, datetime(2026, 1, 8, 21, 1), **tables)
    for _ in range(2):
        assert {item.key.round for item in referee.due} == {3}
        acting.recompute(referee, referee.now)
    assert all(item.sent for item in outbox(referee.game.mail) if item.key.round < 3)
    assert referee.close().due[0].id == "3-结果"


def test_the_commands(tmp_path, copied):
    path = tmp_path / "demo.xlsx"
    fengyun("demo", path)
    now = ("--now", "2026-1-11 21:03")
    due = fengyun("posts", path, "--json", *now).json
    assert [item["id"] for item in due] == ["6-结果", "6-大结局"]
    assert list(due[0]) == ["id", "title", "to", "text", "bbcode", "sent"] and due[0]["to"] == []
    fengyun("sent", path, "6-结果", *now)
    assert fengyun("posts", path, "--json", *now).json == due[1:]
    everything = json.loads(fengyun("posts", path, "--all", "--json", *now).out)
    assert everything[-2:] == [due[0] | {"sent": True}, due[1]]
    assert len({item["id"] for item in everything}) == len(everything) > 50
    fengyun("sent", path, "6-结果", "--undo", *now)
    assert "编号 6-结果" in fengyun("posts", path, *now).out
    fengyun("posts", path, "--copy", *now)
    assert copied == [due[0]["bbcode"]]
    saved = path.read_bytes()
    fengyun("sent", path, "没有这帖", expect=2)
    assert path.read_bytes() == saved


def test_an_error_withholds_the_result():
    game = judged(
        sheets_of(
            名单=TEN,
            进程="轮次,截止时间,每人票数,票出人数,已结算\n1,2026-01-06 21:00:00,1,1,是",
            投票="轮次,投票人,票一\n1,赓,丁",
        )
    )
    assert game.errors and not [item for item in outbox(game.mail) if not item.sent]


def test_an_early_post_on_a_player_who_then_goes_out_holds_up_neither_the_close_nor_the_result(copied):
    referee = Referee("风云76", 投票=FIRST_VOTE, 杀帖=[{"轮次": 2, "出帖人": "甲", "目标": "癸"}])
    assert "下一轮有 1 处错误" in acting.resolve(referee, lambda _: True, referee.now).message
    assert [error.code for error in referee.game.errors] == ["already-out"]
    assert acting.copy_next_post(referee, referee.now).text.startswith("已复制")
    assert "第1轮结果" in copied[0]


def test_a_request_whose_time_has_passed_says_so(copied):
    referee = Referee(投票=FIRST_VOTE).close()
    acting.copy_next_post(referee, referee.now)
    assert "已经过了" not in acting.copy_next_post(referee, referee.now).text
    assert "已经过了" in acting.copy_next_post(referee, referee.now + timedelta(minutes=16)).text


def test_after_a_complaint_that_fails_a_post_the_referee_is_sent_to_confirm_the_revival(copied):
    referee = in_round_two(rules="风云76")
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚")
    referee.send_all()
    referee.type("杀帖", 1, 举报时间=datetime(2026, 1, 6, 21, 1, 5))
    assert "在「确认复活」下选「是」" in acting.copy_next_post(referee, referee.now).text
    referee.type("杀帖", 1, 确认复活="是")
    assert referee.genres == ["复活"]


@pytest.mark.parametrize(("on_board", "alarms"), [(2, 0), (8, 1)])
def test_a_close_without_the_machines_record_is_critical(on_board, alarms):
    votes = [{**row, "方式": "版面" if n < on_board else "投票机"} for n, row in enumerate(FIRST_VOTE)]
    assert [finding.code for finding in Referee(投票=votes).close().game.critical] == ["hasty-close"] * alarms
