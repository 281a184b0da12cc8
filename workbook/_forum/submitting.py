"""Putting a thread, a reply or a private message on the board. All but its acceptance is raised as a `BoardError`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from ...engine._model.rules import BEIJING
from .board_errors import BoardError, Held, Refused, Unknown
from .board_forms import Answer, Verdict, accepted, post_form
from .connection import Fetched, await_the_next_second
from .lookups import Sighting, name_of, sight_message
from .session import Session

_LONGEST = 65_535  # bytes; the board cuts a longer message in silence
_MESSAGE = "home.php?mod=spacecp&ac=pm"


@dataclass(frozen=True)
class Posted:
    tid: int
    pid: int
    link: str


def new_thread(session: Session, title: str, message: str, answer: Answer | None = None) -> Posted:
    fields = {"subject": title, "message": message, "typeid": str(session.section.typeid)}
    tid, pid = _post(session, session.section.editor(), "topicsubmit", fields, answer)
    return Posted(tid, pid, session.section.thread(tid))


def reply(session: Session, tid: int, message: str, answer: Answer | None = None) -> Posted:
    tid, pid = _post(session, session.section.editor(tid=tid), "replysubmit", {"message": message}, answer)
    return Posted(tid, pid, session.section.post(tid, pid))


def send_message(session: Session, uid: int, message: str) -> str:
    """The link to it."""
    form = session.page(session.section.root + _MESSAGE)
    verdict = _submit(session, form, f"{_MESSAGE}&op=send&pmsubmit=yes&touid={uid}", {"message": message})
    return f"{session.section.conversation(uid)}#pmlist_{_number(verdict, 'pmid')}"


def send_to_several(session: Session, uids: Sequence[int], message: str) -> dict[int, Sighting]:
    """One send, which gives each a conversation of his own. The form's `type` would make a group chat."""
    names = {uid: name for uid in uids if (name := name_of(session, uid))}  # the form takes names, which can change
    if not names:
        raise Refused("论坛上找不到这些收件人。")
    form, now = session.page(session.section.root + _MESSAGE), datetime.now(BEIJING)
    _submit(session, form, f"{_MESSAGE}&op=send&pmsubmit=yes", {"message": message, "users[]": list(names.values())})
    # The board's answer counts as reached a member who blocks the sender, so only the conversations can tell.
    await_the_next_second()
    sightings = {uid: Sighting("cannot tell" if uid in names else "no") for uid in uids}
    with suppress(BoardError):
        for uid in names:
            sightings[uid] = sight_message(session, uid, message, form.moment(form.footer, now) or now)
    return sightings


def _post(session: Session, editor: str, button: str, fields: dict[str, str], answer: Answer | None) -> tuple[int, int]:
    action = f"{editor.removeprefix(session.section.root)}&{button}=yes"
    verdict = _submit(session, session.page(editor), action, fields | {"smileyoff": "1"}, answer)
    if "审核" in verdict.words or "審核" in verdict.words:
        raise Held("论坛收下了，但要等版主审核通过才会显示。")
    return _number(verdict, "tid"), _number(verdict, "pid")


def _submit(
    session: Session,
    form: Fetched,
    action: str,
    fields: Mapping[str, str | Sequence[str]],
    answer: Answer | None = None,
) -> Verdict:
    text = f"{fields.get('subject', '')}{fields['message']}"
    if lacking := "".join(dict.fromkeys(char for char in text if not char.encode(form.charset, "ignore"))):
        raise Refused(f"这个论坛用 {form.charset.upper()} 编码，写不出「{lacking[:20]}」。请换个字，或者复制后自己发。")
    if len(text.encode(form.charset)) > _LONGEST:
        raise Refused(f"内容超过 {_LONGEST} 字节，论坛会把它截断。请分成几次发。")
    return accepted(session, form, post_form(session, form, action, fields, answer), answer)


def _number(verdict: Verdict, name: str) -> int:
    """The board also forwards to another page, as if it had accepted, when it wants a profile filled in first."""
    if not verdict.values.get(name, "").isdecimal():
        raise Unknown(f"论坛答复「{verdict.words}」，不知道它收下没有。")
    return int(verdict.values[name])
