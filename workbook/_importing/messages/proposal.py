"""What is made of some messages: a row, a change to one, or the reason why there is none."""

from dataclasses import dataclass, field

from ..._forum.conversation import Message
from ..._sheets.schema import InputSheet
from ..._sheets.table import NewCells


@dataclass(frozen=True)
class Proposal:
    messages: tuple[Message, ...]
    summary: str  # what the row says, or why there is none
    sheet: InputSheet | None = None  # None if there is no row
    row: int | None = None  # None for a new one
    cells: NewCells = field(default_factory=dict)
    doubt: str = ""  # why a row needs a yes of its own

    @property
    def name(self) -> str:
        """It changes if another message joins, so that a click never takes what was not on the page."""
        return "+".join(str(message.id) for message in self.messages)

    @property
    def is_plain(self) -> bool:
        return bool(self.sheet) and not self.doubt


class NoRow(Exception):
    """A row would be a guess. Its words tell the referee why."""
