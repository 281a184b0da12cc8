"""Cells as a file gives them, and files that must be refused."""

import struct
from contextlib import suppress
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets import limits
from fengyun.workbook._sheets.grid import BadCell, Edit
from fengyun.workbook._storage.file_book import FileBook, patched, read_any
from support.xlsx import SHEET, by_hand, parts_of, result_page, rows, small_game, written, zipped


@pytest.fixture
def path(tmp_path):
    return tmp_path / "第 32 届.xlsx"


def ballots(path, xml, **options):
    path.write_bytes(zipped(by_hand({"投票": xml}, **options)))
    return FileBook(path).read()["投票"].rows


@pytest.mark.parametrize("prefix", ["", "x"])
@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("<c><v>12</v></c>", 12),
        ("<c><v>1.5E-1</v></c>", 0.15),
        ('<c t="b"><f>TRUE()</f><v>1</v></c>', True),
        ('<c t="s"><v>0</v></c>', "青衫 客"),
        ('<c t="inlineStr"><is><t>a_x000D_&lt;_x005F_x0041__xD83D__xDE00_</t></is></c>', "a\r<_x0041_😀"),
        ('<c t="inlineStr"><is><t><![CDATA[<&甲]]></t></is></c>', "<&甲"),
        ('<c t="str"><f>B1</f><v>甲</v></c>', "甲"),
        ('<c t="str"><f>""</f><v></v></c>', None),
        ('<c t="s"><v>1</v></c>', None),
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', BadCell("#DIV/0!")),
        ("<c><f>B1</f><v/></c>", BadCell("=B1")),
        ('<c t="str"><f>B1</f></c>', BadCell("=B1")),
        ('<c><f t="shared" si="0"/></c>', BadCell("=")),
        ("<c><v>NaN</v></c>", BadCell("#NUM!")),
        ('<c t="d"><v>2026-01-06T20:59:59Z</v></c>', datetime(2026, 1, 6, 20, 59, 59)),
        ('<c t="d"><v>2026-01-06</v></c>', date(2026, 1, 6)),
    ],
)
def test_each_kind_of_cell(path, cell, value, prefix):
    strings = '<si><r><t xml:space="preserve">青衫 </t></r><r><t>客</t></r><rPh><t>ke</t></rPh></si><si><t/></si>'
    expected = {} if value is None else {1: {1: value}}
    assert ballots(path, rows(f"<row>{cell}</row>"), strings=strings, prefix=prefix) == expected


@pytest.mark.parametrize(
    ("number_format", "serial", "value"),
    [
        (14, 46028, date(2026, 1, 6)),
        (31, 46028, date(2026, 1, 6)),
        ('yyyy"年"m"月"d"日";@', 46028, date(2026, 1, 6)),
        (14, 46028.875, datetime(2026, 1, 6, 21)),
        (22, 46028, datetime(2026, 1, 6)),
        (22, 46028.87498842592, datetime(2026, 1, 6, 20, 59, 59)),
        (33, 0.87498842592, time(20, 59, 59)),
        ("[$-F400]h:mm:ss\\ AM/PM", 0.5, time(12)),
        ("[h]:mm:ss", 1.5, timedelta(hours=36)),
        ('0" days"', 3, 3),
        ("[Red]General", 3, 3),
        (14, 1e12, 1e12),
        (14, -1, -1),
    ],
)
def test_the_number_format_decides_what_is_a_date(path, number_format, serial, value):
    read = ballots(path, rows(f'<row><c s="1"><v>{serial}</v></c></row>'), formats=[number_format])[1][1]
    assert (type(read), read) == (type(value), value)


PLAIN_VALUES = st.one_of(
    st.text("甲乙 a<&0\n", min_size=1),
    st.integers(-(10**9), 10**9),
    st.floats(-1e9, 1e9),
    st.booleans(),
    st.datetimes(datetime(1905, 1, 1), datetime(2100, 1, 1)).map(lambda moment: moment.replace(microsecond=0)),
    st.times().map(lambda clock: clock.replace(microsecond=0)),
)


