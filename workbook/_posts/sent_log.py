"""What was sent, and how it read, as entries of 存档."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile
from typing import Any, NamedTuple

from ...engine._model.seats import Seats
from .._forum.bbcode import Part
from .._journal.entries import ResultPart, Sent, ToAnnounce
from .._sheets.limits import TEXT_LENGTH
from .._sheets.readers.archive_sheet import published
from .._sheets.readers.game import Reading
from .draft import Draft, Fact, Facts, Genre, Key, Trait, of_each

_ROOM_FOR_A_LINK = 500


class Mark(NamedTuple):
    """One part of a post, as it went out."""

    id: str
    key: Key
    part: int
    parts: int
    title: str
    time: datetime
    facts: Facts
    to: tuple[str, ...] = ()
    text: str = ""
    bbcode: str = ""
    corrects: Key | None = None
    becomes: Key | None = None
    link: str = ""  # to it on the board, if the program sent it


@dataclass
class SentLog:
    marks: list[Mark]  # oldest first, without those that were undone
    assumed: list[Mark]  # results that went out before the workbook kept marks
    told: dict[Key, Mark] = field(default_factory=dict)  # what readers now believe of each post, corrections included
    corrections: Counter[Key] = field(default_factory=Counter)
    _parts: dict[Key, set[int]] = field(default_factory=dict)
    _whole: set[Key] = field(default_factory=set)

    def __post_init__(self) -> None:
        for mark in (*self.assumed, *self.marks):
            self._parts.setdefault(mark.key, set()).add(mark.part)
            if len(self._parts[mark.key]) >= mark.parts:
                self._whole.add(mark.key)
            if not mark.corrects:
                self.told.setdefault(mark.key, mark)
            elif mark.key in self._whole:
                self._apply(mark, mark.corrects)

    def _apply(self, correction: Mark, old: Key) -> None:
        self.corrections[old] += 1
        before = self.told.pop(old, correction)
        self._parts.pop(old, None)
        self._whole.discard(old)
        if new := correction.becomes:
            self.told[new] = before._replace(key=new, facts=correction.facts)
            self._whole.add(new)

    def has(self, key: Key, part: int | None = None) -> bool:
        """The whole post went out, or else the given part of it."""
        return key in self._whole or part in self._parts.get(key, ())


def read_sent_log(reading: Reading) -> SentLog:
    """A player who has since been renamed, with his old name kept as an alias, is read under the new one."""
    players = reading.game.players.values()
    taken = {*reading.game.players.all_names, *(player.signature for player in players)}
    renamed = {alias: p.name for p in players for alias in p.aliases if alias not in taken}
    marks: list[Mark] = []
    for entry in reading.journal.sent:
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # the cell was typed over
            marks.append(_mark(entry, renamed, reading.game.players))
    return SentLog(marks, list(_older_results(reading)))


def _older_results(reading: Reading) -> Iterator[Mark]:
    """The results that an earlier version put on record. One that has changed since is owed a 更正 like any other."""
    first_marked = next((entry.time for entry in reading.journal.of(ToAnnounce)), None)
    older: dict[int, list[ResultPart]] = {}
    for entry in takewhile(lambda entry: entry.time != first_marked, reading.journal.entries):
        if isinstance(entry, ResultPart):
            older.setdefault(entry.round, []).append(entry)
    for number, parts in older.items():
        result = published(parts, reading.roster.names)
        facts = {
            "出局": of_each((name, cause) for name, (_, cause) in result.exits.items()),
            "身份": of_each((name, role) for name, (role, _) in result.exits.items()),
            "得票": of_each((name, full) for name, (full, _) in result.tally.items() if full),
            "半票": of_each((name, half) for name, (_, half) in result.tally.items() if half),
        }
        key = Key(number, Genre.RESULT)
        yield Mark(key.id, key, 1, 1, f"第{number}轮结果", datetime.min, facts)


def sent_entry(id: str, draft: Draft, parts: list[Part], number: int, time: datetime) -> Sent:
    """For the part of that number, counted from 1."""
    part = parts[number - 1]
    keys = {"帖": draft.key, "原帖": draft.corrects, "改为": draft.becomes}
    record = {
        "标题": part.title,
        "编号": id,
        "发给": draft.to,
        "分帖": [number, len(parts)],
        **{name: [key.round, key.genre, *sorted(key.about)] for name, key in keys.items() if key},
        **({Sent.DECLARED: dict(draft.declares)} if draft.declares else {}),
        "事实": {label: [[fact.value, *fact.names] for fact in facts] for label, facts in draft.facts.items()},
    }
    wording = {"文字": "\n".join(part.plain), "论坛代码": "\n".join(part.bbcode)}
    entries = (Sent(draft.key.round, each, time=time) for each in (record | wording, record, record | {"事实": {}}))
    return next(entry for entry in entries if _fits_a_cell(entry.content()))


def _fits_a_cell(text: str) -> bool:
    return len(text.encode("utf-16-le", "replace")) <= 2 * (TEXT_LENGTH - _ROOM_FOR_A_LINK)


def _as_drafted(seats: Seats, genre: Genre, round: int, name: str) -> str:
    """The name that a fresh draft of the post would give this seat, so that a substitution alone brings no 更正."""
    if Trait.BY_FIRST_NAME in genre.traits:
        return seats.first_name(name)
    if genre is Genre.RESULT:  # it may name a dismissed account, for its void ballot
        return seats.account_in(round, name)
    return seats.name_in(round, name)


def _mark(entry: Sent, renamed: Mapping[str, str], seats: Seats) -> Mark:
    record = entry.record
    subject = Genre(record.get("原帖", record["帖"])[1])

    def today(names: list[Any]) -> tuple[str, ...]:
        return tuple(_as_drafted(seats, subject, entry.round, renamed.get(name, str(name))) for name in names)

    def key(name: str) -> Key:
        round, genre, *about = record[name]
        return Key(int(round), Genre(genre), frozenset(today(about)))

    part, parts = map(int, record["分帖"])
    facts = {
        label: tuple(Fact(str(value), today(names)) for value, *names in rows) for label, rows in record["事实"].items()
    }
    return Mark(
        str(record["编号"]),
        key("帖"),
        part,
        parts,
        str(record["标题"]),
        entry.time,
        facts,
        to=tuple(renamed.get(name, str(name)) for name in record["发给"]),
        text=str(record.get("文字", "")),
        bbcode=str(record.get("论坛代码", "")),
        corrects=key("原帖") if "原帖" in record else None,
        becomes=key("改为") if "改为" in record else None,
        link=str(record.get(Sent.LINK, "")),
    )
