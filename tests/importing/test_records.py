"""A vote machine's record in every shape: tables, lines, files and encodings."""

import io
import zipfile
from datetime import datetime
from itertools import permutations

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904, to_excel

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._forum.material import MOST_POSTS
from fengyun.workbook._importing import Material, from_file
from fengyun.workbook._importing.sources import source_files
from fengyun.workbook._sheets.limits import SOURCE_BYTES
from support.forum import expected, fates, rows, run, sample_text

COLUMNS = ("时间", "投票人", "票一", "票二")
BALLOTS = expected(*COLUMNS)


def lines(pattern, header=""):
    body = (pattern.format(n=n, t=t, d=t[:10], c=t[11:], v=v, a=a, b=b) for n, (t, v, a, b) in enumerate(BALLOTS, 2))
    return "\n".join([header, *body])


def assert_ballots(material):
    plan, sheets = run(material)
    assert rows(sheets, *COLUMNS) == BALLOTS
    assert plan.needs_look == 0


@pytest.mark.parametrize("delimiter", ["\t", ",", ";", "|", "，", " ", " | "])
def test_columns_in_any_order(delimiter):
    for order in permutations([("序号", "{n}"), ("投票时间", "{t}"), ("玩家", "{v}"), ("投票对象", "{a}、{b}")]):
        header, pattern = (delimiter.join(part) for part in zip(*order, strict=True))
        assert_ballots(lines(pattern, header))


@pytest.mark.parametrize(
    ("pattern", "header"),
    [
        ("{a}\t{v}\t{b}\t{t}", "第一票\t投票者\t第二票\t时间"),
        ('{v},"{a},{b}",{t}', "Voter,Votes,Time"),
        ("{n},{v},{a},{b},{t}", "序号,玩家,投票对象,投票时间"),
        ("{d},{c},{v},{a},{b},10.1.2.3", "日期,时间,用戶名,票１,票２,IP"),
        ("{v};{a};{t}\n{v};{b};{t}", "sep=;\n第二轮投票记录\n\n投票人;被投票人;时间"),
        ("| {v} | {a} {b} | {t} |", "| 玩家 | 投给 | 时间 |\n|---|---|---|"),
        ("{v}\t{t}\t票{a}和{b}", "作者\t发帖时间\t内容"),
        ("{v}\t{a},{b}\t{t}", "玩家\t心仪之人\t时间"),
        ("{a},{b}\t{v}\t{t}", "投票对象\t大侠\t时间"),
        ("{v}\t{a}\t{b}\t{t}", "玩家\t投票对象\t\t时间"),
        ("{a},{b}\t{v}\t{t}", "玩家\t投票人\t时间"),
        ("{b},{t},{a},{v}", "票二,时间,票一,投票人"),
        ("{n},{v},{a}、{b},{t}", "序号,玩家,投票对象,何时"),
        ("{n}\t{v}\t{a},{b}\t{t}", ""),
        ("{a},{b}\t{t}\t{v}\t{n}", ""),
        ("{n},{t},{v},{a},{b},", ""),
        ("{v},{t},{a},{b}", ""),
        ('"{v}","{a},{b}","{t}"', ""),
        ("{n}. {v} {a} {b} {t}", "投票记录（截止 2026-01-07 21:00:00）"),
        ("{t} {v} 投给 {a}、{b}", ""),
        ("{v} 于 {t} 投票给 {a} 和 {b}", ""),
        ("[{t}] @{v}：{a}，{b}", ""),
        ("{v}票{a} {b}（{t}）", ""),
        ("{v} → {a}, {b}  {t}", ""),
        ("{v} -> {a} {b} {t}", ""),
        ("投票对象：{a}、{b} 投票人：{v} 投票时间：{t}", ""),
        ("{v} {t}\n票{a}\n票{b}\n", ""),
        ("{n}#\u3000{v}\u00a0{a}／{b}\u200b {d}T{c}", ""),
    ],
)
def test_shapes_of_a_record(pattern, header):
    assert_ballots(lines(pattern, header))


