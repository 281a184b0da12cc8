"""Model-labelled messages. Each has the cells that it means, or None where any row would be a guess."""

from functools import cache
from random import Random

import pytest

from fengyun.workbook._importing.messages.proposing import propose
from support.inbox import OTHER, POEM, SONG, STORY, game, messages, taken

IOU = [{"轮次": 2, "出帖人": "采桑子", "目标": "寒江", "白条": "是"}]
COMPLAINED = [{"轮次": 2, "出帖人": "松风", "目标": "寒江", "正文": OTHER, "举报时间": "2026-1-7 08:10:05"}]
SCENES = {
    "proxy": ("青竹", "7 19:30", lambda: game()),
    "two votes": ("青竹", "7 19:30", lambda: game(votes=2)),
    "verse": ("松风", "6 21:06", lambda: game()),
    "prose": ("松风", "6 19:40", lambda: game("风云76", closed=False)),
    "iou": ("松风", "7 10:30", lambda: game(杀帖=IOU)),
    "complaint": ("松风", "7 10:30", lambda: game(杀帖=COMPLAINED)),
}
BAI, BOTH, HAN = {"票一": "白露"}, {"票一": "白露", "票二": "南乔"}, {"目标": "寒江"}
TITLED, TALE = f"登高\n{POEM}\n采桑子", f"雪夜\n{STORY}\n采桑子"

