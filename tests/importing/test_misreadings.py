"""Shapes that real boards show: each post is read rightly, or doubted."""

import pytest

from fengyun.engine._model.names import NameBook
from fengyun.workbook._errors import UnusableError
from support.forum import LOGIN_WALL, copied, rows, run, saved

AT, LATER = "2026-1-7 20:30:09", "2026-1-7 20:40:09"
NAMES = NameBook(["听雨", "疏影", "墨池", "画屏", "Old Pine"])
HEAD = "墨池 发表于 2026-1-7 20:10\n"
SOURCE = (4, "墨池", "2026-1-7 20:10:05", "想了一天\n\n票画屏\n就这样")


def read(source):
    """The ballots as floor, voter and names, and whether anything is in doubt."""
    plan, sheets = run(source, names=NAMES)
    return [" ".join(row).strip() for row in rows(sheets, "楼层", "投票人", "票一", "票二")], bool(plan.needs_look)


@pytest.mark.parametrize(
    ("body", "with_source", "without_source"),
    [
        (f"{HEAD}想了一天\n\n票画屏\n\n票疏影", "疏影", None),
        (f"{HEAD}想了一天\n\n票画 ...\n\n说得有理", "", ""),
        (f"{HEAD}想了一天\n\n票画屏 ...\n\n说得有理", "", None),
        (f"{HEAD}想了一天\n\n票画屏\n\n票画屏", "画屏", None),
        (f"{HEAD}想了 ...\n\n票疏影\n\n晚安", "疏影", "疏影"),
        (f"{HEAD}想了一天\n\n票画屏", None, "画屏"),
        ("原帖由 墨池 于 2026-1-7 20:10 发表\n票画屏\n\n票疏影", "疏影", "疏影"),
        (f"{HEAD}票画屏\n\n不对\n{HEAD}就这样\n\n票疏影", "疏影", "疏影"),
    ],
)
def test_a_quote_in_text_ends_where_its_source_shows_or_is_doubted(body, with_source, without_source):
    for above, name in (([SOURCE], with_source), ([], without_source)):
        ballots, doubted = read(copied(*above, (5, "听雨", AT, body)))
        if name != "" or above:  # a name cut in half may be doubted
            assert doubted == (name is None)
        assert ballots[len(above) :] == ([f"5 听雨 {name}"] if name else [])


@pytest.mark.parametrize(
    ("body", "doubted"),
    [
        ("票画屏\n\n看不懂这一手", True),
        ("票画屏\n\n理由是他不说话", False),
        ("票画屏\n\n凑字数", False),
        ("票画屏\n\n海内存知己，天涯若比邻", False),
        ("看不懂\n\n票画屏", False),
    ],
)
def test_a_ballot_with_talk_below_it_may_be_a_quote_with_no_head(body, doubted):
    assert read(copied((15, "听雨", AT, body))) == (["15 听雨 画屏"], doubted)
    assert read(copied((1, "哨子", AT, "请投票"), (2, "听雨", AT, body))) == (["2 听雨 画屏"], False)


def labelled(form, *labels):
    posts = [(f"<{n}>", voter, AT, "票画屏") for n, voter in enumerate(["听雨", "疏影", "墨池", "画屏"][: len(labels)])]
    text = form(*posts)
    for n, label in enumerate(labels):
        text = text.replace(f"<{n}>#", label)
    return text


@pytest.mark.parametrize("form", [copied, saved])
@pytest.mark.parametrize(
    ("labels", "floors"),
    [
        (("顶 来自 8#", "沙发#", "板凳#"), {8, 2, 3}),
        (("置顶回复 来自 50楼", "地板", "地下室", "6楼"), {50, 4, 5, 6}),
        (("沙发", "藤椅", "板凳", "报纸"), {2, 3, 4, 5}),
        (("来自 5#", "地板", "龙椅", "7#"), {5, 4, 6, 7}),
        (("下水道", "7#"), {6, 7}),
    ],
)
def test_pinned_replies_and_a_boards_own_floor_names(form, labels, floors):
    ballots, doubted = read(labelled(form, *labels))
    assert ({int(ballot.split()[0]) for ballot in ballots}, doubted) == (floors, False)


