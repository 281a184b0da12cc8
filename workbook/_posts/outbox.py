"""What is due to be sent, in order, public posts and private messages alike."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...engine._model.phrasing import listed
from .._journal.entries import Delivery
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
    due, with_marks = {item.id: item for item in due_in(mail)}, {mark.key for mark in mail.log.marks}
    drafts = in_order(mail.public + mail.private, State.PAST, State.SENT)
    past = [item for draft, state in drafts if draft.key not in with_marks for item in items_of(mail, draft, state)]
    return [*past, *(item for id, item in marked.items() if id not in due), *due.values()]


def due_in(mail: Mail) -> list[Item]:
    """Equal notices go together, after every other message: that one send may use up the board's daily limit."""
    drafts = in_order(mail.public + mail.private, State.DUE)
    items = [item for draft, state in drafts for item in items_of(mail, draft, state) if not item.sent]
    copies = Counter(item.bbcode for item in items if item.to)
    last_message = max((item.key.genre.rank for item in items if item.to), default=0)

    def place(item: Item) -> tuple[int, int, str]:
        if item.to and copies[item.bbcode] > 1:
            return last_message, copies[item.bbcode], item.bbcode
        return item.key.genre.rank, 1, ""

    return sorted(items, key=place)


def alike(items: Iterable[Item]) -> list[list[Item]]:
    """Each public post by itself, and private messages by their text."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(item.bbcode if item.to else item.id, []).append(item)
    return list(groups.values())


def draft_of(mail: Mail, id: str) -> Draft | None:
    return next((draft for draft, _ in (*mail.public, *mail.private) if draft.key.id == id.partition(".")[0]), None)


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
        steps = mail.assessment.reading.journal.deliveries
        reached = [name for name in draft.to if (step := steps.get((id, name))) and step.state == Delivery.ARRIVED]
        to = tuple(name for name in draft.to if name not in reached) or draft.to
        yield Item(id, part.title, to, text, bbcode, own, draft.key, number, lacks_text)


def _as_sent(mark: Mark) -> Item:
    return Item(mark.id, mark.title, mark.to, mark.text, mark.bbcode, State.SENT, mark.key, mark.part)
