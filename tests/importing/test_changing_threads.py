"""Posts that are deleted, edited, shielded or written by another account, and the mends that their alarms offer."""

from datetime import datetime

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from fengyun.workbook._actions.mending import mends
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._forum.forum_post import Route
from fengyun.workbook._importing import Material, from_file
from fengyun.workbook._storage.clipboard import Copied
from fengyun.workbook._storage.file_book import FileBook
from support.acting import amend, enter, import_ballots, import_sign_ups
from support.excel import Excel
from support.forum import box, copied, fates, rows, run, saved
from support.games import OPEN_VOTE, SHEETS, MemoryBook, judged, sheets_of

NOW = datetime(2026, 1, 6, 21, 10)
ROSTER = "马甲,身份,代号\n听雨,联杀,花心动\n" + "\n".join(
    f"{name},游侠," for name in ["青竹", "白露", "寒江", "南乔", "Tom"]
)
OPENING = (1, "哨子", "2026-1-6 09:00:01", "请投票")
NEXT = '<a class="nxt" href="thread-7-2-1.html">下一页</a>'
AT = "2026-1-7 20:30:09"  # in the round that `run` imports


def post(number, author, body="票白露", floor=None, **options):
    """The post that was written as this floor, and may since have moved up."""
    return box(floor or number, author, f"2026-1-6 20:{10 + number}:07", body, pid=500 + number, **options)


def text(number, author, body="票白露", floor=None):
    return copied((floor or number, author, f"2026-1-6 20:{10 + number}:07", body))


def page(*posts, made="21:05", pager=""):
    return saved(*posts, footer=f"{pager}<p>GMT+8, 2026-1-6 {made}</p>")


def text_page(*posts):
    return copied(OPENING) + "".join(posts) + "GMT+8, 2026-1-6 21:05"


def game(*sources, **settings):
    return take(MemoryBook(sheets_of("风云76", settings, 名单=ROSTER, 进程=OPEN_VOTE)), *sources)


def take(book, *sources):
    for source in sources:
        import_ballots(book, NOW, [Copied(source, "") if source.startswith("<") else Copied("", source)])
    return book


def alarms(book):
    assessment = judged(book.read(), NOW)
    return [finding for finding in (*assessment.errors, *assessment.critical) if finding.code != "stale-import"]


def codes(book):
    return [finding.code for finding in alarms(book)]


def offers(book):
    return {mend.label: mend for finding in alarms(book) for mend in mends(judged(book.sheets, NOW), finding)}


def press(book, label):
    mend = offers(book)[label]
    if mend.mark:
        amend(book, SHEETS[mend.sheet], mend.mark, mend.cells, lambda _: True, NOW)
    else:
        enter(book, SHEETS[mend.sheet], mend.cells, lambda _: True, NOW)


def ballots(book, *headings):
    return [tuple(row.get(heading) for heading in headings or ("投票人", "票一")) for row in book.rows("投票")]


THREE = (post(2, "青竹"), post(3, "寒江"), post(4, "南乔"))
EARLY = page(OPENING, *THREE, made="20:55")
WITHOUT_THE_THIRD = {
    "floors move up": page(OPENING, THREE[0], post(4, "南乔", floor=3)),
    "floors stay": page(OPENING, THREE[0], THREE[2]),
    "page 1 alone": page(OPENING, THREE[0], post(4, "南乔", floor=3), pager=NEXT),
    "text": text_page(text(2, "青竹"), text(4, "南乔", floor=3)),
    "text with no seconds": text_page(text(2, "青竹"), text(4, "南乔", floor=3)).replace(":07 ", " "),
    "text with no times": text_page(
        *(copied((n, name, "半小时前", "票白露")) for n, name in ((2, "青竹"), (3, "南乔")))
    ),
}


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("later", WITHOUT_THE_THIRD)
def test_a_deleted_ballot_is_an_alarm_until_it_is_voided(later, released):
    book = game(EARLY)
    for number, row in enumerate(book.rows("投票") if released else [], 1):
        book.type("投票", number, 导入记录=row["导入记录"].partition("｜pid")[0])
    take(book, WITHOUT_THE_THIRD[later])
    assert [(f.code, f.place.cell) for f in alarms(book) if f.code != "missing-floors"] == [("vanished-ballot", "I4")]
    press(book, "作废")
    assert ballots(book, "投票人", "作废") == [("青竹", None), ("寒江", "是"), ("南乔", None)]
    assert "vanished-ballot" not in codes(take(book, WITHOUT_THE_THIRD[later]))


