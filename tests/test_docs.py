"""The documentation's examples run, and its tables and links are true."""

import doctest
import json
import re
import runpy
import shlex
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

from fengyun.engine._model.codes import Code
from fengyun.macros._cli.entry import cli
from support.cli import fengyun

ROOT = Path(__file__).parents[1]
SCRIPTING = (ROOT / "docs/scripting.md").read_text("utf-8")


def shape(value):
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items() if key not in ("absent", "revived", "checked")}
    return [shape(value[0])] if isinstance(value, list) else None


def test_the_scripting_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs = [fengyun(*shlex.split(line)) for line in re.findall(r"(?m)^\$ fengyun (.*)", SCRIPTING)]
    shown = json.loads(re.search(r"(?s)```json(.*?)```", SCRIPTING)[1])
    assert shape(shown) == shape(next(run.json for run in runs if run.out.startswith("{")))
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(SCRIPTING, {}, "scripting", None, 0))
    assert results.attempted and not results.failed


def test_every_command_and_option_is_described():
    for name, command in cli.commands.items():
        assert f"`{name} " in SCRIPTING
        options = [p.opts[0] for p in command.params if p.param_type_name == "option" and not p.hidden]
        assert [option for option in options if option not in SCRIPTING] == []


def test_the_rules_page_gives_every_setting_as_the_presets_do():
    assert runpy.run_path(ROOT / "docs/settings_table.py")["table"]() in (ROOT / "docs/rules.md").read_text("utf-8")


def test_every_finding_code_is_explained():
    section = SCRIPTING.partition("### Finding codes")[2].partition("\n## ")[0]
    assert sorted(re.findall(r"`([a-z-]+)`", section)) == sorted(get_args(Code))


def test_a_module_name_is_used_once():
    names = [path.stem for top in ("engine", "workbook", "macros") for path in (ROOT / top).rglob("[!_]*.py")]
    assert [name for name, count in Counter(names).items() if count > 1] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'\]\((?!http)([^)#]+)[)#]|src="(.*?)"', page.read_text("utf-8"))
    assert [target for pair in targets if not (page.parent / (target := "".join(pair))).exists()] == []
