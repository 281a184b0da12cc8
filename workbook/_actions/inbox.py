"""读私信: players' messages go on record as they are read, and become rows once the referee agrees."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING

from .._errors import UnusableError
from .._journal.entries import DealtWith, Heard, InboxRead
from .._situation.mailbox import heard
from .._situation.next_step import next_step
from .._situation.remarks import Question, Remark, Severity
from .._situation.situation import Situation, situation_of
from .._situation.step import Do
from .._storage.clipboard import Copied
from .attendant import NOBODY, Attendant, Prompt
from .board_access import Progress, keep, logged_in
from .outcome import Asking, Outcome, applied, refuse, summary

if TYPE_CHECKING:
    from .._forum.conversation import Message
    from .._importing import Origin
    from .._importing.messages.proposal import Proposal

_STRAGGLERS = timedelta(minutes=5)
_NEWCOMERS = timedelta(days=1)  # how long a message may wait unread for its sender to be given a seat
_TAKE, _DISMISS, _LATER = "照这样记上", "知道了，不用再提", "先留着"


def read_inbox(
    before: Situation, sources: Sequence[Origin] = (), attendant: Attendant = NOBODY, *, or_clipboard: bool = False
) -> Outcome | Asking:
    """From the pages given, else from the board. With no login, `or_clipboard` reads a conversation that was copied."""
    from .._storage import clipboard

    if or_clipboard and not (sources or before.is_logged_in):
        sources = [clipboard.read_clipboard()]
    failure = None
    if sources:
        _keep_new(before, [message for source in sources for message in _conversation(before, source)])
    else:
        try:
            fetch_messages(before, attendant.tell)
        except UnusableError as trouble:
            failure = f"私信没有读完：{trouble}"
    read = applied(situation_of(before.sheets, before.path, before.now), on_record=True)
    if failure:
        return replace(read.saying(failure), done=False)
    return offer(read.situation, attendant) if not read.edits else replace(read, then=lambda now: offer(now, attendant))


def fetch_messages(situation: Situation, progress: Progress) -> None:
    """Each conversation is on disk before the next is opened."""
    from .._forum.inbox_pages import conversations, is_before, messages_with
    from .._importing.messages.proposing import began

    session, game = logged_in(situation), situation.verdict.game
    uid = session.account.uid if session.account else 0
    since = (began(game) if game.rounds else situation.now).replace(tzinfo=game.rules.zone)
    marks = filter(None, (entry.read_by(uid) for entry in situation.reading.journal.of(InboxRead)))
    read_to = max((mark.replace(tzinfo=game.rules.zone) for mark in marks), default=since)
    progress("正在读私信")
    listed = conversations(session, max(since, read_to - _NEWCOMERS))
    players = [each for each in listed if situation.reading.roster.names.match(each.name)]
    changed = [each for each in players if each.unread or not is_before(each.last, read_to)]
    for each in reversed(changed):
        progress(f"正在读{each.name}的私信")
        _keep_new(situation, messages_with(session, each.uid, since))
    if changed and (as_of := listed[0].as_of or listed[0].last) and as_of > read_to:
        keep(situation, [InboxRead.of(uid, as_of)])


def minutes_between_looks(situation: Situation) -> int:
    """For a front end that looks by itself. It is gentle on the board, except while targets are due."""
    result = situation.verdict.open_round
    limit = result and situation.verdict.game.targets_due(result.round)
    is_in_time = not limit or situation.now <= limit + _STRAGGLERS
    return 1 if next_step(situation.mail, ()).do is Do.POSTS and is_in_time else 10


def is_a_conversation(source: Origin) -> bool:
    from .._forum.conversation import is_conversation

    return is_conversation(_page(source))


def _page(source: Origin) -> str:
    from .._importing import from_file

    if isinstance(source, Copied):
        return source.html or source.text
    content = "" if isinstance(source, str) else from_file(source).content
    return content if isinstance(content, str) else ""


def _conversation(situation: Situation, source: Origin) -> list[Message]:
    from .._forum.conversation import read_conversation

    if messages := read_conversation(_page(source), situation.verdict.game.rules.zone):
        return messages
    raise UnusableError("这不是私信的页面。请登录论坛再读私信；或者打开和一位玩家的对话，全选、复制，再读一次。")


def _keep_new(situation: Situation, messages: Iterable[Message]) -> None:
    from .._importing.messages.proposing import concerns_the_game

    known, round = {entry.id for entry in situation.reading.journal.of(Heard)}, len(situation.verdict.rounds) or 1
    new = {each.id: each for each in messages if str(each.id) not in known and concerns_the_game(each, situation)}
    keep(situation, [heard(round, message) for message in new.values()])


def offer(before: Situation, attendant: Attendant = NOBODY) -> Outcome | Asking:
    """One yes takes the plain rows. Each of the others needs a word of its own, and waits until it has had it."""
    plain = [proposal for proposal in before.proposals if proposal.is_plain]

    def answered(yes: bool) -> Outcome:
        taken = list(plain) if yes else []
        dismissed: list[Proposal] = []
        for proposal in before.proposals:
            if proposal.is_plain or attendant.shows_messages:
                continue
            choices = (_TAKE, _DISMISS) if proposal.sheet else (_DISMISS, _LATER)
            choice = attendant.ask(Prompt(str(described_message(proposal)), choices))
            if not choice:
                break
            if choice != _LATER:
                (taken if choice == _TAKE else dismissed).append(proposal)
        return _settled(before, taken, dismissed)

    if not plain:
        return answered(False)
    return Asking(
        Question(f"把这 {len(plain)} 条私信记上？", tuple(described_message(each) for each in plain)), answered
    )


def settle_messages(before: Situation, names: Collection[str], *, take: bool) -> Outcome:
    """Take, or else dismiss, the proposals of those names."""
    chosen = [each for each in before.proposals if each.name in names and (each.sheet or not take)]
    if len(chosen) < len(set(names)):
        return refuse(before, "私信有了变化，请再看一遍。")
    return _settled(before, chosen, []) if take else _settled(before, [], chosen)


def _settled(before: Situation, taken: Sequence[Proposal], dismissed: Sequence[Proposal]) -> Outcome:
    from .._importing.messages.proposing import edits_for

    round, messages = len(before.verdict.rounds) or 1, [m for each in (*taken, *dismissed) for m in each.messages]
    outcome = applied(before, edits_for(taken, before.sheets), [DealtWith(round, {"编号": m.id}) for m in messages])
    after = outcome.situation
    done = f"已记上 {len(taken)} 条。{summary(after)}" if taken else "" if after.proposals else "没有要处理的私信了。"
    left = f"还有 {len(after.proposals)} 条私信没有记成行，请看一眼。" if after.proposals else ""
    return outcome.saying(done + left, remarks=[described_message(each) for each in after.proposals])


def described_message(proposal: Proposal) -> Remark:
    """What is made of the messages, with their own words."""
    words = "\n".join(f"{each.author}（{each.when}）：{each.text}" for each in proposal.messages)
    lead = proposal.summary if proposal.sheet else f"没有记成行：{proposal.summary}"
    return Remark(lead + proposal.doubt, Severity.PLAIN if proposal.is_plain else Severity.CAUTION, words)
