"""The pinned workbooks of each released format: their input sheets, cell by cell. Never regenerate them."""

import json
from datetime import datetime
from pathlib import Path

import openpyxl

FOLDER = Path(__file__).parents[1] / "formats"


def saved_in(format):
    return [json.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob(f"format{format}-*.json"))]


def written(saved, path):
    book = openpyxl.Workbook()
    for name, rows in saved["sheets"].items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([datetime.fromisoformat(cell["time"]) if isinstance(cell, dict) else cell for cell in row])
    book.save(path)
    return path


def rounds(result):
    keys = ("round", "closed", "revived", "tally", "alive")
    return [
        {key: played[key] for key in keys} | {"out": {out["player"]: out["cause"] for out in played["out"]}}
        for played in json.loads(result.to_json())["rounds"]
    ]
