"""The 格律 sheet and its terminal twin."""

import pytest

from fengyun.engine._model.findings import Place
from fengyun.engine._model.rules import Rules
from fengyun.engine._model.texts import CheckedText, Text
from fengyun.engine.prosody import check_post
from fengyun.workbook._pages.verse_page import verse_page, verse_text
from fengyun.workbook._render.styles import Style
from support.poems import SILK_STREAM, SPRING_VIEW

FAULTY = "春望\n" + SPRING_VIEW.replace("万金", "万花").replace("国破", "国亡")


def page_of(post, limit=1, minimum=None):
    text = Text("甲的报道", Place("报道", "D5"), post, (), Rules.sign_up_length, minimum, limit)
    return verse_page([CheckedText(text, check_post(post))], "说明")


def values(page, style):
    return [cell.value for row in page.rows for cell in row.cells if cell.style is style]


def test_faults_rhymes_and_the_verdict_are_shown():
    page = page_of(FAULTY)
    assert values(page, Style.BAD) == ["40 字，出律 2 处（最多 1 处）", "亡", "平", "花", "平"]
    assert values(page, Style.COOL).count("侵") == 4
    assert values(page, Style.LINE_TO_COPY) == [check_post(FAULTY).verdict]
    assert "标题「春望」" in values(page, Style.NOTE)[-1]


def test_a_reading_that_its_word_contradicts_is_yellow_and_a_confirmed_one_is_not():
    page = page_of(SPRING_VIEW.replace("家书", "名将"))
    assert values(page, Style.WARN)[:3] == ["40 字，出律 0 处，存疑 1 处", "将", "两"]
    assert "胜" in values(page, Style.MID)
    assert "“名将”" in values(page, Style.LINE_TO_COPY)[0]


def test_every_counted_character_has_a_cell():
    page = page_of(SILK_STREAM)
    assert "".join(values(page, Style.MID)) == check_post(SILK_STREAM).body


@pytest.mark.parametrize(
    ("post", "minimum", "style"),
    [(SPRING_VIEW, 40, Style.GOOD), (SPRING_VIEW, 56, Style.BAD), ("花" * 76, 56, Style.WARN)],
)
def test_the_heading_tells_how_the_post_stands(post, minimum, style):
    heading = next(row for row in page_of(post, minimum=minimum).rows if row.cells and row.cells[-1].link)
    assert heading.cells[1].style is style


@pytest.mark.parametrize("post", ["", "花" * 76, "花" * 32767, f"其二\n{SPRING_VIEW}\n" * 500])
def test_any_post_fits_the_page(post):
    page = page_of(post)
    assert len(page.rows) < 100
    assert all(sum(cell.span for cell in row.cells) <= len(page.widths) for row in page.rows)


def test_the_terminal_marks_the_line_and_ends_with_the_verdict():
    lines = verse_text(check_post(FAULTY)).splitlines()
    assert any("家书抵万花" in line and line.endswith("×花") for line in lines)
    assert lines[-1] == check_post(FAULTY).verdict
