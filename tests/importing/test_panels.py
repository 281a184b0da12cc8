"""The author panels of different boards, as select-all text. In the layouts, | stands for a line break."""

import pytest

from fengyun.engine._model.names import NameBook
from fengyun.workbook._importing import Material
from support.forum import blank_sheets, fates, rows, run, sign_up_plan

AUTHORS = ["哨子", "听雨", "007", "東方", "墨池"]
ROSTER = NameBook([*AUTHORS[1:], "疏影"])
NOBODY = NameBook(())
TOP = "设为首页收藏本站\n论坛›风云\n查看: 91|回复: 17\n第二轮 [复制链接]\n"
BUTTONS = "回复 支持 反对\n使用道具 举报\n\n"
PANELS = [
    "{name}",
    "{name}||12|主题\t345|帖子\t678|积分|高级会员||积分678|发消息",
    "{name}||1万|主题\t|3万|帖子\t|6万|积分|版主",
    "{name}|12\t345\t678|主题\t帖子\t积分",
    "{name}|{title}|UID 1234",
    "{name}||{title}||UID 1234|帖子 55|威望 3|注册时间 2020-3-4|最后登录 2026-1-5 20:00",
    "{name}|{title}|Rank: 4|帖子|55|积分|678|发短消息 加为好友|当前离线",
    "{name}|{name} 当前离线|积分678|IP卡 狗仔卡|12|主题|TA的每日心情\t开心|2026-1-1 08:00",
    "{name} 当前在线|{title}|主题：12",
    "{name}|{title}|诗龄 三年|文采 ★★",
]


def thread(panel, body="票疏影", top="", buttons=BUTTONS, authors=AUTHORS):
    panels = (panel.format(name=name, title=["秀才", "举人"][n % 2]) for n, name in enumerate(authors))
    return top + "".join(
        f"{panel.replace('|', chr(10))}\n{n}#\n 发表于 2026-1-7 20:0{n}:11 | 只看该作者\n{body}\n{buttons}"
        for n, panel in enumerate(panels, 1)
    )


def sign_ups(text):
    return sign_up_plan([Material("文本", text)], blank_sheets(), names=NOBODY, start_roster=True)


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("top", ["", TOP, "论坛›风云\n第二轮\n"])
@pytest.mark.parametrize("buttons", [BUTTONS, "回复 引用 TOP\n", ""])
def test_the_author_of_a_ballot(panel, top, buttons):
    plan, _ = run(thread(panel, top=top, buttons=buttons), names=ROSTER)
    assert [(line.post.author, line.post.text) for line in plan.lines] == [(name, "票疏影") for name in AUTHORS]
    assert plan.needs_look == 0


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("top", ["", TOP])
def test_the_author_of_a_sign_up_before_there_is_a_roster(panel, top):
    plan = sign_ups(thread(panel, "诗" * 40, top))
    assert (list(plan.new_players), plan.needs_look) == (AUTHORS[1:], 0)


def test_a_board_with_no_panels():
    text = "".join(
        f"{name}  | 发表于 2026-1-7 20:30:09 | 显示全部楼层\n票疏影\n回复\n\n使用道具 举报\n\n" for name in AUTHORS[1:]
    )
    plan, _ = run(TOP + text, names=ROSTER)
    assert [(line.post.author, line.fate) for line in plan.lines] == [(name, "已导入") for name in AUTHORS[1:]]


def test_a_line_above_one_panel_is_doubted():
    text = thread(PANELS[1], "诗" * 40).replace("\n听雨\n", "\n广告位招租\n听雨\n")
    assert fates(sign_ups(text)) == ["不是报道", "待核对", "已导入", "已导入", "已导入"]
    assert rows(run(text.replace("诗" * 40, "票疏影"), names=ROSTER)[1], "投票人")[0] == ("听雨",)


def test_authors_that_are_all_alike_are_doubted_and_not_taken_for_the_starter():
    for plan in (sign_ups(thread("头像|{name}|UID 1", "诗" * 40)), run(thread("头像|UID 1", "顶"))[0]):
        assert (fates(plan), plan.edits) == (["不是" + plan.sheet, *["待核对"] * 4], ())


def test_a_panel_that_cannot_be_told_from_the_last_post_is_doubted():
    assert sign_ups(thread(PANELS[4], "诗" * 20 + "\n" + "词" * 20, buttons="")).needs_look == 4
