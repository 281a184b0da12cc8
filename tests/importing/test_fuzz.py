"""No input gives a traceback, a cell that cannot be written, or a second copy of a row."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from fengyun.workbook._errors import UnusableError
from fengyun.workbook._importing import Material, from_file, from_paste
from fengyun.workbook._importing.votes.vote_text import read_vote
from fengyun.workbook._pages.import_page import import_page, plan_text
from fengyun.workbook._sheets.grid import BadCell, Grid, edited
from fengyun.workbook._sheets.schema import BALLOTS, PASTE
from support.forum import (
    BOARD_RULES,
    MACHINE_RULES,
    NAMES,
    SAMPLES,
    blank_sheets,
    copied,
    rows,
    run,
    sample_text,
    sign_up_plan,
)

FACTS = [heading for heading in BALLOTS.headings if heading != "备注"]  # a doubt goes to the row that came second
FILES = sorted(path.name for path in SAMPLES.glob("[a-z]*"))
WORDS = (
    "听雨 疏影 墨池 渡头入 钓叟 票 投 不 改 和 、 ， , ; | ｜ ‖ ? 1. 5# 沙发 0 2026-1-7 20:30:09 20:30 "
    "刚刚 发表于 只看该作者 回复举报 作者: 时间: 主题 投票人 票一 时间 轮次 方式 托票 正文 "
    "\" ' < > <html> <table> <td> </div> <![ &#1; &#xd800; = @ \x00 \ue000 \ud800"
)
pieces = st.sampled_from([*WORDS.split(" "), " ", "\t", "\n", "\n", "\r", " 2026-1-7 20:30:09 "]) | st.text(max_size=3)
soup = st.lists(pieces, max_size=30).map("".join)


@st.composite
def damaged(draw):
    text = sample_text(draw(st.sampled_from(FILES)))
    for _ in range(draw(st.integers(1, 6))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(soup) + text[at + draw(st.integers(0, 60)) :]
    return text


def assert_sound(material):
    with suppress(UnusableError):
        assert_plans_are_sound(material)


def assert_plans_are_sound(material):
    plan, sheets = run(material, last_floor=10)
    signed = sign_up_plan([material], blank_sheets(), names=NAMES, start_roster=True)
    for each in (plan, signed):
        shown = [cell.value for row in import_page(each).rows for cell in row.cells]
        written = "".join(map(str, [plan_text(each), *shown, *(edit.value for edit in each.edits)]))
        assert not ILLEGAL_CHARACTERS_RE.search(written)
        written.encode()
        assert all(line.why for line in each.lines if line.fate == "待核对")
    assert run(material, sheets=sheets, last_floor=10)[0].new_rows == ()
    again = sign_up_plan([material], edited(blank_sheets(), signed.edits), names=NAMES, start_roster=True)
    assert again.new_rows == ()


@given(soup | damaged())
def test_any_text(text):
    assert_sound(Material("文本", text))


@given(st.lists(st.tuples(st.integers(1, 5), soup, st.sampled_from(["2026-1-7 20:30:09", "刚刚"]), soup), max_size=4))
def test_any_posts(posts):
    assert_sound(Material("文本", copied(*posts)))


@given(st.sampled_from([b"", b"PK\x03\x04", b"\xff\xfe", b"Content-Type: multipart/related\n"]), st.binary(), soup)
def test_any_bytes(tmp_path, start, noise, text):
    (tmp_path / "a").write_bytes(start + noise + text.encode("gbk", "ignore"))
    with suppress(UnusableError):
        assert_sound(from_file(tmp_path / "a"))


values = soup | st.sampled_from([*PASTE.headings, BadCell("#N/A"), True]) | st.floats() | st.integers()
values |= st.datetimes() | st.dates() | st.times() | st.timedeltas()


@given(st.dictionaries(st.integers(1, 9), st.dictionaries(st.integers(1, 4), values)), st.booleans())
def test_any_cells(cells, date1904):
    if material := from_paste({PASTE.name: Grid(cells, date1904)}, []).material:
        assert_sound(material)


@given(soup)
def test_a_vote_that_passes_unremarked_names_only_players(text):
    vote = read_vote(text.replace("\ud800", ""), "听雨", NAMES, 2)
    assert vote.doubts or (set(vote.names) <= set(NAMES.names) and len(vote.names) <= 2)


ballots = st.lists(
    st.tuples(st.sampled_from(["听雨", "墨池"]), st.sampled_from(["疏影", "画屏", "疏影 画屏"]), st.integers(0, 59)),
    max_size=4,
    unique_by=lambda ballot: ballot[2],
)


@given(ballots, ballots, st.sampled_from([MACHINE_RULES, BOARD_RULES]))
def test_the_order_of_two_sources_makes_no_difference(on_machine, on_board, rules):
    machine = "\n".join(f"{voter} 投给 {names} 2026-1-7 20:{m:02}:01" for voter, names, m in on_machine)
    board = copied(*((m + 2, voter, f"2026-1-7 20:{m:02}:01", f"票{names}") for voter, names, m in on_board))
    together = run(machine, board, rules=rules)[1]
    for first, second in ((machine, board), (board, machine)):
        sheets = run(second, sheets=run(first, rules=rules)[1], rules=rules)[1]
        assert sorted(rows(sheets, *FACTS)) == sorted(rows(together, *FACTS))
        assert run(machine, board, sheets=sheets, rules=rules)[0].edits == ()
