"""The catalogue of rule cases."""

import json
import tomllib
from pathlib import Path

import pytest

from fengyun.workbook._results import result_of
from fengyun.workbook._sheets.schema import HEADER_ROW
from support.games import judged, sheets_of, stored

CASES = [
    case
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for case in tomllib.loads(path.read_text("utf-8"))["case"]
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    settings = {name: stored(value) for name, value in case.get("settings", {}).items()}
    got = json.loads(result_of(judged(sheets_of(case["rules"], settings, **case["sheets"]))).to_json())
    expect = case["expect"]
    if want := expect.get("finding"):
        seen = [(f["level"], f["sheet"], (f["cell"] or "")[1:]) for f in got["findings"]]
        assert (want["level"], want["sheet"], str(HEADER_ROW + want["row"])) in seen
        return
    assert [f["message"] for f in got["findings"] if f["level"] == "error"] == []
    assert (got["winner"] or "") == expect["winner"]
    for want in expect["rounds"]:
        played = got["rounds"][want["round"] - 1]
        played |= {
            "out": {exit["player"]: exit["cause"] for exit in played["out"]},
            "tally": [[line["player"], line["full"], line["half"]] for line in played["tally"]],
            "revived": sorted(played["revived"]),
        }
        assert {key: played[key] for key in want} == want
