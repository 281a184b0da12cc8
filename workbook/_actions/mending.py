"""What a finding's cell was probably meant to hold. It is only offered, since nothing is guessed."""

from dataclasses import dataclass
from datetime import datetime

from ...engine._model.columns import Column, Heading, Kind
from ...engine._model.findings import Finding
from ...engine._model.names import NameBook
from ...engine._model.phrasing import when
from .._sheets.assessment import Assessment
from .._sheets.filled_rows import columns_of, records
from .._sheets.grid import cell_address
from .._sheets.schema import DOUBT, DOUBTS, INPUT_SHEETS, YES
from .._sheets.table import excerpt, open_table


@dataclass(frozen=True)
class Mend:
    """What `amend` needs to put one value in the cell."""

    mark: str
    heading: Heading
    text: str
    label: str


def mends(assessment: Assessment, finding: Finding) -> list[Mend]:
    place = finding.place
    if not (finding.suggestion or finding.code in ("unknown-name", "doubtful-import") or place.sheet == DOUBTS.name):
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
    column, typed = columns_of(sheet, table)[heading], record.shown.get(heading, "")
    offers = _offers(finding, column, typed, assessment.reading.roster.names)
    return [Mend(record.mark, heading, text, label) for text, label in offers.items()]


def _offers(finding: Finding, column: Column, typed: str, names: NameBook) -> dict[str, str]:
    """Each value, with the words for its button."""
    meant = finding.suggestion
    if column.heading == "已核对":
        return {YES: "不用录"}
    if finding.code == "doubtful-import":
        return {typed.removeprefix(DOUBT).lstrip("："): "读得没错"}
    if isinstance(meant, datetime):
        year = "" if str(meant.year) in typed else f"{meant.year}年"
        return {meant.isoformat(" ", "seconds" if meant.second else "minutes"): f"改成 {year}{when(meant)}"}
    if meant:
        return {meant: f"改成「{excerpt(meant)}」"}
    is_one_name = column.kind is Kind.PLAYER and len(names.split(typed)) == 1
    return {name: f"改成「{excerpt(name)}」" for name in names.suggest(typed) if is_one_name}
