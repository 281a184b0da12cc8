"""Plans the import of a round's ballots."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from ....engine._model.names import NameBook
from ....engine._model.records import Channel, Round
from ....engine._model.rules import Rules
from ..._errors import UnusableError
from ..._forum.forum_post import Contents
from ..._forum.material import Material
from ..._sheets.grid import Sheets
from ..._sheets.schema import BALLOTS
from ..._sheets.stamps import stamp_of
from ..._sheets.table import Table, writable_table
from ..._sheets.values import as_text
from ..sources.recognising import read_all
from .accounts import Accounts
from .ballot_judge import FOR_EXACT_TIMES, LEFT_OUT, Judge, Judged, span_of
from .ballot_rows import BallotRow, existing_rows
from .differences import compare
from .floors_read import FloorsRead
from .matching import IncomingBallot, RoundRows
from .plan import Doubt, Fate, Plan, ReportItem, added_rows, as_one_doubt, changed_cells, counts, doubts_of
from .reads import reaches_the_end, reads_of
from .shown_ballots import from_import_note
from .vanishing import mark_vanished


class EarlierRoundError(UnusableError):
    """The source is the last round's, and has ballots that this earlier round lacks."""

    def __init__(self, message: str, round: int) -> None:
        super().__init__(message)
        self.round = round


def plan_ballots(
    materials: Sequence[Material],
    sheets: Sheets,
    *,
    round: Round,
    names: NameBook,
    rules: Rules,
    channel: Channel | None,
    last_floor: int | None,
    floors_before: FloorsRead,
    at: datetime | None = None,
    signed_up: Sequence[tuple[str, int]] = (),
) -> Plan:
    """`at` is when the paste was made or the fetch began, on the board's clock. `signed_up` has names and uids."""
    table = writable_table(sheets, BALLOTS)
    round_rows = RoundRows(existing_rows(table, round.number, names))
    last_rounds_rows = RoundRows(existing_rows(table, round.number - 1, names))
    sources = read_all(materials, names, rules.zone)
    notes = (as_text(entry.cells.get("导入记录", "")) for entry in table)
    voted = ((seen.voter, seen.uid) for note in notes for seen in from_import_note(note, names))
    accounts = Accounts(sources, names, [*signed_up, *voted])
    judge = Judge.of(sources, round, names, channel, last_floor, accounts)
    judged = [judge.judge(source, post, round_rows, last_rounds_rows) for source in sources for post in source.posts]
    _refuse_last_rounds(judged, round)
    comments = {post: source for source in sources for post in source.comments}
    judged += filter(None, (judge.comment(source, post, round_rows) for post, source in comments.items()))
    incoming = [each.incoming for each in judged if each.incoming]
    for shown_by in Channel:  # always in one order, so that the order of the files makes no difference
        own = [each for each in incoming if each.ballot.channel is shown_by]
        if all(each.ballot.floor for each in own):
            own.sort(key=lambda each: each.ballot.floor or 0)
        round_rows.admit(own)
    tonights = list(filter(judge.may_be_this_rounds, sources))
    floors_now = FloorsRead.of(tonights)
    floors = floors_before | floors_now
    highest = max(floors.floors, default=0)
    if any(source.made and reaches_the_end(source, highest) for source in tonights):
        floors = replace(floors, promised=0)  # a deletion may have taken the next page away
    if judge.channel is Channel.MACHINE or not rules.board_ballots_void:
        mark_vanished(round_rows.rows, tonights, judge, at, highest)
    edits = tuple(edit for row in round_rows.rows for edit in row.write(table, rules.machine_prevails))
    lines = tuple(_with_its_row(each.item, each.incoming, table) if each.incoming else each.item for each in judged)
    differences, compared = compare(round_rows.rows, table, round, rules)
    board_floors = [row.cells.floor for row in round_rows.rows if row.cells and _shows_a_floor(row)]
    missing = floors.missing(board_floors, last_floor or judge.late_floor) if floors_now.floors else None
    warnings = [_voided(round_rows.rows, rules), floors.remark(missing or ()), *(each.warning for each in sources)]
    summary = [
        warnings[0],
        f"第 {round.number} 轮投票：{counts(lines, Fate.NOT_A_VOTE)}",
        _remedy_if_stuck(lines, incoming, last_floor),
        *warnings[1:],
        compared,
        "" if channel else _assumed(sources),
        *dict.fromkeys(source.note for source in sources),
    ]
    return Plan(
        BALLOTS.name,
        round.number,
        edits,
        lines,
        "".join(summary),
        added_rows(table, edits),
        changed_cells(table, edits),
        differences,
        warns=any(warnings),
        doubts=tuple(_doubts(sources, judged, lines, round_rows, last_floor)),
        floors=floors,
        missing_floors=missing,
        channels=frozenset(each.ballot.channel for each in incoming) - {Channel.PROXY},
        reads=() if _is_another_source(sources, judge, judged, round_rows) else reads_of(tonights, judge, at, highest),
        lacking_in=round.number - 1 if round.number > 1 and any(each.early for each in judged) else None,
    )


