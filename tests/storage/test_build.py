import re
import sys
from datetime import date, datetime, time
from importlib import metadata
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl.utils import range_boundaries

from fengyun.engine._model.columns import Kind
from fengyun.workbook._actions.creating import create
from fengyun.workbook._render.page import PageBuilder
from fengyun.workbook._render.toolbars import BUTTON_ROWS, BUTTONS
from fengyun.workbook._sheets import limits
from fengyun.workbook._sheets.grid import Edit, edited
from fengyun.workbook._sheets.presets import preset_sheets
from fengyun.workbook._sheets.schema import (
    HEADER_ROW,
    INPUT_SHEETS,
    NAME_HEADINGS,
    OUTPUT_SHEETS,
    PASTE,
    setting_choices,
)
from fengyun.workbook._storage.build.new_workbook import TAB_ORDER, build, page_workbook
from fengyun.workbook._storage.build.vba import macros_on_buttons, modules_of
from fengyun.workbook._storage.file_book import FileBook
from fengyun.workbook._storage.interpreter import interpreter_key

SHEETS = preset_sheets("诗词32", date(2026, 1, 6))


def page(name, text):
    builder = PageBuilder(name, [11] * 10)
    builder.line(text)
    return builder.build()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("build") / "局.xlsm"
    path.write_bytes(build(SHEETS, [page("首页", "你好")], macros=True))
    return path


@pytest.fixture(scope="module")
def workbook(path):
    return openpyxl.load_workbook(path)


def validation(sheet, address):
    return next((rule for rule in sheet.data_validations.dataValidation if address in rule.sqref), None)


def test_every_sheet_is_there_and_only_those_show(workbook):
    assert sorted(TAB_ORDER) == sorted([*OUTPUT_SHEETS, *(sheet.name for sheet in INPUT_SHEETS)])
    assert tuple(sheet.title for sheet in workbook if sheet.sheet_state == "visible") == TAB_ORDER
    assert workbook.active["A1"].value == "你好"


def test_tab_colours_tell_input_output_and_public_apart(workbook):
    colours = {name: workbook[name].sheet_properties.tabColor.rgb for name in TAB_ORDER}
    groups = [[sheet.name for sheet in INPUT_SHEETS], set(OUTPUT_SHEETS) - {"公告"}, ["公告"]]
    assert [len({colours[name] for name in group}) for group in groups] == [1, 1, 1]
    assert len(set(colours.values())) == 3


@pytest.mark.parametrize("sheet", INPUT_SHEETS, ids=lambda sheet: sheet.name)
def test_an_input_sheet_reads_back_under_its_hint(path, workbook, sheet):
    assert FileBook(path).read()[sheet.name].rows == {1: {1: sheet.hint}, **SHEETS[sheet.name].rows}
    made = workbook[sheet.name]
    assert made.sheet_view.pane.ySplit >= HEADER_ROW
    assert not made.merged_cells.ranges


@pytest.mark.parametrize("sheet", INPUT_SHEETS, ids=lambda sheet: sheet.name)
def test_a_filter_covers_the_rows_and_columns_to_come(workbook, sheet):
    made = workbook[sheet.name].auto_filter
    if sheet.name in ("粘贴", "试律", "存档"):
        assert not made.ref
        return
    left, top, right, bottom = range_boundaries(made.ref)
    assert (left, top, bottom) == (1, HEADER_ROW, HEADER_ROW + limits.ROWS)
    assert right >= len(sheet.columns) + len(NAME_HEADINGS)
    without_arrow = [column.colId for column in made.filterColumn if column.hiddenButton]
    assert without_arrow == list(range(len(sheet.columns), right))


def test_sheets_start_hidden_but_never_the_one_that_the_workbook_opens_on():
    made = openpyxl.load_workbook(BytesIO(build(SHEETS, [], macros=False, hidden=["首页", "复盘", "存档"])))
    assert [sheet.title for sheet in made if sheet.sheet_state != "visible"] == ["复盘", "存档"]


def test_columns_are_typed_before_anything_is_entered(workbook):
    for sheet in set(INPUT_SHEETS) - {PASTE}:
        spans = workbook[sheet.name].column_dimensions.values()
        formats = {n: span.number_format for span in spans for n in range(span.min, span.max + 1)}
        for number, column in enumerate(sheet.columns, 1):
            assert (formats[number] == "@") == (column.kind not in (Kind.NUMBER, Kind.ROUND, Kind.TIME, Kind.FLAG))
            assert formats[number].endswith(":ss") == (column.kind is Kind.TIME)
    assert {span.number_format for span in workbook["粘贴"].column_dimensions.values()} == {"@"}


