"""What the referee should know as a post goes out. It may hold secrets."""

from collections.abc import Iterator

from ...engine._advice.todo import unconfirmed_failures
from ...engine._model.phrasing import when
from .._posts.draft import Genre
from .._posts.mail import Mail
from .._posts.outbox import Item, in_order
from .._posts.timing import State
from .remarks import Remark, Severity, urgent


def reasons_to_stop(mail: Mail, *items: Item) -> Iterator[Remark]:
    yield from _faults(mail, *items)
    yield from cautions(mail, *items)


def hindrances(mail: Mail, item: Item) -> Iterator[Remark]:
    """Why the program will not send the item, whatever it is told."""
    yield from _faults(mail, item)
    if item.lacks_text:
        yield urgent("工作簿里没有它的正文。请补录，或者复制后自己贴上。")


def _faults(mail: Mail, *items: Item) -> Iterator[Remark]:
    game, verdict = mail.assessment, mail.assessment.verdict
    genres = {item.key.genre for item in items}
    errors = game.errors_in(len(verdict.closed_rounds)) if genres == {Genre.RESULT} else game.errors
    if errors:
        yield urgent(f"工作簿里有 {len(errors)} 处错误，请先看「检查」表：{errors[0].problem}（{errors[0].place}）")
    yield from (urgent(f"{finding.problem}{finding.stakes}（{finding.place}）") for finding in game.critical)


def cautions(mail: Mail, *items: Item) -> Iterator[Remark]:
    """What the referee may know to be all right."""
    verdict, genres = mail.assessment.verdict, {item.key.genre for item in items}
    for genre in (Genre.KILL, Genre.VOTE):
        if genre in genres and (missing := mail.timing.missing_posts(genre)):
            yield urgent(f"{missing}；不是放弃的话，请先补录，再发{genre}。")
    if verdict.open_round and Genre.REQUEST in genres:
        if (due := verdict.game.targets_due(verdict.open_round.round)) and due < verdict.now:
            yield urgent(f"约帖里的时限 {when(due)} 已经过了。要宽限，请改了时限再发，收到后裁定「杀帖有效」。")


def reminders(mail: Mail, item: Item) -> Iterator[Remark]:
    """What is left to whoever posts the item by hand."""
    if item.key.genre is Genre.VOTE:
        copying = "只需复制投票机的记录" if mail.assessment.verdict.game.rules.board_ballots_void else "就不用再复制"
        yield Remark(f"发出后把网址填到「进程」表的「投票楼」，导入投票时{copying}。", Severity.CAUTION)
    if item.lacks_text:
        yield Remark("工作簿里没有它的正文，请自己贴上。", Severity.CAUTION)


def awaited(mail: Mail) -> str:
    """A sentence on the next post that is not due yet, if there is one."""
    if unconfirmed := next(unconfirmed_failures(mail.assessment.verdict), None):
        return f"有一篇帖子已经失效，在「确认复活」下选「是」，才会有公告（{unconfirmed.post.source.at('确认复活')}）。"
    for draft, _ in in_order(mail.public, State.WAITING):
        if draft.key.genre is not Genre.COUNT:
            reason = mail.timing.reason_to_wait(draft.key)
            anyway = "不想等的，可以在看板的「公告」页复制。" if mail.assessment.reading.roster.dealt else ""
            return f"「{draft.key.genre}」还要等一等：{reason}。{anyway}"
    return ""