def test_an_older_page_neither_raises_nor_clears_that_alarm():
    assert codes(game(EARLY, page(OPENING, *THREE[:2], made="20:13"))) == []
    book = game(EARLY, page(OPENING, *THREE[:2]), EARLY)
    assert codes(book) == ["vanished-ballot"]
    assert codes(take(book, page(OPENING, *THREE, made="21:06"))) == []


@pytest.mark.parametrize(
    "part",
    [page(OPENING, THREE[0], pager=NEXT), page(THREE[2]), saved(OPENING, THREE[0]), page(OPENING, *THREE[:0:-1])],
    ids=["first page", "last page", "a selection", "backwards"],
)
def test_a_part_of_the_thread_says_nothing_of_the_rest(part):
    assert codes(game(EARLY, part)) == []


def test_a_vote_cast_again_on_the_floor_of_a_deleted_one_is_another_ballot():
    book = game(page(OPENING, THREE[0], made="20:55"), page(OPENING, post(5, "青竹", "票寒江", floor=2)))
    press(book, "作废")
    assert (ballots(book, "票一", "作废"), codes(book)) == ([("白露", "是"), ("寒江", None)], [])


def test_a_deletion_may_take_the_next_page_away():
    book = game(page(OPENING, post(2, "路人", "围观"), THREE[1], made="20:55", pager=NEXT))
    assert codes(take(book, page(OPENING, post(3, "寒江", floor=2), post(4, "南乔", floor=3)))) == []


def test_pages_that_a_fetch_read_twice_give_each_post_once():
    first = saved(box(2, "枕流", AT, "围观"), box(3, "听雨", AT, "票疏影"))
    again = saved(box(2, "听雨", AT, "票疏影", pid=503), box(3, "墨池", AT, "票疏影", pid=504))
    plan, sheets = run(*(Material("网页", each, Route.FETCHED) for each in (first, again)))
    assert (fates(plan), rows(sheets, "楼层")) == (["不是投票", "已导入", "已导入"], [("2",), ("3",)])


@pytest.mark.parametrize(("minute", "found"), [("20:59", []), ("21:00", ["late-edit"]), ("21:03", ["late-edit"])])
def test_an_edit_after_the_deadline_is_an_alarm_where_edits_are_allowed(minute, found):
    mark = f"本帖最后由 相忘于江湖 于 2026-1-6 {minute} 编辑"
    in_html = page(OPENING, post(2, "青竹", f'<i class="pstatus"> {mark} </i><br>票白露'))
    for sources in ([in_html], [text_page(text(2, "青竹", f"{mark}\n\n票白露"))], [page(OPENING, THREE[0]), in_html]):
        shown = [(finding.code, finding.place.cell) for finding in alarms(game(*sources, 编辑票作废="否"))]
        assert shown == [(code, "H3") for code in found]


@pytest.mark.parametrize("twin", ["聽雨", "听\u200b雨", "听 雨", "Ｔom"])
def test_an_account_that_only_looks_like_a_player_gets_no_row(twin):
    for source in (page(OPENING, post(2, twin)), text_page(text(2, twin))):
        book = game(source, source)
        assert (ballots(book), codes(book)) == ([], ["left-out"])
        press(book, "录成票：白露")
        assert (len(ballots(take(book, source))), codes(book)) == (1, [])


def test_capitals_and_a_targets_script_make_no_difference():
    book = game(page(OPENING, post(2, "tom", "票聽雨")))
    assert (ballots(book), codes(book)) == ([("Tom", "听雨")], [])


def test_a_second_uid_under_one_player_is_a_doubt():
    other = post(3, "青竹", "票寒江", uid=7)
    for book in (game(page(OPENING, THREE[0], other)), game(page(OPENING, THREE[0]), page(other))):
        assert (ballots(book), codes(book)) == ([("青竹", "白露")], ["left-out"])


def test_a_ballot_from_another_uid_than_the_sign_up_is_a_doubt():
    book = game()
    import_sign_ups(book, NOW, [Copied(page(OPENING, post(2, "青竹", "江南春早，烟柳画桥。" * 40, uid=7)), "")])
    assert (ballots(take(book, page(OPENING, THREE[0]))), codes(book)) == ([], ["left-out"])


