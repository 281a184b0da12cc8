"""A new game's input sheets, filled from a rulebook preset."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, timedelta
from typing import Any

from ...engine._model.columns import Heading
from ...engine._model.rulebook import Quota
from ...engine._model.rules import SETTINGS, Rules
from ...templates import FOLDER, template
from .._errors import UnusableError
from .grid import Grid, Sheets, Value
from .readers.wording_sheet import fields_of
from .schema import CLAUSE, FORMAT, HEADER_ROW, INPUT_SHEETS, ROLES, RULES, SCHEDULE, WORDING, InputSheet

Cells = Mapping[Heading, Value | None]


def _presets() -> dict[str, dict[str, Any]]:
    """By the name of the edition. Their files have ASCII names, which every locale and unzip tool keeps."""
    presets = (template(f"rulebooks/{path.stem}") for path in (FOLDER / "rulebooks").glob("*.toml"))
    return {preset["settings"]["本局名称"][0]: preset for preset in presets}


def preset_names() -> tuple[str, ...]:
    return tuple(sorted(_presets()))


def preset_sheets(rules: str, start: date) -> Sheets:
    """`start` is the day on which the first round's vote closes."""
    if rules not in preset_names():
        raise UnusableError(f"没有叫「{rules}」的规则，可选的有：{'、'.join(preset_names())}。")
    preset = _presets()[rules]
    first = datetime.combine(start, preset["closes"])
    schedule: list[Cells] = [
        {"轮次": n + 1, "截止时间": first + timedelta(days=n), **{quota.heading: 0 for quota in Quota}, **row}
        for n, row in enumerate(preset["schedule"])
    ]
    wording: list[Cells] = [
        {"条目": name, "措辞": text, "可用内容": " ".join(f"{{{field}}}" for field in fields_of(text))}
        for name, text in template("wording").items()
    ]
    rows = {ROLES: preset["roles"], SCHEDULE: schedule, RULES: _rule_rows(preset), WORDING: wording}
    return {sheet.name: grid_of(sheet, rows.get(sheet, ())) for sheet in INPUT_SHEETS}


def grid_of(sheet: InputSheet, rows: Iterable[Cells]) -> Grid:
    header: Cells = {heading: heading for heading in sheet.headings}

    def numbered(cells: Cells) -> dict[int, Value]:
        values = enumerate(map(cells.get, sheet.headings), 1)
        return {column: value for column, value in values if value is not None and value != ""}

    return Grid({number: numbered(cells) for number, cells in enumerate((header, *rows), HEADER_ROW)})


def _rule_rows(preset: Mapping[str, Any]) -> Iterator[Cells]:
    given = {Rules.format.name: [FORMAT], **preset["settings"]}
    for setting in SETTINGS.values():
        value, *clause = given.get(setting.name, [setting.default])
        yield {"类别": setting.group, "设置": setting.name, "值": value, "出处": "".join(clause), "说明": setting.help}
    for topic, clause in preset["clauses"].items():
        yield {"类别": "条文", "设置": CLAUSE + topic, "值": clause, "说明": f"判词里说到「{topic}」时引用的条目。"}
