"""A doubt stays in its row's 备注 until the referee takes it out."""

import pytest

from fengyun.engine._model.names import NameBook
from fengyun.workbook._importing import Material
from fengyun.workbook._sheets.grid import Edit, edited
from fengyun.workbook._sheets.schema import BALLOTS, HEADER_ROW
from support.forum import NAMES, blank_sheets, copied, fates, rows, run, saved, sign_up_plan

AT = "2026-1-7 20:30:09"


def test_only_a_doubtful_row_has_a_remark():
    plan, sheets = run(copied((2, "听雨", AT, "改票疏影"), (3, "墨池", AT, "票疏影")))
    assert rows(sheets, "备注") == [("待核对：帖中有「改票」字样，请看这一张算不算。",), ("",)]
    assert fates(plan) == ["待核对", "已导入"]


def test_what_the_referee_wrote_is_kept_behind_it():
    typed = {"轮次": 2, "投票人": "听雨", "票一": "墨池", "楼层": 2, "备注": "短信"}
    ((remark,),) = rows(run(copied((2, "听雨", AT, "票疏影")), sheets=blank_sheets(投票=[typed]))[1], "备注")
    assert remark.startswith("待核对：表里手填的")
    assert remark.endswith(" 短信")


def test_a_doubt_once_deleted_stays_deleted():
    rough = copied((2, "听雨", "刚刚", "改票疏影"))
    settled = Edit(BALLOTS.name, HEADER_ROW + 1, BALLOTS.headings.index("备注") + 1, None)
    sheets = edited(run(rough, last_floor=2)[1], [settled])
    for again in (rough, saved((2, "听雨", AT, "改票疏影")), f"听雨 投给 疏影 {AT}"):
        sheets = run(again, sheets=sheets, last_floor=2)[1]
        assert rows(sheets, "备注") == [("",)]
    assert rows(sheets, "时间") == [("2026-01-07 20:30:09",)]


@pytest.mark.parametrize("typed", [[], [{"马甲": "听雨", "备注": "短信"}]])
def test_a_doubtful_sign_up(typed):
    def planned(sheets):
        source = Material("文本", copied((2, "听雨", AT, "诗" * 28)))
        return sign_up_plan([source], sheets, names=NAMES, start_roster=False)

    sheets = edited(blank_sheets(报道=typed), planned(blank_sheets(报道=typed)).edits)
    assert rows(sheets, "备注", sheet="报道") == [("待核对：只有 28 个字，请看是不是报道。" + " 短信" * len(typed),)]
    assert planned(sheets).edits == ()


@pytest.mark.parametrize(
    "source", [copied((2, "听雨", AT, "票 {}")), f"投票人,票一,时间\n听雨,{{}},{AT}", f"{AT} 听雨 投给 {{}}"]
)
def test_two_names_that_spell_a_third_are_written_as_typed(source):
    names = NameBook(["听雨", "清风", "明月", "清风明月"])
    plan, sheets = run(source.format("清风 明月"), names=names)
    assert (rows(sheets, "票一", "票二"), fates(plan)) == ([("清风 明月", "")], ["待核对"])
    assert "也可能是清风和明月" in plan.lines[0].why
    assert run(source.format("清风 明月"), sheets=sheets, names=names)[0].edits == ()
    for plain, read in (("清风明月", "清风明月"), ("清风、明月", "清风、明月")):
        assert [(line.fate, line.read) for line in run(source.format(plain), names=names)[0].lines] == [
            ("已导入", read)
        ]
