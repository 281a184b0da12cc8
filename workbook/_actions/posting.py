"""发到论坛: showing what is due, and after one yes sending those very texts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...engine._model.rules import Rules
from .._errors import UnusableError
from .._forum.board_errors import DailyLimit, Held, Unknown
from .._posts.draft import Genre
from .._posts.outbox import Item
from .._posts.parcels import Parcel, parcels_of
from .._sheets.grid import Edit
from .._sheets.readers.rules_sheet import setting_edits
from .._sheets.schema import ANNOUNCEMENTS, SCHEDULE
from .._sheets.table import writable_table
from .._situation.board_login import why_barred
from .._situation.remarks import Question, Remark, urgent
from .._situation.reminders import awaited, cautions, hindrances
from .._situation.situation import Situation, situation_of
from .attendant import NOBODY, Attendant
from .board_access import logged_in, sole_sender
from .outcome import Asking, Outcome, applied, refuse


def send(before: Situation, ids: Sequence[str] = (), attendant: Attendant = NOBODY) -> Outcome | Asking:
    """With ids, only those of the items that are due."""
    due = {item.id: item for item in before.due}
    sent = {mark.id for mark in before.mail.log.marks}
    if unknown := [id for id in ids if id not in due and id not in sent]:
        return refuse(before, f"该发的帖子里没有编号是「{unknown[0]}」的。请重新看一下该发的帖子。")
    if not (items := [item for item in before.due if not ids or item.id in ids]):
        outcome = applied(before, _cells_owed(before))
        return replace(outcome.saying(f"现在没有该发的帖子。{awaited(before.mail)}"), done=not before.errors)
    session = logged_in(before)
    parcels, held = ready_to_go(before, items)
    if not parcels:
        return replace(refuse(before, "没有发。"), remarks=held)
    title = f"用「{session.account and session.account.name}」把这 {len(parcels)} 条发到 {session.section.host}？"

    def answered(yes: bool) -> Outcome:
        return deliver(before, parcels, attendant, held) if yes else refuse(before, "没有发，一切照旧。")

    return Asking(Question(title, (*held, *shown(before, parcels))), answered)


def ready_to_go(situation: Situation, items: Sequence[Item]) -> tuple[list[Parcel], list[Remark]]:
    """The items as far as the first that may be wrong, and why the others stay."""
    session, ready, held = logged_in(situation), [], []
    for item in items:
        if reasons := list(hindrances(situation.mail, item)):
            held += [urgent(f"从「{item.title}」起先不发，请先处理："), *reasons]
            break
        if barred := why_barred(session, item, situation.now):
            held.append(urgent(barred))
        else:
            ready.append(item)
    return parcels_of(situation.mail, ready), list(dict.fromkeys(held))


def shown(situation: Situation, parcels: Sequence[Parcel]) -> Iterator[Remark]:
    yield from cautions(situation.mail, *(parcel.first for parcel in parcels))
    yield from (Remark(f"「{each.first.title}」{each.where}", quoted=each.first.text) for each in parcels)


def deliver(before: Situation, parcels: Sequence[Parcel], attendant: Attendant, held: Sequence[Remark] = ()) -> Outcome:
    """All that happens is kept beside the file as it happens, and the outcome only takes it into the workbook."""
    from .courier import Courier, Stopped, Undelivered

    session, troubles = logged_in(before), []
    courier, waiting = Courier(before, session, attendant), set()
    with sole_sender(before, session):
        for number, parcel in enumerate(parcels, 1):
            courier.doing, title = f"{number}/{len(parcels)}「{parcel.first.title}」：", f"「{parcel.first.title}」"
            if why_barred(session, parcel.first, courier.now) or (parcel.follows and parcel.follows.id in waiting):
                waiting.add(parcel.first.id)
                continue
            try:
                if attendant.stops_within(0):
                    raise Stopped("已停下。")
                if number == 1:
                    courier.settle_all()
                try:
                    courier.deliver(parcel)
                except Undelivered:
                    raise
                except Unknown:  # the second time, it looks on the board first
                    courier.deliver(parcel)
            except DailyLimit as refusal:
                session.bar(courier.now, courier.last_message)
                troubles.append(urgent(f"{title}没有发出：{refusal}{why_barred(session, parcel.first, courier.now)}"))
            except Undelivered as trouble:
                troubles.append(urgent(f"{title}：{trouble}"))
            except UnusableError as trouble:
                state = "还不算发出" if isinstance(trouble, Held | Unknown) else "没有发出"
                troubles.append(urgent(f"{title}{state}：{trouble}"))
                break
    sent = situation_of(before.sheets, before.path, courier.now)
    outcome = applied(sent, _cells_owed(sent), on_record=True)
    after, is_whole = outcome.situation, not (troubles or held or waiting)
    rest = f"还有 {len(after.due)} 帖该发。" if after.due else f"该发的都发完了。{awaited(after.mail)}"
    went = f"已发出 {len(courier.arrived)} 帖。" if courier.arrived else ""
    outcome = outcome.saying(went + rest, ANNOUNCEMENTS, (*troubles, *held))
    return replace(outcome, done=is_whole)


def _cells_owed(situation: Situation) -> list[Edit]:
    """结果帖时间, 投票楼 and 报道楼, where the program has sent their posts and they are still empty."""
    rules, schedule = situation.verdict.game.rules, situation.reading.schedule
    closed, edits = len(situation.verdict.closed_rounds), []
    rounds = {round.number: round for round in schedule.rounds}
    for mark in situation.mail.log.marks:
        if not mark.link or mark.part > 1 or not (round := rounds.get(mark.key.round)):
            continue
        fill = partial(writable_table(situation.sheets, SCHEDULE).set, round.source.row)
        if mark.key.genre is Genre.SIGN_UP and not rules.sign_up_thread and not closed:
            edits += setting_edits(situation.sheets, {Rules.sign_up_thread: mark.link})
        elif mark.key.genre is Genre.VOTE and round.number > closed and not round.thread:
            edits += fill({"投票楼": mark.link})
        elif mark.key.genre is Genre.RESULT and round.number == closed and not round.result_posted:
            edits += fill({"结果帖时间": mark.time})
    return edits
