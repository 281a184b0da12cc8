"""Typing into the input sheets without a spreadsheet: a new row, a change to one, or its removal."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ...engine._model.columns import Heading, Kind, OwnHeading
from ...engine._model.findings import Finding, Level
from ...engine._model.names import fold
from ...engine._model.phrasing import listed
from .._errors import UnusableError
from .._sheets.assessment import Assessment
from .._sheets.dates import Stamp, as_stamp
from .._sheets.filled_rows import Record, Typed, columns_of, records, table_of
from .._sheets.grid import Edit, Sheets, cell_address
from .._sheets.limits import TEXT_LENGTH
from .._sheets.readers.schedule_sheet import quota_columns
from .._sheets.schema import BALLOTS, NAME_HEADINGS, POSTS, ROLES, SCHEDULE, InputSheet
from .._sheets.stamps import agree
from .._sheets.table import Table, choice_word, excerpt
from .._sheets.values import as_round, as_text, is_blank, maybe
from .._situation.remarks import Question, Remark, caution
from .._situation.situation import Situation
from .deciding import acknowledgement
from .outcome import Asking, Outcome, applied, if_agreed, refuse

# A cell with one of these errors means nothing, so it is not written. Any other error may be meant, and is asked about.
_MEANINGLESS = ("missing-value", "unreadable", "unknown-name", "ambiguous-name", "unknown-round", "ambiguous-time")
# What makes two rows the same entry. On the other sheets, it is every cell.
_IDENTITY: Mapping[str, tuple[Heading, ...]] = {
    POSTS.name: ("轮次", "出帖人", "目标"),
    BALLOTS.name: ("轮次", "投票人", *NAME_HEADINGS, "方式", "楼层", "作废"),
}


class CellError(UnusableError):
    """A refusal that is about one of the cells given."""

    def __init__(self, message: str, heading: Heading | None) -> None:
        super().__init__(message)
        self.heading = heading


def enter(before: Situation, sheet: InputSheet, typed: Typed) -> Outcome | Asking:
    """Add a row, unless it is there already."""
    table = table_of(before.sheets, sheet)
    filled = {heading: text for heading, text in _tidied(typed).items() if text}
    if not filled.keys() - {"轮次"}:
        raise CellError("还什么都没有填。", None)
    if twin := _twin(before, sheet, filled):
        return refuse(before, f"「{sheet.name}」表第 {twin.row} 行已经有这一条了，没有再记一遍。")
    edits = table.append(_stored(sheet, table, filled))
    row = edits[-1].row
    edits += _quota_column(before, sheet, filled)
    change = _Change(table, edits, row, table.columns, _round_of(filled))
    return _settle(before, change, f"已记在「{sheet.name}」表第 {row} 行。")


def amend(before: Situation, sheet: InputSheet, mark: str, typed: Typed) -> Outcome | Asking:
    """Change those cells of a row that were typed differently. The others keep their formulas and formats."""
    table, record = table_of(before.sheets, sheet), marked(before.sheets, sheet, mark)
    changed = {heading: text for heading, text in _tidied(typed).items() if text != record.shown.get(heading, "")}
    if not changed:
        return Outcome(before, "没有改动。")
    edits = table.set(record.row, _stored(sheet, table, changed)) + _quota_column(before, sheet, changed)
    told = "；".join(
        f"{heading}「{excerpt(text)}」" if text else f"{heading}已清空" for heading, text in changed.items()
    )
    change = _Change(table, edits, record.row, changed)
    return _settle(before, change, f"已改好「{sheet.name}」表第 {record.row} 行：{told}。")


def remove(before: Situation, sheet: InputSheet, mark: str) -> Outcome | Asking:
    """Empty a row. The rows below it stay where they are."""
    table, record = table_of(before.sheets, sheet), marked(before.sheets, sheet, mark)
    edits = table.set(record.row, dict.fromkeys(record.shown))
    content = (Remark(f"{heading}：{excerpt(text, 60)}") for heading, text in record.shown.items() if text)
    change = _Change(
        table, edits, record.row, (), question=Question(f"删掉「{sheet.name}」表的这一行？", tuple(content))
    )
    return _settle(before, change, f"已删掉「{sheet.name}」表第 {record.row} 行。")


def _quota_column(before: Assessment, sheet: InputSheet, typed: Typed) -> list[Edit]:
    """A role that names a new quota brings its column on 进程, with no posts in any round yet."""
    quota = OwnHeading(choice_word(typed.get("出帖", "")))
    if sheet is not ROLES or not quota.endswith("帖") or quota in quota_columns(before.sheets):
        return []
    schedule = table_of(before.sheets, SCHEDULE)
    return [edit for source in before.reading.schedule.rows.values() for edit in schedule.set(source.row, {quota: 0})]


def _tidied(typed: Typed) -> dict[Heading, str]:
    for heading, text in typed.items():
        if len(text.encode("utf-16-le", "replace")) > 2 * TEXT_LENGTH:
            raise CellError(f"「{heading}」太长了，一格最多放 {TEXT_LENGTH} 字。", heading)
    return {heading: "" if is_blank(text) else as_text(text) for heading, text in typed.items()}


def _stored(sheet: InputSheet, table: Table, typed: Typed) -> dict[Heading, str | int | datetime | None]:
    kinds = {heading: column.kind for heading, column in columns_of(sheet, table).items()}
    if unknown := typed.keys() - kinds.keys() - (set(NAME_HEADINGS) if sheet is BALLOTS else set()):
        raise CellError(f"「{sheet.name}」表里没有「{excerpt(listed(sorted(unknown)))}」这一列。", None)
    return {heading: _value(heading, kinds.get(heading, Kind.PLAYER), text) for heading, text in typed.items()}


def _value(heading: Heading, kind: Kind, text: str) -> str | int | datetime | None:
    """A number or a date where that says just what was typed, and otherwise the text itself."""
    if kind in (Kind.NUMBER, Kind.ROUND) and re.fullmatch(r"[0-9]{1,9}", text):
        return int(text)
    if kind is Kind.TIME and (stamp := maybe(as_stamp, text)) and stamp.day:
        # Stored as a date, 20:45:00 would read as having no seconds. For a deadline that makes no difference.
        loses_seconds = not stamp.rough and not stamp.clock.second and heading != "截止时间"
        return text if loses_seconds else datetime.combine(stamp.day, stamp.clock)
    return text or None


def _round_of(typed: Typed) -> int | None:
    return maybe(as_round, typed.get("轮次"))


def _twin(assessment: Assessment, sheet: InputSheet, typed: Typed) -> Record | None:
    """The row that already says this. The same names at another time are another ballot."""
    players = assessment.reading.roster.players.values()
    signers = {fold(player.code_name): player.name for player in players if player.code_name}

    def meant(text: str) -> str:
        return fold(signers.get(fold(text)) or "".join(assessment.reading.roster.names.match(text)) or text)

    def meaning(cells: Typed, headings: Collection[Heading]) -> list[object]:
        return [_round_of(cells), *(meant(cells.get(heading, "")) for heading in headings if heading != "轮次")]

    rows = records(assessment.sheets, sheet)
    if sheet is BALLOTS:
        time = maybe(as_stamp, typed.get("时间"))
        rows = [row for row in rows if _same_time(maybe(as_stamp, row.shown.get("时间")), time)]
    identity = _IDENTITY.get(sheet.name, sheet.headings)
    return next((row for row in rows if meaning(row.shown, identity) == meaning(typed, identity)), None)


def _same_time(one: Stamp | None, other: Stamp | None) -> bool:
    return one == other or agree(one, other)


def marked(sheets: Sheets, sheet: InputSheet, mark: str) -> Record:
    digest = mark.partition(":")[2]
    alike = [record for record in records(sheets, sheet) if record.mark.partition(":")[2] == digest]
    if not alike:
        raise CellError(
            f"「{sheet.name}」表的这一行刚在别处改过或删掉了，这次没有写入。请重新打开它，核对后再改。", None
        )
    return next((record for record in alike if record.mark == mark), alike[0])


@dataclass(frozen=True)
class _Change:
    table: Table
    edits: Sequence[Edit]
    row: int
    headings: Collection[Heading]  # the cells that must be readable afterwards
    round: int | None = None  # of a new row
    question: Question | None = None  # asked in any case

    def is_in_row(self, finding: Finding) -> bool:
        place = finding.place
        return place.sheet == self.table.name and cell_address(place.cell or "A0")[0] == self.row


def _settle(before: Situation, change: _Change, message: str) -> Outcome | Asking:
    outcome, table = applied(before, change.edits), change.table
    after = outcome.situation
    cells = {table.place(change.row, heading): heading for heading in change.headings if heading in table.columns}
    for error in after.errors:
        if error.place in cells and error.code in _MEANINGLESS:
            problem = f"请填上「{cells[error.place]}」。" if error.code == "missing-value" else error.message
            raise CellError(problem, cells[error.place])
    news = [finding for finding in after.findings if finding not in before.findings]
    cautions = [finding.problem for finding in news if finding in after.drift]
    cautions += (finding.message for finding in news if finding.level is Level.ERROR and finding.place in cells)
    own = [finding for finding in news if change.is_in_row(finding)]
    asked = [finding for finding in own if finding.code == "voided-ballot" and finding.critical]
    cautions += (finding.message for finding in asked)
    if change.round and change.round <= len(before.verdict.closed_rounds):
        cautions.insert(0, f"第{change.round}轮已经结算了。是不是写错了轮次？")
        asked += (finding for finding in own if finding.code == "wrong-round" and finding.critical)
    if asked:  # his yes answers them
        outcome = applied(before, change.edits, [acknowledgement(after, finding) for finding in asked])
    outcome = outcome.saying(message, remarks=(Remark(finding.message) for finding in own if finding not in asked))
    if not (change.question or cautions):
        return outcome
    question = change.question or Question("仍要这样记吗？")
    question = replace(question, remarks=(*question.remarks, *map(caution, cautions)))
    return if_agreed(question, outcome, before, "没有改动。")
