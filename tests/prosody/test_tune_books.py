"""The referee's own tune books."""

import json
import shutil
from pathlib import Path

import pytest

from fengyun.engine._model.findings import Level, Place
from fengyun.engine._model.rulebook import GoverningBook
from fengyun.engine.prosody import Standard, check_post
from fengyun.engine.prosody._tunebooks.notation import parse_pattern
from fengyun.workbook._sheets.grid import BadCell, Grid
from fengyun.workbook._sheets.readers.tune_sheet import read_tune_sheet
from fengyun.workbook._storage.tune_folder import folder_books
from support.poems import SILK_STREAM

SETTING = Place("规则", "B9")
# Stricter than the built-in book: it wants 平 for the first character.
STRICT = (
    "平仄中平中仄平（韵），中平中仄仄平平（韵）。中平中仄仄平平（韵）。\n"
    "中仄中平平仄仄，中平中仄仄平平（韵）。中平中仄仄平平（韵）。"
)


def read(*rows, folder=None, governing=GoverningBook.EITHER):
    cells = {n: dict(enumerate(row, 1)) for n, row in enumerate([("词牌", "格律", "说明"), *rows], 1)}
    findings = []
    books = [read_tune_sheet({"词谱": Grid(cells)}, findings)]
    books += folder_books(folder, governing, SETTING, findings) if folder else []
    return Standard(books=tuple(book for book in books if book and book.tunes)), findings


