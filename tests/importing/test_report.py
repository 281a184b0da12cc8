import csv
import io

from fengyun.workbook._pages.import_page import import_page, plan_text
from support.forum import MACHINE_RULES, copied, run, sample

AT = "2026-1-7 20:58:09"


def texts(page):
    return [[cell.value for cell in row.cells] for row in page.rows if row.cells]


def mixed_plan():
    return run(
        sample("machine.txt"), sample("copied.txt"), copied((19, "墨池", AT, "不票疏影"), (20, "画屏", AT, "票兰若"))
    )[0]


def test_the_empty_page_says_how_to_import():
    page = import_page(None)
    assert page.name == "导入"
    assert "粘贴" in texts(page)[2][0]
    assert texts(page)[-1][0].startswith("javascript:")


def test_doubts_come_first_then_differences_then_every_other_line():
    plan = mixed_plan()
    firsts = [row[0] for row in texts(import_page(plan))]
    assert firsts.index("待核对") < firsts.index("画屏") < firsts.index("已导入")
    assert sum(first in ("已导入", "已合并", "不是投票", "待核对") for first in firsts) == len(plan.lines)


def test_the_clip_pastes_as_the_new_rows():
    plan = mixed_plan()
    clip, _ = import_page(plan).clips
    assert [tuple(row) for row in csv.reader(io.StringIO(clip.text), delimiter="\t")] == list(plan.new_rows)


def test_a_players_text_does_not_paste_as_a_formula():
    clip, _ = import_page(run(copied((2, "=1+1", AT, "票疏影")))[0]).clips
    assert "\t =1+1\t" in clip.text


def test_the_terminal_gets_the_summary_and_the_doubts():
    plan = mixed_plan()
    summary, doubt, difference, *_ = plan_text(plan).splitlines()
    assert summary == plan.summary
    assert doubt.startswith("[待核对] 文本 19楼 墨池")
    assert "只见于版面" in difference


def test_a_preview_lists_the_cells_to_change_by_hand():
    plan, _ = run(sample("copied.txt"), sheets=run(sample("machine.txt"))[1])
    assert ["投票 H9", "是"] in texts(import_page(plan, preview=True))
    assert ["投票 H9", "是"] not in texts(import_page(plan))


def test_a_problem_takes_the_place_of_the_hint():
    assert texts(import_page(None, problem="名单还是空的。"))[2] == ["名单还是空的。"]


def test_the_summary_is_a_warning_only_if_the_plan_warns():
    thread = copied((2, "听雨", AT, "票疏影"))
    assert run(thread, rules=MACHINE_RULES)[0].warns
    assert not run(thread)[0].warns
