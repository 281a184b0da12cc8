from datetime import timedelta, timezone

import pytest

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._forum.conversation import Message, is_conversation, read_conversation

BEIJING = timezone(timedelta(hours=8))


def box(number, author, when, text):
    link = f'<a href="home.php?mod=space&amp;uid=7" target="_blank" class="xw1">{author}</a>'
    sender = '<span class="xi2 xw1">您</span>' if author == "您" else link
    return f"""<dl id="pmlist_{number}" class="bbda cl">
    <dd class="y mtm pm_o"><a href="javascript:;" class="o">菜单</a>
    <div class="p_pop" style="display: none;"><ul><li><a href="javascript:;">删除</a></li></ul></div></dd>
    <dd class="m avt"><a href="home.php?mod=space&uid=7"><img src="avatar.php"></a></dd>
    <dd class="ptm">
    {sender} &nbsp; <br />
    {text}<br />
    <span class="xg1"><span title="{when}">8&nbsp;分钟前</span></span>
    </dd></dl>"""


def page(*boxes, footer="GMT+8, 2026-1-6 20:58"):
    return f'<html><body><div id="pm_ul">{"".join(boxes)}</div><div id="ft">{footer}</div></body></html>'


def test_messages_come_oldest_first_with_their_senders():
    html = page(box(32, "青竹", "2026-1-6 19:30", "哨子好<br />\n托票 白露"), box(31, "您", "2026-1-6 19:00", "在"))
    assert read_conversation(html) == [
        Message(31, "您", None, "2026-1-6 19:00", "在", True),
        Message(32, "青竹", 7, "2026-1-6 19:30", "哨子好\n托票 白露", False),
    ]


def test_a_quote_is_not_the_senders_words():
    text = '<div class="quote"><blockquote>托票 南乔</blockquote></div>收到'
    (message,) = read_conversation(page(box(1, "青竹", "2026-1-6 19:30", text)))
    assert (message.text, message.quoted) == ("收到", "托票 南乔")


def test_times_follow_the_pages_footer_and_not_one_that_a_player_typed():
    html = page(box(1, "青竹", "2026-1-6 11:30", "GMT+3, 2026-1-6"), footer="GMT, 2026-1-6 12:00")
    assert read_conversation(html, BEIJING)[0].when == "2026-01-06 19:30"


def test_pictures_and_hidden_words_are_marked_and_smilies_are_not():
    text = '托票<font color="white">南乔</font><img src="static/image/smiley/default/smile.gif"><img src="a.jpg">'
    (message,) = read_conversation(page(box(1, "青竹", "2026-1-6 19:30", text)))
    assert message.text == "托票〔白色或看不见的字：南乔〕（图片）"


def test_an_unclosed_tag_does_not_swallow_the_next_message():
    html = page(box(1, "青竹", "2026-1-6 19:30", "<strong>甲"), box(2, "青竹", "2026-1-6 19:31", "乙"))
    assert [(each.text, each.when[-2:]) for each in read_conversation(html)] == [("甲", "30"), ("乙", "31")]


@pytest.mark.parametrize(
    ("copy", "cause"),
    [
        (page(box(1, "青竹", "2026-1-6 19:30", "托票 白露").replace('"ptm"', '"ptm pm_c"')), "列表"),
        ('<div class="friend_msg cl"><div class="dialog_c">托票 白露</div></div>', "手机版"),
        ("菜单\n共有 1 条与 青竹 的交谈记录  [导出]\n青竹  \n托票 白露\n8 分钟前", "纯文字"),
    ],
)
def test_a_form_that_would_need_a_guess_is_refused_with_its_cause(copy, cause):
    assert is_conversation(copy)
    with pytest.raises(UnusableError, match=cause):
        read_conversation(copy)


def test_a_thread_is_no_conversation_though_a_post_quotes_one():
    assert is_conversation(page(box(1, "青竹", "2026-1-6 19:30", "在")))
    assert not is_conversation("发表于 2026-1-6 20:10 | 只看该作者\n共有 1 条与 青竹 的交谈记录")
    assert not is_conversation('<td class="t_f">&lt;dl id="pmlist_1"&gt;</td>')
