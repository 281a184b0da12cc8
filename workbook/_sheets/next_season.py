"""Next season's input sheets, from an old game's.

They are built afresh from what is named here, so that a column or a setting added later stays behind unless it is
a public rule.
"""

from collections.abc import Iterator
from datetime import date

from ...engine._model.names import fold
from ...engine._model.records import Round
from ...engine._model.rules import SETTINGS, Rules
from ...engine._model.setting import ValueType
from .._errors import UnusableError
from .assessment import assess
from .grid import Sheets, Value
from .presets import Cells, Edition, edition_sheets, preset_edition, preset_names
from .schema import CLAUSE, ROLES, RULES, SCHEDULE, TUNES, WORDING, YES, InputSheet
from .surroundings import Surroundings
from .table import Entry, open_table

_FRAME = (RULES.name, ROLES.name, SCHEDULE.name, WORDING.name)
# Besides the public rules.
_KEPT = (
    Rules.edition,
    Rules.section,
    Rules.round_length,
    Rules.final_survivors,
    Rules.zone,
    Rules.post_bytes,
    Rules.tune_folder,
    Rules.governing_book,
)


def next_season(old: Sheets, around: Surroundings, start: date) -> Sheets:
    """`start` is the day on which the first round's vote closes. Errors in the old game's play do not matter."""
    frame = assess({name: old[name] for name in _FRAME if name in old}, around)
    if flaws := [error for error in frame.errors if error.place.sheet in _FRAME]:
        raise UnusableError(f"「{around.path.name}」有错误，改正后才能沿用。{flaws[0].place}：{flaws[0].message}")
    rules, rounds = frame.reading.game.rules, frame.reading.schedule.rounds
    if not rounds or not frame.reading.game.roles:
        raise UnusableError(f"「{around.path.name}」的「进程」或「身份」表是空的，不能沿用。请先把它填好。")
    entries = list(open_table(old, RULES, []) or ())
    own = Edition(
        roles=_rows(old, ROLES),
        schedule=list(_moved(rounds, start)),
        settings=dict(_settings(entries, rules)),
        clauses=dict(_clauses(entries)),
        wording=frame.wording,
        tunes=_rows(old, TUNES),
    )
    return edition_sheets(_completed(own, rules.edition, start))


def _rows(old: Sheets, sheet: InputSheet) -> list[Cells]:
    """Without the referee's own columns, where he may have noted players."""
    return [{h: entry.cells.get(h) for h in sheet.headings} for entry in open_table(old, sheet, []) or ()]


def _moved(rounds: tuple[Round, ...], start: date) -> Iterator[Cells]:
    shift = start - rounds[0].deadline.date()
    for round in rounds:
        deciding = YES if round.deciding else None
        yield {"轮次": round.number, "截止时间": round.deadline + shift, "决胜轮": deciding, **round.numbers}


def _settings(entries: list[Entry], rules: Rules) -> Iterator[tuple[str, tuple[Value, str]]]:
    by_place = {entry.source.at("值"): entry for entry in entries}
    for name, setting in SETTINGS.items():
        if not (entry := by_place.get(rules.place(setting))):
            continue
        value = entry.cells.get("值", "") if setting.public or setting in _KEPT else ""
        if setting.type is ValueType.CLOCK and not isinstance(value, str):  # a time cell depends on its file's epoch
            value = setting.shown(rules[setting])
        yield name, (value, entry.text("出处"))


def _clauses(entries: list[Entry]) -> Iterator[tuple[str, str]]:
    for entry in entries:
        if (name := fold(entry.text("设置"))).startswith(CLAUSE):
            yield name.removeprefix(CLAUSE), entry.text("值")


def _completed(own: Edition, name: str, start: date) -> Edition:
    """With the rows that workbooks have gained since the old one was made.

    They take their defaults, as they did in the old game. Their clauses are known only if it bears a preset's name.
    """
    presets = {each: preset_edition(each, start) for each in preset_names()}
    if preset := presets.get(name):
        defaults = {each: (SETTINGS[each].default, *given[1:]) for each, given in preset.settings.items()}
        return own._replace(settings={**defaults, **own.settings}, clauses={**preset.clauses, **own.clauses})
    first, *others = (preset.clauses for preset in presets.values())
    in_every_edition = {topic: "" for topic in first if all(topic in clauses for clauses in others)}
    return own._replace(clauses={**in_every_edition, **own.clauses})
