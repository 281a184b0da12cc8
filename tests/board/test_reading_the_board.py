"""Threads and the inbox, read from a board that caches, guards, pages and changes meanwhile."""

import ssl
import subprocess
from datetime import UTC, timedelta, timezone

import pytest

from fengyun.workbook._forum.board_errors import SessionExpired
from fengyun.workbook._forum.connection import Connection
from fengyun.workbook._forum.fetching import FetchError, from_address
from fengyun.workbook._forum.inbox_pages import conversations, messages_with
from support.board import StandIn
from support.board import board as board
from support.tools import need

VOTERS = "甲乙丙丁戊己庚"


@pytest.fixture
def tid(board):
    board.per_page = 3
    tid = board.start("哨子", "投票", "请投票")
    for name in VOTERS:
        board.reply(name, tid, f"{name}票子")
    return tid


def voters(pages):
    return "".join(name for name in VOTERS + "辛" if any(f"{name}票子" in page.content for page in pages))


@pytest.mark.parametrize("path", ["thread-{}-2.html", "t/{}/3", "t/{}/1", "forum.php?mod=viewthread&tid={}"])
def test_any_rewrite_rule_is_read_whole_and_past_the_guests_cache(board, tid, path):
    board.guest_cache = True
    Connection(board.root).get(board.section.thread(tid))  # a guest fills the cache
    board.threads[tid].posts[1].text = "辛票子"
    assert voters(from_address(board.root + path.format(tid))) == "乙丙丁戊己庚辛"


@pytest.mark.parametrize("how", ["header", "script"])
def test_an_anti_cc_cookie_is_kept(board, tid, how):
    board.anti_cc = how
    assert voters(from_address(board.section.thread(tid))) == VOTERS
    assert sum("guard" not in request.cookies for request in board.requests) == 1


@pytest.mark.parametrize("before_request", range(2, 6))
@pytest.mark.parametrize("deleted", [1, 4])
def test_a_deletion_during_the_fetch_loses_no_other_post(board, tid, before_request, deleted):
    posts = board.threads[tid].posts
    board.hook = lambda request: posts.pop(deleted) if len(board.requests) == before_request else None
    assert set(voters(from_address(board.section.thread(tid)))) >= set(VOTERS) - {VOTERS[deleted - 1]}


def test_progress_names_each_page(board, tid):
    told = []
    from_address(board.section.thread(tid), progress=told.append)
    assert told == ["正在读第 1 页", "正在读第 2 页", "正在读第 3 页", "正在复核第 2 页", "正在复核第 1 页"]


def test_a_members_thread_is_read_with_the_login_until_it_expires(board, tid):
    board.members_only, address = True, board.section.thread(tid)
    with pytest.raises(FetchError, match="尚未登录"):
        from_address(address)
    session = board.session()
    assert voters(from_address(address, session)) == VOTERS
    board.expire()
    with pytest.raises(SessionExpired) as failure:
        from_address(address, session)
    assert isinstance(failure.value, FetchError)


def test_the_login_goes_to_no_other_server(board):
    with StandIn() as other:
        from_address(other.section.thread(other.start("甲", "投票", "请投票")), board.session())
        assert [request.cookies for request in other.requests] == [{}]


def test_an_untrusted_certificate_is_named(tmp_path):
    key = tmp_path / "self-signed.pem"
    command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1"
    subprocess.run([need("openssl"), *command.split(), "-keyout", key, "-out", f"{key}.crt"], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(f"{key}.crt", key)
    secure = StandIn()
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    with secure, pytest.raises(FetchError, match="安全证书"):
        from_address(secure.section.thread(1).replace("http:", "https:"))


def test_conversations_are_listed_back_to_a_time_and_stay_unread(board):
    session, board.zone = board.session(), timezone(timedelta(hours=-5))
    board.write("故人", "哨子", "上一届的事")
    board.advance(3600)
    since = board.now
    for number in range(17):
        board.write(f"玩家{number}", "哨子", "托票")
    board.write("哨子", "玩家0", "收到")
    listed = conversations(session, since)
    assert [(one.name, one.unread) for one in listed[:2]] == [("玩家0", False), ("玩家16", True)]
    assert len(listed) == len(board.unread) - 1 == 17
    assert {one.last.isoformat() for one in listed} == {"2026-01-06T21:00:00+08:00"}


def test_a_conversation_is_read_back_to_a_time_in_the_callers_zone(board):
    session, since = board.session(), (board.now + timedelta(minutes=12)).astimezone(UTC)
    for number in range(35):
        board.write("甲", "哨子", str(number))
        board.advance(60)
    messages = messages_with(session, board.join("甲"), since)
    assert [message.text for message in messages] == [str(number) for number in range(12, 35)]
    assert messages[0].when == "2026-01-06 12:12" and not board.unread
    assert not any(request.fields.get("page") == "1" for request in board.requests)


def test_a_message_that_arrives_between_two_pages_hides_none(board):
    session, since = board.session(), board.now
    for number in range(20):
        board.write("甲", "哨子", str(number))
    board.advance(1)

    def arrive(request):
        if "page" in request.fields and len(board.messages) == 20:
            board.write("甲", "哨子", "20")
            board.advance(1)

    board.hook = arrive
    assert [message.text for message in messages_with(session, 2, since)] == [str(number) for number in range(21)]
