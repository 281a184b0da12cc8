"""What a login and players' messages make of the next step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...engine._model.findings import Place
from .._posts.draft import Genre
from .._posts.mail import Mail
from .._posts.outbox import Item
from .._sheets.schema import HOME
from .board_login import why_barred
from .step import Do, Step

if TYPE_CHECKING:
    from .._forum.session import Session
    from .._importing.messages.proposal import Proposal


def with_the_board(
    step: Step, mail: Mail, due: Sequence[Item], messages: "Sequence[Proposal]", session: "Session | None"
) -> Step:
    needs_thought = not all(each.is_plain for each in messages)  # closing offers the plain ones itself
    if messages and (step.do in (Do.POSTS, Do.WAIT) or (step.do is Do.CLOSE and needs_thought)):
        return Step(Do.INBOX, f"有 {len(messages)} 条私信等你看。", Place(HOME), "读私信")
    if step.do not in (Do.SEND, Do.POSTS):
        return step
    if not (session and session.account):
        is_worth_saying = session or (step.item and step.item.key.genre is Genre.SIGN_UP)  # not every night
        return step._replace(text=f"{step.text}先点「登录论坛」，程序就能代劳。") if is_worth_saying else step
    if step.do is Do.POSTS:
        return step._replace(label="读私信", by_board=True)
    barred = [why_barred(session, item, mail.assessment.verdict.now) for item in due]
    if all(barred):
        return step._replace(text=step.text + barred[0])
    first = due[barred.index("")]
    if first.lacks_text:
        return step
    more = "和后面该发的" if barred.count("") > 1 else ""
    return step._replace(text=f"发出「{first.title}」{more}。发之前会让你过目。", label="发到论坛", by_board=True)
