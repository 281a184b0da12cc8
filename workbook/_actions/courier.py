"""Taking parcels to the board: each once, to its own readers, and on record before and after each request."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from time import monotonic
from typing import TypeVar

from ...engine._model.phrasing import listed
from .._errors import UnusableError
from .._forum import lookups, submitting
from .._forum.addresses import thread_id
from .._forum.board_errors import Held, NotSent, TooFast, Unknown
from .._forum.board_forms import Answer
from .._forum.lookups import Sighting
from .._forum.session import Session
from .._journal.entries import Delivery, JournalEntry, Sent, SignedUp
from .._posts.parcels import Parcel, Thread
from .._situation.situation import Situation
from .attendant import Attendant, Prompt, past_challenges
from .board_access import keep

T = TypeVar("T")

_PUBLIC = ""  # the reader of a public post
_MOST_WAITS = 4  # for the board's pace, with one parcel
_THERE, _NOT_THERE = "已经发出了，记为已发", "没有发出，再发一次"


class Stopped(UnusableError):
    """By the referee."""


class Courier:
    def __init__(self, situation: Situation, session: Session, attendant: Attendant) -> None:
        self._situation, self._session, self._attendant = situation, session, attendant
        self._began, self._journal = monotonic(), situation.reading.journal
        self._deliveries = dict(self._journal.deliveries)
        self._links = {mark.id: mark.link for mark in situation.mail.log.marks if mark.link}
        self.arrived: list[str] = []  # the ids of what has been marked as sent
        self.last_message = max((mark.time for mark in situation.mail.log.marks if mark.to and mark.time), default=None)
        self.doing = ""

    @property
    def now(self) -> datetime:
        return self._situation.now + timedelta(seconds=int(monotonic() - self._began))

    def deliver(self, parcel: Parcel) -> None:
        """Raises unless all of it has arrived."""
        for item in parcel.items:
            for reader in item.to or (_PUBLIC,):
                self._settle(item.id, reader)
        owed = [(item.id, reader) for item in parcel.items for reader in item.to or (_PUBLIC,)]
        steps = [_step(parcel.marks[id], reader) for id, reader in owed if not self._has(id, reader)]
        if steps and parcel.readers:
            self._message(parcel.first.bbcode, steps)
        elif steps:
            self._post(parcel, steps[0])

    def settle_all(self) -> None:
        """Find out what became of each request that got no answer, even if its post is no longer due."""
        for id, reader in list(self._deliveries):
            self._settle(id, reader, may_ask=False)

    def _has(self, id: str, reader: str) -> bool:
        step = self._deliveries.get((id, reader))
        return id in self.arrived or (step is not None and step.state == Delivery.ARRIVED)

    def _settle(self, id: str, reader: str, *, may_ask: bool = True) -> None:
        step = self._deliveries.get((id, reader))
        if not step or step.state not in (Delivery.BEGUN, Delivery.HELD):
            return
        sighting = self._look(step)
        if sighting.there == "cannot tell" and not may_ask:
            return
        if sighting.there == "cannot tell" and step.state == Delivery.HELD:
            raise Held("还在等版主审核。")
        is_there = self._is_there(step, sighting)
        self._record(step, Delivery.ARRIVED if is_there else Delivery.FAILED, sighting.link if is_there else "")

    def _is_there(self, step: Delivery, sighting: Sighting) -> bool:
        if sighting.there != "cannot tell":
            return sighting.there == "yes"
        what = f"给{step.reader}的「{step.record['标题']}」" if step.reader else f"「{step.record['标题']}」"
        doubt = f"{what}也许已经在论坛上了，程序拿不准。请去看一眼：{sighting.link or self._session.section.root}"
        if not (answer := self._attendant.ask(Prompt(doubt, (_THERE, _NOT_THERE)))):
            raise UnusableError(f"{doubt} 已经发出的，请记为已发；没有的，请在看板上再发。")
        return answer == _THERE

    def _look(self, step: Delivery) -> Sighting:
        self._attendant.tell(f"{self.doing}先看看论坛上有没有")
        game, record = self._situation.verdict.game, step.record
        eve = [round.opens - game.rules.round_length for round in game.rounds if round.number == step.round]
        since = min(step.time, *eve, self.now).replace(tzinfo=game.rules.zone)
        by_hand = [mark.bbcode for mark in self._situation.mail.log.marks if not mark.link and not mark.to]
        known, text = [*self._links.values(), *by_hand], record.get("论坛代码", "")
        if step.reader:
            return lookups.find_message(self._session, record["uid"], text, since, known=known)
        if tid := record.get("tid"):
            return lookups.find_reply(self._session, tid, text, since, known=known)
        return lookups.find_thread(self._session, record["标题"], text, since, known=known)

    def _post(self, parcel: Parcel, step: Delivery) -> None:
        item, tid = parcel.first, self._thread(parcel.follows, step) if parcel.follows else None
        step = replace(step, record={**step.record, "tid": tid})
        sighting = self._look(step)  # a co-referee may have posted it, or this one by hand
        if self._is_there(step, sighting):
            return self._record(step, Delivery.ARRIVED, sighting.link)

        def post(answer: Answer | None) -> submitting.Posted:
            if tid:
                return submitting.reply(self._session, tid, item.bbcode, answer)
            return submitting.new_thread(self._session, item.title, item.bbcode, answer)

        posted = past_challenges(self._attendant, lambda answer: self._request([step], partial(post, answer)))
        return self._record(step, Delivery.ARRIVED, posted.link)

    def _thread(self, followed: Thread, step: Delivery) -> int | None:
        """None if the post that it follows is nowhere to be found, so that it needs a thread of its own."""
        if link := followed.link or self._links.get(followed.id):
            return thread_id(link)
        game = self._situation.verdict.game
        since = (game.rounds[0].opens - game.rules.round_length).replace(tzinfo=game.rules.zone)
        return thread_id(lookups.find_thread(self._session, followed.title, followed.bbcode, since).link)

    def _message(self, text: str, steps: list[Delivery]) -> None:
        uids = {step.reader: self._uid(step.reader) for step in steps}
        steps = [replace(step, record={**step.record, "uid": uids[step.reader]}) for step in steps if uids[step.reader]]
        known = list(dict.fromkeys(filter(None, uids.values())))
        sightings: Mapping[int, Sighting] = {}
        if len(known) == 1:
            link = self._request(steps, partial(submitting.send_message, self._session, known[0], text))
            sightings = {known[0]: Sighting("yes", link)}
        elif known:
            sightings = self._request(steps, partial(submitting.send_to_several, self._session, known, text))
        self.last_message = self.now if sightings else self.last_message
        states = {"yes": Delivery.ARRIVED, "no": Delivery.FAILED, "cannot tell": Delivery.BEGUN}
        for step in steps:
            sighting = sightings[step.record["uid"]]
            self._record(step, states[sighting.there], sighting.link)
        if unknown := listed(name for name, uid in uids.items() if not uid):
            raise Undelivered(f"论坛上没有叫「{unknown}」的账号。请核对名单上的马甲。")
        if missed := listed(step.reader for step in steps if not self._has(step.id, step.reader)):
            raise Undelivered(f"没看到{missed}收到，可能是对方不收私信。")

    def _uid(self, name: str) -> int | None:
        signed_up = (entry.values[name] for entry in self._journal.of(SignedUp) if name in entry.values)
        uid = next(filter(str.isdecimal, signed_up), None)
        return int(uid) if uid else lookups.uid_of(self._session, name)

    def _request(self, steps: Iterable[Delivery], request: Callable[[], T], waits: int = _MOST_WAITS) -> T:
        """If the program dies meanwhile, the record sends the next run to look on the board."""
        self._attendant.tell(f"{self.doing}正在发")
        begun = [replace(step, time=self.now) for step in steps]
        keep(self._situation, begun)
        self._deliveries |= {(step.id, step.reader): step for step in begun}
        try:
            return request()
        except Held:
            for step in begun:
                self._record(step, Delivery.HELD)
            raise
        except NotSent as refusal:
            keep(self._situation, [], without=begun)
            self._deliveries = {key: step for key, step in self._deliveries.items() if step not in begun}
            if not (isinstance(refusal, TooFast) and waits):
                raise
            self._attendant.tell(f"{self.doing}论坛限速，等 {refusal.seconds} 秒")
            if self._attendant.stops_within(refusal.seconds):
                raise Stopped("已停下。") from None
        return self._request(begun, request, waits - 1)

    def _record(self, step: Delivery, state: str, link: str = "") -> None:
        """Once the last of its readers has it, the post is marked as sent."""
        earlier = self._deliveries.get((step.id, step.reader))
        moment = earlier.time if earlier and earlier.state == Delivery.BEGUN else self.now
        step = replace(step, record={**step.record, "状态": state, Sent.LINK: link}, time=moment)
        self._deliveries[step.id, step.reader] = step
        entry: JournalEntry = step
        if all(self._has(step.id, reader) for reader in step.record["发给"] or [_PUBLIC]):
            own = {name: value for name, value in step.record.items() if name not in ("状态", "收件人", "uid", "tid")}
            entry = Sent(step.round, own, time=moment)
            self._links[step.id] = link
            self.arrived.append(step.id)
        keep(self._situation, [entry], without=[earlier] if earlier else [])


class Undelivered(Unknown):
    """Some of a message's readers did not get it. The parcels after it can still go."""


def _step(mark: Sent, reader: str) -> Delivery:
    return Delivery(mark.round, {**mark.record, "收件人": reader, "状态": Delivery.BEGUN}, time=mark.time)
