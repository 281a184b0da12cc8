"""What each control of a game's page does: it reads its fields, and calls the action that its button would."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from ...engine._model.columns import OwnHeading
from ...engine._model.findings import Place
from ...engine._model.records import Channel
from ...workbook import _actions
from ...workbook._actions import Asking, Outcome, entering, going_back
from ...workbook._actions.attendant import Attendant
from ...workbook._actions.board_access import name_the_board
from ...workbook._actions.deciding import confirm_revival
from ...workbook._actions.inbox import is_a_conversation, offer, settle_messages
from ...workbook._errors import UnusableError
from ...workbook._importing import Origin
from ...workbook._sheets.dates import as_stamp
from ...workbook._sheets.filled_rows import Typed
from ...workbook._sheets.grid import Value
from ...workbook._sheets.schema import POSTS
from ...workbook._sheets.table import as_choice, excerpt
from ...workbook._sheets.values import Unreadable, as_floor, as_round
from ...workbook._situation.situation import Situation
from ...workbook._storage.clipboard import Copied
from .forms import CELL, EDITABLE, NOT_TYPED
from .open_game import digest

T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    situation: Situation
    fields: Mapping[str, str]
    attendant: Attendant

    @property
    def clicked(self) -> datetime | None:
        """When the referee clicked or pasted, however long the file then took to come free."""
        return self.read("at", lambda typed: as_stamp(typed).dated(datetime.min))

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def read(self, name: str, parse: Callable[[Value], T]) -> T | None:
        try:
            return parse(self.text(name)) if self.text(name) else None
        except Unreadable as remedy:
            raise UnusableError(f"看不懂「{excerpt(self.text(name))}」。{remedy}") from None

    def on_the_round_shown(self) -> Situation:
        """The situation, unless a round has been closed or reopened since the page was drawn."""
        if self.text("closed") != str(len(self.situation.verdict.closed_rounds)):
            raise UnusableError("这一步刚在别处做过了，没有再做一遍。页面已经更新，请看过再点。")
        return self.situation


def _save_row(call: Call) -> Outcome | Asking:
    sheet = EDITABLE[call.fields["sheet"]]
    cells = {OwnHeading(name.removeprefix(CELL)): text for name, text in call.fields.items() if name.startswith(CELL)}
    typed: Typed = {heading: text for heading, text in cells.items() if heading not in NOT_TYPED}
    if not (mark := call.text("mark")):
        return entering.enter(call.situation, sheet, typed)
    if call.text("remove"):
        return entering.remove(call.situation, sheet, mark)
    return entering.amend(call.situation, sheet, mark, typed)


def _import(call: Call) -> Outcome | Asking:
    sources: list[Origin] = []
    if call.text("html") or call.text("text"):
        sources.append(Copied(text=call.fields.get("text", ""), html=call.fields.get("html", "")))
    elif source := call.text("source").strip('"'):
        sources.append(source if source.lower().startswith(("http://", "https://")) else Path(source))
    if any(map(is_a_conversation, sources)):
        return _actions.read_inbox(call.situation, sources, call.attendant)
    round = call.read("round", as_round)
    attended = not call.text("unattended")  # or the clipboard holds something else by now
    at = call.clicked if any(isinstance(source, Copied) for source in sources) else None
    if call.text("kind") == "sign-ups":
        return _actions.import_sign_ups(call.situation, sources, or_clipboard=attended, progress=call.attendant.tell)
    if call.text("kind") != "ballots":
        return _actions.import_either(call.situation, sources, round=round, at=at, progress=call.attendant.tell)
    return _actions.import_ballots(
        call.situation,
        sources,
        round=round,
        channel=call.read("channel", lambda typed: as_choice(typed, (Channel.MACHINE, Channel.BOARD))),
        last_floor=call.read("last_floor", as_floor),
        or_clipboard=attended,
        at=at,
        progress=call.attendant.tell,
    )


def _mark_sent(call: Call) -> Outcome:
    ids, copied = call.text("id").split() or [""], call.text("copied")
    changed = (item for item in call.situation.due if item.id in ids and digest(item.text) != copied)
    if copied and (item := next(changed, None)):
        raise UnusableError(f"复制之后，「{item.title}」的内容变了，没有记为已发。请重新复制；已经发出去的，请更正。")
    return _actions.mark_sent(call.situation, *ids, at=call.clicked, undo=bool(call.text("undo")))


CONTROLS: Mapping[str, Callable[[Call], Outcome | Asking]] = {
    "recompute": lambda c: _actions.recompute(c.situation),
    "resolve": lambda c: _actions.read_and_resolve(c.on_the_round_shown(), c.attendant, and_send=bool(c.text("send"))),
    "send": lambda c: _actions.send(c.situation, c.text("id").split(), c.attendant),
    "inbox": lambda c: _actions.read_inbox(c.situation, attendant=c.attendant),
    "offer": lambda c: offer(c.situation, c.attendant),
    "messages": lambda c: settle_messages(c.situation, c.text("names").split(), take=bool(c.text("take"))),
    "section": lambda c: name_the_board(c.situation, c.text("section")),
    "reopen": lambda c: _actions.reopen(c.on_the_round_shown(), c.read("first", as_round)),
    "reclose": lambda c: _actions.resolve_again(c.situation),
    "undo": lambda c: going_back.undo(c.situation),
    "restore": lambda c: going_back.restore(c.situation, c.fields.get("id")),
    "merge-state": lambda c: going_back.merge_state(c.situation),
    "adjust": lambda c: _actions.adjust_schedule(c.situation),
    "draw": lambda c: _actions.draw(c.situation, adjust=True),
    "redraw": lambda c: _actions.redraw(c.situation, adjust=True),
    "drop": lambda c: _actions.drop_players(c.situation),
    "role": lambda c: _actions.add_role(c.situation, c.text("role")),
    "postpone": lambda c: _actions.postpone(c.situation),
    "acknowledge": lambda c: _actions.acknowledge(c.situation, [c.fields["key"]]),
    "accept": lambda c: _actions.accept_ruling(c.situation, [c.fields["subject"]]),
    "revive": lambda c: confirm_revival(c.situation, Place(POSTS.name, c.fields["cell"])),
    "merge": lambda c: _actions.merge(c.situation, Path(c.text("other").strip('"'))),
    "players": lambda c: _actions.add_players(c.situation, c.text("names")),
    "row": _save_row,
    "import": _import,
    "sent": _mark_sent,
}
