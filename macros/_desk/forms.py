"""The short forms. Each is some columns of one input sheet, so its fields and their hints come from the schema."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ...engine._advice.early_drafts import round_for_a_post
from ...engine._model.columns import Column, Heading, Kind
from ...engine._model.phrasing import listed
from ...engine._model.records import Channel, Game, RulingKind
from ...engine._model.rulebook import Side
from ...engine._model.rules import SETTINGS
from ...engine._model.setting import Setting
from ...engine._powers.revenge import Revenge
from ...workbook._actions.entering import marked
from ...workbook._errors import UnusableError
from ...workbook._sheets import schema
from ...workbook._sheets.assessment import Assessment
from ...workbook._sheets.filled_rows import Record, columns_of, records, table_of
from ...workbook._sheets.grid import Sheets
from ...workbook._sheets.schema import BALLOTS, NAME_HEADINGS, POSTS, RULES, RULINGS, YES, InputSheet
from ...workbook._sheets.values import as_round, maybe

CELL = "cell:"  # a field with this before a heading holds that cell's text
EDITABLE = {sheet.name: sheet for sheet in schema.INPUT_SHEETS if sheet not in (schema.PASTE, schema.ARCHIVE)}
# The first is set only by closing a round, with its question. The second is the importer's own.
NOT_TYPED: tuple[Heading, ...] = ("已结算", "导入记录")
_SIGNED: tuple[Heading, ...] = ("出帖人", "对象")  # a code name will do in these
_MEASURED = (POSTS, schema.SIGN_UPS, schema.TRIAL)
_CONTROLS = {Kind.LONG_TEXT: "long", Kind.PLAYER: "player", Kind.TIME: "time", Kind.FLAG: "flag"}


@dataclass(frozen=True)
class Form:
    title: str
    sheet: InputSheet
    headings: tuple[Heading, ...] = ()  # none means all
    required: tuple[Heading, ...] = ()
    preset: Mapping[Heading, str] = field(default_factory=dict)


_VOTES = NAME_HEADINGS[0]  # stands for as many names as the round allows
FORMS = {
    "post": Form("杀帖", POSTS, ("出帖人", "目标", "正文", "白条", "拒收", "提交时间", "轮次"), ("出帖人", "目标")),
    "makeup": Form("补白条", POSTS, ("补帖正文", "补帖时间"), ("补帖时间",)),
    "complaint": Form("举报", POSTS, ("举报时间", "举报结果"), ("举报时间",)),
    "rewrite": Form("重写稿", POSTS, ("重写正文", "重写时间"), ("重写时间",)),
    "proxy": Form(
        "托票", BALLOTS, ("投票人", _VOTES, "时间", "方式", "轮次"), ("投票人", _VOTES, "时间"), {"方式": Channel.PROXY}
    ),
    "ruling": Form("裁定", RULINGS, ("裁定", "对象", "理由", "轮次"), ("裁定",)),
    "seat": Form("换人", schema.SUBSTITUTIONS, ("原马甲", "新马甲", "方式", "轮次"), ("原马甲", "新马甲", "方式")),
}


@dataclass(frozen=True)
class Field:
    heading: Heading
    control: str  # text, long, verse, player, author, time, flag, choice or round
    value: str
    hint: str
    choices: Sequence[str]  # beside the roster, in a field for a name
    required: bool = False
    focused: bool = False


@dataclass(frozen=True)
class FilledForm:
    title: str
    sheet: str
    fields: Sequence[Field]
    mark: str = ""  # of the row that it changes; empty for a new one
    about: str = ""
    removable: bool = False


def filled(assessment: Assessment, form: Form, row: int | None = None, focus: int | None = None) -> FilledForm:
    """The form for a new row, or for the one numbered `row`. `focus` is a column's number."""
    table = table_of(assessment.sheets, form.sheet)
    columns = columns_of(form.sheet, table)
    record = next((record for record in records(assessment.sheets, form.sheet) if record.row == row), None)
    if row and not record:
        raise UnusableError(f"「{form.sheet.name}」表的第 {row} 行没有可以在这里改的内容。请点「打开表格」去改。")
    values = record.shown if record else {"轮次": str(_current_round(assessment)), **form.preset}
    if form.sheet is RULES and record and (setting := SETTINGS.get(values.get("设置", ""))):
        return _setting_form(setting, record)
    votes = NAME_HEADINGS[: _votes_each(assessment, values)]
    columns |= {heading: Column(heading, Kind.PLAYER, 0) for heading in votes if form.sheet is BALLOTS}
    headings: list[Heading] = []
    for asked in form.headings:
        headings += votes if asked == _VOTES else [asked]
    chosen = [columns[h] for h in headings or columns if h in columns and h not in NOT_TYPED]
    focused = next((heading for heading, number in table.columns.items() if number == focus), None)
    fields = [_field(assessment, form, column, values.get(column.heading, ""), focused) for column in chosen]
    if not record:
        return FilledForm(form.title, form.sheet.name, fields)
    return FilledForm(form.title, form.sheet.name, fields, record.mark, _about(form, record), not form.headings)


