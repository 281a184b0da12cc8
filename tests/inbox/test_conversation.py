from datetime import timedelta, timezone

from fengyun.workbook._forum.conversation import Message, read_conversation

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


def test_the_list_of_conversations_holds_no_messages():
    html = page(box(1, "青竹", "2026-1-6 19:30", "托票 白露").replace('"ptm"', '"ptm pm_c"'))
    assert read_conversation(html) == []