def test_wording_is_shown_whole_but_a_long_post_does_not_fill_the_screen():
    text = "一行\n" * 15
    sheets = edited(SHEETS, [Edit("措辞", 3, 2, text), Edit("杀帖", 3, 5, text)])
    workbook = openpyxl.load_workbook(BytesIO(build(sheets, [], macros=False)))
    assert workbook["措辞"].row_dimensions[3].height > 15 * 14
    assert workbook["杀帖"].row_dimensions[3].height < 120


def test_dropdowns_advise_and_never_block(workbook):
    assert "'名单'!$A$2" in validation(workbook["投票"], "E900").formula1
    assert "'身份'!$A$2" in validation(workbook["名单"], "B3").formula1
    assert validation(workbook["进程"], "K3").formula1 == '"是,重开"'
    rules = [rule for sheet in workbook for rule in sheet.data_validations.dataValidation if rule.type == "list"]
    assert {rule.errorStyle for rule in rules} == {"warning"}


def test_each_switch_offers_its_own_choices(workbook):
    offered = {row[1].value: validation(workbook["规则"], row[2].coordinate) for row in workbook["规则"].iter_rows()}
    assert {name: tuple(rule.formula1.strip('"').split(",")) for name, rule in offered.items() if rule} == {
        name: tuple(choices) for name, choices in setting_choices().items() if choices
    }


@settings(max_examples=10)
@given(st.lists(st.text(st.characters(exclude_categories=["Cs"]), min_size=1), max_size=30))
@example(["=1+1", "007", "{=A1}", "http://a.example", "<r>甲</r>", "_x000D_", " 甲\n乙 "])
def test_text_stays_text(tmp_path_factory, texts):
    values = [*texts, datetime(2026, 1, 6, 20, 59, 59), time(20, 58, 7), 12]
    sheets = edited(SHEETS, [Edit("投票", row, 4, value) for row, value in enumerate(values, 3)])
    path = tmp_path_factory.mktemp("text") / "局.xlsx"
    path.write_bytes(build(sheets, [], macros=False))
    assert [row[4] for number, row in FileBook(path).read()["投票"].rows.items() if number > 2] == values


def test_each_button_has_its_macro(path):
    source = modules_of(path)["Buttons"]
    for sheet, buttons in BUTTONS.items():
        macros = {button.macro for button in buttons}
        assert macros_on_buttons(path, sheet) == macros
        assert all(f"Public Sub {macro}()" in source for macro in macros)


def test_the_home_buttons_stay_put_within_their_row(tmp_path):
    create(tmp_path / "局.xlsm", SHEETS)  # with the real 首页, whose rows make room for them
    drawing = ZipFile(tmp_path / "局.xlsm").read("xl/drawings/vmlDrawing1.vml").decode()
    anchors = [anchor.split(", ") for anchor in re.findall("<x:Anchor>(.*?)<", drawing)]
    assert len(anchors) == drawing.count("<x:MoveWithCells/><x:SizeWithCells/>") == len(BUTTONS["首页"])
    rows = [(row.row, row.row) for row in BUTTON_ROWS if row.sheet == "首页" for _ in row.buttons]
    assert [(int(anchor[2]) + 1, int(anchor[6]) + 1) for anchor in anchors] == rows
    assert drawing.count('size="480"') == 1

    home = openpyxl.load_workbook(tmp_path / "局.xlsm")["首页"]
    for left, _, top, _, right, *_ in (map(int, anchor) for anchor in anchors):
        assert right < home.max_column
        assert not any(home.cell(top + 1, column + 1).value for column in range(left, right + 1))


def test_xlwings_is_embedded_unchanged_and_every_sheet_has_its_module(path, workbook):
    modules = modules_of(path)
    original = metadata.distribution("xlwings").locate_file("xlwings/xlwings.bas").read_text(encoding="ascii")
    assert modules["xlwings"].splitlines() == original.splitlines()
    code_names = {workbook.code_name, *(sheet.sheet_properties.codeName for sheet in workbook)}
    assert code_names == modules.keys() - {"xlwings", "Dictionary", "Buttons"}


def test_the_interpreter_is_recorded(workbook):
    assert dict(row[:2] for row in workbook["xlwings.conf"].values)[interpreter_key()] == sys.executable


def test_an_xlsx_has_no_trace_of_macros():
    data = build(SHEETS, [], macros=False)
    assert not [name for name in ZipFile(BytesIO(data)).namelist() if name.endswith((".bin", ".vml"))]
    assert tuple(openpyxl.load_workbook(BytesIO(data)).sheetnames) == TAB_ORDER


def test_a_page_workbook_holds_nothing_else():
    workbook = openpyxl.load_workbook(BytesIO(page_workbook([page("复盘", "=终局")])))
    assert [(sheet.title, sheet["A1"].value, sheet["A1"].data_type) for sheet in workbook] == [("复盘", "=终局", "s")]
    assert not workbook.properties.creator