@pytest.fixture
def folder(tmp_path):
    tones = parse_pattern(STRICT).tones
    variant = {"ge_lyu_str": tones, "yun_classify": {"0": [6, 13, 20, 34, 41]}, "ci_sep": ["字" * 7] * 6}
    (tmp_path / "ci_list").mkdir()
    (tmp_path / "ci_list/cipai_3.json").write_text(json.dumps([variant]), encoding="utf-8")
    index = [{"idx": 3, "names": ["浣溪沙"], "type": ["双调", 42, ["平"]]}]
    (tmp_path / "ci_index.json").write_text(json.dumps(index), encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("title", ["浣溪沙\n", "小庭花\n", ""])
def test_a_typed_pattern_takes_precedence_and_is_named(title):
    standard, findings = read(("浣溪沙", STRICT))
    report = check_post(title + SILK_STREAM, standard=standard)
    assert not findings
    assert [fault.index for fault in report.faults] == [0]
    assert "「词谱」表" in report.verdict


def test_a_typed_tune_may_be_new():
    standard, _ = read(
        ("风云引（又名：杀人曲）", "仄仄平平（韵），平平仄仄（句），仄仄仄平平（韵）。平平仄仄平（韵）。")
    )
    report = check_post("杀人曲\n月落江头，风吹古木，一夜满城秋。孤舟万里花。", standard=standard)
    assert [poem.form for poem in report.poems] == ["风云引"]
    assert [report.body[fault.index] for fault in report.faults] == ["花"]


@pytest.mark.parametrize(
    "pattern",
    [
        "中平中仄平平仄（仄韵）中平中仄平平仄（叶仄）中仄仄平平（换平韵）中平中仄平（叶平）",
        "中平中仄平平仄韵中平中仄平平仄韵中仄仄平平换平韵中平中仄平韵",
        "⊙○⊙●○○▲，⊙○⊙●○○▲。⊙●●○△，⊙○⊙●△。",
        "双调 四十四字\n平林漠漠烟如织，寒山一带伤心碧。\n"
        "＋－＋｜－－｜（韵）＋－＋｜－－｜（韵）\n＋｜｜－－（韵）＋－＋｜－（韵）",
    ],
)
def test_the_notations_in_use_agree(pattern):
    variant = parse_pattern(pattern)
    assert variant.tones == "中平中仄平平仄中平中仄平平仄中仄仄平平中平中仄平"
    assert [rhymes.required for rhymes in variant.rhymes] == [(6, 13), (18, 23)]


def test_a_rhyme_across_tones_and_a_refrain():
    variant = parse_pattern("中仄仄平平（韵），中仄平平仄（叶）。平平仄（叠）。")
    assert [rhymes.required for rhymes in variant.rhymes] == [(4, 9, 12)]
    assert [(refrain.source, refrain.end) for refrain in variant.refrains] == [(9, 12)]


@pytest.mark.parametrize(
    ("row", "cell"),
    [
        (("浣溪沙", STRICT.replace("仄仄", "仄灰", 1)), "B2"),
        (("浣溪沙", "见网站"), "B2"),
        (("浣溪沙", BadCell("#N/A")), "B2"),
        (("", STRICT), "A2"),
    ],
)
def test_a_bad_row_is_a_warning_and_is_not_used(row, cell):
    standard, (finding,) = read(row)
    assert (finding.level, finding.place) == (Level.WARNING, Place("词谱", cell))
    assert finding.remedy
    assert not standard.books


def test_a_folder_takes_precedence_but_yields_to_the_sheet(folder):
    standard, findings = read(folder=folder)
    report = check_post("浣溪沙\n" + SILK_STREAM, standard=standard)
    assert not findings
    assert len(report.faults) == 1
    assert "钦定词谱" in report.verdict
    standard, _ = read(("浣溪沙", "中" + STRICT[1:]), folder=folder)
    assert not check_post("浣溪沙\n" + SILK_STREAM, standard=standard).faults


@pytest.mark.parametrize("file", ["ci_index.json", "ci_list/cipai_3.json"])
@pytest.mark.parametrize("content", ["", "[1]", "{}x", '[{"a": 1}]'])
def test_a_damaged_folder_warns_and_the_built_in_book_judges(folder, file, content):
    (folder / file).write_text(content, encoding="utf-8")
    standard, findings = read(folder=folder)
    assert "内置词谱" in check_post("浣溪沙\n" + SILK_STREAM, standard=standard).verdict
    assert [(finding.level, finding.place) for finding in findings] == [(Level.WARNING, SETTING)]


def add_long_book(folder):
    """龙谱 leaves the first character free, and wants 平 for the third, where the other book does not care."""
    (variant,) = json.loads((folder / "ci_list/cipai_3.json").read_text(encoding="utf-8"))
    variant["ge_lyu_str"] = "中仄平" + variant["ge_lyu_str"][3:]
    (folder / "ci_long").mkdir()
    (folder / "ci_long/cipai_3_long.json").write_text(json.dumps([variant]), encoding="utf-8")


@pytest.mark.parametrize(
    ("governing", "opening", "book", "faults"),
    [
        ("两谱皆可", "漠漠轻寒", "龙谱", 0),
        ("两谱皆可", "凄恻晓寒", "钦定词谱", 0),
        ("两谱皆可", "漠漠晓寒", "钦定词谱", 1),
        ("钦定词谱", "漠漠轻寒", "钦定词谱", 1),
        ("龙谱", "凄恻晓寒", "龙谱", 1),
    ],
)
def test_the_setting_says_which_book_governs(folder, governing, opening, book, faults):
    add_long_book(folder)
    standard, findings = read(folder=folder, governing=GoverningBook(governing))
    (poem,) = check_post("浣溪沙\n" + SILK_STREAM.replace("漠漠轻寒", opening), standard=standard).poems
    assert not findings
    assert (poem.book, len(poem.faults)) == (f"{book}、词林正韵", faults)


def test_a_governing_book_that_is_missing_warns(folder):
    standard, (finding,) = read(folder=folder, governing=GoverningBook.LONG)
    assert "没有龙谱" in finding.problem
    assert "钦定词谱" in check_post("浣溪沙\n" + SILK_STREAM, standard=standard).verdict


@pytest.mark.parametrize("zipped", [True, False])
def test_the_download_is_read_as_it_comes_or_unpacked(folder, tmp_path_factory, zipped):
    add_long_book(folder)
    download = tmp_path_factory.mktemp("download") / "词谱"
    shutil.copytree(folder, download / "couyun-main/couyun/ci_pu")
    path = Path(shutil.make_archive(download, "zip", download)) if zipped else download
    standard, findings = read(folder=path)
    assert not findings
    assert "龙谱" in check_post("浣溪沙\n" + SILK_STREAM, standard=standard).verdict


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", b"PK\x05\x06" + bytes(18)])
def test_a_damaged_or_empty_zip_warns(tmp_path, content):
    (tmp_path / "词谱.zip").write_bytes(content)
    standard, (finding,) = read(folder=tmp_path / "词谱.zip")
    assert finding.place == SETTING
    assert not standard.books


def test_a_missing_folder(tmp_path):
    standard, (finding,) = read(folder=tmp_path / "没有")
    assert finding.place == SETTING
    assert not standard.books
