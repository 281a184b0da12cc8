"""The commands and the Python API: exit codes, messages and what they leave on disk."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from fengyun import workbook
from support.cli import fengyun, sheet_text, type_rows
from support.games import SEVEN, rows_of

POEM = "登鹳雀楼\n白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。"  # 王之涣


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    fengyun("demo", folder / "demo.xlsm")
    fengyun("new", folder / "game.xlsx", "--rules", "诗词32", "--start", "2026-1-6")
    type_rows(folder / "game.xlsx", "名单", rows_of(SEVEN))
    type_rows(
        folder / "game.xlsx",
        "投票",
        [{"轮次": 1, "时间": "10:00:01", "投票人": v, "票一": "丁"} for v in "甲乙丙丁戊己"],
    )
    return folder


@pytest.fixture
def demo(made, tmp_path):
    return shutil.copy(made / "demo.xlsm", tmp_path / "示例 一.xlsm")


@pytest.fixture
def game(made, tmp_path):
    return shutil.copy(made / "game.xlsx", tmp_path / "我的 局.xlsx")


def test_the_demo_is_a_finished_game_that_a_recompute_leaves_byte_for_byte(demo):
    before = demo.read_bytes()
    got = fengyun("recompute", demo, "--json").json
    assert (got["format"], got["winner"], [r["closed"] for r in got["rounds"]]) == (1, "白", [True] * 6)
    assert {exit["cause"] for r in got["rounds"] for exit in r["out"]} == {"烟花", "贴杀", "判罚", "票杀", "自杀"}
    assert demo.read_bytes() == before


def test_new_and_demo_never_overwrite(game):
    before = game.read_bytes()
    fengyun("new", game, "--rules", "风云76", expect=2)
    fengyun("demo", game, expect=2)
    assert game.read_bytes() == before


def test_check_writes_nothing_and_gives_a_line_to_each_file(game, demo, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    lines = fengyun("check", "--json", game, tmp_path / "无.xlsx", demo, expect=2).out.splitlines()
    assert [len(json.loads(line)["rounds"]) for line in lines] == [1, 0, 6]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_resolve_closes_the_round_and_the_api_agrees(game):
    closed = fengyun("resolve", game, "--json").json
    assert [(out["player"], out["cause"]) for out in closed["rounds"][0]["out"]] == [("丁", "票杀"), ("庚", "自杀")]
    assert "第1轮结果" in sheet_text(game, "公告")
    assert json.loads(workbook.recompute(game).to_json()) == closed
    fengyun("reopen", game)
    assert not workbook.check(game).rounds[0].closed
    assert workbook.resolve(game).rounds[0].closed


def test_errors_exit_with_1_and_resolve_leaves_the_file_alone(game):
    type_rows(game, "投票", [{"轮次": 1, "投票人": "赓", "票一": "丁"}])
    before = game.read_bytes()
    assert "投票 D9" in fengyun("resolve", game, expect=1).out
    with pytest.raises(workbook.UnusableError):
        workbook.resolve(game)
    assert game.read_bytes() == before
    assert "是不是「庚」" in fengyun("check", game, expect=1).out
    fengyun("recompute", game, expect=1)
    assert "是不是「庚」" in sheet_text(game, "检查")


def test_recompute_to_another_file(game, tmp_path):
    before = game.read_bytes()
    fengyun("recompute", game, "-o", tmp_path / "副本.xlsx")
    assert game.read_bytes() == before
    assert "暂定出局" in sheet_text(tmp_path / "副本.xlsx", "结果")


def test_the_data_frames(demo):
    result = workbook.check(demo)
    assert len(result.out_frame()) + len(result.rounds[-1].alive) == 32
    assert (
        result.crosstab().sum().to_dict()
        == result.tally_frame().groupby("player")[["full", "half"]].sum().sum(axis=1).to_dict()
    )
    assert set(result.findings_frame()["level"]) == {"warning"}


@pytest.mark.parametrize(
    "command", ["check", "recompute", "resolve", "draw", "show", "doctor", "upgrade", "import", "export"]
)
@pytest.mark.parametrize("content", [None, b"", b"PK\x03\x04 not a workbook"])
def test_an_unusable_file_gets_one_line_and_is_left_alone(command, content, tmp_path):
    path = tmp_path / "坏.xlsm"
    if content is not None:
        path.write_bytes(content)
    run = fengyun(command, path, expect=2)
    assert (run.out, len(run.err.splitlines())) == ("", 1)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == ([] if content is None else [content])


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["new", "a.xlsm"], "缺少 --rules，可选：诗词32、风云76"),
        (["new", "a.xls", "--rules", "诗词32"], "扩展名"),
        (["new", "a.xlsx", "--rules", "诗词32", "--start", "明天"], "看不懂日期"),
        (["check"], "缺少 文件"),
        (["check", "a.xlsx", "--now", "20:00"], "年月日不全"),
        (["check", "--jsn"], "没有 --jsn"),
        (["import", "a.xlsx", "--round", "x"], "--round 的值不对"),
        (["frobnicate"], "看不懂这条命令"),
    ],
)
def test_a_bad_call_is_explained_in_chinese(args, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert said in fengyun(*args, expect=2).err


def test_help_is_chinese():
    text = fengyun("--help").out + fengyun("import", "--help").out
    assert "用法：" in text
    assert not [word for word in ("Usage", "Options", "Commands", "Show this") if word in text]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_poem_reads_any_usual_encoding(encoding, tmp_path):
    (tmp_path / "诗.txt").write_text(POEM, encoding)
    assert "五绝" in fengyun("poem", tmp_path / "诗.txt").out


def test_a_gbk_console_gets_valid_json_even_for_a_name_it_cannot_show(game):
    type_rows(game, "名单", [{"马甲": "🌙月", "身份": "游侠"}])
    command = [sys.executable, "-m", "fengyun.macros", "check", "--json", game]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "gbk"}, check=True)
    assert "🌙月" in json.loads(done.stdout.decode("gbk"))["rounds"][0]["alive"]


def test_a_recompute_of_the_prose_edition_loads_no_slow_library_or_verse_table(tmp_path):
    fengyun("new", tmp_path / "局.xlsx", "--rules", "风云76")
    script = """
import sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
from fengyun.workbook import recompute
recompute(sys.argv[1])
print(*{"pandas", "pypinyin", "xlwings", "bs4"} & set(sys.modules), *(p for p in opened if p.endswith(".tsv")))
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "局.xlsx"], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == ""


@pytest.mark.parametrize("suffix", [".xlsx", ".html"])
def test_the_review_is_exported_only_after_the_game_and_alone(suffix, demo, game, tmp_path):
    out = tmp_path / f"复盘{suffix}"
    fengyun("export", game, "-o", out, expect=2)
    assert not out.exists()
    fengyun("export", demo, "-o", out)
    text = out.read_text("utf-8") if suffix == ".html" else sheet_text(out, "复盘")
    assert "取消下场奖励：陌上桑" in text and ("■" if suffix == ".xlsx" else "--marks:8") in text
    assert "赌咒" not in text  # the reason of a ruling
