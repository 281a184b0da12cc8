"""Threads, replies and messages: each outcome, and finding out afterwards what arrived."""

from datetime import timedelta, timezone
from urllib.parse import parse_qs, urlsplit

import pytest

from fengyun.workbook._forum import board_errors as errors
from fengyun.workbook._forum.lookups import find_message, find_reply, find_thread, uid_of
from fengyun.workbook._forum.session import Session
from fengyun.workbook._forum.submitting import new_thread, reply, send_message, send_to_several
from support.board import RIGHT, StandIn
from support.board import board as board

TEXT = (
    "[b]第一轮结果[/b]\n[table=98%][tr][td]甲 <&>[/td][td]3 票[/td][/tr][/table]\n出局的是甲，请各位在明晚九点前投票。"
)


@pytest.fixture
def kinds(board):
    """For each kind of item: how to send it, how to look for it, and the texts that have arrived."""
    session, tid, uid = board.session(), board.start("甲", "旧帖", "很久以前的帖子"), board.join("甲")
    since = board.now

    def posts():
        return [post.text for thread in board.threads.values() for post in thread.posts if post.uid == 1]

    return {
        "thread": (
            lambda: new_thread(session, "结果", TEXT).link,
            lambda **more: find_thread(session, "结果", TEXT, since, **more),
            posts,
        ),
        "reply": (
            lambda: reply(session, tid, TEXT).link,
            lambda **more: find_reply(session, tid, TEXT, since, **more),
            posts,
        ),
        "message": (
            lambda: send_message(session, uid, TEXT),
            lambda **more: find_message(session, uid, TEXT, since, **more),
            lambda: board.received("甲"),
        ),
    }


each_kind = pytest.mark.parametrize("kind", ["thread", "reply", "message"])


@each_kind
@pytest.mark.parametrize(("charset", "hours"), [("utf-8", 8), ("gbk", -5)])
def test_what_is_accepted_is_found_again_under_its_link(board, kinds, kind, charset, hours):
    board.charset, board.zone = charset, timezone(timedelta(hours=hours))
    send, find, arrived = kinds[kind]
    assert find().there == "no"
    link = send()
    assert arrived() == [TEXT]
    assert (find().there, find().link) == ("yes", link)
    assert find(known=[link]).there == "no"


@each_kind
@pytest.mark.parametrize(("when", "there"), [("before", "no"), ("after", "yes")])
def test_a_dropped_form_is_unknown_until_looked_for(board, kinds, kind, when, there):
    send, find, arrived = kinds[kind]
    board.drop(when)
    with pytest.raises(errors.Unknown):
        send()
    assert find().there == there and len(arrived()) == (there == "yes")


@each_kind
def test_a_failure_before_the_form_is_surely_not_sent_and_a_failed_look_settles_nothing(board, kinds, kind):
    send, find, arrived = kinds[kind]
    board.hook = lambda request: "before"
    with pytest.raises(errors.NotSent):
        send()
    assert (find().there, arrived()) == ("cannot tell", [])


@each_kind
def test_a_censored_copy_cannot_be_told(board, kinds, kind):
    send, find, _ = kinds[kind]
    board.censored = "出局"
    link = send()
    assert (find().there, find().link) == ("cannot tell", link)


@each_kind
@pytest.mark.parametrize(("minutes", "there"), [(5, "cannot tell"), (60, "no")])
def test_the_same_words_from_earlier_are_another_item_unless_the_clocks_may_differ(board, kinds, kind, minutes, there):
    send, find, _ = kinds[kind]
    board.advance(-60 * minutes)
    send()
    board.advance(60 * minutes)
    assert find().there == there


@each_kind
def test_the_pace_is_given_in_seconds(board, kinds, kind):
    send, _, arrived = kinds[kind]
    board.pace = 15
    send()
    with pytest.raises(errors.TooFast) as refusal:
        send()
    board.advance(refusal.value.seconds)
    send()
    assert len(arrived()) == 2


@each_kind
def test_an_expired_login_sends_nothing_and_finds_nothing(board, kinds, kind):
    send, find, arrived = kinds[kind]
    board.expire()
    for call in (send, find):
        with pytest.raises(errors.SessionExpired):
            call()
    assert arrived() == []


