"""A workbook shows the sheets that its game needs, and never hides one."""

import openpyxl

from support.cli import fengyun, sheet_text, type_rows


def visible(path):
    return {sheet.title for sheet in openpyxl.load_workbook(path, read_only=True) if sheet.sheet_state == "visible"}


def test_tabs_appear_as_the_game_needs_them(tmp_path):
    path = tmp_path / "局.xlsx"
    fengyun("new", path, "--rules", "风云76")
    at_first = visible(path)
    assert at_first == {"首页", "检查", "公告", "名单", "进程", "规则"}
    assert set(openpyxl.load_workbook(path).sheetnames) - {"首页"} <= set(sheet_text(path, "首页").split("\n"))

    book = openpyxl.load_workbook(path)
    book["词谱"].sheet_state = "visible"
    book.save(path)
    type_rows(path, "名单", [{"马甲": f"玩家{n}"} for n in range(36)])
    type_rows(path, "措辞", [{"条目": "贺词", "措辞": "恭喜"}])
    fengyun("draw", path)
    assert visible(path) - at_first == {"词谱", "措辞", "结果", "态势", "私信", "杀帖", "投票", "裁定"}