def printable(body):
    return f"<html><hr><b>作者: </b>听雨&nbsp; <b>时间: </b><span title='{AT}'>半小时前</span><br>{body}</html>"


def archiver(body):
    posts = (("哨子", "2026-1-7 09:00:00", "请投票"), ("听雨", f"<span title='{AT}'>半小时前</span>", body))
    text = "".join(f'<p class="author"><strong>{who}</strong> 发表于 {when}</p>{words}' for who, when, words in posts)
    return f"<html><div>{text}</div>Powered by Discuz! Archiver</html>"


PAGES = [printable, archiver, lambda body: saved(("", "听雨", AT, body))]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize(
    ("body", "ballots", "doubted"),
    [
        ("票画屏", ["听雨 画屏"], False),
        ("<strike>票画屏</strike>", [], True),
        ('<span style="text-decoration: underline line-through"><b>票画屏</b></span>', [], True),
        ('票<del><s>画屏</s></del><i style="text-decoration-line:line-through">墨池</i>疏影', ["听雨 疏影"], True),
        ("墨池 发表于 2026-1-7 20:10<br>票画屏<br><br>说得有理", [], False),
        ('<div class="locked">游客，如果您要查看本帖隐藏内容请<a>回复</a></div>', [], True),
        ("票画屏<br>[发帖际遇]: 听雨 在路边捡到 3 枚铜钱。", ["听雨 画屏"], False),
        ("回复 5# 墨池<br>票画屏", ["听雨 画屏"], False),
        ("如图", [], True),
        ("**** Hidden Message *****", [], True),
    ],
)
def test_every_kind_of_page_is_a_thread_whose_markup_counts(page, body, ballots, doubted):
    assert read(page(body)) == (ballots, doubted)
    assert set(rows(run(page(body))[1], "方式", "时间")) <= {("版面", "2026-01-07 20:30:09")}


def test_a_struck_line_of_a_machines_table_is_doubted():
    table = "<tr><td>投票人</td><td>票一</td><td>时间</td></tr><tr {}><td>听雨</td><td>画屏</td><td>20:30:09</td></tr>"
    assert read(f"<table>{table.format('')}</table>") == (["听雨 画屏"], False)
    assert read(f"<table>{table.format('style=text-decoration:line-through')}</table>") == ([], True)


@pytest.mark.parametrize(
    "text",
    [
        f"5#Old Pine\n{AT}\n票画屏\n\n6#听雨\n{LATER}\n票疏影",
        f"#5 Old Pine {AT}\n票画屏\n#6 听雨 {LATER}\n票疏影",
        f"5# Old Pine 发短消息 只看该作者\n{AT}\n票画屏\n回复\n6# 听雨 只看该作者\n{LATER}\n票疏影\n回复",
        f"<wml><p>第二轮<br/>哨子({AT})</p><p>#5 票画屏</p>回复|发帖 <a>Old Pine</a> <small>({AT})</small>"
        f"<p>#6 票疏影</p><a>听雨</a> <small>({LATER})</small><br/>上一主题</wml>",
        f"5楼\nOld Pine 发表于：{AT}\n票画屏\n回复使用道具 举报\n\n6楼\n听雨 发表于：{LATER}\n票疏影\n回复",
        copied((5, "Old Pine", AT, "票画屏\n评分\n参与人数 1\n墨池\t+ 3\t好"), (6, "听雨", LATER, "票疏影")).replace(
            "回复举报", "点评回复 支持 +鲜花 使用道具 评分 举报"
        ),
    ],
)
def test_other_layouts_of_copied_text(text):
    assert read(text) == (["5 Old Pine 画屏", "6 听雨 疏影"], False)
    assert set(rows(run(text, names=NAMES)[1], "方式")) == {("版面",)}


@pytest.mark.parametrize(("subject", "ballots"), [("票画屏", ["5 听雨 画屏"]), ("RE: 疏影的投票楼", [])])
def test_a_vote_in_the_replys_title(subject, ballots):
    page = saved((5, "听雨", AT, "如题如题")).replace(
        "<table><tr>", f'<div class="pcb"><h2>{subject}</h2></div><table><tr>'
    )
    assert read(page) == (ballots, not ballots)