def test_a_table_on_a_web_page():
    cells = lines("<tr>\n <td>{n}</td>\n <td> <p><a>{v}</a></p> </td><td>{a}<br>{b}</td><td><div>{t}</div></td></tr>")
    assert_ballots(f"<html><h1>投票记录</h1><table><tr><th>序号<th>玩家<th>投票对象<th>时间</tr>{cells}</table></html>")


def test_full_width_digits_in_lines():
    wide = str.maketrans("0123456789:-", "０１２３４５６７８９：－")
    assert_ballots(lines("{n} {v} {a} {b} {t}").translate(wide))


def test_with_no_header_a_first_column_of_repeats_is_not_taken_for_the_voters():
    plan, sheets = run(lines("疏影\t{v}\t{t}"))
    assert rows(sheets) == []
    assert plan.needs_look == 16
    assert "表头" in plan.lines[0].why


def test_other_columns_are_honoured():
    plan, sheets = run(
        "轮次,投票人,票一,时间,方式,作废,状态\n"
        "第一轮,听雨,疏影,2026-1-6 20:00:01,,,\n"
        "第二轮,听雨,墨池,2026-1-7 20:00:01,托票,,\n"
        ",枕流,墨池,2026-1-7 20:00:02,,√,\n"
        ",醉翁,墨池,2026-1-7 20:00:03,,,已撤销\n"
        ",兰若,,2026-1-7 20:00:04,,,\n"
        "合计,4,,,,,\n"
    )
    assert fates(plan) == ["不是投票", "已导入", "已导入", "待核对", "待核对", "不是投票"]
    assert rows(sheets, "方式", "作废") == [("投票机", "是"), ("投票机", ""), ("托票", "")]


def test_a_name_under_an_unknown_heading_is_not_dropped_silently():
    plan, _ = run("投票人,票一,次选,时间\n听雨,疏影,墨池,2026-1-7 20:00:01")
    assert "墨池" in plan.lines[0].why


@pytest.mark.parametrize(
    ("heading", "usual", "telling"),
    [
        ("是否有效", "是", "否"),
        ("有效", "1", "0"),
        ("状态", "正常", "无效"),
        ("状态", "有效", "待审"),
        ("Valid", "TRUE", "FALSE"),
        ("备注", "", "托票"),
        ("备注", "无", "哨子说这张另议"),
        ("是否迟到", "否", "是"),
        ("类型", "普通", "代投"),
        ("核过", "是", "否"),
    ],
)
def test_a_telling_value_under_an_unknown_heading(heading, usual, telling):
    plan, _ = run(
        f"投票人,票一,时间,{heading},IP\n听雨,疏影,20:00:01,{usual},10.0.0.1\n枕流,疏影,20:00:02,{usual},10.0.0.2\n"
        f"醉翁,疏影,20:00:03,{usual},10.0.0.3\n兰若,疏影,20:00:04,{usual},\n兰若,墨池,20:00:04,{telling},"
    )
    assert fates(plan) == ["已导入", "已导入", "已导入", "待核对"]
    assert telling in plan.lines[-1].why


@pytest.mark.parametrize("header", ["", "投票人\t票一\t时间\n"])
@pytest.mark.parametrize("title", ["第{}轮", "== 第 {} 轮投票记录 ==", "Round {}"])
def test_a_title_says_which_round_the_lines_below_it_are_of(title, header):
    first, second = (f"{title.format(n)}\n{header}听雨\t{name}\t20:00:0{n}\n" for n, name in ((1, "疏影"), (2, "墨池")))
    for text in (first + second, second + first):
        plan, sheets = run(text)
        assert (rows(sheets, "票一"), plan.needs_look) == ([("墨池",)], 0)
    plan, sheets = run(first)
    assert (rows(sheets), plan.needs_look) == ([], 1)


def test_a_date_outweighs_a_title_but_is_doubted():
    plan, sheets = run("第一轮\n听雨 疏影 2026-1-7 20:00:01")
    assert (len(rows(sheets)), plan.needs_look) == (1, 1)