@given(st.dictionaries(st.tuples(st.integers(1, 30), st.integers(1, 30)), PLAIN_VALUES), st.booleans())
def test_values_agree_with_openpyxl(tmp_path_factory, cells, date1904):
    def fill(workbook):
        sheet = workbook.add_worksheet("随便")
        for (row, column), value in cells.items():
            sheet.write(row - 1, column - 1, value)

    path = tmp_path_factory.getbasetemp() / "peer.xlsx"
    path.write_bytes(written(fill, date_1904=date1904, default_date_format="yyyy-mm-dd hh:mm:ss"))
    theirs = {(c.row, c.column): c.value for row in openpyxl.load_workbook(path).active for c in row}
    grid = read_any(path)["随便"]
    ours = {(number, column): value for number, row in grid.rows.items() for column, value in row.items()}
    assert ours == {position: value for position, value in theirs.items() if value is not None}
    assert grid.date1904 == date1904


def test_merges_fill_down_and_hidden_rows_count_whatever_the_dimension_says(path):
    data = rows('<row r="3"><c r="A3"><v>1</v></c></row><row r="4" hidden="1"><c r="C4"><v>9</v></c></row>')
    merges = '<mergeCells><mergeCell ref="A3:B5"/><mergeCell ref="D1:D1048576"/></mergeCells>'
    assert ballots(path, f'<dimension ref="A1"/>{data}{merges}') == {3: {1: 1}, 4: {1: 1, 3: 9}, 5: {1: 1}}


@pytest.mark.parametrize("prefix", ["", "x"])
def test_a_sheet_formatted_far_down_is_read_and_edited(path, prefix):
    filled = {1, 40_000, 40_001}
    xml = "".join(
        f'<row r="{n}" ht="20"><c r="A{n}" s="1"/>' + f'<c r="B{n}"><v>{n}</v></c>' * (n in filled) + "</row>"
        for n in range(1, 100_001)
    )
    merges = '<mergeCells><mergeCell ref="B1:B2"/></mergeCells>'
    expected = {1: {2: 1}, 2: {2: 1}, 40_000: {2: 40_000}, 40_001: {2: 40_001}}
    assert ballots(path, rows(xml) + merges, formats=[49], prefix=prefix) == expected
    FileBook(path).write([Edit("投票", 40_002, 1, "甲")], [])
    assert FileBook(path).read()["投票"].rows == expected | {40_002: {1: "甲"}}
    assert parts_of(path.read_bytes())[SHEET.format(1)].count(b"row r=") == 100_000


def test_only_input_sheets_are_read_under_their_standard_names(path):
    path.write_bytes(zipped(by_hand(dict.fromkeys([" 名單\u3000", "投票", "投票 ", "结果", "笔记"], rows("")))))
    assert set(FileBook(path).read()) == {"名单", "投票"}
    assert list(read_any(path)) == [" 名單\u3000", "投票", "投票 ", "结果", "笔记"]


def test_a_file_that_is_open_in_excel_can_be_read(path):
    path.write_bytes(small_game())
    path.with_name(f"~${path.name}").touch()
    assert FileBook(path).read()["投票"].rows == {2: {1: "轮次", 2: "投票人"}}


def test_parts_in_utf_16_can_be_read_and_edited(path):
    parts = by_hand({"投票": rows('<row><c t="str"><v>甲</v></c></row>')})
    path.write_bytes(zipped({name: xml.replace("UTF-8", "UTF-16").encode("utf-16") for name, xml in parts.items()}))
    FileBook(path).write([Edit("投票", 1, 2, "乙")], [result_page()])
    assert FileBook(path).read()["投票"].rows == {1: {1: "甲", 2: "乙"}}


def game(xml="", **options):
    return zipped(by_hand({"投票": rows(xml)}, **options))


def with_false_size():
    data = bytearray(game(" " * 5_000_000))
    struct.pack_into("<L", data, data.rindex(SHEET.format(1).encode()) - 22, 100)
    return bytes(data)


