"""The input sheets of a finished sample game."""

import csv
import re
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from ...engine._model.columns import Heading, OwnHeading
from ...templates import template
from .grid import Sheets, Value, edited
from .presets import grid_of, preset_sheets
from .schema import INPUT_SHEETS, POSTS, ROSTER, SCHEDULE, SIGN_UPS, YES
from .table import writable_table

Row = dict[Heading, Value]


def demo_sheets() -> Sheets:
    game, poems = template("demo/game"), template("demo/poems")
    sheets = preset_sheets(game["rules"], game["start"])
    rows = {name: [_typed(row) for row in csv.DictReader(text.splitlines())] for name, text in game["sheets"].items()}
    _add_texts(rows[POSTS.name], iter(poems["post"]), iter(poems["makeup"]))
    opened = datetime.combine(game["start"], datetime.min.time()) - timedelta(days=2, hours=-9)
    rows[SIGN_UPS.name] = [
        {
            "楼层": n + 2,
            "时间": opened + timedelta(seconds=1733 * n + 7),
            "马甲": player["马甲"],
            "正文": f"{poem['title']}\n{poem['text']}",
            "备注": _credit(poem),
        }
        for n, (player, poem) in enumerate(zip(rows[ROSTER.name], poems["signup"], strict=True))
    ]
    filled = {sheet.name: grid_of(sheet, rows[sheet.name]) for sheet in INPUT_SHEETS if sheet.name in rows}
    sheets = {**sheets, **filled}
    schedule = writable_table(sheets, SCHEDULE)
    return edited(sheets, (edit for entry in schedule for edit in schedule.set(entry.source.row, {"已结算": YES})))


def _typed(row: Mapping[str, str]) -> Row:
    def stored(text: str) -> Value:
        if re.match(r"\d{4}-", text):
            return datetime.fromisoformat(text)
        return int(text) if text.isdigit() else text

    return {OwnHeading(heading): stored(text) for heading, text in row.items() if text}


def _credit(poem: Mapping[str, str]) -> str:
    return f"借用{poem['author']}的作品"


def _add_texts(posts: list[Row], poems: Iterator[Mapping[str, str]], longer: Iterator[Mapping[str, str]]) -> None:
    for post in posts:
        written: dict[Heading, bool] = {
            "正文": "白条" not in post,
            "补帖正文": "补帖时间" in post,
            "重写正文": "重写时间" in post,
        }
        used = {heading: next(poems if heading == "正文" else longer) for heading, there in written.items() if there}
        post |= {heading: f"{poem['title']}\n{poem['text']}\n——{post['出帖人']}" for heading, poem in used.items()}
        post["备注"] = "；".join(map(_credit, used.values()))
