"""What is due to be sent, in order, public posts and private messages alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...engine._model.phrasing import listed
from .announcements import IOU_LABEL
from .draft import Draft, Key, Trait
from .mail import Mail
from .sent_log import Mark
from .timing import State


@dataclass(frozen=True)
class Item:
    """One forum post or one private message. A post that is too long for the board makes several."""

    id: str
    title: str
    to: tuple[str, ...]  # empty for a public post
    text: str
    bbcode: str
    state: State
    key: Key
    part: int  # counted from 1
    lacks_text: bool = False  # the workbook does not have the player's text that belongs in it

    @property
    def sent(self) -> bool:
        return self.state in (State.SENT, State.PAST)

    @property
    def where(self) -> str:
        if self.to:
            return f"{'分别' if len(self.to) > 1 else ''}私信给{listed(self.to)}"
        if self.part > 1:
            return "公开，跟在上一帖后面"
        return "公开，在版面另开一楼" if self.key.has(Trait.NEW_THREAD) else "公开，发到版面"


def outbox(mail: Mail) -> list[Item]:
    """What counts as sent, then what was marked as sent, as it read then, and last what is due."""
    marked = {mark.id: _as_sent(mark) for mark in mail.log.marks}
    drafts = in_order(mail.public + mail.private, State.PAST, State.SENT, State.DUE)
    items = [item for draft, state in drafts for item in items_of(mail, draft, state)]
    due = {item.id: item for item in items if not item.sent}
    with_marks = {mark.key for mark in mail.log.marks}
    past = [item for item in items if item.sent and item.key not in with_marks]
    return [*past, *(item for id, item in marked.items() if id not in due), *due.values()]


def due_in(mail: Mail) -> Iterator[Item]:
    for draft, state in in_order(mail.public + mail.private, State.DUE):
        yield from (item for item in items_of(mail, draft, state) if not item.sent)


def in_order(drafts: Iterable[tuple[Draft, State]], *states: State) -> list[tuple[Draft, State]]:
    """Those in one of the states. What is due goes by genre, so that nothing stands before a result."""

    def place(pair: tuple[Draft, State]) -> tuple[bool, int, int]:
        key, is_due = pair[0].key, pair[1] is State.DUE
        if is_due:
            return True, key.genre.rank, key.round
        return False, key.round + key.has(Trait.AFTER_ITS_ROUND), key.genre.rank

    return sorted((pair for pair in drafts if pair[1] in states), key=place)


def items_of(mail: Mail, draft: Draft, state: State) -> Iterator[Item]:
    lacks_text = draft.facts.get("正文") == () and not draft.facts.get(IOU_LABEL) and not draft.corrects
    for number, part in enumerate(mail.parts(draft), 1):
        id = draft.key.id + (f".{number}" if number > 1 else "")
        own = State.SENT if mail.log.has(draft.key, number) else state
        text, bbcode = "\n".join(part.plain), "\n".join(part.bbcode)
        yield Item(id, part.title, draft.to, text, bbcode, own, draft.key, number, lacks_text)


def _as_sent(mark: Mark) -> Item:
    return Item(mark.id, mark.title, mark.to, mark.text, mark.bbcode, State.SENT, mark.key, mark.part)
