"""What would probably mend a finding. It is only offered, since nothing is guessed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from ...engine._advice.early_drafts import takes_early_drafts
from ...engine._model.columns import Column, Heading, Kind
from ...engine._model.findings import Finding
from ...engine._model.names import NameBook, fold
from ...engine._model.phrasing import when
from ...engine._model.records import Ballot, Channel
from .._sheets.assessment import Assessment
from .._sheets.doubt_sheet import DOUBTED_NAMES, VOIDED
from .._sheets.filled_rows import Typed, columns_of, records
from .._sheets.grid import cell_address
from .._sheets.schema import BALLOTS, DOUBT, DOUBTS, INPUT_SHEETS, NAME_HEADINGS, YES
from .._sheets.stamps import moment_of, stamp_of
from .._sheets.table import excerpt, open_table
from .._sheets.values import as_floor, maybe

_MENDED_BY_VOIDING = ("vanished-ballot", "late-edit", "struck-row")
_MOST_OFFERED = 3


@dataclass(frozen=True)
class Mend:
    """What `amend` needs to change a row, or with no mark what `enter` needs to add one."""

    label: str
    sheet: str
    mark: str
    cells: Mapping[Heading, str]


def mends(assessment: Assessment, finding: Finding) -> list[Mend]:
    place = finding.place
    is_mendable = finding.code in ("unknown-name", "doubtful-import", "over-quota", *_MENDED_BY_VOIDING)
    if not (finding.suggestion or is_mendable or place.sheet == DOUBTS.name):
        return []
    sheet = next((sheet for sheet in INPUT_SHEETS if sheet.name == place.sheet), None)
    table = open_table(assessment.sheets, sheet, []) if sheet else None
    if not (sheet and table and place.cell):
        return []
    row, number = cell_address(place.cell)
    heading = next((heading for heading, column in table.columns.items() if column == number), None)
    record = next((record for record in records(assessment.sheets, sheet) if record.row == row), None)
    if not (heading and record):
        return []
    if finding.code in _MENDED_BY_VOIDING:
        return [Mend("作废", sheet.name, record.mark, {"作废": YES})] if sheet is BALLOTS else []
    if finding.code == "over-quota":
        game, number = assessment.verdict.game, finding.round or 1
        moved = Mend(f"改成第{number + 1}轮", sheet.name, record.mark, {"轮次": str(number + 1)})
        return [moved] if takes_early_drafts(game, game.rounds[number - 1]) else []
    offers = _offers(finding, columns_of(sheet, table)[heading], record.shown, assessment.reading.roster.names)
    own = [Mend(label, sheet.name, record.mark, cells) for label, cells in offers.items()]
    if finding.code == "left-out" and finding.round:
        return [*_of_a_post(assessment, record.shown, finding.round), *own]
    return own


def _offers(finding: Finding, column: Column, shown: Typed, names: NameBook) -> dict[str, Typed]:
    """The words for each button, with the cells that it sets in the finding's own row."""
    heading, meant = column.heading, finding.suggestion
    typed, remark = shown.get(heading, ""), shown.get("备注", "")
    if heading == "已核对":
        return {"不用录": {heading: YES}}
    if finding.code == "doubtful-import":
        return {"读得没错": {heading: typed.removeprefix(DOUBT).lstrip("：")}}
    if isinstance(meant, datetime):
        year = "" if str(meant.year) in typed else f"{meant.year}年"
        return {f"改成 {year}{when(meant)}": {heading: meant.isoformat(" ", "seconds" if meant.second else "minutes")}}
    if column.kind is Kind.ROUND and meant:
        return {f"改成第{meant}轮": {heading: meant}}
    if column.kind is not Kind.PLAYER:
        return {f"改成「{excerpt(meant)}」": {heading: meant}} if meant else {}
    close = names.suggest(typed) if len(names.split(typed)) == 1 else ()
    cleared: Typed = {"备注": remark[doubt.end() :]} if (doubt := DOUBTED_NAMES.match(remark)) else {}
    offered = [meant] if meant else close
    return {f"改成「{excerpt(name)}」": {heading: name, **cleared} for name in offered}


def _of_a_post(assessment: Assessment, post: Typed, round: int) -> Iterator[Mend]:
    """A post that got no row may take a ballot back, or be one."""
    voter = "".join(assessment.reading.roster.names.match(post.get("马甲", "")))
    if voter not in assessment.reading.roster.names.names or round > len(assessment.reading.schedule.rounds):
        return
    note, time = post.get("导入记录", ""), post.get("时间", "")
    ballots = [ballot for ballot in assessment.reading.game.ballots if ballot.round == round]
    earlier = [b for b in ballots if b.voter == voter and not b.struck and not _is_below(b, post)]
    if VOIDED in note and earlier:
        last = max(earlier, key=lambda ballot: (ballot.time or datetime.max, ballot.floor or 0))
        mark = next(row.mark for row in records(assessment.sheets, BALLOTS) if row.row == last.source.row)
        yield Mend(f"作废他投{excerpt('、'.join(last.names))}的那张票", BALLOTS.name, mark, {"作废": YES})
    channel = next((channel for channel in Channel if channel in note), Channel.BOARD)
    cells: Typed = {"轮次": str(round), "楼层": post.get("楼层", ""), "投票人": voter, "方式": str(channel)}
    for names in _choices(assessment, post.get("正文", ""), voter, round, ballots):
        label = f"录成票：{'、'.join(names)}" + ("" if stamp_of(time) else "（没有时间，按没迟到算）")
        ballot: Typed = {"时间": time if stamp_of(time) else "", **dict(zip(NAME_HEADINGS, names, strict=False))}
        yield Mend(label, BALLOTS.name, "", {**cells, **ballot})


def _is_below(ballot: Ballot, post: Typed) -> bool:
    time, floor = moment_of(post.get("时间", "")), maybe(as_floor, post.get("楼层"))
    if floor and ballot.floor:
        return ballot.floor > floor
    return bool(time and ballot.time and ballot.time > time)


def _choices(assessment: Assessment, words: str, voter: str, round: int, ballots: list[Ballot]) -> list[list[str]]:
    """Whom a post may vote for: the others whom it names, or else those of the floor that it follows."""
    found = (name for _, _, owners in assessment.reading.roster.names.scan(fold(words)) for name in owners)
    names = [name for name in dict.fromkeys(found) if name != voter]
    if not names and (floor := re.search(r"(\d{1,6})[楼#]|沙发|板凳|地板", fold(words))):
        followed = (ballot for ballot in ballots if ballot.floor == maybe(as_floor, floor[1] or floor[0]))
        names = [name for ballot in followed for name in ballot.names]
    if 0 < len(names) <= assessment.reading.schedule.rounds[round - 1].votes_each:
        return [names]
    return [[name] for name in names[:_MOST_OFFERED]]
