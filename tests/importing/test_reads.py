"""Up to what moment an import proves its source read."""

from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from fengyun.engine._model.records import Channel
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._forum.fetching import from_address
from fengyun.workbook._forum.forum_post import Route
from fengyun.workbook._importing import EarlierRoundError, Material, Read, from_what_is_at_hand
from fengyun.workbook._storage.clipboard import Copied
from support.forum import NAMES, ROUND, Board, copied, run, saved

POSTS = [(2, "听雨", "2026-1-7 20:30:09", "票疏影"), (3, "墨池", "2026-1-7 20:31:09", "票疏影")]
LATE = (4, "兰若", "2026-1-7 21:00:20", "来晚了")
TABLE = "投票人,票一,时间\n听雨,疏影,2026-1-7 20:30:09\n"
NEXT = '<a class="nxt" href="thread-7-2-1.html">下一页</a>'
FOOTER = "GMT+8, 2026-1-7 20:47"


def clock(text):
    return datetime.fromisoformat(f"2026-01-07 {text}")


def reads(*sources, at="21:01:30", route=Route.GIVEN):
    materials = [Material("文本", source, route) for source in sources]
    return [(f"{read.time:%H:%M:%S}", read.pasted) for read in run(*materials, at=at and clock(at))[0].reads]


@pytest.mark.parametrize("at", ["21:01:30", None])
@pytest.mark.parametrize(
    "page",
    [
        saved(*POSTS, footer=f"<p>{FOOTER} <span>, Processed in 0.1 second(s)</span></p>"),
        saved(*POSTS, footer="<p>GMT+9, 2026-1-7 21:47</p>"),
        copied(*POSTS) + f"返回列表\n{FOOTER} , Processed in 0.1 second(s)",
    ],
)
def test_the_footer_dates_a_page_whenever_it_is_imported(page, at):
    assert reads(page, at=at) == [("20:47:00", False)]


def test_a_page_pasted_with_its_layout_keeps_its_foot():
    cells = [("", "2#"), ("听雨", "发表于 2026-1-7 20:30:09 | 只看该作者"), ("", "票疏影")]
    assert reads([*cells, (FOOTER,)]) == [("20:47:00", False)]
    assert reads([*cells, ("12下一页",), (FOOTER,)]) == []


@pytest.mark.parametrize(("at", "read"), [("20:47:31", "20:47:31"), ("20:46:58", "20:46:58"), ("21:01:30", "20:47:00")])
def test_a_fetch_refines_a_footer_that_agrees_with_it(at, read):
    assert reads(saved(*POSTS, footer=FOOTER), at=at, route=Route.FETCHED) == [(read, False)]


def test_no_read_is_later_than_its_paste():
    assert reads(saved(*POSTS, LATE, footer="GMT+8, 2026-1-7 21:05"), at="20:55") == [("20:55:00", False)]


@pytest.mark.parametrize("source", [TABLE, copied(*POSTS), saved(*POSTS)])
def test_without_a_footer_only_the_paste_vouches(source):
    assert reads(source) == [("21:01:30", True)]
    assert reads(source, route=Route.STAND_IN) == reads(source, at=None) == []


@pytest.mark.parametrize(
    "page",
    [
        saved(*POSTS, footer=NEXT + FOOTER),
        copied(*POSTS) + f"下一页 »\n返回列表\n回复\n{FOOTER}",
        saved(*reversed(POSTS), footer=FOOTER),
        copied(LATE).replace("只看该作者", "显示全部楼层") + FOOTER,
        "听雨 发表于 2026-1-7 20:30:09\n票疏影\n页: [1] 2",
        saved((2, "听雨", "2026-1-3 20:30:09", "票疏影"), footer=FOOTER),
    ],
    ids=["next page", "next page in text", "backwards", "one author", "archiver", "another night"],
)
def test_a_page_that_is_not_the_threads_end_proves_nothing(page):
    assert reads(page) == []


def test_the_last_page_dates_the_thread():
    first = saved(POSTS[0], footer=NEXT + "GMT+8, 2026-1-7 21:01")
    assert reads(first, saved(POSTS[1], footer=FOOTER)) == [("20:47:00", False)]
    assert reads(copied(POSTS[0]), saved(POSTS[1], footer=FOOTER)) == [("20:47:00", False)]


@pytest.mark.parametrize("source", [saved(*POSTS, LATE, footer=NEXT), TABLE + f"兰若,疏影,{LATE[2]}"])
def test_a_late_post_proves_any_source_fresh(source):
    assert reads(source, route=Route.STAND_IN) == [("21:00:20", False)]


def test_each_channel_has_its_own_read():
    plan, _ = run(saved(*POSTS, footer=FOOTER), TABLE, at=clock("21:02"))
    assert plan.reads == (Read(Channel.MACHINE, clock("21:02"), True), Read(Channel.BOARD, clock("20:47"), False))


def test_a_clipboard_that_stands_in_is_known_as_such():
    with Board(POSTS) as board:
        routes = []
        for board.needs_login in (False, True):
            gathered = from_what_is_at_hand(board.address, NAMES, from_address, lambda: Copied("", copied(*POSTS)))
            routes += {material.route for material in gathered.materials}
    assert routes == [Route.FETCHED, Route.STAND_IN]


def test_ballots_that_the_last_round_lacks_are_not_called_imported():
    day = timedelta(days=1)
    third = replace(ROUND, number=3, opens=ROUND.opens + day, deadline=ROUND.deadline + day)
    missed, sheets = (4, "兰若", "2026-1-7 20:58:00", "票听雨"), run(saved(*POSTS))[1]
    with pytest.raises(UnusableError, match="已经导入过"):
        run(saved(*POSTS), sheets=sheets, round=third)
    with pytest.raises(EarlierRoundError, match="1 张第 2 轮还没有") as refusal:
        run(saved(*POSTS, missed), sheets=sheets, round=third)
    assert refusal.value.round == run(saved(missed), sheets=sheets, round=third)[0].lacking_in == 2
    assert len(run(saved(*POSTS, missed), sheets=sheets, round=replace(ROUND, closed=True))[0].new_rows) == 1


def test_a_thread_with_none_of_the_rounds_ballots_proves_nothing():
    other = saved((1, "哨子", "2026-1-7 09:00:01", "杀帖"), (2, "兰若", "2026-1-7 20:40:01", "好诗"), footer=FOOTER)
    assert run(other, sheets=run(saved(*POSTS))[1], at=clock("21:02"))[0].reads == ()


def test_a_machines_record_with_no_ballot_yet_is_a_read():
    assert reads("投票人,票一,时间") == [("21:01:30", True)]