def test_the_name_of_a_file_or_a_sheet_is_a_title(tmp_path):
    assert run(Material("第三轮.csv", "投票人,票一,时间\n听雨,疏影,20:00:01"))[0].new_rows == ()
    book = openpyxl.Workbook()
    for title, name in (("第二轮", "疏影"), ("第三轮", "墨池")):
        sheet = book.create_sheet(title)
        sheet.append(["投票人", "票一", "时间"])
        sheet.append(["听雨", name, "20:00:01"])
    book.save(tmp_path / "a.xlsx")
    assert rows(run(from_file(tmp_path / "a.xlsx"))[1], "票一") == [("疏影",)]


def test_the_limit_holds_for_all_sources_together():
    with pytest.raises(UnusableError, match="太多了"):
        run(*["听雨\n" * (MOST_POSTS // 2 + 1)] * 2)


def test_with_no_column_of_voters_nobody_is_taken_for_one():
    plan, sheets = run(lines("{t},{a},{b}", "时间,票一,票二"))
    assert (rows(sheets), plan.needs_look) == ([], 16)


@pytest.mark.parametrize("day", ["01/07/2026", "07/01/2026", "7.1.2026"])
def test_the_round_tells_day_from_month(day):
    assert_ballots(lines("{v} {a} {b} " + day + " {c}"))


def test_an_unreadable_floor_is_remarked():
    assert run(sample_text("machine.txt").replace("\n2\t", "\n2E+00\t"))[0].needs_look == 1


def test_a_line_that_is_no_whole_record_needs_a_look():
    plan, sheets = run("票疏影和霜天晓\n听雨\n疏影,渡头人\n落梅风 票 疏影")
    assert (rows(sheets), plan.needs_look) == ([], 4)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\r\r\n"])
def test_encodings(tmp_path, encoding, line_end):
    path = tmp_path / "投票 记录.csv"
    path.write_bytes(sample_text("expected.csv").replace("\n", line_end).encode(encoding))
    assert_ballots(from_file(path))


@pytest.mark.parametrize("stored", ["date", "serial", "1904", "split"])
def test_a_workbook(tmp_path, stored):
    book = openpyxl.Workbook()
    book.active.append(["说明"])
    if stored == "1904":
        book.epoch = CALENDAR_MAC_1904
    sheet = book.create_sheet()
    sheet.append([None, "投票人", "票一", "票二", *(["日期"] if stored == "split" else []), "时间"])
    for time, *names in BALLOTS:
        moment = datetime.fromisoformat(time)
        cells = {"date": [moment], "split": [moment.date(), moment.time()]}
        sheet.append([None, *names, *cells.get(stored, [to_excel(moment, book.epoch) - 1e-9])])
    book.save(tmp_path / "a.xlsx")
    assert_ballots(from_file(tmp_path / "a.xlsx"))


def zipped(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


UNUSABLE = {
    "是空的": lambda: b" \r\n",
    "不是文字文件": lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8,
    "另存为": lambda: b"\xd0\xcf\x11\xe0" + bytes(600),
    "损坏|不是": lambda: zipped("word/document.xml", "<a/>"),
    "太大": lambda: b"a" * (SOURCE_BYTES + 1),
    "网页标签": lambda: b"<html>" + b"<b>" * 100_000,
    "格，": lambda: b"," * 500_000,
    "太多了": lambda: b"a\n" * (MOST_POSTS + 1),
}


@pytest.mark.parametrize("message", UNUSABLE)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, message):
    (tmp_path / "a.csv").write_bytes(UNUSABLE[message]())
    with pytest.raises(UnusableError, match=message):
        run(from_file(tmp_path / "a.csv"))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(UnusableError, match="不存在"):
        from_file(tmp_path / "a.txt")
    with pytest.raises(UnusableError, match="文件夹"):
        from_file(tmp_path)


def test_a_page_past_the_tag_limit_is_refused_before_it_is_decoded(tmp_path, monkeypatch):
    monkeypatch.setattr(source_files, "decoded", lambda _: pytest.fail("decoded"))
    (tmp_path / "a.html").write_bytes(("<html>" + "<b>票" * 100_000).encode("gbk"))
    with pytest.raises(UnusableError, match="网页标签"):
        from_file(tmp_path / "a.html")
