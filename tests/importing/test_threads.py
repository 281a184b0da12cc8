"""A thread in each of its forms, with the clutter of real pages."""

import re
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest
from opencc import OpenCC

from fengyun.engine._model.names import NameBook
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._importing import from_file
from support.forum import COMPARED, copied, expected, fates, rows, run, sample_text, saved

AT = "2026-1-7 20:30:09"
TOP = (
    "设为首页收藏本站\n哨子 |我的 |设置 |消息\n论坛›风云›第二轮投票楼\n12下一页\n"
    "返回列表 发新帖回复\n查看: 91|回复: 17\n第二轮 [复制链接]\n"
)
BOTTOM = "12下一页\n返回列表 发新帖\n高级模式\n发表回复 回帖后跳转到最后一页\nPowered by Discuz! X3.4\n"


def votes(source, **options):
    return rows(run(source, **options)[1], "楼层", "投票人", "票一", "票二")


def in_two_pages(text):
    return TOP + text.replace("回复举报\n烟波钓叟\n", f"回复举报\n{BOTTOM}{TOP}烟波钓叟\n") + BOTTOM


CHANGES = {
    "page chrome": in_two_pages,
    "traditional": OpenCC("s2t").convert,
    "logged in": lambda text: text.replace("回复举报", "回复 支持 反对\n使用道具 举报\n"),
    "no buttons": lambda text: text.replace("回复举报\n", ""),
    "no blank profile lines": lambda text: re.sub(r"\n\n+(?=[\dR主帖积])", "\n", text),
    "no profile": lambda text: re.sub(r"(?s)\n\n12\n.*?发消息", "", text),
    "plug-in": lambda text: text.replace(
        "\n\n12\n", "\nTA的每日心情\n开心\n昨天 09:12\n签到天数: 3 天\n[LV.2]偶尔看看I\n12\n"
    ),
    "楼": lambda text: text.replace("#\n", "楼\n"),
    "phone": lambda text: text.replace(" | 只看该作者", " 来自手机 | 只看该作者 |只看大图"),
    "noise": lambda text: text.replace("\n回复举报", '" k+ q: T0 w\xa0 ?8 `\n7 a% ^2 B; c( x\n回复举报'),
    "comments": lambda text: text.replace("\n回复举报", "\n点评\n墨池\n画屏写得好  发表于 2026-1-7 20:59\n回复举报"),
    "wide spaces": lambda text: text.replace(" ", "\xa0"),
    "trailing spaces": lambda text: text.replace("\n", " \t\r\n"),
    "twice": lambda text: text + text,
}


@pytest.mark.parametrize("change", CHANGES)
def test_copied_text(change):
    plan, sheets = run(CHANGES[change](sample_text("copied.txt")))
    assert rows(sheets, *COMPARED) == expected()
    assert plan.needs_look == 0


def test_a_quote_with_no_end_is_not_a_vote_but_needs_a_look():
    plan, sheets = run(copied((5, "听雨", AT, "墨池 发表于 2026-1-7 20:10\n票 画屏\n票 疏影")))
    assert (rows(sheets), fates(plan)) == ([], ["待核对"])


def test_a_blank_line_inside_a_quote_does_not_end_it():
    quote = "墨池 发表于 2026-1-7 20:10\n想好了\n\n票 画屏\n\n再看看"
    assert votes(copied((4, "墨池", AT, "想好了\n\n票 画屏"), (5, "听雨", AT, quote))) == [("4", "墨池", "画屏", "")]


def test_a_pinned_reply_keeps_its_floor():
    text = copied(("来自 9", "听雨", AT, "票疏影"), (2, "墨池", AT, "票画屏"))
    assert [floor for floor, *_ in votes(text)] == ["2", "9"]


def test_the_starter_counting_votes_is_not_voting():
    text = copied((12, "哨子", AT, "目前：疏影 3票，墨池 2票")).replace(" 发表于", " 楼主| 发表于")
    assert fates(run(text)[0]) == ["不是投票"]


