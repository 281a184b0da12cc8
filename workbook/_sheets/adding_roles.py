"""Adding a ready-made role, with its quota, to a game's sheets."""

from ...engine._model.rulebook import Quota
from ...templates import template
from .._errors import UnusableError
from .grid import Edit, Sheets
from .readers.idle_roles import ready_made
from .readers.roster_sheet import read_roles
from .readers.schedule_sheet import quota_columns
from .schema import ROLES, SCHEDULE
from .table import writable_table
from .values import as_count, as_round, maybe


def ready_role_names() -> tuple[str, ...]:
    return tuple(template("ready_roles"))


def ready_role_edits(sheets: Sheets, name: str) -> list[Edit]:
    """A new role takes its seat from the plain one. One that is on 身份 already only has its blank cells filled."""
    if name not in ready_role_names():
        raise UnusableError(f"没有现成的「{name}」，可选的有：{'、'.join(ready_role_names())}。")
    ready, table = template("ready_roles")[name], writable_table(sheets, ROLES)
    roles, row = read_roles(sheets, quota_columns(sheets), []), ready["row"]
    if own := next((role for role in roles if ready_made(role) == name), None):
        entry = next(entry for entry in table if entry.source == own.source)
        edits = table.set(entry.source.row, {heading: row[heading] for heading in row if heading not in entry.cells})
        quota = entry.text("出帖") or row.get("出帖")
    else:
        edits, quota = table.append({"身份": name, **row}), row.get("出帖")
        plain = max((role for role in roles if role.is_plain), key=lambda role: role.count, default=None)
        if plain and plain.source and plain.count > row["人数"]:
            edits += table.set(plain.source.row, {"人数": plain.count - row["人数"]})
    if "first_round" in ready:
        edits += _quota_edits(sheets, Quota(quota), ready["first_round"])
    return edits


def _quota_edits(sheets: Sheets, quota: Quota, first_round: int) -> list[Edit]:
    """One post in each round that is still to be played, unless the referee has given the quota himself."""
    table, edits = writable_table(sheets, SCHEDULE), []
    entries = list(table)
    if any(maybe(as_count, entry.cells.get(quota)) for entry in entries):
        return []
    for entry in entries:
        has_post = (entry.read("轮次", as_round) or 0) >= first_round and "已结算" not in entry.cells
        edits += table.set(entry.source.row, {quota: int(has_post)})
    return edits
