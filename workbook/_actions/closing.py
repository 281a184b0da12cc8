"""The actions that move the game on: closing a round, reopening one, and adjusting the schedule."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from ...engine._advice.forecast import forecast
from ...engine._model.phrasing import listed, when
from ...engine._model.records import round_numbers
from ...engine._model.rulebook import Cause
from ...engine._model.verdict import Exit, RoundResult
from .._pages.home_page import described
from .._sheets.archive import ANNOUNCE_ITEM, PLAN_ITEM, Note, archive_edits, reopening
from .._sheets.assessment import Assessment
from .._sheets.grid import Edit
from .._sheets.paste_sheet import has_paste, resetting_options
from .._sheets.schema import ANNOUNCEMENTS, REOPEN, SCHEDULE, YES
from .._sheets.table import writable_table
from .._storage.book import Book
from .outcome import Confirm, Outcome, applied, assess_book, critical_summary, finish, refuse, summary


def resolve(book: Book, confirm: Confirm, now: datetime | None = None) -> Outcome:
    before = assess_book(book, now)
    if before.errors:
        return refuse(book, before, f"不能结算：{summary(before)}")
    if not (standing := before.verdict.open_round):
        over = (
            "游戏已经结束" if before.verdict.ending else "进程已经打完" if before.verdict.rounds else "名单上还没有身份"
        )
        return refuse(book, before, f"没有可以结算的轮次：{over}。")
    number = standing.round.number
    edits = writable_table(before.sheets, SCHEDULE).set(standing.round.source.row, {"已结算": YES})
    edits += resetting_options(before.sheets)
    # 重开 is about to be overwritten, so it must go on record now.
    reopenings = (note for note in before.notes_due() if note.item == REOPEN)
    edits += archive_edits(before.sheets, (*before.reading.archive.waiting, *reopenings))
    after = applied(before, edits)
    if errors := after.errors_in(number):  # such as a vote with no ballots, which is no error while the round is open
        message = f"不能结算第{number}轮：{errors[0].message}（{errors[0].place}）"
        return replace(refuse(book, before, message), assessment=after)
    result = after.verdict.rounds[number - 1]
    if not confirm("\n".join(_question(after, result))):
        return refuse(book, before, f"第{number}轮没有结算，一切照旧。")
    out = listed((exit.player for exit in result.exits), "无人")
    ending = f"游戏结束，{result.ending.winner.headline}。" if result.ending else ""
    has_button = after.verdict.game.rules.format != 1
    step = "请点「复制下一帖」发出结果。" if has_button else "结果帖在「公告」表；看板里可以一键复制。"
    step = f"先别发！{critical_summary(after)}" if after.critical else step
    if after.errors:  # such as a post that came early, on a player who has now gone out
        step += f"下一轮有 {len(after.errors)} 处错误，不影响这个结果，发完再看「检查」表。"
    message = f"第{number}轮已结算：{out}出局。{ending}{step}"
    outcome = finish(book, after, message, ANNOUNCEMENTS, edits=edits)
    return replace(outcome, details="\n".join((message, *_cautions(after, result))))


def _question(after: Assessment, result: RoundResult) -> Iterator[str]:
    def named(exits: list[Exit]) -> str:
        return listed((f"{exit.player}（{exit.cause}）" for exit in exits), "无")

    yield f"结算第{result.round.number}轮？\n"
    yield f"出局：{named([exit for exit in result.exits if exit.cause is not Cause.SUICIDE])}"
    if suicides := [exit.player for exit in result.exits if exit.cause is Cause.SUICIDE]:
        yield f"\n另有 {len(suicides)} 人按自杀出局，请确认不是漏录了票：{listed(suicides)}"
    if result.revivals:
        yield f"\n复活：{listed(revival.player for revival in result.revivals)}"
    if result.ending:
        yield f"\n游戏将结束：{result.ending.winner.headline}。"
    yield from (f"\n{caution}" for caution in _cautions(after, result))
    yield from (f"\n要紧（{finding.place}）：{finding.problem}{finding.stakes}" for finding in after.critical)


def _cautions(after: Assessment, result: RoundResult) -> list[str]:
    cautions = list(result.what_ifs)
    if after.verdict.now < result.round.deadline and all(f.code != "hasty-close" for f in after.critical):
        cautions.insert(0, f"现在还没到截止时间（{when(result.round.deadline)}）。")
    if has_paste(after.sheets):
        cautions.append("「粘贴」表里还有没导入的内容。")
    return [f"注意：{caution}" for caution in cautions]


def reopen(book: Book, confirm: Confirm, now: datetime | None = None, first: int | None = None) -> Outcome:
    """Reopen the latest closed round, or every round from `first` on. The archive keeps what was published."""
    before = assess_book(book, now)
    schedule, published = before.reading.schedule, before.reading.archive.published
    closed = sorted({*published, *(round.number for round in schedule.rounds if round.closed)})
    numbers = closed[-1:] if first is None else [number for number in closed if number >= first]
    if not numbers:
        return refuse(book, before, "没有可以撤销的结算。")
    rounds = f"第{listed(map(str, numbers))}轮"
    if not confirm(f"撤销{rounds}的结算？\n\n已经发到论坛的结果收不回来；重新结算后若有不同，请发更正帖。"):
        return refuse(book, before, f"{rounds}的结算没有撤销，一切照旧。")
    table = writable_table(before.sheets, SCHEDULE)
    edits = [edit for n in numbers if n in schedule.rows for edit in table.set(schedule.rows[n].row, {"已结算": None})]
    edits += archive_edits(
        before.sheets, (*before.reading.archive.waiting, *(reopening(n, before.verdict.now) for n in numbers))
    )
    return finish(book, applied(before, edits), f"已撤销{rounds}的结算。改好以后，请再点「结算本轮」。", edits=edits)


def adjust_schedule(book: Book, confirm: Confirm, now: datetime | None = None) -> Outcome:
    before = assess_book(book, now)
    verdict = before.verdict
    if before.errors:
        return refuse(book, before, f"不能调整进程：{summary(before)}")
    if not (ahead := forecast(verdict)) or not ahead.proposal:
        return refuse(book, before, "进程不需要调整。")
    if verdict.under_way:
        return refuse(book, before, f"本轮已经开始，结算之后才能调整进程{verdict.game.rules.cite('调整进程')}。")
    changed = [round for round in ahead.proposal if round not in ahead.plan]
    changes = "；".join(f"第{round.number}轮{described(round)}" for round in changed)
    if not confirm(f"把进程改成这样？\n\n{changes}\n\n照此打完剩 {ahead.left(ahead.proposal)[-1]} 人。"):
        return refuse(book, before, "进程没有改动。")
    table, rounds = writable_table(before.sheets, SCHEDULE), verdict.game.rounds
    edits: list[Edit] = []
    for planned in changed:
        numbers = round_numbers(planned.votes_each, planned.places, planned.quotas)
        if planned.number <= len(rounds):
            edits += table.set(rounds[planned.number - 1].source.row, numbers)
        else:
            deadline = rounds[-1].deadline + verdict.game.rules.round_length
            edits += table.append({"轮次": planned.number, "截止时间": deadline, "决胜轮": YES, **numbers})
    announce = Note(len(verdict.closed_rounds) + 1, ANNOUNCE_ITEM, PLAN_ITEM, str(verdict.now))
    edits += archive_edits(before.sheets, [announce])
    return finish(book, applied(before, edits), f"进程已调整：{changes}。请点「复制下一帖」告知玩家。", edits=edits)