def test_numeric_names():
    names = NameBook(["9527", "007"])
    assert votes(copied((2, "9527", AT, "票007"), (3, "007", AT, "9527")), names=names) == [
        ("2", "9527", "007", ""),
        ("3", "007", "9527", ""),
    ]


def test_an_outsider_who_votes_is_imported_for_the_check_to_stop():
    plan, sheets = run(copied((2, "落梅凤", AT, "票疏影"), (3, "路人", AT, "好热闹")))
    assert fates(plan) == ["待核对", "不是投票"]
    assert "是不是「落梅风」" in plan.lines[0].why
    assert rows(sheets, "投票人") == [("落梅凤",)]


def test_surplus_names_get_columns():
    plan, sheets = run(copied((2, "听雨", AT, "票疏影 墨池 画屏 兰若")))
    assert rows(sheets, "票二", "票三", "票四") == [("墨池", "画屏", "兰若")]
    assert plan.needs_look == 1


def test_what_is_not_the_body_of_a_saved_post():
    body = (
        '<div class="quote"><blockquote><i class="pstatus">本帖最后由 墨池 于 2026-1-7 20:10 编辑</i>'
        "票画屏</blockquote></div>"
        '票<b>疏</b>影<span style="display: none">票兰若</span><!-- 醉翁 --><script>"枕流"</script>'
        '<div class="pstl">票拾翠 发表于 2026-1-7 20:50</div>'
    )
    plan, sheets = run(saved((2, "听雨", AT, body)))
    assert (rows(sheets, "票一", "票二", "已编辑"), plan.needs_look) == ([("疏影", "", "")], 0)


def test_struck_out_names_are_left_out_and_remarked():
    plan, sheets = run(saved((2, "听雨", AT, "票<strike>墨池</strike> 疏影")))
    assert (rows(sheets, "票一", "票二"), plan.needs_look) == ([("疏影", "")], 1)


@pytest.mark.parametrize(
    ("tag", "hidden"),
    [
        ('font color="#ffffff"', True),
        ('font color="White"', True),
        ('font color="#FEFEF8"', True),
        ('span style="color: rgb(255, 255, 255)"', True),
        ('span style="color:transparent"', True),
        ('font style="font-size:0px"', True),
        ('span style="opacity: 0"', True),
        ('div style="display:none"', True),
        ('font color="red" style="background-color:Red"', True),
        ('font color="#fff" style="background-color:Black"', False),
        ('font color="#ff0000" style="font-size:14px; opacity:0.9"', False),
        ('font style="background-color:white"', False),
    ],
)
def test_text_that_cannot_be_seen_is_left_out_and_remarked(tag, hidden):
    plan, sheets = run(saved((2, "听雨", AT, f"票疏影 <{tag}>墨池</{tag.split()[0]}>")))
    assert (rows(sheets, "票二"), plan.needs_look) == ([("" if hidden else "墨池",)], hidden)


def test_white_padding_is_nothing_but_a_white_name_on_the_printable_page_is():
    assert fates(run(saved((2, "听雨", AT, '票疏影<font color="white">凑够十个字</font>')))[0]) == ["已导入"]
    plan, sheets = run(PRINTABLE.replace("票疏影", '票疏影<font color="white">兰若</font>'))
    assert (rows(sheets, "票一", "票二"), plan.needs_look) == ([("疏影", "")], 1)


@pytest.mark.parametrize(
    ("body", "as_copied", "as_saved"),
    [
        ("票疏影|墨池", "待核对", "已导入"),
        ("疏影||——墨池|海内存知己", "待核对", "待核对"),
        ("票疏影|听雨", "待核对", "待核对"),
        ("票疏影|票墨池", "已导入", "已导入"),
        ("票：|疏影|墨池", "已导入", "已导入"),
    ],
)
def test_a_name_on_a_line_of_its_own_may_be_a_signature(body, as_copied, as_saved):
    assert fates(run(copied((2, "听雨", AT, body.replace("|", "\n"))))[0]) == [as_copied]
    assert fates(run(saved((2, "听雨", AT, body.replace("|", "<br>"))))[0]) == [as_saved]


