"""What a role can do besides voting and posting: one file a power, and no other file names it."""

from .._model.role import Power
from .bomb import Bomb
from .duel import Duel
from .hidden_role import HiddenRole
from .name_list import NameList
from .revenge import Revenge
from .unions import Union

# In the order of their columns on 身份 and of their sentences in a role notice.
POWERS: tuple[type[Power], ...] = (NameList, Bomb, Revenge, HiddenRole, Union, Duel)
