"""What goes to the board in one request, and which thread it belongs in."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from ...engine._model.phrasing import listed
from .._journal.entries import Sent
from .draft import Genre, Key, Trait
from .mail import Mail
from .outbox import Item, alike, draft_of
from .sent_log import sent_entry


class Thread(NamedTuple):
    """The post that another follows. Its link is unknown if it was posted by hand, or is yet to go."""

    id: str
    title: str
    bbcode: str = ""
    link: str = ""


class Parcel(NamedTuple):
    """One public post, or one text to all who are due that very text."""

    items: tuple[Item, ...]
    marks: Mapping[str, Sent]  # by each item's id: what goes on record once the board has it
    follows: Thread | None = None

    @property
    def first(self) -> Item:
        return self.items[0]

    @property
    def readers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for item in self.items for name in item.to))

    @property
    def where(self) -> str:
        if self.readers:
            return f"{'分别' if len(self.readers) > 1 else ''}私信给{listed(self.readers)}"
        return f"公开，回在「{self.follows.title}」里" if self.follows else "公开，在版面另开一楼"


def parcels_of(mail: Mail, items: Sequence[Item]) -> list[Parcel]:
    now = mail.assessment.verdict.now
    return [
        Parcel(tuple(group), {item.id: mark_of(mail, item, now) for item in group}, _followed(mail, group[0], items))
        for group in alike(items)
    ]


def mark_of(mail: Mail, item: Item, time: datetime) -> Sent:
    draft = draft_of(mail, item.id)
    assert draft, "every item is made from one"
    return sent_entry(item.id, draft, mail.parts(draft), item.part, time)


def _followed(mail: Mail, item: Item, going: Iterable[Item]) -> Thread | None:
    if item.to:
        return None
    threads = {
        mark.key: Thread(mark.id, mark.title, mark.bbcode, mark.link) for mark in mail.log.marks if mark.part == 1
    }
    for mark in mail.log.marks:  # a post that a 更正 has given another key is still in its thread
        if mark.corrects in threads and mark.becomes:
            threads.setdefault(mark.becomes, threads[mark.corrects])
    threads |= {each.key: Thread(each.id, each.title, each.bbcode) for each in going if each.part == 1}
    game = mail.assessment.verdict.game
    addresses = {Key(round.number, Genre.VOTE): round.thread for round in game.rounds}
    addresses[Key(1, Genre.SIGN_UP)] = game.rules.sign_up_thread
    threads |= {key: Thread(key.id, key.genre, link=link) for key, link in addresses.items() if link}
    return threads.get(key) if (key := _concerned(mail, item, threads)) else None


def _concerned(mail: Mail, item: Item, posted: Iterable[Key]) -> Key | None:
    key, draft = item.key, draft_of(mail, item.id)
    if item.part > 1:
        return key
    if draft and draft.corrects:
        return draft.corrects
    if key.has(Trait.IN_THE_SIGN_UP_THREAD):
        return Key(1, Genre.SIGN_UP)
    if key.genre is Genre.COUNT:
        return Key(key.round, Genre.VOTE)
    if not key.has(Trait.UNDER_ITS_KILL_POST):
        return None
    kills = (each for each in posted if each.genre is Genre.KILL and each.round == key.round and each.about & key.about)
    return max(kills, key=lambda each: len(each.about & key.about), default=None)
