"""Workbooks against the schema and the rules that Excel holds a file to before it offers to repair it."""

import zipfile

import pytest
from openxml_audit import OpenXmlValidator

from support.cli import fengyun


def faults(path):
    """All but the note that Excel will store inline strings another way when it saves, which harms nothing."""
    found = map(str, OpenXmlValidator().validate(path).errors)
    return [fault for fault in found if "inline-string" not in fault]


@pytest.fixture
def demo(tmp_path):
    fengyun("demo", tmp_path / "示例.xlsm")
    return tmp_path / "示例.xlsm"


@pytest.mark.parametrize(("name", "rules"), [("局.xlsm", "诗词32"), ("局.xlsx", "风云76")])
def test_a_new_workbook(tmp_path, name, rules):
    fengyun("new", tmp_path / name, "--rules", rules)
    assert faults(tmp_path / name) == []


def test_a_workbook_patched_in_its_inputs_and_its_output(demo):
    fengyun("reopen", demo, "--round", "5")
    fengyun("resolve", demo)
    assert faults(demo) == []


@pytest.mark.parametrize(("command", "name"), [("upgrade", "新.xlsm"), ("export", "复盘.xlsx")])
def test_a_workbook_made_from_another(demo, command, name):
    fengyun(command, demo, "-o", demo.with_name(name))
    assert faults(demo.with_name(name)) == []


def test_the_validator_notices_a_planted_fault(tmp_path):
    sound, broken = tmp_path / "局.xlsx", tmp_path / "坏.xlsx"
    fengyun("new", sound, "--rules", "风云76")
    with zipfile.ZipFile(sound) as source, zipfile.ZipFile(broken, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</sheetData>", b"</sheetData><sheetData/>"))
    assert faults(broken)
