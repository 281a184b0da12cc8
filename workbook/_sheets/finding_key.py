"""What an acknowledgement holds on to: a finding and its cell's value, wherever sorting has moved the row."""

import re
from contextlib import suppress
from hashlib import sha256

from ...engine._model.columns import Heading
from ...engine._model.findings import Finding
from .dates import as_stamp
from .grid import Sheets, Value, cell_address
from .schema import INPUT_SHEETS
from .table import open_table
from .values import Unreadable, as_text

_ROW_NUMBER = re.compile(r"第 \d+ 行")
# They tell rows apart.
_NAMING: tuple[Heading, ...] = ("轮次", "出帖人", "目标", "投票人", "楼层", "马甲", "设置", "对象")


def finding_key(sheets: Sheets, finding: Finding) -> str:
    place, facts = finding.place, [finding.code, finding.place.sheet, _ROW_NUMBER.sub("", finding.problem)]
    sheet = next((sheet for sheet in INPUT_SHEETS if sheet.name == place.sheet), None)
    if place.cell and sheet and (table := open_table(sheets, sheet, [])):
        row, column = cell_address(place.cell)
        cells = table.grid.rows.get(row, {})
        naming = [table.columns[heading] for heading in _NAMING if heading in table.columns]
        facts += (_comparable(cells.get(each, ""), table.grid.date1904) for each in (column, *naming))
    return sha256("\0".join(facts).encode("utf-8", "replace")).hexdigest()[:10]


def _comparable(value: Value, date1904: bool) -> str:
    """Excel and a file may give one time as different types."""
    with suppress(Unreadable):
        stamp = as_stamp(value, date1904)
        return f"{stamp.day or stamp.month_day} {stamp.clock}"
    return as_text(value)
