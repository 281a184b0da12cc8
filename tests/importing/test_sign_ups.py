from types import SimpleNamespace

import pytest

from fengyun.engine._model.names import NameBook
from fengyun.workbook._importing import Material
from fengyun.workbook._sheets.grid import Edit, edited
from support.forum import NAMES, VERSE_RULES, blank_sheets, copied, fates, rows, saved, sign_up_plan

# 王维, 山居秋暝
POEM = "空山新雨后，天气晚来秋。\n明月松间照，清泉石上流。\n\n竹喧归浣女，莲动下渔舟。\n随意春芳歇，王孙自可留。"
AT = "2026-01-04 20:30:09"
THREAD = copied(
    (1, "哨子", "2026-1-4 20:00:01", "请在此报道。" * 9),
    (2, "听雨", AT, f"本帖最后由 听雨 于 2026-1-4 20:42 编辑\n\n{POEM}"),
    (3, "路人", "2026-1-4 20:31:09", "好诗，顶一下"),
    (4, "哨子", "2026-1-4 20:32:09", "编辑过的请重新报道。" * 9),
    (5, "疏影", "3 天前", POEM),
    (6, "听雨", "2026-1-4 20:50:09", POEM),
)


def run(text, sheets=None, names=NAMES, start_roster=False):
    sheets = sheets or blank_sheets()
    plan = sign_up_plan([Material("文本", text)], sheets, names=names, start_roster=start_roster)
    return plan, edited(sheets, plan.edits)


def signed(sheets, *headings):
    return rows(sheets, *headings, sheet="报道")


def test_a_thread_starts_the_roster():
    plan, sheets = run(THREAD, names=NameBook(()), start_roster=True)
    assert fates(plan) == ["不是报道", "已导入", "待核对", "不是报道", "已导入", "已导入"]
    assert rows(sheets, sheet="名单") == [("听雨", "", "", "", ""), ("疏影", "", "", "", "")]
    assert signed(sheets, "楼层", "时间", "马甲", "正文", "已编辑") == [
        ("2", AT, "听雨", POEM, "是"),
        ("5", "", "疏影", POEM, ""),
        ("6", "2026-01-04 20:50:09", "听雨", POEM, ""),
    ]
    assert (list(plan.new_rows), plan.new_players) == (signed(sheets), ("听雨", "疏影"))


def test_a_saved_page_keeps_the_lines_of_a_poem():
    assert signed(run(saved((2, "听雨", AT, POEM.replace("\n", "<br />\n"))))[1], "正文") == [(POEM,)]


def test_without_start_roster_a_stranger_needs_a_look():
    plan, _ = run(copied((2, "渡头入", AT, POEM)))
    assert (plan.edits, fates(plan)) == ((), ["待核对"])
    assert "渡头人" in plan.lines[0].why


def test_a_reply_that_may_be_a_comment_is_imported_and_shown():
    plan, _ = run(
        copied((3, "墨池", AT, f"听雨 发表于 2026-1-4 20:10\n空山 ...\n\n{POEM}"), (4, "画屏", AT, POEM[:26]))
    )
    assert (len(plan.new_rows), plan.needs_look) == (2, 2)


@pytest.mark.parametrize(("column", "value"), [(1, 20), (2, None), (3, "墨池"), (4, "改过"), (4, None), (5, None)])
def test_importing_again_leaves_corrections_alone(column, value):
    sheets = edited(run(THREAD)[1], [Edit("报道", 3, column, value)])
    assert run(THREAD, sheets)[0].edits == ()


def test_a_later_copy_adds_the_time_and_the_edit_mark():
    later = copied((5, "疏影", AT, f"本帖最后由 疏影 于 2026-1-4 20:42 编辑\n{POEM}改"))
    plan, sheets = run(later, run(THREAD)[1])
    assert (signed(sheets, "时间", "正文", "已编辑")[1], fates(plan)) == ((AT, POEM, "是"), ["已合并"])
    assert run(later, sheets)[0].edits == ()


def test_a_typed_row_is_completed():
    _, sheets = run(copied((2, "听雨", AT, POEM)), blank_sheets(报道=[{"马甲": "聽雨", "备注": "短信"}]))
    assert signed(sheets, "楼层", "马甲", "正文", "备注") == [("2", "聽雨", POEM, "短信")]


def test_a_typed_sign_up_gets_its_author_on_to_a_new_roster():
    typed = blank_sheets(报道=[{"马甲": "听雨", "楼层": 2}])
    plan, _ = run(copied((2, "听雨", AT, POEM)), typed, names=NameBook(()), start_roster=True)
    assert plan.new_players == ("听雨",)


@pytest.mark.parametrize(
    ("table", "text"), [(f'楼层,马甲,时间,正文\n2,听雨,{AT},"{POEM}"', POEM), (f"楼层\t马甲\t时间\n2\t听雨\t{AT}", "")]
)
def test_a_table(table, text):
    _, sheets = run(table)
    assert signed(sheets, "楼层", "时间", "马甲", "正文") == [("2", AT, "听雨", text)]
    assert run(table, sheets)[0].edits == ()


PROSE_RULES = SimpleNamespace(**{**vars(VERSE_RULES), "sign_up_length": 60, "sign_up_faults": None})
STORY = "那年冬天，我背着一把旧剑路过渡口。船家问我要去哪里，我说不知道，只听说对岸有人在等一封信。" * 2
TALK = "各位诗友大家好，我是路过的，看到这么多好诗，实在佩服，祝大家玩得开心，比赛顺利，下次我也来参加，前排围观。"


@pytest.mark.parametrize(
    ("text", "rules", "joins"),
    [
        (POEM, VERSE_RULES, True),
        (f"大家好，我来报道了，请多多关照啊\n{POEM}", VERSE_RULES, True),
        (POEM[:26], VERSE_RULES, False),
        (TALK, VERSE_RULES, False),
        (
            "三楼那首的颔联对得真工整，不过第六句的那个字是不是出律了？我查了一下平水韵，好像应该是仄声才对吧。",
            VERSE_RULES,
            False,
        ),
        (STORY, PROSE_RULES, True),
        (POEM, PROSE_RULES, True),
        (TALK * 2, PROSE_RULES, False),
    ],
)
def test_a_stranger_joins_the_roster_only_with_what_reads_as_a_sign_up(text, rules, joins):
    def planned(*players):
        source = Material("文本", saved((2, "路人", AT, text.replace("\n", "<br>"))))
        return sign_up_plan([source], blank_sheets(), names=NameBook(players), start_roster=True, rules=rules)

    assert (bool(planned().new_players), bool(planned().edits), bool(planned().doubts)) == (joins, joins, not joins)
    assert len(planned("路人").new_rows) == 1


def test_a_few_words_from_someone_who_has_signed_up_need_no_look():
    plan, _ = run(copied((2, "听雨", "2026-1-4 20:00:09", "占个位"), (3, "听雨", AT, POEM)))
    assert fates(plan) == ["不是报道", "已导入"]
