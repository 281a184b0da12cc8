"""发到论坛, against the stand-in board."""

from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count

import pytest

from fengyun.workbook import _actions
from fengyun.workbook._actions import courier
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._storage import clipboard
from support import acting
from support.board import board as board
from support.online import EVE, PLAYERS, Online, Watching
from support.outbox import FIRST_VOTE
from support.poems import CLIMBING


@pytest.fixture
def opening(board, tmp_path):
    return Online(board, tmp_path, now=EVE)


@pytest.fixture
def closed(board, tmp_path):
    return Online(board, tmp_path, 投票=FIRST_VOTE).close()


def kill(author, target, **cells):
    return {"轮次": 2, "时间": datetime(2026, 1, 6, 21, 8, 5), "出帖人": author, "目标": target, **cells}


def test_the_opening_goes_on_one_yes_each_text_to_its_own_reader(board, opening):
    board.pace, board.captcha, due = 15, True, opening.due
    outcome = opening.send()
    (question,) = opening.questions
    assert outcome.done and not opening.due
    assert {item.text for item in due} == {remark.quoted for remark in question.remarks}
    for name in PLAYERS:
        assert board.received(name) == [item.bbcode for item in due if name in item.to]
    assert opening.titles == [item.title for item in due if not item.to]
    assert all(mark.link.startswith(board.root) for mark in opening.game.mail.log.marks)
    assert opening.game.verdict.game.rules.sign_up_thread == board.section.thread(max(board.threads))


def test_equal_notices_are_nameless_and_go_last_as_one_send_that_is_no_group_chat(board, opening):
    opening.send()
    sends = [request.fields for request in board.requests if "pmsubmit" in request.fields]
    assert sorted(sends[-1]["users[]"]) == sorted("庚辛壬癸") and len(sends) == 7
    assert not any("type" in fields for fields in sends)
    assert "甲，你好" in board.received("甲")[0] and "你好" not in board.received("庚")[0]


def test_by_hand_an_equal_notice_is_copied_once_and_taken_back_at_once(opening, monkeypatch):
    monkeypatch.setattr(clipboard, "copy_text", lambda text: None)
    while "庚" not in (outcome := acting.run(opening, _actions.copy_next_post, EVE)).message:
        assert outcome.done
    assert "分别私信给" in outcome.message and "身份通知" not in opening.genres
    acting.run(opening, _actions.undo_sent, EVE)
    assert opening.genres.count("身份通知") == 4


def test_nothing_goes_without_a_yes_or_a_login(board, opening):
    assert not opening.send(agrees=False).done
    board.expire()
    assert "重新登录" in opening.send().text and "登录论坛" in opening.game.step.text
    with pytest.raises(UnusableError, match="还没有登录"):
        opening.send()
    assert not board.messages and not board.threads and not opening.game.mail.log.marks


def test_a_partial_success_marks_only_those_who_got_it(board, opening):
    board.blocking = {board.join("辛")}
    outcome = opening.send()
    assert not outcome.done and "辛" in outcome.text and [item.to for item in opening.due] == [("辛",)]
    board.blocking = set()
    assert opening.send().done and all(len(board.received(name)) == 1 for name in PLAYERS)


def test_a_message_to_several_goes_again_only_to_whom_it_missed(board, closed):
    board.blocking = {board.join("乙")}
    closed.send()
    assert [item.to for item in closed.due] == [("乙",)]
    board.blocking = set()
    assert closed.send().done and len(board.received("甲")) == len(board.received("乙")) == 1


def test_a_message_goes_to_the_uid_that_signed_up_and_never_to_a_like_name(board, tmp_path):
    referee = Online(board, tmp_path, now=EVE)
    tid, own = board.start("哨子", "报名", "请报道"), board.join("甲")
    board.reply("甲", tid, CLIMBING)
    acting.run(referee, lambda game: _actions.import_sign_ups(game, [board.section.thread(tid)]), EVE)
    board.names[own], board.names[board.join("乙")] = "改了名", "乙 "
    board.join("甲")
    outcome = referee.send(ids=[item.id for item in referee.due if item.to in (("甲",), ("乙",))])
    assert board.received("改了名") and len(board.messages) == 1 and "没有叫「乙」的账号" in outcome.text


def test_the_daily_limit_is_final_until_its_day_has_passed(board, opening):
    board.daily_limit = 2
    outcome = opening.send()
    tried = len(board.requests)
    assert not outcome.done and "之前发不了" in outcome.text and opening.genres == ["身份通知"] * 7
    assert not opening.send().done and len(board.requests) == tried and not opening.game.step.by_board
    assert opening.at(EVE + timedelta(hours=24, minutes=5)).game.step.by_board


def test_the_limit_lifts_a_day_after_the_messages_that_reached_it(board, opening):
    board.daily_limit = 2
    opening.send(ids=[item.id for item in opening.due[:4]])
    assert "之前发不了" in opening.at(EVE + timedelta(hours=20)).send().text
    board.daily_limit = 25
    assert opening.at(EVE + timedelta(hours=24, minutes=5)).send().done


def test_a_section_that_demands_a_category_gets_the_one_in_its_address(board, tmp_path):
    board.category = "7"
    assert "点开要用的那个分类" in Online(board, tmp_path, now=EVE).send().text
    address = f"{board.address}&filter=typeid&typeid=7"
    assert Online(board, tmp_path, now=EVE, settings={"论坛版块": address}).send().done


