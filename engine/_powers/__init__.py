"""What a role can do besides voting and posting: one file a power, and no other file names it."""

from .._model.columns import Column, Heading
from .bomb import Bomb
from .check_side import CheckSide
from .duel import Duel
from .hidden_role import HiddenRole
from .name_list import NameList
from .post_limit import PostLimit
from .power import Power
from .revenge import Revenge
from .save import Save
from .target_limit import TargetLimit
from .unions import Union

# In the order of their columns on 身份 and of their sentences in a role notice.
POWERS: tuple[type[Power], ...] = (
    NameList,
    Bomb,
    Revenge,
    HiddenRole,
    Union,
    Duel,
    Save,
    CheckSide,
    PostLimit,
    TargetLimit,
)


def power_columns() -> dict[Heading, Column]:
    """Powers that share a column pool its choices."""
    columns: dict[Heading, Column] = {}
    for column in (column for power in POWERS for column in power.COLUMNS):
        known = columns.get(column.heading, column)
        columns[column.heading] = known._replace(choices=tuple(dict.fromkeys((*known.choices, *column.choices))))
    return columns