def concerned(sheets: Sheets, fields: Mapping[str, str]) -> str:
    """Whom the row that these fields would change is about, or else how it begins."""
    with suppress(UnusableError, KeyError):  # a new row names them itself
        sheet = EDITABLE[fields["sheet"]]
        shown = marked(sheets, sheet, fields["mark"]).shown
        names = [shown.get(c.heading) for c in sheet.columns if c.kind is Kind.PLAYER or c.heading in _SIGNED]
        return " · ".join(filter(None, names)) or next(iter(shown.values()), "")
    return ""


def _setting_form(setting: Setting[Any], record: Record) -> FilledForm:
    """Only its value is the referee's to change."""
    choices = schema.setting_choices().get(setting.name, ())
    value = Field("值", "choice" if choices else "text", record.shown.get("值", ""), setting.help, choices)
    return FilledForm(setting.name, RULES.name, [value], record.mark)


def post_form(assessment: Assessment, number: int | None) -> Form:
    """For the round that the task names, or else the one that the clock suggests."""
    number = number or round_for_a_post(assessment.verdict)
    title = f"第{number}轮的稿子（先交，今晚不生效）" if number > _current_round(assessment) else "杀帖"
    return replace(FORMS["post"], title=title, preset={"轮次": str(number)})


def _current_round(assessment: Assessment) -> int:
    return assessment.verdict.rounds[-1].round.number if assessment.verdict.rounds else 1


def _votes_each(assessment: Assessment, values: Mapping[Heading, str]) -> int:
    number = maybe(as_round, values.get("轮次"))
    return next((r.votes_each for r in assessment.reading.schedule.rounds if r.number == number), 0) or 1


def _about(form: Form, record: Record) -> str:
    if form.headings and form.sheet is POSTS:
        return f"{record.shown.get('出帖人', '')} → {record.shown.get('目标', '')}"
    return f"第 {record.row} 行"


def _idle_rulings(game: Game) -> Iterator[RulingKind]:
    if not game.rules.absentees_go_out:
        yield RulingKind.EXCUSE
    if not any(isinstance(power, Revenge) for role in game.roles for power in role.powers):
        yield RulingKind.LEADER


def _field(assessment: Assessment, form: Form, column: Column, value: str, focused: Heading | None) -> Field:
    heading, control, choices = column.heading, _CONTROLS.get(column.kind, "text"), list(column.choices)
    game = assessment.verdict.game
    if column.kind is Kind.ROLE:
        choices = [role.name for role in game.roles]
    if heading == "裁定":
        choices = [kind for kind in choices if kind not in set(_idle_rulings(game))]
    if choices and heading != "出帖":  # a new role may name a quota of its own
        control = "choice"
    if heading in _SIGNED:
        control = "author"
    if heading == "对象":
        posts = [post for post in game.posts if post.round == _current_round(assessment)]
        choices = [*Side, *(f"{game.players[post.author].signature}→{post.target}" for post in posts)]
    if control == "long" and form.sheet in _MEASURED:
        control = "verse"
    if control == "flag" and value not in ("", YES):  # a tick box could not show what is wrong with it
        control = "text"
    hint = "" if control == "verse" else column.hint  # theirs is about pasting into a cell
    if heading == "出帖":
        hint = f"{listed(choices)}，或自己起名，如「医帖」；名额到「进程」里填。不能出帖的留空。"
    if heading == "轮次" and form.headings:
        control, hint = "round", ""
    return Field(heading, control, value, hint, choices, heading in form.required, heading == focused)
