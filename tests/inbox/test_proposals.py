import pytest

from fengyun.workbook._forum.conversation import Message
from fengyun.workbook._importing.messages.proposing import propose
from support.games import found, sheets_of
from support.inbox import OTHER, POEM, ROSTER, STORY, assessed, game, messages, taken

TARGET, TEXT = "这轮贴 寒江", f"哨子好，帖子如下：\n登高\n{POEM}\n采桑子"
ROW = {"轮次": 2, "出帖人": "松风", "目标": "寒江"}


def proposed(assessment, *said, settled=()):
    return propose([message for message in messages(*said) if message.id not in settled], assessment)


def reason(assessment, *said):
    """Why the last message gets no row."""
    last = proposed(assessment, *said)[-1]
    assert last.sheet is None, last
    return last.summary


def proxies(assessment):
    return [(b.round, b.voter, *b.names) for b in assessment.verdict.game.ballots if b.channel == "托票"]


def test_a_proxy_becomes_one_row_however_often_it_is_read():
    said = ("您", "6 19:00", "托票 南乔"), ("青竹", "6 19:30", "哨子好，今晚有事，托票 白露")
    (proposal,) = proposed(game("风云76", closed=False), *said)
    assert proposal.cells == {"轮次": 1, "时间": "2026-01-06 19:30", "投票人": "青竹", "票一": "白露", "方式": "托票"}
    assert (proposal.summary, proposal.is_plain) == ("第1轮 青竹托票：白露", True)
    assert proposed(taken(game("风云76", closed=False), *said), *said) == []


def test_each_change_of_a_proxy_is_a_row_and_the_last_stands():
    words = "托票白露", "改票南乔", "还是改托白露吧"
    said = [("青竹", f"7 19:{n}0", text) for n, text in enumerate(words)]
    after = taken(game(), *said)
    assert [names[-1] for names in proxies(after)] == ["白露", "南乔", "白露"]
    assert [line.player for line in after.verdict.open_round.count.tally] == ["白露"]
    assert proposed(after, *said) == []


def test_a_proxy_changed_back_within_a_minute_is_shown():
    said = [("青竹", "7 19:00", f"托票{name}") for name in ("白露", "南乔", "白露")]
    assert "同一分钟" in reason(game(), *said)


def test_one_name_after_a_proxy_of_two_is_not_guessed_at():
    assert "全改" in reason(game(votes=2), ("青竹", "7 19:00", "托票白露、南乔"), ("青竹", "7 19:10", "改托寒江"))


def test_a_proxy_typed_by_the_referee_is_not_proposed():
    typed = game(投票=[{"轮次": 2, "投票人": "青竹", "票一": "露露", "方式": "托票"}])
    assert proposed(typed, ("青竹", "7 19:00", "托票白露")) == []


def test_the_same_names_are_not_passed_over_if_they_may_be_for_another_round_or_more_timely():
    typed = game(投票=[{"轮次": 2, "时间": "2026-1-7 20:50:05", "投票人": "青竹", "票一": "白露", "方式": "托票"}])
    assert proposed(typed, ("青竹", "7 19:00", "托票白露"))[0].is_plain
    assert "哪一轮" in reason(typed, ("青竹", "7 20:55", "下轮托票白露"))


def test_a_row_is_not_plain_if_its_message_has_a_quote():
    (proposal,) = propose([Message(1, "松风", 7, "2026-1-6 21:06", "贴寒江", False, quoted=POEM)], game())
    assert "正文" not in proposal.cells and "引用" in proposal.doubt


def test_a_row_that_may_have_been_taken_back_is_not_plain():
    said = ("青竹", "7 19:00", "托票白露"), ("南乔", "7 19:01", "托票白露"), ("青竹", "7 19:02", "等等，先别托")
    assert [each.is_plain for each in proposed(game(), *said, ("南乔", "7 19:03", "谢谢"))] == [
        False,
        True,
        False,
        False,
    ]
    assert proposed(game(), *said, settled={33})[0].is_plain


