"""The 规则 sheet."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

from ....engine._model.findings import Finding, Place, error
from ....engine._model.names import NameBook, fold
from ....engine._model.rules import DEFAULT, SETTINGS, Rules
from ....engine._model.setting import Setting, ValueType
from ..._errors import UnusableError
from ..dates import Stamp, as_stamp
from ..grid import Edit, Sheets, Value
from ..schema import CLAUSE, FORMAT, RULES
from ..table import Entry, NewCells, as_choice, excerpt, open_table, writable_table
from ..values import Unreadable, as_count, as_flag, as_floor, as_text, whole_number

_LONGEST_SPAN = 1000  # hours or minutes


def read_rules(sheets: Sheets, findings: list[Finding]) -> Rules:
    """A bad setting files an error and takes its fallback, so that reading can go on."""
    table = open_table(sheets, RULES, findings)
    rows = _rows(table or ())
    values = {setting: _value(setting, rows.get(name)) for name, setting in SETTINGS.items()}
    clauses = {
        name.removeprefix(CLAUSE): entry.text("值" if name.startswith(CLAUSE) else "出处")
        for name, entry in rows.items()
    }
    # A setting that came after the workbook was made came after its rulebook too.
    clauses |= {name: DEFAULT for name, setting in SETTINGS.items() if name not in rows and setting.what_if}
    places = {name: entry.source.at("值") for name, entry in rows.items()}
    rules = Rules(values, clauses, places)
    if (rules.format or FORMAT) > FORMAT:
        raise UnusableError(f"这个工作簿是较新的 fengyun 做的（格式 {rules.format}），请先升级程序。")
    for name, setting in SETTINGS.items():
        if table and name not in rows and setting.needs_row:
            problem, remedy = f"「规则」表里少了「{name}」这一行。", f"请添回来。{setting.help}"
            findings.append(error("missing-setting", Place(RULES.name), problem, remedy))
    return rules


def _rows(entries: Iterable[Entry]) -> dict[str, Entry]:
    known, rows = NameBook(SETTINGS), dict[str, Entry]()
    for entry in entries:
        typed = entry.text("设置")
        is_clause = fold(typed).startswith(CLAUSE)
        name = fold(typed) if is_clause else "".join(known.match(typed))
        if name:
            if rows.setdefault(name, entry) is not entry:
                entry.fail("repeated-setting", "设置", f"「{name}」写了两行。", "请删掉其中一行。")
        elif "值" in entry.cells:
            close = "".join(f"是不是「{name}」？" for name in known.suggest(typed)[:1])
            entry.warn("unknown-setting", "设置", f"没有叫「{excerpt(typed)}」的设置，这一行不起作用。", close)
    return rows


def _value(setting: Setting[Any], entry: Entry | None) -> object:
    value: object = None
    if entry and "值" in entry.cells:
        value = entry.read("值", lambda typed: parse_setting(setting, typed, entry.date1904))
    elif entry and setting.type is ValueType.SWITCH:
        value = False  # as a blank is for every flag
    elif setting.default != "":
        value = parse_setting(setting, setting.default)
    elif entry and setting.required:
        entry.fail("missing-value", "值", f"「{setting.name}」没有填。", f"请补上。{setting.help}")
    return setting.fallback if value is None or (setting.fallback and not value) else value


def parse_setting(setting: Setting[Any], typed: Value, date1904: bool = False) -> object:
    match setting.type:
        case ValueType.TEXT:
            return " ".join(as_text(typed).split()) if setting is Rules.edition else as_text(typed)
        case ValueType.COUNT:
            return as_count(typed)
        case ValueType.PERCENT:
            return _as_percent(typed)
        case ValueType.FLOOR:
            return as_floor(typed)
        case ValueType.CLOCK:
            return as_stamp(typed).clock
        case ValueType.MOMENT:
            return as_stamp(typed, date1904)
        case ValueType.SPAN:
            return _as_span(typed) * setting.step
        case ValueType.ZONE:
            return _as_zone(typed)
        case ValueType.SWITCH:
            return as_flag(typed)
        case ValueType.CHOICE:
            return as_choice(typed, setting.choices)


def _as_span(value: Value) -> int:
    if (number := as_count(value)) > _LONGEST_SPAN:
        raise Unreadable(f"请填一个不超过 {_LONGEST_SPAN} 的整数。")
    return number


def _as_percent(value: Value) -> int:
    """A spreadsheet stores a typed 10% as 0.1."""
    if isinstance(value, float) and 0 < value < 1:
        value = round(value * 100, 6)
    number = whole_number(fold(as_text(value)).removeprefix("百分之").removesuffix("%"))
    if number is None or number > 100:
        raise Unreadable("请填一个不超过 100 的整数，如 10 或 10%。")
    return number


def _as_zone(value: Value) -> timezone:
    with suppress(ValueError):
        if abs(hours := float(fold(as_text(value)))) <= 14:
            return timezone(timedelta(hours=hours))
    raise Unreadable("请填 -12 到 14 之间的数，北京时间是 8。")


def board_time(rules: Rules, now: datetime | None) -> datetime:
    """The board's wall clock: at `now` if the caller gives one, else at 当前时间, else at this moment."""
    moment = now or datetime.now(UTC)
    moment = (moment.astimezone(rules.zone) if moment.tzinfo else moment).replace(tzinfo=None, microsecond=0)
    if not now and isinstance(stamp := rules.fixed_now, Stamp):
        return stamp.dated(moment) or datetime.combine(moment.date(), stamp.clock)
    return moment


def setting_edits(sheets: Sheets, values: Mapping[Setting[Any], str | int]) -> list[Edit]:
    """A setting whose row is missing gets one."""
    table, edits = writable_table(sheets, RULES), []
    rows = _rows(table)
    for setting, value in values.items():
        entry = rows.get(setting.name)
        new_row: NewCells = {"类别": setting.group, "设置": setting.name, "值": value or None, "说明": setting.help}
        edits += table.set(entry.source.row, {"值": value}) if entry else table.append(new_row)
    return edits
