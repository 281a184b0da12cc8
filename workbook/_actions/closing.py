"""The actions that move the game on: closing a round, and reopening one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...engine._advice.postponing import closed_late, postponed_deadlines
from ...engine._model.phrasing import listed, when
from ...engine._model.rulebook import Cause
from ...engine._model.verdict import RoundResult
from .._errors import UnusableError
from .._journal.entries import Reopened
from .._sheets.paste_sheet import has_paste, resetting_options
from .._sheets.schema import ANNOUNCEMENTS, SCHEDULE, YES
from .._sheets.table import writable_table
from .._situation.next_step import addresses_to_read, read_so_far
from .._situation.remarks import Question, Remark, alarm, caution, urgent
from .._situation.situation import Situation, situation_of
from .._storage.unwritten import read_jobs
from .attendant import NOBODY, Attendant
from .importing import read_addresses
from .inbox import described_message, fetch_messages, offer
from .outcome import Asking, Outcome, applied, critical_summary, followed_by, if_agreed, refuse, summary
from .posting import deliver, ready_to_go, shown


def read_and_resolve(before: Situation, attendant: Attendant = NOBODY, *, and_send: bool = False) -> Outcome | Asking:
    """Read the inbox, and the round's pages if they are stale. What they bring is kept, whatever the answer.

    `and_send` puts what the close makes due into its question, and sends it on the same yes.
    """
    if before.errors or not (standing := before.verdict.open_round):
        return resolve(before)
    told = []
    if before.is_logged_in:
        try:
            fetch_messages(before, attendant.tell)
        except UnusableError as failure:
            told.append(urgent(f"没能读私信，托票可能漏了：{failure}"))
        before = situation_of(before.sheets, before.path, before.now)

    def close(situation: Situation) -> Outcome | Asking:
        return resolve(situation, told, attendant if and_send else None)

    def take_messages(situation: Situation) -> Outcome | Asking:
        if not any(proposal.is_plain for proposal in situation.proposals):
            return close(situation)
        return followed_by(offer(situation, attendant), close)

    if addresses := addresses_to_read(before.verdict, standing):
        try:
            return followed_by(read_addresses(before, addresses, attendant.tell), take_messages)
        except UnusableError as failure:
            told.append(urgent(f"没能重读论坛，后来的票可能漏了：{failure}"))
    return take_messages(before)


def resolve(before: Situation, told: Sequence[Remark] = (), sender: Attendant | None = None) -> Outcome | Asking:
    """It reads nothing. `told` is what went before, for the question. With a `sender`, the result goes to the board."""
    if before.errors:
        return refuse(before, f"不能结算：{summary(before)}")
    if not (standing := before.verdict.open_round):
        return refuse(before, f"没有可以结算的轮次：{_why_no_round(before)}。")
    number = standing.round.number
    edits = writable_table(before.sheets, SCHEDULE).set(standing.round.source.row, {"已结算": YES})
    closed = applied(before, edits + resetting_options(before.sheets))
    if closed_late(closed.situation.verdict):  # the alarm goes by the time on record
        closed = applied(before, closed.edits, closed.situation.entries_due)
    after = closed.situation
    if errors := after.errors_in(number):  # such as a vote with no ballots, which is no error while the round is open
        refusal = refuse(before, f"不能结算第{number}轮：{errors[0].message}（{errors[0].place}）")
        return replace(refusal, remarks=told, obstacle=after)
    result = after.verdict.rounds[number - 1]
    cautions = list(_cautions(after, result))
    remarks = (*_fates(after, result), *told, *cautions, *map(alarm, after.critical))
    if postponed_deadlines(after.verdict):
        remarks += (Remark("本轮可以照常结算；结算以后，下一步就是把余下各轮顺延。"),)
    remarks += tuple(map(described_message, before.proposals))
    outcome = closed.saying(_closed(after, result) + _after_the_close(after), ANNOUNCEMENTS, (*told, *cautions))
    question = Question(f"结算第{number}轮？", remarks)
    parcels, held = ready_to_go(after, after.due) if sender and after.is_logged_in else ([], [])
    if sender and parcels:

        def send(written: Situation) -> Outcome:
            sent = deliver(written, parcels, sender, held)
            return replace(sent, message=_closed(after, result) + sent.message, remarks=(*told, *sent.remarks))

        question = Question(
            f"结算第{number}轮，并把下面 {len(parcels)} 条发到论坛？", (*remarks, *shown(after, parcels))
        )
        outcome = replace(outcome, then=send)
    return if_agreed(question, outcome, before, f"第{number}轮没有结算，一切照旧。")


def _why_no_round(situation: Situation) -> str:
    if situation.verdict.ending:
        return "游戏已经结束"
    return "进程已经打完" if situation.verdict.rounds else "名单上还没有身份"


def _fates(after: Situation, result: RoundResult) -> Iterator[Remark]:
    silent = [each.player for each in result.exits if each.cause is Cause.SUICIDE and each.player in result.unexcused]
    others = (f"{exit.player}（{exit.cause}）" for exit in result.exits if exit.player not in silent)
    yield Remark(f"出局：{listed(others, '无')}")
    if result.revivals:
        yield Remark(f"复活：{listed(revival.player for revival in result.revivals)}")
    if result.ending:
        yield Remark(f"游戏将结束：{result.ending.winner.headline}。")
    reads = after.verdict.game.history.reads.get(result.round.number, {})
    if reads:
        yield Remark(f"{read_so_far(after.verdict, result)}。")
    if any(read.pasted for read in reads.values()):
        yield caution("粘贴的内容看不出是几点的。复制之前，那一页在截止以后刷新过吗？")
    if silent:
        yield urgent(f"另有 {len(silent)} 人按自杀出局，请确认不是漏录了票：{listed(silent)}")
    if silent and not after.verdict.game.rules.board_ballots_void:
        yield Remark("也可能是回帖还在等版主审核，那样连哨子也看不见。")


def _cautions(after: Situation, result: RoundResult) -> Iterator[Remark]:
    if after.now < result.round.deadline and all(finding.code != "hasty-close" for finding in after.critical):
        yield caution(f"现在还没到截止时间（{when(result.round.deadline)}）。")
    yield from map(caution, result.what_ifs)
    if has_paste(after.sheets):
        yield caution("「粘贴」表里还有没导入的内容。")
    if unwritten := [job.title for job in read_jobs(after.path) if job.action != "resolve"]:
        yield urgent(f"看板上还有 {len(unwritten)} 条没写进工作簿，请先到看板去处理：{listed(unwritten)}")


def _closed(after: Situation, result: RoundResult) -> str:
    out = listed((exit.player for exit in result.exits), "无人")
    ending = f"游戏结束，{result.ending.winner.headline}。" if result.ending else ""
    return f"第{result.round.number}轮已结算：{out}出局。{ending}"


def _after_the_close(after: Situation) -> str:
    step = f"请点「{'发到论坛' if after.is_logged_in else '复制下一帖'}」发出结果。"
    if after.critical:
        return f"先别发！{critical_summary(after)}"
    if after.verdict.game.rules.format == 1:  # it has no such button
        step = "结果帖在「公告」表；看板里可以一键复制。"
    if after.errors:  # such as a post that came early, on a player who has now gone out
        step += f"下一轮有 {len(after.errors)} 处错误，不影响这个结果，发完再看「检查」表。"
    return step


def reopen(before: Situation, first: int | None = None) -> Outcome | Asking:
    """Reopen the latest closed round, or every round from `first` on. The journal keeps what was published."""
    schedule = before.reading.schedule
    closed = sorted({*before.reading.journal.published, *(round.number for round in schedule.rounds if round.closed)})
    numbers = closed[-1:] if first is None else [number for number in closed if number >= first]
    if not numbers:
        return refuse(before, "没有可以撤销的结算。")
    table = writable_table(before.sheets, SCHEDULE)
    edits = [edit for n in numbers if n in schedule.rows for edit in table.set(schedule.rows[n].row, {"已结算": None})]
    rounds = f"第{listed(map(str, numbers))}轮"
    outcome = applied(before, edits, [Reopened(number) for number in numbers])
    return if_agreed(
        Question(f"撤销{rounds}的结算？", (Remark("已经发到论坛的结果收不回来；重新结算后若有不同，请发更正帖。"),)),
        outcome.saying(f"已撤销{rounds}的结算。改好以后，请再点「结算本轮」。"),
        before,
        f"{rounds}的结算没有撤销，一切照旧。",
    )