@pytest.mark.parametrize("words", [(TARGET, TEXT), (TEXT, TARGET)])
@pytest.mark.parametrize("readings", [1, 2])
def test_a_target_and_a_text_make_one_row(words, readings):
    said = ("松风", "6 21:06", words[0]), ("松风", "6 21:12", words[1])
    after = taken(taken(game(), *said[: readings - 1]), *said)
    (post,) = after.verdict.game.posts
    assert (post.round, post.author, post.target, post.text) == (2, "松风", "寒江", f"登高\n{POEM}\n采桑子")
    assert post.submitted.minute == (6, 12)[words.index(TARGET)]
    assert proposed(after, *said) == []


def test_a_post_is_shown_with_its_messages_length_and_metre():
    (proposal,) = proposed(game(), ("松风", "6 21:06", TARGET), ("松风", "6 21:12", TEXT))
    assert [message.id for message in proposal.messages] == [31, 32]
    assert proposal.summary.startswith("第2轮 松风的杀帖：贴寒江；正文 56 字；七律")


def test_a_dismissed_message_gives_nothing_to_a_row():
    (proposal,) = proposed(game(), ("松风", "6 21:06", TARGET), ("松风", "6 21:12", TEXT), settled={31})
    assert "目标" not in proposal.cells


def test_a_target_changes_while_targets_are_due():
    said = ("松风", "6 21:06", TARGET), ("松风", "6 21:10", "改贴南乔")
    after = taken(taken(game(), said[0]), *said)
    assert [post.target for post in after.verdict.game.posts] == ["南乔"]
    assert proposed(after, *said) == []


@pytest.mark.parametrize(("when", "text"), [("6 21:30", "改贴南乔"), ("6 21:10", "贴南乔"), ("6 21:10", POEM)])
def test_nothing_else_replaces_what_is_on_the_sheet(when, text):
    assert "请哨子定" in reason(game(杀帖=[ROW | {"正文": OTHER}]), ("松风", when, text))


def test_a_text_that_differs_only_in_its_title_is_shown():
    assert "已经在" in reason(game(杀帖=[ROW | {"正文": POEM}]), ("松风", "6 21:12", TEXT))


def test_an_iou_and_its_make_up():
    said = ("松风", "6 21:06", "贴寒江，白条"), ("松风", "7 11:59", f"补帖：\n{POEM}\n{OTHER}")
    for after in (taken(game(), *said), taken(taken(game(), said[0]), *said)):
        assert [judged.reason for judged in after.verdict.open_round.posts] == ["已按时补交"]
        assert proposed(after, *said) == []


def test_a_text_sent_before_the_complaint_is_no_rewrite():
    complained = game(杀帖=[ROW | {"举报时间": "2026-1-7 08:10:05"}])
    (proposal,) = proposed(complained, ("松风", "6 21:12", OTHER), ("松风", "7 09:00", POEM))
    assert proposal.cells == {"正文": OTHER, "重写时间": "2026-01-07 09:00", "重写正文": POEM}


def test_a_text_must_name_its_debt_where_there_are_two():
    both = game(杀帖=[ROW | {"白条": "是", "举报时间": "2026-1-7 08:10:05"}])
    assert "不止一篇" in reason(both, ("松风", "7 09:00", POEM))
    assert "补帖正文" in proposed(both, ("松风", "7 09:00", f"补白条\n{POEM}"))[0].cells


@pytest.mark.parametrize(
    ("rules", "when", "text", "number"),
    [
        ("诗词32", "6 21:06", "贴寒江", 2),
        ("诗词32", "7 20:50", "贴寒江", None),
        ("诗词32", "7 20:50", "下轮贴寒江", 3),
        ("诗词32", "6 21:06", "下轮贴寒江", None),
        ("诗词32", "7 21:02", "贴寒江", 3),
        ("诗词32", "6 21:06", "第五轮贴寒江", None),
        ("风云76", "6 21:06", "贴寒江", 2),
        ("风云76", "7 09:00", "贴寒江", None),
        ("风云76", "7 19:30", "贴寒江", 3),
        ("风云76", "7 19:30", "这轮贴寒江", 3),
        ("风云76", "6 19:30", "贴寒江", 2),
        ("风云76", "5 19:30", "贴寒江", None),
        ("风云76", "6 19:30", "托票白露", None),
        ("风云76", "6 21:00", "托票白露", None),
        ("风云76", "6 22:00", "明天出差，托票白露", 2),
        ("风云76", "8 22:00", "托票白露", None),
    ],
)
def test_the_round_follows_from_the_time_and_the_task(rules, when, text, number):
    (proposal,) = proposed(game(rules), ("松风", when, text))
    assert proposal.cells.get("轮次") == number