def test_an_account_that_takes_a_new_name_is_still_its_player():
    book = game(page(OPENING, post(2, "青竹", uid=7)), page(OPENING, post(2, "竹隐", uid=7)))
    assert (ballots(book), codes(book)) == ([("青竹", "白露")], [])
    take(book, page(post(3, "竹隐", "票寒江", uid=7)))
    assert ballots(book)[1] == ("青竹", "寒江") and "doubtful-import" in codes(book)


@pytest.mark.parametrize(
    "pager",
    ['<div class="pg"><strong>1</strong><a href="2">2</a></div>', '<p class="pgbtn"><a href="2">下一页</a></p>'],
)
def test_any_link_to_the_next_page_shows_that_there_is_one(pager):
    assert codes(game(page(OPENING, THREE[0], pager=pager))) == ["missing-floors"]


COMMENT = (
    '<div class="cm"><div class="pstl"><div class="psta"><a href="?uid=9"><img></a><a href="?uid=9">寒江</a></div>'
    '<div class="psti">{}&nbsp;<span class="xg1">发表于 <span title="2026-1-6 20:30">半小时前</span>'
    "</span></div></div></div>"
)
MOBILE_COMMENT = (
    '<div class="plc" id="commentdetail_4"><ul class="authi"><li class="mtit"><a href="?uid=9">寒江</a></li>'
    '<li class="mtime">发表于 2026-1-6 20:30</li><li class="mtxt">{}</li></ul></div>'
)


@pytest.mark.parametrize(
    "source",
    [
        page(OPENING, post(2, "青竹", below=COMMENT)),
        page(OPENING, post(2, "青竹", below=MOBILE_COMMENT)),
        text_page(text(2, "青竹", "票白露\n点评\n\n 寒江\n{}  详情 回复 发表于 2026-1-6 20:30")),
        text_page(text(2, "青竹", "票白露\n点评\n寒江 {} 发表于 2026-1-6 20:30")),
    ],
    ids=["desktop", "mobile", "text", "text on one line"],
)
def test_a_vote_in_a_comment_is_a_doubt_and_talk_is_not(source):
    assert codes(game(source.format("南乔说得对"))) == []
    assert codes(game(source.format("刚才那张不算"))) == ["left-out"]
    book = game(source.format("票南乔"), source.format("票南乔"))
    assert codes(book) == ["left-out"]
    press(book, "录成票：南乔")
    assert (ballots(book, "投票人", "票一", "方式")[1:], codes(book)) == ([("寒江", "南乔", "版面")], [])


@pytest.mark.parametrize(
    "words", ["跟2楼", "2楼+1", "同二楼", "跟沙发", "和 2# 一样", "同意楼上", "跟2L", "我也跟", "俺也一样"]
)
def test_following_a_floor_is_a_doubt(words):
    assert fates(run(saved((3, "听雨", AT, words)))[0]) == ["待核对"]


@pytest.mark.parametrize("words", ["跟疏影", "跟 疏影！", "和疏影一样", "我跟疏影", "随大流", "二楼说得对，我也是"])
def test_following_a_player_is_no_vote_for_him(words):
    assert fates(run(saved((3, "听雨", AT, words)))[0]) == ["待核对"]


@pytest.mark.parametrize("words", ["听2楼的", "与2楼同", "跟2", "+10086", "+1，凑字数", "保持队形", "算我一个"])
def test_so_is_joining_in_by_other_words(words):
    assert fates(run(saved((3, "听雨", AT, words)))[0]) == ["待核对"]


@pytest.mark.parametrize("words", ["板凳", "抢到3楼", "支持楼主"])
def test_other_talk_of_floors_is_chat(words):
    assert fates(run(saved((3, "听雨", AT, words)))[0]) == ["不是投票"]


def test_a_post_that_follows_a_floor_is_offered_that_floors_names():
    book = game(page(OPENING, THREE[0], post(3, "寒江", "跟2楼")))
    assert list(offers(book)) == ["录成票：白露", "不用录"]


SHIELD = "提示: 该帖被管理员或版主屏蔽，只有管理员或有管理权限的成员可见"