def _refuse_last_rounds(judged: Sequence[Judged], round: Round) -> None:
    """Last night's paste, or last night's clipboard. Without dates its ballots would pass for tonight's."""
    ballots = [each for each in judged if each.incoming or each.out_of_round or each.in_last_round]
    old = [each for each in ballots if each.in_last_round]
    times = [each.incoming.ballot.time for each in ballots if each.incoming]
    # One ballot with no time may well have the floor and the names that it had the night before.
    by_chance = len(old) == 1 and not stamp_of(old[0].item.post.when)
    if 2 * len(old) <= len(ballots) or by_chance or any(span_of(time, round) for time in times):
        return
    label, last = old[0].item.source, round.number - 1
    others = [each for each in ballots if not each.in_last_round]
    if lacking := sum(bool(each.early or each.incoming) for each in others):
        problem = f"「{label}」像是第 {last} 轮的票，其中 {lacking} 张第 {last} 轮还没有。"
        raise EarlierRoundError(f"{problem}这次没有导入；要补录的，请写明导入到第 {last} 轮。", last)
    raise UnusableError(
        f"「{label}」里是第 {last} 轮已经导入过的票，没有再导入到第 {round.number} 轮。"
        "请换成本轮的内容；「粘贴」表里若有旧内容，请删掉。"
    )


def _is_another_source(
    sources: Sequence[Contents], judge: Judge, judged: Sequence[Judged], round_rows: RoundRows
) -> bool:
    """A table, or a thread from its first post, has no ballot where that channel has had several."""
    whole = {each.item.post.channel for each in judged if each.item.post.opening}
    whole |= {judge.channel_of(source, None) for source in sources if not source.thread}
    had_ballots = sum(not whole.isdisjoint(row.noted) for row in round_rows.rows) > 1
    return had_ballots and not any(each.incoming for each in judged)


def _shows_a_floor(row: BallotRow) -> bool:
    """A machine's serial number stands in the same column."""
    return Channel.BOARD in row.seen or not row.seen


def _doubts(
    sources: Sequence[Contents],
    judged: Sequence[Judged],
    lines: Sequence[ReportItem],
    round_rows: RoundRows,
    last_floor: int | None,
) -> list[Doubt]:
    voters = {row.cells.voter for row in round_rows.rows if row.cells}
    voters.update(shown.voter for row in round_rows.rows for shown in row.seen.values())
    alone, out_of_round = [], []
    for each, item in zip(judged, lines, strict=True):
        # The referee himself has ruled it late. That needs a second look only if it makes a suicide.
        ruled_late = last_floor and (item.post.floor or 0) > last_floor
        if each.out_of_round:
            out_of_round.append(item)
        elif item.is_left_out and not (ruled_late and each.incoming and each.incoming.ballot.voter in voters):
            alone.append(replace(item, why=item.why.removesuffix(LEFT_OUT)))
    return doubts_of(sources, alone) + as_one_doubt(out_of_round, "的时间或标题不在本轮")


def _with_its_row(line: ReportItem, each: IncomingBallot, table: Table) -> ReportItem:
    row = each.row
    if row is None:
        return replace(line, fate=Fate.NEEDS_LOOK, why="".join([*each.doubts, line.why, each.why_no_new_row]))
    line = replace(line, place=row.place(table))
    only_typed = row.cells and not (row.noted or row.changed or row.conflicts)
    if each.fate is Fate.DUPLICATE or only_typed:
        return replace(line, fate=Fate.DUPLICATE, why="已经手填过。" if only_typed else "已经导入过。")
    if doubts := "".join([*each.doubts, *row.conflicts]):
        return replace(line, fate=Fate.NEEDS_LOOK, why=f"{doubts}{line.why}已写入第 {row.number} 行，请核对。")
    merged = f"与第 {row.number} 行是同一张票。" if each.fate is Fate.MERGED else ""
    return replace(line, fate=each.fate, why=merged + line.why)


def _remedy_if_stuck(lines: Sequence[ReportItem], incoming: Sequence[IncomingBallot], last_floor: int | None) -> str:
    """The remedy, where the import as a whole has not done what was hoped."""
    if all(line.fate is Fate.NOT_A_VOTE for line in lines):
        return "一张票也没有认出来，请看导入的是不是本轮的投票楼或投票机记录。"
    untimed = sum(each.row is None and bool(each.ballot.floor) and not each.ballot.time for each in incoming)
    if last_floor or not untimed:
        return ""
    return f"有 {untimed} 张票没有准确时间。{FOR_EXACT_TIMES}"


def _assumed(sources: Sequence[Contents]) -> str:
    kinds = {source.thread for source in sources}
    assumptions = {False: "表格或逐行记录当作投票机", True: "帖子当作版面"}
    assumed = [assumptions[is_thread] for is_thread in sorted(kinds)]
    return f"没有指定来源，已把{'、'.join(assumed)}。" if assumed else ""


def _voided(rows: Sequence[BallotRow], rules: Rules) -> str:
    void = sum(row.cells is None and set(row.seen) == {Channel.BOARD} for row in rows)
    if not (void and rules.board_ballots_void):
        return ""
    return (
        f"【注意】本届规则下版面票是废票，这次导入的 {void} 张都不会计票！"
        "请另外导入投票机的记录；如果这些就是投票机的记录，请在「粘贴」表或看板的「导入」里把「来源」选为投票机，再导入一次。"
    )
