"""历史: the kept states that differ from the present one, each with what restoring it would change."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from .._errors import UnusableError
from .._pages.history_page import Offer, history_page
from .._sheets.reverting import changes_told, plain
from .._sheets.schema import HISTORY
from .._situation.older_copy import lost_states
from .._situation.situation import Situation
from .going_back import all_states, is_of_another_game, way_to
from .outcome import Outcome


def offers(present: Situation) -> Iterator[Offer]:
    """The newest first. A state that only adds a fact, such as a sent mark, to the one before it is left out."""
    cells, lost = plain(present.sheets), lost_states(present)
    states = list(all_states(present))
    for state, earlier in zip_longest(states, states[1:]):
        label = state.label
        only_adds = earlier and label.digest and label.digest == earlier.label.digest and not label.step_from
        with suppress(UnusableError):  # its file is damaged
            if (only_adds and state not in lost) or is_of_another_game(present, state):
                continue
            if changes := list(changes_told(cells, state.sheets)):
                yield Offer(state, changes)
            elif state in lost or way_to(present, state):
                yield Offer(state, ["只有「存档」里的记录不同。"])


def show_history(present: Situation) -> Outcome:
    page = history_page(list(offers(present)), present.now)
    outcome = Outcome(present).saying("历史列在「历史」表里：选中要回到的那一行，再点「恢复所选」。", HISTORY)
    return replace(outcome, pages=[page])
