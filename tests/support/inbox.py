"""A game of ten in its first two rounds, and its messages. Round 1 closes on 1月6日 at 21:00."""

from datetime import datetime

from fengyun.workbook._forum.conversation import Message
from fengyun.workbook._importing.messages.proposing import edits_for, propose
from fengyun.workbook._sheets.grid import edited
from support.games import judged, sheets_of

ROSTER = """马甲,身份,代号,别名
青竹,游侠,,
白露,游侠,,露露
寒江,游侠,,江哥
听雨,游侠,,
南乔,游侠,,
不归人,游侠,,
望江,游侠,,江哥
疏影,游侠,,
暗香,联杀,南乡子,
松风,联杀,采桑子,"""
NAMES = [line.split(",")[0] for line in ROSTER.split("\n")[1:]]
# 杜甫, 李商隐 and 李清照
POEM = (
    "风急天高猿啸哀，渚清沙白鸟飞回。\n无边落木萧萧下，不尽长江滚滚来。\n"
    "万里悲秋常作客，百年多病独登台。\n艰难苦恨繁霜鬓，潦倒新停浊酒杯。"
)
OTHER = "相见时难别亦难，东风无力百花残。春蚕到死丝方尽，蜡炬成灰泪始干。"
SONG = "昨夜雨疏风骤，浓睡不消残酒。试问卷帘人，却道海棠依旧。知否，知否？应是绿肥红瘦。"
STORY = "\n".join(
    ["那年冬天雪下得很大，他提着一盏灯走过长街，街角的酒旗已经冻住了。掌柜没有抬头，只把账本翻过一页。"] * 14
)


def game(rules="诗词32", *, closed=True, votes=1, posted="2026-1-6 21:01", roster=ROSTER, **tables):
    """With `closed`, 疏影 went out in round 1."""
    rounds = [
        {"轮次": n, "截止时间": datetime(2026, 1, 5 + n, 21), "每人票数": votes, "票出人数": 1, "联杀帖": int(n > 1)}
        for n in (1, 2, 3)
    ]
    if closed:
        rounds[0] |= {"已结算": "是", "结果帖时间": posted}
        names = [line.split(",")[0] for line in roster.split("\n")[1:]]
        tables["投票"] = [{"轮次": 1, "投票人": name, "票一": "疏影"} for name in names] + tables.get("投票", [])
    return assessed(sheets_of(rules, 名单=roster, 进程=rounds, **tables))


def assessed(sheets):
    return judged(sheets, datetime(2026, 1, 7, 20, 50))


def messages(*said):
    """Each is (sender, day and minute, text), such as ("青竹", "6 19:30", "托票 白露")."""
    numbered = enumerate(said, 31)
    return [Message(n, who, None, f"2026-1-{when}", text, who == "您") for n, (who, when, text) in numbered]


def taken(assessment, *said):
    """The game once every proposed row is written."""
    edits = edits_for(propose(messages(*said), assessment), assessment.sheets)
    return assessed(edited(assessment.sheets, edits))