def with_entities():
    parts = by_hand({"投票": rows("&a;")})
    parts[SHEET.format(1)] = parts[SHEET.format(1)].replace("\r\n", '<!DOCTYPE w [<!ENTITY a "b">]>')
    return zipped(parts)


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
ONE = "<c><v>1</v></c>"
LONG = f'<c t="str"><v>{"长" * (limits.TEXT_LENGTH + 1)}</v></c>'
UNUSABLE = {
    "empty": (lambda: b"", "空文件"),
    "text": (lambda: "轮次,投票人".encode("gbk"), "不是 .xlsx"),
    "cut short": (lambda: small_game()[:-40], "已损坏"),
    "xls": (lambda: OLE, ".xls 或 .et"),
    "encrypted": (lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "打开密码"),
    "another zip": (lambda: zipped({"content.xml": "<a/>"}), "不是 .xlsx"),
    "another workbook": (lambda: zipped(by_hand({"Sheet1": rows("")})), "不是风云的工作簿"),
    "two alike": (lambda: zipped(by_hand({"投票 ": rows(""), " 投票": rows("")})), "分不清"),
    "broken XML": (lambda: game("<row>"), "已损坏"),
    "missing string": (lambda: game('<row><c t="s"><v>7</v></c></row>'), "已损坏"),
    "false size": (with_false_size, "已损坏"),
    "entities": (with_entities, "已损坏"),
    "file size": (lambda: small_game() + bytes(limits.FILE_BYTES), "太大"),
    "unpacked size": (lambda: zipped(parts_of(game()) | {"pad": bytes(limits.UNPACKED_BYTES)}), "解压后"),
    "parts": (lambda: zipped({str(n): "" for n in range(limits.PARTS + 1)}), "部件"),
    "strings": (lambda: game(strings="<si/>" * limits.TAGS), "太大"),
    "padding": (lambda: game(" " * limits.CONTENT_BYTES), "太大"),
    "rows": (lambda: game(f"<row>{ONE}</row>" * (limits.ROWS + 1)), "「投票」表填了超过"),
    "cells": (lambda: game(f"<row>{ONE * 100}</row>" * (limits.CELLS // 100 + 1)), "单元格超过"),
    "one text repeated": (
        lambda: game('<row><c t="s"><v>0</v></c></row>' * 999, strings=f"<si><t>{'长' * 9999}</t></si>"),
        "加起来",
    ),
    "text length": (lambda: game(f'<row r="9">{LONG}</row>'), "「投票」表 A9"),
}


@pytest.mark.parametrize("case", UNUSABLE)
def test_an_unusable_file_gets_one_line(path, case):
    make, words = UNUSABLE[case]
    path.write_bytes(make())
    with pytest.raises(UnusableError, match=words) as refusal:
        FileBook(path).read()
    assert path.name in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(("name", "words"), [("没有.xlsx", "不存在"), (".", "文件夹"), ("长" * 300, "文件名")])
def test_a_name_that_is_no_file(tmp_path, name, words):
    with pytest.raises(UnusableError, match=words):
        FileBook(tmp_path / name).read()


def use(path, data):
    path.write_bytes(data)
    with suppress(UnusableError):
        FileBook(path).read()
    with suppress(UnusableError):
        return patched(data, [Edit("投票", 2, 1, datetime(2026, 1, 6)), Edit("存档", 1, 1, "甲")], [result_page()])


@settings(max_examples=200)
@given(st.randoms(use_true_random=False))
def test_damaged_bytes_never_raise_anything_else(tmp_path_factory, random):
    data = bytearray(game(f"<row>{ONE}</row>"))
    for _ in range(random.randint(1, 3)):
        data[random.randrange(len(data))] = random.randrange(256)
    use(tmp_path_factory.getbasetemp() / "fuzz.xlsx", bytes(data))


@settings(max_examples=300)
@given(st.randoms(use_true_random=False))
def test_damaged_xml_never_raises_anything_else(tmp_path_factory, random):
    cells = '<row r="2"><c r="A2" s="1"><f t="shared" si="0" ref="A2:A3">B2</f><v>3</v></c></row>'
    merges = '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>'
    sheets = {"投票": f'<cols><col min="1" max="2" style="1"/></cols>{rows(cells)}{merges}', "结果": rows("")}
    parts = by_hand(sheets, formats=["h:mm"], chain=True)
    name = random.choice(sorted(parts))
    start = random.randrange(len(parts[name]))
    splice = random.choice(["", "<", ">", '"', "/", "-9", "9" * 30, "&", "<!--", "<a>", "é"])
    parts[name] = parts[name][:start] + splice + parts[name][start + random.randint(0, 12) :]
    use(tmp_path_factory.getbasetemp() / "fuzz.xlsx", zipped(parts))
