"""读私信, against the stand-in board."""

from datetime import datetime, timedelta

import pytest

from fengyun.workbook import _actions
from fengyun.workbook._actions.inbox import fetch_messages, settle_messages
from fengyun.workbook._storage.clipboard import Copied
from support import acting
from support.board import board as board
from support.online import Online, Watching
from support.outbox import FIRST_VOTE
from support.poems import CLIMBING

MORNING = datetime(2026, 1, 6, 10, 30)


@pytest.fixture
def referee(board, tmp_path):
    return Online(board, tmp_path, now=MORNING, 投票=[row for row in FIRST_VOTE if row["投票人"] != "壬"])


def says(referee, name, text):
    referee.board.write(name, "哨子", text)
    referee.at(referee.now + timedelta(minutes=2))


def opened(board):
    return [board.names[int(each.fields["touid"])] for each in board.requests if each.fields.get("subop") == "view"]


def test_one_yes_takes_the_plain_ones_and_reading_again_adds_nothing(board, referee):
    says(referee, "壬", "哨子好，托票 辛")
    says(referee, "路人", "托票 甲")
    for _ in range(2):
        referee.do(_actions.read_inbox)
    (question,) = referee.questions
    assert "托票 辛" in question.remarks[0].quoted and "路人" not in opened(board)
    assert [(row["投票人"], row["票一"]) for row in referee.rows("投票") if row.get("方式") == "托票"] == [("壬", "辛")]


def test_a_message_with_no_row_stays_in_view_until_it_is_dismissed(board, referee):
    referee.send_all()
    says(referee, "壬", "托票，辛和癸谁高票谁")
    for _ in range(2):
        assert "谁高票" in referee.do(_actions.read_inbox).text and referee.game.step.do == "inbox"
    referee.do(_actions.take_step, Watching(board, [0]))
    referee.do(_actions.read_inbox)
    assert not referee.game.proposals and referee.game.step.do == "wait"


def test_a_click_takes_only_what_was_on_the_page(referee):
    says(referee, "壬", "托票 辛")
    referee.do(_actions.read_inbox, agrees=False)
    (proposal,) = referee.game.proposals
    assert not acting.run(referee, lambda game: settle_messages(game, ["9"], take=True), referee.now).done
    acting.run(referee, lambda game: settle_messages(game, [proposal.name], take=True), referee.now)
    assert referee.rows("投票")[-1]["投票人"] == "壬"


def test_a_message_is_on_disk_before_the_next_is_opened_and_the_workbook_is_not_needed(board, referee):
    says(referee, "壬", "托票 辛")
    says(referee, "甲", "托票 癸")
    kept = []
    board.hook = lambda request: kept.append(len(referee.game.proposals)) if "touid" in request.fields else None
    fetch_messages(referee.game, lambda progress: None)
    assert kept == [0, 1]
    assert len(referee.game.proposals) == 2 and not referee.rows("存档")


def test_a_quiet_conversation_is_not_opened_again_but_one_read_in_a_browser_is(board, referee):
    for name in "甲乙丙":
        says(referee, name, "收到")
    referee.do(_actions.read_inbox)
    says(referee, "甲", "托票 辛")
    board.unread.clear()
    board.requests.clear()
    referee.do(_actions.read_inbox)
    assert opened(board) == ["甲"] and referee.rows("投票")[-1]["投票人"] == "甲"


def test_closing_reads_the_inbox_so_that_a_timely_proxy_counts(referee):
    says(referee, "壬", "托票 辛")
    referee.at(datetime(2026, 1, 6, 21, 1)).do(_actions.read_and_resolve)
    (result,) = referee.game.verdict.closed_rounds
    assert [exit.player for exit in result.exits] == ["癸"]


def test_closing_says_so_if_the_inbox_cannot_be_read(board, referee):
    board.expire()
    referee.at(datetime(2026, 1, 6, 21, 1)).do(_actions.read_and_resolve)
    assert "没能读私信" in str(referee.questions[-1]) and referee.game.verdict.closed_rounds


def test_closing_and_sending_still_says_that_the_inbox_was_not_read(board, referee):
    board.hook = lambda request: "before" if request.fields.get("filter") == "privatepm" else None
    outcome = referee.at(datetime(2026, 1, 6, 21, 1)).do(_actions.read_and_resolve, and_send=True)
    assert any("第1轮结果" in title for title in referee.titles) and "没能读私信" in outcome.text


def test_a_proxy_in_the_limits_own_minute_is_critical(referee):
    referee.set_rule("卡点的托票有效", "是")
    rules = referee.game.verdict.game.rules
    referee.at(referee.game.verdict.open_round.round.at(rules.proxies_end))
    says(referee, "壬", "托票 辛")
    referee.do(_actions.read_inbox)
    assert [finding.place.sheet for finding in referee.game.critical] == ["投票"]


def test_a_kill_post_is_shown_with_its_length_and_metre(board, tmp_path):
    referee = Online(board, tmp_path, 投票=FIRST_VOTE).close()
    referee.send()
    assert referee.game.step.label == "读私信"
    says(referee, "甲", "这轮贴 庚")
    says(referee, "甲", CLIMBING)
    referee.do(_actions.take_step)
    assert "56 字；七律" in referee.questions[-1].remarks[0].text and referee.rows("杀帖")[0]["目标"] == "庚"


def test_a_copied_conversation_works_with_no_login(board, referee):
    says(referee, "壬", "托票 辛")
    session = board.session()
    page = session.page(board.section.conversation(board.join("壬"))).text
    session.log_out()
    referee.do(_actions.read_inbox, sources=[Copied(html=page)])
    assert referee.rows("投票")[-1]["投票人"] == "壬"