def test_unclosed_tags_do_not_mix_the_posts():
    page = re.sub("</(table|td|tr)>", "", sample_text("page2-gbk.html"))
    assert [row[:4] for row in votes(page)] == expected("楼层", "投票人", "票一", "票二")[8:]


@pytest.mark.parametrize("form", ["big5", "wrong charset", "mht"])
def test_saved_files(tmp_path, form):
    page = sample_text("page2-gbk.html")
    archive = MIMEMultipart("related")
    archive.attach(MIMEText(page, "html", "gb18030"))
    data = {
        "big5": lambda: OpenCC("s2tw").convert(page).encode("big5"),
        "wrong charset": page.encode,
        "mht": archive.as_bytes,
    }
    (tmp_path / "page").write_bytes(data[form]())
    assert rows(run(from_file(tmp_path / "page"))[1], *COMPARED) == expected()[8:]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_file_that_is_cut_inside_a_character_is_refused_with_the_cause(tmp_path, encoding):
    (tmp_path / "page").write_bytes((sample_text("page2-gbk.html") + "末").encode(encoding)[:-1])
    with pytest.raises(UnusableError, match="没有存完整"):
        from_file(tmp_path / "page")


MOBILE = """<html><div class="plc cl" id="pid8"><ul class="authi">{}</ul>
<div class="message"><div class="grey quote"><blockquote>票画屏</blockquote></div>票疏影</div></div></html>"""
PRINTABLE = """<html><h1>论坛</h1><b>标题: </b>第二轮 <b>[打印本页]</b><br>
<hr><b>作者: </b>墨池&nbsp; &nbsp; <b>时间: </b>2026-1-7 20:00<br><b>标题: </b>第二轮<br>例：票画屏
<hr><b>作者: </b>听雨&nbsp; &nbsp; <b>时间: </b>2026-1-7 20:30<br>
<div class="quote"><blockquote>票画屏</blockquote></div>票疏影<font class="jammer">3 k+ q</font>
<hr><table><tr><td>欢迎光临 墨池论坛</td><td>Powered by Discuz! X3.4</td></tr></table></html>"""


@pytest.mark.parametrize(
    ("source", "floor"),
    [
        (
            MOBILE.format('<li><em>5<sup>#</sup></em><b><a href="?uid=1">听雨</a></b><li class="rela">2026-1-7 20:30'),
            "5",
        ),
        (
            MOBILE.format(
                '<li class="mtit"><span class="y">沙发</span><span class="z"><a href="?uid=1">听雨</a></span></li>'
                '<li class="mtime"><em class="y">12</em>2026-1-7 20:30</li>'
            ),
            "2",
        ),
        ("第二轮\n楼主 墨池\n2026-1-7 20:00\n例：票画屏\n5#\n听雨\n2026-1-7 20:30\n票疏影\n", "5"),
        (PRINTABLE, ""),
        ("标题: 第二轮\n作者: 墨池    时间: 2026-1-7 20:00\n票画屏\n作者：听雨    时间：2026-1-7 20:30\n票疏影", ""),
    ],
)
def test_mobile_and_printable_pages_keep_their_times_without_seconds(source, floor):
    plan, sheets = run(source)
    assert rows(sheets, "楼层", "时间", "投票人", "票一", "票二") == [(floor, "2026-01-07 20:30", "听雨", "疏影", "")]
    assert plan.needs_look == 0


def test_a_printable_page_that_may_have_stopped_short_is_announced():
    assert "只显示前 100 帖" in run("作者: 听雨    时间: 2026-1-7 20:30\n顶\n" * 100)[0].summary


def test_a_page_with_no_thread_says_so():
    with pytest.raises(UnusableError, match="不像是论坛的帖子"):
        run("<html><p>抱歉，您尚未登录</p></html>")
