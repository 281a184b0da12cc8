"""What each control of a game's page does: it reads its fields, and calls the action that its button would."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from ...engine._model.columns import OwnHeading
from ...engine._model.records import Channel
from ...workbook import _actions
from ...workbook._actions import Confirm, Outcome, entering
from ...workbook._errors import UnusableError
from ...workbook._importing import Origin
from ...workbook._posts.outbox import due_posts
from ...workbook._sheets.assessment import Assessment
from ...workbook._sheets.dates import as_stamp
from ...workbook._sheets.filled_rows import Typed
from ...workbook._sheets.grid import Value
from ...workbook._sheets.table import as_choice, excerpt
from ...workbook._sheets.values import Unreadable, as_floor, as_round
from ...workbook._storage.book import Book
from ...workbook._storage.clipboard import Copied
from .forms import CELL, EDITABLE, NOT_TYPED
from .open_game import digest

T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    book: Book
    confirm: Confirm
    shown: Assessment
    now: datetime | None
    fields: Mapping[str, str]

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def read(self, name: str, parse: Callable[[Value], T]) -> T | None:
        try:
            return parse(self.text(name)) if self.text(name) else None
        except Unreadable as remedy:
            raise UnusableError(f"看不懂「{excerpt(self.text(name))}」。{remedy}") from None

    def on_the_round_shown(self) -> Book:
        """The book, unless a round has been closed or reopened since the page was drawn."""
        if self.text("closed") != str(len(self.shown.verdict.closed_rounds)):
            raise UnusableError("这一步刚在别处做过了，没有再做一遍。页面已经更新，请看过再点。")
        return self.book


def _save_row(call: Call) -> Outcome:
    sheet = EDITABLE[call.fields["sheet"]]
    cells = {OwnHeading(name.removeprefix(CELL)): text for name, text in call.fields.items() if name.startswith(CELL)}
    typed: Typed = {heading: text for heading, text in cells.items() if heading not in NOT_TYPED}
    if not (mark := call.text("mark")):
        return entering.enter(call.book, sheet, typed, call.confirm, call.now)
    if call.text("remove"):
        return entering.remove(call.book, sheet, mark, call.confirm, call.now)
    return entering.amend(call.book, sheet, mark, typed, call.confirm, call.now)


def _import(call: Call) -> Outcome:
    sources: list[Origin] = []
    if call.text("html") or call.text("text"):
        sources.append(Copied(text=call.fields.get("text", ""), html=call.fields.get("html", "")))
    elif source := call.text("source").strip('"'):
        sources.append(source if source.lower().startswith(("http://", "https://")) else Path(source))
    round = call.read("round", as_round)
    if call.text("kind") == "sign-ups":
        return _actions.import_sign_ups(call.book, call.now, sources, or_clipboard=True)
    if call.text("kind") != "ballots":
        return _actions.import_either(call.book, call.now, sources, round=round)
    channel = call.read("channel", lambda typed: as_choice(typed, (Channel.MACHINE, Channel.BOARD)))
    last_floor = call.read("last_floor", as_floor)
    return _actions.import_ballots(
        call.book, call.now, sources, round=round, channel=channel, last_floor=last_floor, or_clipboard=True
    )


def _mark_sent(call: Call) -> Outcome:
    """It counts from the click, however long the file then takes to come free."""
    id, copied = call.text("id"), call.text("copied")
    due = due_posts(call.shown) if copied else []
    if changed := next((item for item in due if item.id == id and digest(item.text) != copied), None):
        raise UnusableError(
            f"复制之后，「{changed.title}」的内容变了，没有记为已发。请重新复制；已经发出去的，请更正。"
        )
    clicked = call.read("at", lambda typed: as_stamp(typed).dated(datetime.min))
    return _actions.mark_sent(call.book, id, call.now or clicked, undo=bool(call.text("undo")))


CONTROLS: Mapping[str, Callable[[Call], Outcome]] = {
    "recompute": lambda c: _actions.recompute(c.book, c.now),
    "resolve": lambda c: _actions.resolve(c.on_the_round_shown(), c.confirm, c.now),
    "reopen": lambda c: _actions.reopen(c.on_the_round_shown(), c.confirm, c.now),
    "adjust": lambda c: _actions.adjust_schedule(c.book, c.confirm, c.now),
    "draw": lambda c: _actions.draw(c.book, c.now),
    "acknowledge": lambda c: _actions.acknowledge(c.book, c.confirm, c.now, keys=[c.fields["key"]]),
    "accept": lambda c: _actions.accept_ruling(c.book, c.confirm, c.now, subjects=[c.fields["subject"]]),
    "merge": lambda c: _actions.merge(c.book, Path(c.text("other").strip('"')), c.confirm, c.now),
    "players": lambda c: entering.add_players(c.book, c.text("names"), c.now),
    "row": _save_row,
    "import": _import,
    "sent": _mark_sent,
}