def test_he_can_stop_it_and_go_on_later(board, opening):
    assert "已停下" in opening.send(Watching(board, stops_after=2)).text and len(board.messages) == 2
    assert opening.send().done and len(board.messages) == len(PLAYERS)


def test_a_post_held_for_moderation_is_not_sent_nor_sent_again(board, closed):
    board.moderated = True
    for _ in range(2):
        assert "审核" in closed.send().text and closed.genres[0] == "结果" and len(board.threads) == 1
    board.threads[max(board.threads)].posts[0].held = False
    assert closed.send().done and len(board.threads) == 1


@pytest.mark.parametrize(("choices", "threads", "is_sent"), [([], 1, False), ([0], 1, True), ([1], 2, True)])
def test_a_co_referees_post_is_put_to_the_referee(board, closed, choices, threads, is_sent):
    board.start("副哨", closed.due[0].title, "他自己的措辞")
    closed.send(Watching(board, choices))
    assert (len(board.threads), "结果" not in closed.genres) == (threads, is_sent)


def test_what_he_posted_by_hand_and_did_not_mark_is_found(board, closed):
    board.start("哨子", closed.due[0].title, closed.due[0].bbcode)
    assert closed.send().done and len(board.threads) == 1


def test_an_evening_fills_in_its_cells_and_follow_ups_go_in_their_threads(board, closed):
    closed.send()
    assert closed.rows("进程")[0]["结果帖时间"]
    closed.at(datetime(2026, 1, 6, 21, 10))
    closed.type("杀帖", 0, **kill("甲", "庚", 白条="是"))
    closed.type("杀帖", 0, **kill("丙", "辛", 正文=CLIMBING))
    assert closed.send().done
    assert closed.rows("进程")[1]["投票楼"] == board.section.thread(max(board.threads))
    closed.at(datetime(2026, 1, 7, 9)).type("杀帖", 1, 补帖时间=datetime(2026, 1, 7, 8), 补帖正文=CLIMBING * 2)
    closed.type("进程", 2, 票出人数=2)
    assert set(closed.genres) == {"补帖", "更正"} and closed.send().done
    followed = [thread.title for thread in board.threads.values() if len(thread.posts) == 2]
    assert len(board.threads) == 4 and "庚" in followed[0] and "投票楼" in followed[1]


def test_a_long_posts_later_parts_reply_to_its_first(board, tmp_path):
    referee = Online(board, tmp_path, now=EVE, settings={"帖子字节上限": 1000})
    parts = [item for item in referee.due if item.key.genre == "开局"]
    referee.send(ids=[item.id for item in parts])
    (thread,) = board.threads.values()
    assert len(parts) > 1 and [post.text for post in thread.posts] == [item.bbcode for item in parts]


def test_an_error_stops_what_it_may_have_made_wrong_and_no_more(board, closed):
    closed.type("杀帖", 0, **kill("甲", "没有这个人"))
    closed.send()
    assert len(board.threads) == 1 and not board.messages


def test_a_kill_post_with_no_text_does_not_go_as_a_bare_title(board, closed):
    closed.send()
    for author, target in ("甲庚", "丙辛"):
        closed.at(datetime(2026, 1, 6, 21, 10)).type("杀帖", 0, **kill(author, target))
    assert "没有它的正文" in closed.send().text and len(board.threads) == 1


def test_closing_sends_on_the_same_yes_only_when_asked_to(board, tmp_path):
    referee = Online(board, tmp_path, 投票=FIRST_VOTE)
    referee.do(_actions.read_and_resolve)
    assert not board.threads
    referee.reopen()
    assert referee.do(_actions.take_step).done and not referee.due
    assert "发到论坛" in referee.questions[-1].title and len(referee.questions) == 2 and len(board.threads) == 1


def test_a_second_window_does_not_send_what_the_first_has(board, closed):
    stale = _actions.send(closed.game)
    _actions.send(closed.game).answered(True)
    with pytest.raises(UnusableError, match="别处"):
        stale.answered(True)


class Crash(BaseException):
    pass


@pytest.mark.parametrize("fault", ["before", "after", "crash"])
def test_wherever_sending_is_interrupted_each_item_arrives_once_and_only_where_it_should(
    board, tmp_path, monkeypatch, fault
):
    """A connection drops at each request that changes the board, or the program dies on either side of each record."""
    keep = courier.keep
    for point in count():
        board.reset()
        (folder := tmp_path / str(point)).mkdir()
        referee, calls = Online(board, folder, 投票=FIRST_VOTE).close(), count()
        due = referee.due

        def dying(*args, point=point, calls=calls, **options):
            for step in (lambda: keep(*args, **options), lambda: None):
                if next(calls) == point:
                    raise Crash
                step()

        if fault == "crash":
            monkeypatch.setattr(courier, "keep", dying)
        else:
            board.hook = lambda request, p=point, c=calls: fault if request.method == "POST" and next(c) == p else None
        with suppress(Crash):
            referee.send()
        was_reached = next(calls) > point
        assert referee.send().done and not referee.due
        arrived = [(board.names[each.recipient], each.text) for each in board.messages]
        arrived += [("", post.text) for thread in board.threads.values() for post in thread.posts]
        assert Counter(arrived) == Counter((name, item.bbcode) for item in due for name in item.to or [""])
        if not was_reached:
            break
    assert point >= 3
