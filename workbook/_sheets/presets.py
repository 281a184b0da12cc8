"""A new game's input sheets, filled from an edition: its roles, schedule, settings and wording."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from ...engine._model.columns import Heading, OwnHeading
from ...engine._model.rules import SETTINGS, Rules
from ...templates import FOLDER, template
from .._errors import UnusableError
from .grid import Grid, Sheets, Value
from .readers.wording_sheet import fields_of
from .schema import CLAUSE, FORMAT, HEADER_ROW, INPUT_SHEETS, ROLES, RULES, SCHEDULE, TUNES, WORDING, InputSheet

Cells = Mapping[Heading, Value | None]


class Edition(NamedTuple):
    """All that a game has before anyone signs up. A setting or a wording that it leaves out takes its default."""

    roles: Sequence[Cells]
    schedule: Sequence[Cells]
    settings: Mapping[str, Sequence[Value]]  # each a value, then its clause if it has one
    clauses: Mapping[str, str]
    wording: Mapping[str, str] = field(default_factory=dict)
    tunes: Sequence[Cells] = ()


def _presets() -> dict[str, dict[str, Any]]:
    """By the name of the edition. Their files have ASCII names, which every locale and unzip tool keeps."""
    presets = (template(f"rulebooks/{path.stem}") for path in (FOLDER / "rulebooks").glob("*.toml"))
    return {preset["settings"]["本局名称"][0]: preset for preset in presets}


def preset_names() -> tuple[str, ...]:
    """Those with a rulebook to cite come first."""
    return tuple(sorted(_presets(), key=lambda name: (not _presets()[name]["clauses"], name)))


def preset_edition(rules: str, start: date) -> Edition:
    """`start` is the day on which the first round's vote closes."""
    if rules not in preset_names():
        raise UnusableError(f"没有叫「{rules}」的规则，可选的有：{'、'.join(preset_names())}。")
    preset = _presets()[rules]
    first = datetime.combine(start, preset["closes"])
    schedule = [
        {"轮次": n + 1, "截止时间": first + timedelta(days=n), **row} for n, row in enumerate(preset["schedule"])
    ]
    wording = {name: f"{template('wording')[name]}\n{line}" for name, line in preset.get("postscripts", {}).items()}
    return Edition(preset["roles"], schedule, preset["settings"], preset["clauses"], wording)


def preset_sheets(rules: str, start: date) -> Sheets:
    return edition_sheets(preset_edition(rules, start))


def edition_sheets(edition: Edition) -> Sheets:
    wording: list[Cells] = [
        {
            "条目": name,
            "措辞": edition.wording.get(name, text),
            "可用内容": " ".join(f"{{{each}}}" for each in fields_of(text)),
        }
        for name, text in template("wording").items()
    ]
    rows = {
        ROLES: edition.roles,
        SCHEDULE: _schedule_rows(edition),
        RULES: _rule_rows(edition),
        WORDING: wording,
        TUNES: edition.tunes,
    }
    return {sheet.name: grid_of(sheet, rows.get(sheet, ())) for sheet in INPUT_SHEETS}


def grid_of(sheet: InputSheet, rows: Iterable[Cells]) -> Grid:
    """A heading that the schema lacks, such as a new role's quota, gets a column at the right."""
    rows = list(rows)
    headings = dict.fromkeys((*sheet.headings, *(heading for row in rows for heading in row)))
    header: Cells = {heading: heading for heading in headings}

    def numbered(cells: Cells) -> dict[int, Value]:
        values = enumerate(map(cells.get, headings), 1)
        return {column: value for column, value in values if value is not None and value != ""}

    return Grid({number: numbered(cells) for number, cells in enumerate((header, *rows), HEADER_ROW)})


def _schedule_rows(edition: Edition) -> Iterator[Cells]:
    """A quota that a round leaves out is 0."""
    headings = (*SCHEDULE.headings, *(heading for row in edition.schedule for heading in row))
    no_posts: Cells = {OwnHeading(heading): 0 for heading in headings if heading.endswith("帖")}
    return ({**no_posts, **row} for row in edition.schedule)


def _rule_rows(edition: Edition) -> Iterator[Cells]:
    given = {**edition.settings, Rules.format.name: [FORMAT]}
    for setting in SETTINGS.values():
        value, *clauses = given.get(setting.name, [setting.default])
        clause = clauses[0] if clauses else None
        yield {"类别": setting.group, "设置": setting.name, "值": value, "出处": clause, "说明": setting.help}
    for topic, clause in edition.clauses.items():
        yield {"类别": "条文", "设置": CLAUSE + topic, "值": clause, "说明": f"判词里说到「{topic}」时引用的条目。"}
