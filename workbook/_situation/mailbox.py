"""The private messages that have been read from the board, and what is proposed for those not yet dealt with."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from .._journal.entries import DealtWith, Heard
from .._sheets.assessment import Assessment
from .._sheets.limits import MESSAGE_LENGTH

if TYPE_CHECKING:
    from .._forum.conversation import Message
    from .._importing.messages.proposal import Proposal


def heard(round: int, message: "Message") -> Heard:
    """A message that is too long keeps enough to be refused as such."""
    fitted = replace(message, text=message.text[: MESSAGE_LENGTH + 1], quoted=message.quoted[:200])
    return Heard(round, {"编号": message.id, "私信": asdict(fitted)})


def proposals_of(game: Assessment) -> "list[Proposal]":
    journal = game.reading.journal
    dealt_with = {entry.id for entry in journal.of(DealtWith)}
    if not (waiting := [entry for entry in journal.of(Heard) if entry.id not in dealt_with]):
        return []
    from .._forum.conversation import Message
    from .._importing.messages.proposing import propose

    messages = []
    for entry in waiting:
        with suppress(LookupError, TypeError):  # the cell was typed over
            messages.append(Message(**entry.record["私信"]))
    return propose(messages, game)