@pytest.mark.parametrize("text", [STORY, "白条", "改贴南乔"], ids=["text", "iou", "change"])
def test_what_could_belong_to_this_rounds_post_is_not_taken_for_the_next(text):
    assert "第2轮的那一帖" in reason(game("风云76", 杀帖=[ROW]), ("松风", "7 15:00", text))


def test_who_is_heard():
    said = [(name, "7 19:00", "托票白露") for name in ("聽雨", "听雨\u200b", "听雨轩", "露露", "疏影", "路人甲乙")]
    shown = proposed(game(), *said, ("青竹", "1 19:00", "托票白露"))
    assert [each.messages[0].author for each in shown] == [name for name, *_ in said[:5]]
    assert not any(each.sheet for each in shown)


def test_a_replaced_account_is_not_heard_and_its_successor_is():
    replaced = game(换人=[{"轮次": 2, "原马甲": "青竹", "新马甲": "新篁", "方式": "换人"}])
    after = taken(replaced, ("青竹", "7 19:00", "托票白露"), ("新篁", "7 19:00", "托票南乔"))
    assert proxies(after) == [(2, "新篁", "南乔")]


def test_a_doctor_saves_and_a_detective_checks():
    roster = ROSTER.replace("青竹,游侠", "青竹,医").replace("白露,游侠", "白露,警")
    sheets = sheets_of("非官方示例", 名单=roster)
    special = assessed(sheets)
    said = [("青竹", "救青竹"), ("白露", "查 松风"), ("青竹", "查南乔"), ("白露", "杀南乔")]
    shown = proposed(special, *((name, "6 21:06", text) for name, text in said))
    assert [each.summary for each in shown[:2]] == ["第2轮 青竹的医帖：救青竹", "第2轮 白露的查帖：查松风"]
    assert not any(each.sheet for each in shown[2:])


@pytest.mark.parametrize(
    ("when", "text"), [("3 分钟前", "托票白露"), ("2026-1-7 19:00", "托票白露〔划掉的字：南乔〕"), ("", "（图片）")]
)
def test_what_cannot_be_read_gets_no_row(when, text):
    (proposal,) = propose([Message(1, "青竹", 7, when, text, False)], game())
    assert proposal.sheet is None


def test_nothing_is_proposed_before_the_draw():
    assert "身份" in reason(game(closed=False, roster="马甲\n青竹\n白露"), ("青竹", "6 19:00", "托票白露"))


@pytest.mark.parametrize(
    ("rules", "said"), [("风云76", ("青竹", "7 20:45", "托票白露")), ("诗词32", ("松风", "6 21:16", "贴寒江"))]
)
def test_a_limits_own_minute_is_critical_where_seconds_decide(rules, said):
    assert [finding.critical for finding in found(taken(game(rules), said), "no-seconds")] == [True]


def test_a_limits_own_minute_is_late_where_its_first_second_is():
    late_proxy = taken(game(), ("青竹", "7 20:40", "托票白露"))
    assert not late_proxy.verdict.open_round.count.tally
    for debt, word in (({"白条": "是"}, "补帖"), ({"举报时间": "2026-1-7 08:10:05"}, "重写")):
        after = taken(game(杀帖=[ROW | debt]), ("松风", "7 12:00", f"{word}\n{POEM}\n{OTHER}"))
        assert "12:00 才交稿" in after.verdict.open_round.posts[0].reason
