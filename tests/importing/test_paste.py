"""The 粘贴 sheet, filled as a spreadsheet fills it."""

from datetime import datetime

import pytest

from fengyun.engine._model.records import Channel
from fengyun.workbook._importing import Paste, from_paste
from fengyun.workbook._sheets.grid import BadCell, Grid
from fengyun.workbook._sheets.schema import PASTE, PASTE_FIRST_ROW
from fengyun.workbook._sheets.stamps import stamp_of
from support.forum import COMPARED, copied, expected, rows, run, sample_text


def stored(text):
    if text.isdigit():
        return int(text)
    stamp = stamp_of(text) if text[0].isdigit() else None
    return datetime.combine(stamp.day, stamp.clock) if stamp and stamp.day else text


def paste(text="", options=None, top=PASTE_FIRST_ROW, left=1, cells=None):
    grid = {1: {1: PASTE.hint}, 2: dict(enumerate(PASTE.headings, 1)), 3: dict(options or {})}
    for number, line in enumerate(text.splitlines(), top):
        for column, cell in enumerate(line.split("\t"), left):
            grid.setdefault(number, {}).pop(column, None)
            if cell:
                grid[number][column] = stored(cell)
    for (number, column), value in (cells or {}).items():
        grid.setdefault(number, {})[column] = value
    findings = []
    return from_paste({PASTE.name: Grid({n: grid[n] for n in sorted(grid) if grid[n]})}, findings), findings


def test_an_empty_or_missing_sheet_has_nothing():
    assert paste(" \n\u3000") == (Paste(None), [])
    assert from_paste({}, []) == Paste(None)


def test_options():
    assert paste(options={1: "第三轮", 2: "版面", 3: "１２#"}) == (Paste(None, 3, Channel.BOARD, 12), [])


def test_a_bad_option_is_an_error_at_its_cell():
    _, (finding,) = paste("票", options={3: "最后"})
    assert (str(finding.place), finding.level) == ("粘贴 C3", "error")


@pytest.mark.parametrize("name", ["copied.txt", "machine.txt", "expected.csv"])
@pytest.mark.parametrize(("top", "left"), [(5, 1), (9, 3), (4, 1), (2, 1), (1, 1), (1, 2)])
def test_text_pasted_anywhere(name, top, left):
    pasted, findings = paste(sample_text(name), top=top, left=left)
    assert (findings, pasted.round, pasted.last_floor) == ([], None, None)
    assert rows(run(pasted.material)[1], *COMPARED[:-1]) == expected(*COMPARED[:-1])


def test_a_paste_over_the_options_is_read_or_named():
    assert len(run(paste(sample_text("machine.txt"), top=3)[0].material)[0].new_rows) == 16
    _, (finding,) = paste(sample_text("copied.txt"), top=3)
    assert "从第 5 行贴起" in finding.message


@pytest.mark.parametrize("cell", [(1, 1), (1, 6), (2, 5), (3, 5)])
def test_an_older_hint_and_notes_beside_the_options_are_no_input(cell):
    cells = {(1, 1): "把投票楼贴在下面。", cell: "记得催听雨投票"}
    assert paste(cells=cells) == (Paste(None), [])
    assert paste(sample_text("expected.csv"), cells=cells) == paste(sample_text("expected.csv"))


@pytest.mark.parametrize("top", [1, 2, 3])
def test_a_paste_beside_the_options_is_whole(top):
    plan, sheets = run(paste(sample_text("machine.txt"), top=top, left=5)[0].material)
    assert (rows(sheets, *COMPARED[:-1]), plan.needs_look) == (expected(*COMPARED[:-1]), 0)


@pytest.mark.parametrize("top", [0, 19, 90])
def test_a_table_pasted_over_a_leftover_thread_loses_no_line(top):
    old = copied(*((n, name, "2026-1-7 20:30:09", "票画屏") for n, name in enumerate(["哨子", "兰若", "醉翁"], 1)))
    voters = ["听雨", "枕流", "墨池"]
    table = [["投票人", "票一", "时间"], *([voter, "疏影", "2026-1-7 20:00:01"] for voter in voters)]
    cells = {(n, c): cell for n, row in enumerate(table, PASTE_FIRST_ROW + top) for c, cell in enumerate(row, 1)}
    plan, _ = run(paste(old, cells=cells)[0].material)
    doubted = " ".join(line.post.text for line in plan.lines if line.fate == "待核对")
    assert all(voter in doubted for voter in voters)
    assert not any("疏影" in line.post.author for line in plan.lines)


def test_everything_in_one_cell():
    pasted, _ = paste(cells={(5, 1): sample_text("copied.txt")})
    assert rows(run(pasted.material)[1], *COMPARED) == expected()


def test_a_page_pasted_with_its_layout():
    pasted, _ = paste(
        "论坛 › 风云\n"
        "听雨\t\t\t沙发\n\t\t\t发表于 2026-1-7 20:30:09 | 只看该作者\n"
        "12\t340\t905\t1.疏影\n主题\t帖子\t积分\t2.墨池\n高级会员\n"
        "\t\t\t回复 举报\n"
        "画屏\t\t\t板凳\n\t\t\t发表于 2026-1-7 20:31:09 | 只看该作者\n兰若\t\t\t票醉翁\n积分\n\t\t\t回复 举报\n"
    )
    plan, sheets = run(pasted.material)
    assert rows(sheets, "楼层", "投票人", "票一", "票二") == [("2", "听雨", "疏影", "墨池"), ("3", "画屏", "醉翁", "")]
    assert plan.needs_look == 0


def test_a_layout_whose_author_cells_are_merged():
    pasted, _ = paste(
        "哨子\t楼主 发表于 2026-1-7 20:00:09|只看该作者\n哨子\t开始投票\n哨子\n"
        "听雨\t沙发 发表于 2026-1-7 20:30:09|只看该作者\n听雨\t票疏影\n听雨\t上届我票了墨池\n"
        "画屏\t5# 发表于 2026-1-7 20:31:09|只看该作者\n画屏\t票醉翁\n画屏"
    )
    plan, sheets = run(pasted.material)
    assert rows(sheets, "楼层", "投票人", "票一") == [("2", "听雨", "疏影"), ("5", "画屏", "醉翁")]
    assert plan.lines[0].post.opening


@pytest.mark.parametrize(("shown", "fate"), [("#NAME?", "待核对"), ("=+票疏影", "已导入")])
def test_a_line_turned_into_a_formula_is_not_dropped(shown, fate):
    text = copied((5, "听雨", "2026-1-7 20:30:09", "X"))
    pasted, _ = paste(text, cells={(PASTE_FIRST_ROW + text.splitlines().index("X"), 1): BadCell(shown)})
    assert run(pasted.material)[0].lines[0].fate == fate


@pytest.mark.parametrize(("second", "written"), [("20:31", "20:30"), ("20:31:05", "20:30:00")])
def test_a_stored_time_has_seconds_only_if_its_neighbours_do(second, written):
    pasted, _ = paste(f"听雨\t疏影\t2026-1-7 20:30\n墨池\t疏影\t2026-1-7 {second}")
    assert rows(run(pasted.material)[1], "时间")[0] == (f"2026-01-07 {written}",)
