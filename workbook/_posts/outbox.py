"""What is due to be sent, in order, public posts and private messages alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...engine._advice.todo import unconfirmed_failures
from ...engine._model.phrasing import listed, when
from .._sheets.assessment import Assessment
from .draft import Draft, Genre, Key
from .mail import Mail
from .sent_log import Mark
from .timing import State, Timing

_NEW_THREADS = (Genre.OPENING, Genre.SIGN_UP, Genre.VOTE)
_VERDICTS = (Genre.RESULT, Genre.FINALE, Genre.CORRECTION, Genre.UNION)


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

    @property
    def sent(self) -> bool:
        return self.state in (State.SENT, State.PAST)

    @property
    def where(self) -> str:
        if self.to:
            return f"{'分别' if len(self.to) > 1 else ''}私信给{listed(self.to)}"
        if self.part > 1:
            return "公开，跟在上一帖后面"
        return "公开，在版面另开一楼" if self.key.genre in _NEW_THREADS else "公开，发到版面"


def outbox(assessment: Assessment) -> list[Item]:
    """What counts as sent, then what was marked as sent, as it read then, and last what is due."""
    mail = Mail(assessment)
    marked = {mark.id: _as_sent(mark) for mark in mail.log.marks}
    drafts = in_order(mail.public + mail.private, State.PAST, State.SENT, State.DUE)
    items = [item for draft, state in drafts for item in items_of(mail, draft, state)]
    due = {item.id: item for item in items if not item.sent}
    with_marks = {mark.key for mark in mail.log.marks}
    past = [item for item in items if item.sent and item.key not in with_marks]
    return [*past, *(item for id, item in marked.items() if id not in due), *due.values()]


def due_posts(assessment: Assessment) -> list[Item]:
    return list(due_in(Mail(assessment)))


def due_in(mail: Mail) -> Iterator[Item]:
    for draft, state in in_order(mail.public + mail.private, State.DUE):
        yield from (item for item in items_of(mail, draft, state) if not item.sent)


def in_order(drafts: Iterable[tuple[Draft, State]], *states: State) -> list[tuple[Draft, State]]:
    """Those in one of the states. What is due goes by genre, so that nothing stands before a result."""

    def place(pair: tuple[Draft, State]) -> tuple[bool, int, int]:
        key, is_due = pair[0].key, pair[1] is State.DUE
        if is_due:
            return True, key.genre.rank, key.round
        return False, key.round + (key.genre in _VERDICTS), key.genre.rank

    return sorted((pair for pair in drafts if pair[1] in states), key=place)


def items_of(mail: Mail, draft: Draft, state: State) -> Iterator[Item]:
    for number, part in enumerate(mail.parts(draft), 1):
        id = draft.key.id + (f".{number}" if number > 1 else "")
        own = State.SENT if mail.log.has(draft.key, number) else state
        yield Item(id, part.title, draft.to, "\n".join(part.plain), "\n".join(part.bbcode), own, draft.key, number)


def _as_sent(mark: Mark) -> Item:
    return Item(mark.id, mark.title, mark.to, mark.text, mark.bbcode, State.SENT, mark.key, mark.part)


def cautions(assessment: Assessment, *items: Item) -> list[str]:
    """What the referee should know before these go out. It may hold secrets."""
    found, verdict = [], assessment.verdict
    only_results = items and all(item.key.genre is Genre.RESULT for item in items)
    if errors := assessment.errors_in(len(verdict.closed_rounds)) if only_results else assessment.errors:
        found.append(f"工作簿里有 {len(errors)} 处错误，请先看「检查」表：{errors[0].problem}（{errors[0].place}）")
    found += (f"{finding.problem}{finding.stakes}（{finding.place}）" for finding in assessment.critical)
    timing = Timing(assessment)
    for genre in (Genre.KILL, Genre.VOTE):
        if any(item.key.genre is genre for item in items) and (missing := timing.missing_posts(genre)):
            found.append(f"{missing}；不是放弃的话，请先补录，再发{genre}。")
    if verdict.open_round and any(item.key.genre is Genre.REQUEST for item in items):
        if (due := verdict.game.targets_due(verdict.open_round.round)) and due < verdict.now:
            found.append(f"约帖里的时限 {when(due)} 已经过了。要宽限，请改了时限再发，收到后裁定「杀帖有效」。")
    return found


def awaited(mail: Mail) -> str:
    """A sentence on the next post that is not due yet, if there is one."""
    if unconfirmed := next(unconfirmed_failures(mail.assessment.verdict), None):
        return f"有一篇帖子已经失效，在「确认复活」下选「是」，才会有公告（{unconfirmed.post.source.at('确认复活')}）。"
    for draft, _ in in_order(mail.public, State.WAITING):
        if draft.key.genre is not Genre.COUNT:
            reason = mail.timing.reason_to_wait(draft.key)
            return f"「{draft.key.genre}」还要等一等：{reason}。不想等的，可以在看板的「公告」页复制。"
    return ""
