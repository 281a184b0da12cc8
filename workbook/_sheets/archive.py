"""The 存档 sheet: a log that only grows, of what was published and what was then in force."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from ...engine._model.findings import Level
from ...engine._model.history import named_parts, setting_parts
from ...engine._model.verdict import Verdict
from .grid import Edit, Sheets
from .schema import ARCHIVE, REOPEN
from .table import open_table, writable_table
from .values import as_round

OUTCOME = ("出局", "复活", "得票", "胜负")
RULES_ITEM, PLAN_ITEM, DEAL_ITEM, LEFT_OUT_ITEM, CHECKED_ITEM = "规则", "进程", "身份", "未导入", "已核对"
TERMS_ITEM, OF_ROLE = "身份设置", "·"  # its parts read 明蛋·烟花轮数：4
ANNOUNCE_ITEM, RESULT = "待发", "结果"  # its content is RESULT or PLAN_ITEM; earlier versions never wrote it
SENT_ITEM, UNSENT_ITEM, DECLARED = "已发", "撤销已发", "宣布出局"  # the last is a key of a sent post's JSON
NOTHING, AND = "无", "；"


@dataclass(frozen=True, slots=True)
class Note:
    round: int
    item: str
    content: str
    time: str


@dataclass(frozen=True)
class Archive:
    on_sheet: tuple[Note, ...]
    waiting: tuple[Note, ...]  # made while the workbook could not be written, and not yet on the sheet

    def latest(self, item: str) -> dict[int, str]:
        """The last word on an item in each round, the round written last coming last."""
        contents: dict[int, str] = {}
        for note in (*self.on_sheet, *self.waiting):
            if note.item == item or (note.item == REOPEN and item in OUTCOME):
                contents.pop(note.round, None)
            if note.item == item:
                contents[note.round] = note.content
        return contents

    @cached_property
    def sent(self) -> list[tuple[Note, dict[str, Any]]]:
        """The posts marked as sent and not undone, oldest first, each with its JSON."""
        sent: list[tuple[Note, dict[str, Any]]] = []
        for note in self.on_sheet:
            if note.item == SENT_ITEM:
                with suppress(ValueError, TypeError, RecursionError):  # the cell was typed over
                    sent.append((note, dict(json.loads(note.content))))
            elif note.item == UNSENT_ITEM and (
                undone := [each for each in sent if each[1].get("编号") == note.content]
            ):
                sent.remove(undone[-1])
        return sent

    @property
    def acknowledged(self) -> frozenset[str]:
        """The keys of the critical findings that the referee has looked at."""
        return frozenset(n.content.partition(" ")[0] for n in (*self.on_sheet, *self.waiting) if n.item == CHECKED_ITEM)

    @property
    def published(self) -> set[int]:
        """The rounds whose result is on record, and has not been reopened since."""
        return {number for item in OUTCOME for number in self.latest(item)}

    @property
    def last_closed(self) -> int:
        return max((note.round for note in (*self.on_sheet, *self.waiting) if note.item in OUTCOME), default=0)


def read_archive(sheets: Sheets, kept_beside: Iterable[Note]) -> Archive:
    on_sheet = []
    for entry in open_table(sheets, ARCHIVE, []) or ():
        if number := entry.read("轮次", as_round):
            stamp = entry.stamp("记录时间")
            time = stamp.dated(datetime.min) if stamp and stamp.day else ""
            on_sheet.append(Note(number, entry.text("项目"), entry.text("内容"), str(time)))
    moved, waiting = Counter(on_sheet), []
    for note in kept_beside:
        moved[note] -= 1
        if moved[note] < 0:
            waiting.append(note)
    return Archive(tuple(on_sheet), tuple(waiting))


def archive_edits(sheets: Sheets, notes: Iterable[Note]) -> list[Edit]:
    table, edits = writable_table(sheets, ARCHIVE), []
    for note in notes:
        time = datetime.fromisoformat(note.time)
        edits += table.append({"轮次": note.round, "项目": note.item, "内容": note.content, "记录时间": time})
    return edits


def notes_due(archive: Archive, verdict: Verdict, reopened: Iterable[int], *, voting: bool = False) -> list[Note]:
    """What the archive should gain. `voting` says that ballots are coming in, which fixes the rules."""
    game, published = verdict.game, archive.published

    def note(number: int, item: str, parts: Sequence[str]) -> Note:
        return Note(number, item, AND.join(parts) or NOTHING, str(verdict.now))

    notes = [reopening(number, verdict.now) for number in sorted(reopened) if number in published]
    fresh = [result for result in verdict.closed_rounds if result.round.number not in published]
    for result in fresh:
        notes += (note(result.round.number, item, parts) for item, parts in result.published.parts().items())
    if fresh and (len(fresh) == 1 or game.rules.format != 1):  # several at once in format 1 are an old game's
        notes.append(note(fresh[-1].round.number, ANNOUNCE_ITEM, [RESULT]))
    rules, recorded = game.rules.in_force, game.history.rules
    # A change that has altered this result stays in view until the next.
    accepted = fresh and not any(f.code == "rules-changed" and f.stakes for f in verdict.findings)
    if verdict.rounds and rules != recorded and (accepted or (voting and recorded is None)):
        notes.append(note(verdict.rounds[-1].round.number, RULES_ITEM, setting_parts(rules)))
    begun = verdict.closed_rounds or (verdict.rounds and (voting or verdict.under_way))
    if begun and not game.history.deal:
        seats = {
            name: role + (f"「{code_name}」" if code_name else "") for name, (role, code_name) in game.deal.items()
        }
        notes.append(note(1, DEAL_ITEM, named_parts(seats)))
    if begun and not game.history.terms and not any(f.level is Level.ERROR for f in verdict.findings):
        terms = {role.name + OF_ROLE + heading: value for role in game.roles for heading, value in role.terms.items()}
        notes.append(note(1, TERMS_ITEM, named_parts(terms)))
    if verdict.open_round:
        coming = verdict.open_round.round
        planned = game.history.plans.get(coming.number)
        between_rounds = verdict.closed_rounds and not verdict.under_way
        if coming.plan != planned and (between_rounds or (voting and planned is None)):
            notes.append(note(coming.number, PLAN_ITEM, named_parts(coming.plan)))
    return notes


def reopening(number: int, now: datetime) -> Note:
    return Note(number, REOPEN, "撤销结算，以上记录不再作数", str(now))