@pytest.mark.parametrize(
    ("zone", "time"), [("+7", "21:30:09"), ("+8", "20:30:09"), ("+9.5", "19:00:09"), ("", "04:30:09")]
)
def test_times_are_moved_from_the_zone_in_the_footer(zone, time):
    post, footer = (5, "听雨", AT, "票画屏\nGMT+1, 2026-1-7 20:40"), f"GMT{zone}, 2026-1-7 20:40"
    for source in (saved(post, footer=f"<p>{footer}</p>"), copied(post) + footer):
        plan, sheets = run(source)
        assert rows(sheets, "时间")[0][0].endswith(time)
        assert ("时区" in plan.summary) == (zone != "+8")


@pytest.mark.parametrize("words", ["撤票", "上面那张不算", "撤回撤回，我再想想", "刚才手滑了", "楼上作废", "当我没说"])
def test_a_withdrawal_is_doubted(words):
    assert read(saved((5, "听雨", AT, "票画屏"), (6, "听雨", LATER, words))) == (["5 听雨 画屏"], True)


@pytest.mark.parametrize(("words", "when"), [("今天不算冷", LATER), ("画屏果然是好人", "2026-1-7 21:00:00")])
def test_chat_that_cannot_change_the_count_is_not(words, when):
    assert read(saved((6, "听雨", when, words))) == ([], False)


def test_a_saved_login_wall_is_named():
    with pytest.raises(UnusableError, match="尚未登录"):
        run(LOGIN_WALL)


def test_a_vote_in_a_title_on_the_printable_page():
    text = f"作者: 哨子 时间: {AT}\n标题: 疏影的楼\n请投票\n作者: 听雨 时间: {AT}\n标题: 票画屏\n如题"
    assert read(text) == (["听雨 画屏"], False)


@pytest.mark.parametrize(("pager", "warns"), [("页: [1]", False), ("页: [1] 2", True), ("页: 1 [2]", True)])
def test_an_archiver_page_cannot_show_that_no_page_is_missing(pager, warns):
    plan, sheets = run(f"地板砖 发表于 {AT}\n看看\n听雨 发表于 {AT}\n票画屏\n{pager}\nPowered by Discuz! Archiver")
    assert (rows(sheets, "投票人"), bool(plan.doubts)) == ([("听雨",)], warns)


def test_a_machines_numbered_lines_are_no_mobile_page():
    plan, sheets = run(f"1楼 听雨 画屏 {AT}\n2楼 墨池 画屏 {AT}\n3楼 疏影 画屏 {LATER}\n共 3 票")
    assert (rows(sheets, "方式"), plan.needs_look) == ([("投票机",)] * 3, 0)


def test_a_bystanders_talk_and_a_smiley_are_chat():
    assert read(saved((5, "路人", AT, "我看画屏是好人"), (6, "听雨", AT, '<img smilieid="2">'))) == ([], False)


@pytest.mark.parametrize(("editor", "edited"), [("听雨", "是"), ("墨池", "")])
def test_an_edit_mark_counts_unless_it_is_the_quoted_authors(editor, edited):
    body = f"{HEAD}本帖最后由 {editor} 于 2026-1-7 20:12 编辑\n想了一天\n\n票画屏"
    assert rows(run(copied((5, "听雨", AT, body)))[1], "已编辑") == [(edited,)]


@pytest.mark.parametrize(
    ("body", "doubted"),
    [
        ("“票画屏”这话谁说的", True),
        ("「我票画屏」，呵呵", True),
        ("&gt; 票画屏<br>为什么", True),
        ("引用：票画屏<br>看不懂", True),
        ("票画屏<br>这是楼上说的，我不跟", True),
        ("票画屏个屁", True),
        ("票“画屏”", False),
    ],
)
def test_a_quote_typed_by_hand_is_doubted(body, doubted):
    assert read(saved((2, "听雨", AT, body)))[1] == doubted


@pytest.mark.parametrize(("time", "body", "said"), [(LATER, "票画屏", "同一楼"), (AT, "先看看", "第 3 行")])
def test_a_floor_that_reads_otherwise_the_second_time_is_doubted(time, body, said):
    _, sheets = run(saved((2, "听雨", AT, "票画屏")), names=NAMES)
    plan, _ = run(saved((2, "听雨", time, body)), names=NAMES, sheets=sheets)
    assert plan.needs_look and said in plan.lines[0].why