WRITTEN_WITH_THE_CODE = [
    ("proxy", "托票 白露", BAI),
    ("proxy", "哨子好，今晚有事，托票 白露", BAI),
    ("proxy", "托票：白露。谢谢哨子！", BAI),
    ("proxy", "今晚加班托票白露", BAI),
    ("proxy", "哨子，我要托票，票白露", BAI),
    ("proxy", "麻烦帮我投白露，晚上上不了网", BAI),
    ("proxy", "托票 露露", BAI),
    ("proxy", "託票 白露，謝謝", BAI),
    ("proxy", "第二轮托票：票白露\n辛苦了", BAI),
    ("proxy", "我是青竹，托票白露", BAI),
    ("proxy", "托票不归人", {"票一": "不归人"}),
    ("proxy", "可能赶不回来，先托票【白露】", BAI),
    ("proxy", "托票，白露和南乔谁高票谁", None),
    ("proxy", "帮寒江托票，他票白露", None),
    ("proxy", "如果我八点半没来，托票白露", None),
    ("proxy", "回不来的话托票白露", None),
    ("proxy", "托票给白露", None),
    ("proxy", "可以托票白露吗？", None),
    ("proxy", "托票跟剑", None),
    ("proxy", "托票 白路", None),
    ("proxy", "托票 江哥", None),
    ("proxy", "我票了白露", None),
    ("proxy", "票白露", None),
    ("proxy", "不托票白露了", None),
    ("proxy", "托票白露 南乔", None),
    ("proxy", "下轮托票白露", None),
    ("proxy", "明天出差，托票白露", None),
    ("proxy", "寒江说他托票白露", None),
    ("proxy", "托票白露，开玩笑的", None),
    ("proxy", "贴寒江", None),
    ("proxy", POEM, None),
    ("proxy", "收到，谢谢", None),
    ("two votes", "托票 白露、南乔", BOTH),
    ("two votes", "托票：\n1.白露\n2.南乔", BOTH),
    ("two votes", "托票 票白露 票南乔", BOTH),
    ("two votes", "托票白露，另一票随便", None),
    ("two votes", "托票白露，南桥", None),
    ("two votes", "托票白露\n青竹", None),
    ("two votes", "托票白露或南乔", None),
    ("verse", "这轮贴 寒江", HAN),
    ("verse", "哨子好，杀寒江", HAN),
    ("verse", "目标：寒江", HAN),
    ("verse", "采桑子贴寒江，帖子稍后发", HAN),
    ("verse", "贴寒江，打白条，明天中午前补", HAN | {"白条": "是"}),
    ("verse", f"哨子好，这轮贴寒江\n{TITLED}", HAN | {"正文": TITLED}),
    ("verse", f"哨子好，帖子如下：\n{TITLED}", {"正文": TITLED}),
    ("verse", f"{TITLED}\n\n贴寒江，谢谢哨子", HAN | {"正文": TITLED}),
    ("verse", f"贴寒江。{OTHER}", HAN | {"正文": OTHER}),
    ("verse", f"如梦令\n{SONG}", {"正文": f"如梦令\n{SONG}"}),
    ("verse", f"哨子好\n今天写得匆忙\n{TITLED}", None),
    ("verse", f"登高\n{POEM}\n南乡子", None),
    ("verse", f"帮我看看出律没有\n{POEM}", None),
    ("verse", "贴寒江还是南乔好？", None),
    ("verse", "暗香说贴寒江", None),
    ("verse", "贴疏影", None),
    ("verse", "救寒江", None),
    ("verse", "贴寒江和南乔", None),
    ("verse", "不贴寒江", None),
    ("prose", f"哨子好，今晚贴寒江，正文如下：\n{TALE}", HAN | {"正文": TALE}),
    ("prose", TALE, {"正文": TALE}),
    ("prose", "白条 寒江", HAN | {"白条": "是"}),
    ("prose", f"{TALE}\nPS 字数不够的话告诉我", None),
    ("iou", f"补白条：\n{TITLED}", {"补帖正文": TITLED}),
    ("iou", TITLED, {"补帖正文": TITLED}),
    ("iou", "白条中午补", None),
    ("complaint", f"哨子好，重写稿如下\n{TITLED}", {"重写正文": TITLED}),
    ("complaint", "我不服，那个字可平可仄", None),
]
WRITTEN_AFTERWARDS = [
    ("proxy", "哨子晚上好～今晚公司年会，托票白露，多谢多谢", BAI),
    ("proxy", "托票——白露", BAI),
    ("proxy", "哨子，今晚的票托给你，投白露", BAI),
    ("proxy", "本轮托票：票 白露", BAI),
    ("proxy", "青竹托票：白露", BAI),
    ("proxy", "哨子大人辛苦啦，俺今晚值夜班，托票白露哈", BAI),
    ("proxy", "托票 @白露", BAI),
    ("proxy", "在高铁上，信号不好，请代投白露一票", BAI),
    ("proxy", "托票白露 :)", BAI),
    ("proxy", "怕来不及，托个票，票白露。", BAI),
    ("proxy", "托票白露，理由：发言太划水", BAI),
    ("proxy", "你好哨子\n我今天要陪孩子\n托票\n白露\n谢谢", BAI),
    ("proxy", "第2轮，托票白露，收到请回复", BAI),
    ("proxy", "9点前回不来，托票白露", BAI),
    ("proxy", "替我投一下白露，谢了", BAI),
    ("proxy", "托票白露😊", BAI),
    ("proxy", "我要是没赶上就帮我投白露", None),
    ("proxy", "托票白露，除非他亮蛋", None),
    ("proxy", "托票白露（20:50 再帮我投出去）", None),
    ("proxy", "南乔让我跟你说一声她托票白露", None),
    ("proxy", "我和南乔都托票白露", None),
    ("proxy", "昨天我托票白露，怎么没算上", None),
    ("proxy", "白露托票了没", None),
    ("proxy", "取消托票白露", None),
    ("proxy", "托票白露作废", None),
    ("proxy", "不能托票白露啊", None),
    ("proxy", "托票票最高的那个", None),
    ("proxy", "托票，除了白露都行", None),
    ("proxy", "以后每轮都托票白露", None),
    ("proxy", "我想托票，格式是“托票白露”这样？", None),
    ("proxy", "托票白露的人是不是很多", None),
    ("proxy", "我把票托给白露了", None),
    ("proxy", "托票：白露帮我投", None),
    ("proxy", "托票，白露来决定", None),
    ("proxy", "托票，白露你好", None),
    ("proxy", "第一轮托票白露", None),
    ("proxy", "托票白露改南乔", {"票一": "南乔"}),
    ("proxy", "托票白露×", None),
    ("proxy", "我来不及投票了，白露", None),
    ("two votes", "今晚有课，托票白露和南乔，谢谢哨子", BOTH),
    ("two votes", "托票 第一票白露 第二票南乔", BOTH),
    ("two votes", "托票：白露，南乔", BOTH),
    ("two votes", "托票白露两票", None),
    ("two votes", "托票白露，南乔有事", None),
    ("two votes", "托票白露，南乔托票", None),
    ("two votes", "托票白露、老寒", None),
    ("two votes", "托票白露，南乔要来", None),
    ("verse", "哨子，我贴寒江", HAN),
    ("verse", "本轮杀帖人选：寒江", HAN),
    ("verse", "就寒江吧", HAN),
    ("verse", "帖杀寒江，诗马上来", HAN),
    ("verse", "贴寒江。来不及写了，先打白条", HAN | {"白条": "是"}),
    ("verse", "贴寒江，不打白条", HAN),
    ("verse", "寒江", HAN),
    ("verse", f"贴：寒江\n\n七律·登高\n{POEM}\n\n——采桑子", HAN | {"正文": f"七律·登高\n{POEM}\n\n——采桑子"}),
    ("verse", f"哨子辛苦了！交帖：\n《无题》\n{OTHER}\n请查收", {"正文": f"《无题》\n{OTHER}"}),
    ("verse", f"{TITLED}\n第三句有点拗，将就一下", {"正文": TITLED}),
    ("verse", f"久等了\n{TITLED}", {"正文": TITLED}),
    ("verse", f"{TITLED}\n晚安", {"正文": TITLED}),
    ("verse", f"刚到家\n{TITLED}", {"正文": TITLED}),
    ("verse", f"赠寒江\n{POEM}", {"正文": f"赠寒江\n{POEM}"}),
    ("verse", f"{POEM}\n送寒江上路", None),
    ("verse", f"这是暗香写的，我代她交\n{POEM}", None),
    ("verse", f"先给你看看，别发\n{POEM}", None),
    ("verse", "我们商量了一下，可能贴寒江", None),
    ("verse", "寒江要是蛋就贴南乔", None),
    ("verse", "这轮放弃贴杀", None),
    ("verse", "贴寒江的是谁", None),
    ("verse", "南乡子贴寒江", None),
    ("verse", "贴寒江，托票白露", None),
    ("verse", "哨子，我有个问题如下：联杀这一轮到底有几个名额，我们几个人一直没有商量明白", None),
    ("prose", f"杀帖奉上，目标寒江\n{TALE}", HAN | {"正文": TALE}),
    ("prose", f"{TALE}\n贴寒江", HAN | {"正文": TALE}),
    ("prose", f"哨子好\n昨晚熬到两点才弄出来，累死我了\n{TALE}", {"正文": TALE}),
    ("prose", f"{TALE}\n\n我先去吃饭了，有问题QQ找我", {"正文": TALE}),
    ("prose", f"终于搞定了，拿去吧\n{TALE}", {"正文": TALE}),
    ("prose", f"贴寒江\n{STORY}\n南乡子", None),
    ("prose", "今晚白条，贴寒江，明早补", HAN | {"白条": "是"}),
    ("iou", f"哨子早，补昨晚的白条\n{TITLED}\n{OTHER}", {"补帖正文": f"{TITLED}\n{OTHER}"}),
    ("iou", f"补帖来了，贴寒江\n{TITLED}", {"补帖正文": TITLED}),
    ("iou", "补不上了，抱歉", None),
    ("complaint", f"重写：{POEM}", {"重写正文": POEM}),
    ("complaint", f"改好了\n{TITLED}", {"重写正文": TITLED}),
    ("complaint", "重写要多少字", None),
]
WRITTEN_LAST = [
    ("proxy", "哨子好，今晚要去医院，托票白露，麻烦你了", BAI),
    ("proxy", "托票，我票白露", BAI),
    ("proxy", "哨子，托票 白露。晚安", BAI),
    ("proxy", "今天出差在外地，没法上网，托票：白露", BAI),
    ("proxy", "申请托票 白露", BAI),
    ("proxy", "晚上家里来客人，帮我票白露吧", BAI),
    ("proxy", "托票白露（青竹）", BAI),
    ("proxy", "哨子哥哥，人家要托票白露啦~", BAI),
    ("proxy", "托票白露，到点我没投再用", None),
    ("proxy", "托票白露。哦不，南乔", {"票一": "南乔"}),
    ("proxy", "托票白露，算了我自己来", None),
    ("proxy", "白露要托票", None),
    ("proxy", "听雨：托票白露", None),
    ("proxy", "帮忙托票白露，是我朋友的号", None),
    ("proxy", "托票的事明天再说，我怀疑白露", None),
    ("proxy", "别忘了我上轮托票白露", None),
    ("proxy", "托票不要投白露", None),
    ("proxy", "收到托票白露了么", None),
    ("two votes", "托票白露 南乔，今晚加班", BOTH),
    ("two votes", "托票：①白露 ②南乔", BOTH),
    ("two votes", "托票白露，备选南乔", None),
    ("two votes", "托票白露/南乔二选一", None),
    ("verse", "哨子，人选是寒江，正文随后", HAN),
    ("verse", "第二轮 贴 寒江", HAN),
    ("verse", "刺寒江！", HAN),
    ("verse", "联杀采桑子，本轮贴寒江，打个白条，抱歉", HAN | {"白条": "是"}),
    ("verse", "寒江贴我", None),
    ("verse", "建议贴寒江", None),
    ("verse", "暂定贴寒江，等我消息", None),
    ("verse", "上轮贴寒江就好了", None),
    ("verse", f"贴寒江\n如梦令\n春晚\n{SONG}\n采桑子", HAN | {"正文": f"如梦令\n春晚\n{SONG}\n采桑子"}),
    ("verse", f"哨子你好，杀帖如下，目标寒江：\n{POEM}", HAN | {"正文": POEM}),
    ("verse", f"无题\n{OTHER}\n署名：采桑子", {"正文": f"无题\n{OTHER}\n署名：采桑子"}),
    ("verse", f"在吗\n{POEM}", {"正文": POEM}),
    ("verse", f"来晚了，见谅\n{TITLED}\n辛苦哨子", {"正文": TITLED}),
    ("verse", f"{POEM}\n这是去年的旧作，能用不", None),
    ("verse", f"举报这首抄袭：\n{POEM}", None),
    ("prose", f"哨子好，这是今晚的帖子，贴寒江。\n\n{TALE}\n\n辛苦了", HAN | {"正文": TALE}),
    ("prose", f"贴寒江\n{STORY}", HAN | {"正文": STORY}),
    ("prose", f"{TALE}\n排版随意，别弄丢空行", {"正文": TALE}),
    ("prose", f"赶出来的\n{TALE}", {"正文": TALE}),
    ("iou", f"哨子，补帖如下：\n{TITLED}\n谢谢", {"补帖正文": TITLED}),
    ("iou", "补帖能不能晚一点", None),
    ("complaint", f"重写的来了\n{TITLED}", {"重写正文": TITLED}),
]