@pytest.mark.parametrize("kind", ["thread", "reply"])
def test_what_is_held_for_moderation_is_neither_sent_nor_absent(board, kinds, kind):
    send, find, _ = kinds[kind]
    board.moderated = True
    with pytest.raises(errors.Held):
        send()
    assert find().there == "cannot tell"


def test_the_same_post_from_another_account_is_left_to_the_referee(board):
    session, since = board.session(), board.now
    tid = board.start("副哨", "结果", TEXT)
    for _ in range(21):
        board.start("甲", "闲聊", "今天天气不错")
    assert find_thread(session, "结果", TEXT, since).link == board.section.thread(tid)
    assert find_thread(session, "结果", TEXT, since).there == "cannot tell"


@pytest.mark.parametrize("setting", ["captcha", "question", "late_captcha"])
def test_a_post_waits_for_its_challenge(board, setting):
    board.session()
    setattr(board, setting, True)
    with pytest.raises(errors.Challenge):
        new_thread(Session(board.section), "结果", TEXT)
    assert not board.threads
    assert new_thread(Session(board.section), "结果", TEXT, RIGHT).tid in board.threads
    assert board.requests[-1].fields["smileyoff"] == "1"


def test_refusals_say_why(board):
    session, tid = board.session(), board.start("甲", "投票", "请投票")
    board.charset = "gbk"
    for text, where, why in [("票乙", tid, "长度"), (TEXT, 9, "不存在"), (f"{TEXT}𠮷", tid, "GBK.*「𠮷」")]:
        with pytest.raises(errors.Refused, match=why):
            reply(session, where, text)
    with pytest.raises(errors.Refused, match="截断"):
        send_message(session, 2, "长" * 40_000)
    assert len(board.threads[tid].posts) == 1 and not board.messages


def test_a_board_that_is_down_surely_got_nothing(board):
    with StandIn() as other:
        connection = other.session().connection
    with pytest.raises(errors.Unreachable, match="连不上"):
        connection.post(other.root, "a=b")


def test_a_message_to_several_says_exactly_who_has_it(board):
    session = board.session()
    fine, renamed, shy, blocker = map(board.join, "甲乙丙丁")
    board.names[renamed] = "乙二"
    board.join("乙")
    board.friends_only, board.blocking = {shy}, {blocker}
    board.write("甲", "哨子", "我是什么身份？")
    board.advance(3600)
    sightings = send_to_several(session, [fine, renamed, shy, blocker, 99], "你是游侠。")
    assert [sighting.there for sighting in sightings.values()] == ["yes", "yes", "no", "no", "no"]
    assert [message.recipient for message in board.messages[1:]] == [fine, renamed]
    assert [message.text for message in sightings[fine].seen] == ["我是什么身份？", "你是游侠。"]


def test_a_login_that_expires_after_a_message_to_several_leaves_it_in_doubt(board):
    session, uids = board.session(), [board.join("甲"), board.join("乙")]
    board.hook = lambda request: board.expire() if request.fields.get("touid") == str(uids[1]) else None
    assert [one.there for one in send_to_several(session, uids, "你是游侠。").values()] == ["yes", "cannot tell"]


def test_the_daily_limit_has_its_own_refusal(board):
    session, uids = board.session(), [board.join(name) for name in "甲乙丙"]
    board.daily_limit = 2
    send_to_several(session, uids, "你是游侠。")
    with pytest.raises(errors.DailyLimit):
        send_message(session, uids[0], "再说一句")


@pytest.mark.parametrize("charset", ["utf-8", "gbk"])
def test_accounts_are_found_by_their_exact_names(board, charset):
    board.charset, board.per_page = charset, 2
    session, tid = board.session(), board.start("哨子", "报道", "请报道")
    for name in ("听雨", "Abc", "听雨", "聽雨"):
        board.reply(name, tid, "报道")
    assert [uid_of(session, name) for name in ("听雨", "Abc", "abc", "没有人", "𠮷")] == [2, 3, None, None, None]


def test_the_editor_is_prefilled_if_an_address_can_hold_the_text(board):
    query = parse_qs(urlsplit(board.section.editor(TEXT, tid=7, charset="gbk")).query, encoding="gbk")
    assert (query["message"], query["action"], query["tid"]) == ([TEXT], ["reply"], ["7"])
    assert board.section.editor("长" * 1000) == board.section.editor()
    assert not board.requests