@pytest.mark.parametrize(
    "shielded",
    [
        page(OPENING, post(2, "青竹", above=f'<div class="locked">{SHIELD}</div>')),
        text_page(text(2, "青竹", f"{SHIELD}\n票白露")),
    ],
    ids=["html", "text"],
)
def test_a_shielded_post_is_a_doubt_even_if_it_was_imported_before(shielded):
    assert (ballots(game(shielded)), codes(game(shielded))) == ([], ["left-out"])
    book = game(page(OPENING, THREE[0]), shielded)
    press(book, "作废他投白露的那张票")
    assert codes(book) == []


def test_a_view_of_one_author_is_a_doubt_and_its_floors_are_not_kept():
    view = page(post(3, "寒江", floor=1)).replace("</em>", "</em><a>显示全部楼层</a>")
    book = game(view)
    assert (ballots(book, "投票人", "楼层"), codes(book)) == ([("寒江", None)], ["left-out"])
    assert ballots(take(book, EARLY), "楼层") == [(3,), (2,), (4,)]
    assert codes(game(EARLY.replace("</em>", "</em><a>显示全部楼层</a>"))) == []


@pytest.mark.parametrize("moved", [0, 1, 2])
def test_a_recommended_reply_finds_its_floor(moved):
    posts = [(n, name) for n, name in enumerate(("青竹", "寒江", "南乔"), 2)]
    top = posts.pop(moved)
    in_html = page(OPENING, post(*top, label="推荐"), *(post(*each) for each in posts))
    in_text = text_page(text(*top).replace(f"{top[0]}#", "推荐"), *(text(*each) for each in posts))
    for book in (game(in_html), game(in_text)):
        assert (sorted(ballots(book, "楼层", "投票人")), codes(book)) == (sorted([top, *posts]), [])


def test_a_vote_in_a_code_box():
    code = '<div class="blockcode"><div><ol><li>票白露</ol></div><em>复制代码</em></div>'
    for book in (game(page(OPENING, post(2, "青竹", code))), game(text_page(text(2, "青竹", "票白露\n复制代码")))):
        assert (ballots(book), codes(book)) == ([("青竹", "白露")], [])


def test_joined_cells_of_a_web_table():
    table = (
        "<table><tr><th colspan=2>投票对象</th><th>投票人</th><th>时间</th></tr>"
        f"<tr><td rowspan=2>疏影</td><td>画屏</td><td>听雨</td><td rowspan=9>{AT}</td></tr>"
        "<tr><td>兰若</td><td>墨池</td></tr></table>"
    )
    plan, sheets = run(table)
    assert rows(sheets, "投票人", "票一", "票二") == [("听雨", "疏影", "画屏"), ("墨池", "疏影", "兰若")]
    assert plan.needs_look == 0


def test_a_crossed_out_row_of_an_imported_table_is_left_out(tmp_path):
    cells = [("投票人", "票一", "时间"), ("听雨", "疏影", AT), ("墨池", "疏影", AT)]
    book = openpyxl.Workbook()
    for row in cells:
        book.active.append(row)
    for cell in book.active[3]:
        cell.font = Font(strike=True)
    book.save(tmp_path / "a.xlsx")
    lines = ["<td>" + "</td><td>".join(row) + "</td></tr>" for row in cells]
    html = '<table><tr>{}<tr>{}<tr style="text-decoration: line-through">{}</table>'.format(*lines)
    by_class = "<table><style>.x {{text-decoration: line-through}}</style><tr>{}<tr>{}<tr class=x>{}</table>"
    for source in (from_file(tmp_path / "a.xlsx"), html, by_class.format(*lines)):
        plan, sheets = run(source)
        assert "〔" not in plan.doubts[0].post.raw
        assert (rows(sheets, "投票人"), [doubt.post.author for doubt in plan.doubts]) == ([("听雨",)], ["墨池"])


def test_a_crossed_out_row_of_an_input_sheet_is_an_alarm(tmp_path):
    workbook = openpyxl.Workbook()
    for name, grid in game(EARLY).sheets.items():
        sheet = workbook.create_sheet(name)
        for row, cells in grid.rows.items():
            for column, value in cells.items():
                sheet.cell(row, column, value)
    workbook["投票"]["I5"] = "是"
    for cell in (*workbook["投票"][3], *workbook["投票"][5], workbook["投票"]["K4"]):
        cell.font = Font(strike=True)
    workbook.save(path := tmp_path / "game.xlsx")
    for book in (FileBook(path), Excel(path).live()):
        assert [(finding.code, finding.place.cell) for finding in alarms(book)] == [("struck-row", "B3")]
    book = MemoryBook(FileBook(path).read())
    press(book, "作废")
    assert codes(book) == []
    workbook["投票"]["E4"] = CellRichText("白", TextBlock(InlineFont(strike=True), "露"))
    workbook.save(path)
    assert [finding.place.cell for finding in alarms(FileBook(path))] == ["B3", "E4"]


