"""One round's thread, three ways, against the ballots that samples/expected.csv lists."""

import subprocess
import sys
from itertools import permutations

import pytest

from fengyun.engine._model.records import Channel
from support.forum import BOARD_RULES, COMPARED, MACHINE_RULES, SAMPLES, expected, fates, rows, run, sample

SOURCES = [("page1.html", "page2-gbk.html"), ("copied.txt",), ("machine.txt",), ("expected.csv",)]


@pytest.mark.parametrize("files", [*SOURCES[:2], SOURCES[3], ("page2-gbk.html", "page1.html", "copied.txt")])
def test_each_source_gives_the_expected_ballots(files):
    plan, sheets = run(*map(sample, files))
    assert rows(sheets, *COMPARED) == expected()
    assert plan.needs_look == 0


def test_the_machine_table_has_all_but_the_edit_mark():
    plan, sheets = run(sample("machine.txt"))
    assert rows(sheets, *COMPARED[:-1]) == expected(*COMPARED[:-1])
    assert set(rows(sheets, "轮次", "方式", "已编辑")) == {("2", "投票机", "")}
    assert "当作投票机" in plan.summary


def test_every_post_is_accounted_for():
    plan, _ = run(sample("copied.txt"))
    assert [line.post.floor for line in plan.lines] == list(range(1, 19))
    assert [line.post.floor for line in plan.lines if line.fate == "不是投票"] == [1, 6]
    assert "已导入 16" in plan.summary


@pytest.mark.parametrize("files", SOURCES)
def test_importing_twice_changes_nothing(files):
    _, sheets = run(*map(sample, files))
    plan, _ = run(*map(sample, files), sheets=sheets)
    assert plan.edits == plan.new_rows == ()
    assert fates(plan).count("重复") == 16


@pytest.mark.parametrize("rules", [MACHINE_RULES, BOARD_RULES])
def test_any_order_in_one_call_or_several_gives_the_same_rows(rules):
    materials = [sample(name) for name in ("machine.txt", "page1.html", "page2-gbk.html")]
    plan, together = run(*materials, rules=rules)
    assert rows(together, *COMPARED) == expected()
    assert set(rows(together, "方式")) == {("投票机",)}
    assert (plan.differences, plan.needs_look) == ((), 0)
    for order in permutations(materials):
        assert rows(run(*order, rules=rules)[1]) == rows(together)
        sheets = None
        for material in order:
            _, sheets = run(material, sheets=sheets, rules=rules)
        assert sorted(rows(sheets)) == sorted(rows(together))


def test_board_ballots_that_the_rules_void_are_announced_first():
    assert run(sample("copied.txt"), rules=MACHINE_RULES)[0].summary.startswith("【注意】")
    assert "注意" not in run(sample("copied.txt"), sample("machine.txt"), rules=MACHINE_RULES)[0].summary
    plan, sheets = run(sample("copied.txt"), rules=MACHINE_RULES, channel=Channel.MACHINE)
    assert "注意" not in plan.summary
    assert set(rows(sheets, "方式")) == {("投票机",)}


def test_saying_afterwards_that_a_thread_is_the_machine_mends_its_rows():
    _, sheets = run(sample("copied.txt"), rules=MACHINE_RULES)
    _, sheets = run(sample("copied.txt"), sheets=sheets, rules=MACHINE_RULES, channel=Channel.MACHINE)
    assert rows(sheets, "方式") == [("投票机",)] * 16


def test_new_rows_are_what_the_edits_write():
    plan, sheets = run(sample("copied.txt"))
    assert list(plan.new_rows) == rows(sheets)


def test_text_is_imported_without_the_slow_libraries():
    script = (
        "import sys; from support.forum import run, sample; run(sample('machine.txt'));"
        "print({'bs4', 'pandas', 'pypinyin'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=SAMPLES.parents[1], capture_output=True, check=True)
    assert done.stdout.strip() == b"set()"