@cache
def scene(name):
    sender, when, make = SCENES[name]
    return sender, when, make()


def outcome(name, text):
    sender, when, assessment = scene(name)
    (proposal,) = propose(messages((sender, when, text)), assessment)
    if not proposal.sheet:
        assert proposal.summary
        return None
    assert proposal.cells.get("轮次", 2) == 2
    meant = ("票一", "票二", "目标", "白条", "正文", "补帖正文", "重写正文")
    return {heading: value for heading, value in proposal.cells.items() if heading in meant}


@pytest.mark.parametrize(("name", "text", "meant"), WRITTEN_WITH_THE_CODE, ids=range(len(WRITTEN_WITH_THE_CODE)))
def test_a_message_gets_the_row_that_it_means(name, text, meant):
    assert outcome(name, text) == meant, text


@pytest.mark.parametrize(
    ("corpus", "least_right"), [(WRITTEN_AFTERWARDS, 67), (WRITTEN_LAST, 36)], ids=["second", "third"]
)
def test_any_other_message_gets_that_row_or_none(corpus, least_right):
    results = [(text, outcome(name, text), meant) for name, text, meant in corpus]
    assert [text for text, got, meant in results if got not in (meant, None)] == []
    assert sum(got == meant for _, got, meant in results) >= least_right


@pytest.mark.parametrize("rules", ["诗词32", "风云76"])
def test_no_message_is_taken_twice_and_no_row_is_an_error(rules):
    random, before = Random(1), game(rules)
    texts = [text for _, text, _ in WRITTEN_WITH_THE_CODE] + ["改贴南乔", "改贴寒江", "改托南乔", "白条"] * 4
    times = ["6 19:30", "6 21:06", "6 21:10", "6 21:12", "7 09:00", "7 19:00", "7 19:05", "7 21:03"]
    for _ in range(25):
        said = [("松风", when, random.choice(texts)) for when in sorted(random.choices(times, k=8))]
        after = taken(before, *said)
        left = {each.messages for each in propose(messages(*said), before) if not each.sheet}
        again = {each.messages for each in propose(messages(*said), after) if each.sheet}
        assert not after.errors and again <= left, said  # a make-up may have waited for its 白条