OTHER_FORUMS = {
    "Tieba": "{name}\n初级粉丝\n1\n{text}\n\n来自Android客户端{floor}楼2026-01-07 20:1{floor}\n回复\n\n",
    "phpwind": "{name}\n级别: 侠客\n只看该作者 {floor}楼  发表于: 2026-01-07 20:1{floor}\n{text}\n回复 引用 举报\n",
    "phpwind 9": "{name}\n新手\n{floor}楼#\n发布于：2026-01-07 20:1{floor}\n{text}\n回复 喜欢\n",
    "NGA": "#{floor} {name}\n2026-01-07 20:1{floor}\n{text}\n\n",
    "NGA's panel": "#{floor}\n{name}\n级别: 学徒\n注册: 19-01-01\n2026-01-07 20:1{floor}\n{text}\n\n",
    "phpBB": "帖子 由 {name} » 2026年 1月 7日 20:1{floor}\n\n{text}\n页首\n",
    "Flarum": "{name}\n{floor} 分钟前\n{text}\n\n回复\n点赞\n",
    "Flarum on one line": "{name} 2026年1月7日 20:1{floor}\n{text}\n\n回复\n",
    "no times": "{name}\n2 hours ago\n{text}\nReply\n",
    "a title beside the name": "{name} Lv3 2026-01-07 20:1{floor}\n{text}\n",
    "a web page": "<div><a>{name}</a><p>{text}</p><span>{floor}楼</span><span>2026-01-07 20:1{floor}</span></div>",
}


@pytest.mark.parametrize("forum", OTHER_FORUMS)
def test_another_kind_of_forum_is_refused_with_what_to_do_instead(forum):
    posts = enumerate([("哨子", "第二轮投票楼"), ("听雨", "票疏影"), ("墨池", "票画屏")])
    with pytest.raises(UnusableError, match="整理成一张表"):
        run("".join(OTHER_FORUMS[forum].format(floor=n, name=name, text=words) for n, (name, words) in posts))


def test_a_missing_next_page_is_asked_for_and_cannot_be_waived_by_a_click():
    book = game(page(OPENING, THREE[0], pager=NEXT))
    assert ("下一页" in alarms(book)[0].remedy, offers(book)) == (True, {})
    assert list(offers(take(book, page(THREE[2])))) == ["不用录"]
    assert codes(take(book, page(THREE[1], pager=NEXT))) == []


def test_a_withdrawal_offers_to_void_the_ballot_before_it():
    thread = page(OPENING, THREE[0], post(3, "青竹", "撤票"), post(4, "青竹", "票寒江"))
    book = game(thread)
    press(book, "作废他投白露的那张票")
    assert (ballots(take(book, thread), "票一", "作废"), codes(book)) == ([("白露", "是"), ("寒江", None)], [])


def test_mending_a_name_clears_its_doubt_and_no_other():
    book = game(page(OPENING, post(2, "青竹", "票白路"), post(3, "寒姜", "票白露"), post(4, "南乔", "改票白路")))
    book.type("投票", 3, 票一="白露")
    book.type("投票", 2, 投票人="寒江")
    press(book, "改成「白露」")
    assert [(finding.code, finding.place.cell) for finding in alarms(book)] == [("doubtful-import", "J5")]
    assert ballots(book, "备注")[0] == (None,)


@pytest.mark.parametrize(("voter", "words"), [("路人", "票白露"), ("青竹", "票白露 寒江"), ("青竹", "票1.白路")])
def test_a_doubted_name_is_an_alarm_until_it_is_mended(voter, words):
    book = MemoryBook(sheets_of("风云76", 名单=f"{ROSTER}\n白露寒江,游侠,", 进程=OPEN_VOTE))
    assert [finding.place.sheet for finding in alarms(take(book, page(OPENING, post(2, voter, words))))] == ["投票"]
