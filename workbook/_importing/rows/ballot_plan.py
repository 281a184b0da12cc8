"""Plans the import of a round's ballots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ....engine._model.names import NameBook, fold
from ....engine._model.records import Channel, Round
from ....engine._model.rules import Rules
from ..._errors import UnusableError
from ..._sheets.dates import RELATIVE_TIME, Stamp
from ..._sheets.grid import Sheets
from ..._sheets.schema import BALLOTS, NAME_HEADINGS
from ..._sheets.table import Table, excerpt, writable_table
from ..sources.forum_post import USE_THE_HTML, Contents, Post
from ..sources.material import Material
from ..sources.recognising import read_all
from ..stamps import readings_of, stamp_of
from ..votes.typed_names import resolved, unknown
from ..votes.vote_text import ParsedVote, quote_doubt, read_list, read_vote, signature_doubt
from .ballot_rows import BallotRow, existing_rows
from .differences import compare
from .floors_read import FloorsRead
from .matching import IncomingBallot, RoundRows
from .plan import Doubt, Fate, Plan, ReportItem, added_rows, as_one_doubt, changed_cells, counts, doubts_of
from .shown_ballots import ShownBallot

_LONGEST_NAME = 100
_FOR_EXACT_TIMES = f"{USE_THE_HTML}也可以填上「最后有效楼层」再导入。"
_LEFT_OUT = "没有写入；如果是票，请到「投票」表手填。"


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
) -> Plan:
    table = writable_table(sheets, BALLOTS)
    round_rows = RoundRows(existing_rows(table, round.number, names))
    last_rounds_rows = RoundRows(existing_rows(table, round.number - 1, names))
    sources = read_all(materials, names, rules.zone)
    judge = _Judge.of(sources, round, names, channel, last_floor)
    judged = [judge.judge(source, post, round_rows, last_rounds_rows) for source in sources for post in source.posts]
    _refuse_last_rounds(judged, round)
    incoming = [each.incoming for each in judged if each.incoming]
    for shown_by in Channel:  # always in one order, so that the order of the files makes no difference
        own = [each for each in incoming if each.ballot.channel is shown_by]
        if all(each.ballot.floor for each in own):
            own.sort(key=lambda each: each.ballot.floor or 0)
        round_rows.admit(own)
    edits = tuple(edit for row in round_rows.rows for edit in row.write(table, rules.machine_prevails))
    lines = tuple(_with_its_row(each.item, each.incoming, table) if each.incoming else each.item for each in judged)
    differences, compared = compare(round_rows.rows, table, round, rules)
    floors_now = FloorsRead.of(sources)
    floors = floors_before | floors_now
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
    )


@dataclass(frozen=True)
class _Judged:
    item: ReportItem  # final, unless a ballot comes with it
    incoming: IncomingBallot | None = None
    out_of_round: bool = False
    in_last_round: bool = False  # the round before has a row for it


def _refuse_last_rounds(judged: Sequence[_Judged], round: Round) -> None:
    """Last night's paste, or last night's clipboard. Without dates its ballots would pass for tonight's."""
    ballots = [each for each in judged if each.incoming or each.out_of_round or each.in_last_round]
    old = [each for each in ballots if each.in_last_round]
    times = [each.incoming.ballot.time for each in ballots if each.incoming]
    # One ballot with no time may well have the floor and the names that it had the night before.
    by_chance = len(old) == 1 and not stamp_of(old[0].item.post.when)
    if 2 * len(old) > len(ballots) and not by_chance and not any(_span(time, round) for time in times):
        raise UnusableError(
            f"「{old[0].item.source}」里是第 {round.number - 1} 轮已经导入过的票，没有再导入到第 {round.number} 轮。"
            "请换成本轮的内容；「粘贴」表里的旧内容请删掉。"
        )


def _shows_a_floor(row: BallotRow) -> bool:
    """A machine's serial number stands in the same column."""
    return Channel.BOARD in row.seen or not row.seen


def _doubts(
    sources: Sequence[Contents],
    judged: Sequence[_Judged],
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
            alone.append(replace(item, why=item.why.removesuffix(_LEFT_OUT)))
    return doubts_of(sources, alone) + as_one_doubt(out_of_round, "的时间或标题不在本轮")


@dataclass(frozen=True)
class _Judge:
    """Decides of each post whether it is a ballot of this round."""

    round: Round
    roster: NameBook
    channel: Channel | None
    last_floor: int  # as the referee gave it; 0 if he did not
    proven_floor: int  # the highest floor of the thread whose own time is before the deadline
    late_floor: int | None  # the lowest whose own time is not
    starters: frozenset[str]
    titled: frozenset[str]  # the labels of the records that have a title for this round

    @classmethod
    def of(
        cls, sources: Sequence[Contents], round: Round, roster: NameBook, channel: Channel | None, last: int | None
    ) -> "_Judge":
        posts = [post for source in sources if source.thread for post in source.posts]
        spans = [(post.floor, _span(stamp_of(post.when), round)) for post in posts]
        late = (floor for floor, span in spans if floor and span and span[0] >= round.deadline)
        in_time = (floor for floor, span in spans if floor and span and round.opens <= span[1] < round.deadline)
        starters = frozenset(fold(post.author) for post in posts if post.opening or post.by_starter) - {""}
        titled = frozenset(r.label for r in sources if any(post.titled_round == round.number for post in r.posts))
        return cls(
            round, roster, channel, last or 0, max(in_time, default=0), min(late, default=None), starters, titled
        )

    def judge(self, source: Contents, post: Post, round_rows: RoundRows, last_rounds_rows: RoundRows) -> _Judged:
        item = ReportItem(source.label, post, Fate.NOT_A_VOTE)
        if reason := self._no_ballot(post):
            return _Judged(replace(item, why=reason))
        voter = resolved(post.author[:_LONGEST_NAME], self.roster)
        vote = self._vote(post, voter)
        if not (vote.names or vote.doubts):
            why = "引用里的不算，自己的话里没有票。" if post.quotes else "没有投给任何人。"
            return _Judged(replace(item, why=vote.note or why))
        seen = self._ballot(source, post, voter, vote.names)
        if not seen.names:
            return _Judged(self._unread(item, seen, "".join(vote.doubts), round_rows))
        is_old = last_rounds_rows.has(seen)
        if refusal := self._out_of_round(seen.time):
            if is_old:
                why = f"已经导入到第 {self.round.number - 1} 轮。"
                return _Judged(replace(item, fate=Fate.DUPLICATE, why=why), in_last_round=True)
            return _Judged(replace(item, fate=Fate.NEEDS_LOOK, why=refusal + _LEFT_OUT), out_of_round=True)
        if (other := self._other_title(post)) and not _span(seen.time, self.round):
            if source.label in self.titled:
                return _Judged(replace(item, why=other))
            why = f"{other}是不是选错了轮次？{_LEFT_OUT}"
            return _Judged(replace(item, fate=Fate.NEEDS_LOOK, why=why), out_of_round=True)
        read = "、".join(seen.names) + ("（已编辑）" if post.edited else "")
        item = replace(item, read=read, why=vote.note + ("" if seen.time else _no_time(post)))
        incoming = IncomingBallot(seen, "" if seen.time else self._unproven(post, source), list(vote.doubts))
        return _Judged(item, incoming, in_last_round=is_old)

    def _unread(self, item: ReportItem, seen: ShownBallot, doubts: str, round_rows: RoundRows) -> ReportItem:
        """A doubtful post in which no names were read needs a look, unless it cannot matter."""
        post, span = item.post, _span(seen.time, self.round)
        if row := round_rows.typed_for(seen):
            return replace(item, fate=Fate.DUPLICATE, why=f"已经手填在第 {row.number} 行。")
        if post.unsure and post.copied and not post.edited and (row := round_rows.row_with(seen)) and row.seen:
            return replace(item, fate=Fate.DUPLICATE, why=f"已经导入在第 {row.number} 行。")
        if span and span[0] >= self.round.deadline and not (post.unsure or self._out_of_round(seen.time)):
            return replace(item, why="截止以后的话，没有投给任何人。")
        return replace(item, fate=Fate.NEEDS_LOOK, why=doubts + _LEFT_OUT)

    def _vote(self, post: Post, voter: str) -> ParsedVote:
        """What the words say, with the doubts that the post and its author raise."""
        vote = (read_list if post.listed else read_vote)(post.text, voter, self.roster, self.round.votes_each)
        is_player = len(self.roster.match(voter)) == 1
        if not (is_player or post.unsure) and fold(voter) in self.starters:
            return ParsedVote(
                doubts=("楼主不在名单上，却像是在投票；如果是代发的托票，请手填。",) if vote.names else ()
            )
        if post.unsure:
            return ParsedVote(doubts=(post.doubt,))
        if vote.names and fold(voter) == "":
            return ParsedVote(doubts=("认不出是谁投的。",))
        doubts = [post.doubt, *vote.doubts]
        if vote.names and (other := self._other_title(post)):
            doubts.append(f"{other}日期却在本轮。")
        if len(vote.names) > 1 and not post.listed:
            doubts.append(signature_doubt(post.text, voter, vote, self.roster, copied=post.copied))
        if vote.names and post.copied and not (post.quotes or post.original):
            doubts.append(quote_doubt(post.text, self.roster))
        if vote.names and not is_player:
            doubts.append(f"投票人有疑问：{unknown(voter, self.roster)}如果是场外的人，请删掉这一行。")
        if post.edited and is_player and not vote.names:
            doubts.append("此帖编辑过，原来可能是一张票。")
        return replace(vote, doubts=tuple(filter(None, doubts)))

    def _ballot(self, source: Contents, post: Post, voter: str, names: tuple[str, ...]) -> ShownBallot:
        channel = post.channel or self.channel or (Channel.BOARD if source.thread else Channel.MACHINE)
        names, floor = names[: len(NAME_HEADINGS)], post.floor or None
        return ShownBallot(self.round.number, channel, voter, names, floor, self._time(post), post.edited, post.struck)

    def _no_ballot(self, post: Post) -> str:
        if post.opening:
            return "主帖不算投票。"
        if post.caption:
            return "标题或说明。"
        return f"属于第 {post.round} 轮。" if post.round not in (None, self.round.number) else ""

    def _other_title(self, post: Post) -> str:
        elsewhere = post.round is None and post.titled_round not in (None, self.round.number)
        return f"标题或文件名写的是第 {post.titled_round} 轮。" if elsewhere else ""

    def _time(self, post: Post) -> Stamp | None:
        """The round supplies a missing year, and tells day from month. It cannot date 21:00:30, which may be late."""
        stamps = readings_of(post.when)
        in_round = [stamp for stamp in stamps if not self._out_of_round(stamp)]
        stamp = next(iter(in_round or stamps), None)
        moment = stamp and stamp.dated(self.round.deadline)
        return Stamp(moment.time(), moment.date(), rough=stamp.rough) if stamp and moment else stamp

    def _out_of_round(self, time: Stamp | None) -> str:
        span = _span(time, self.round)
        if span and span[1] < self.round.opens:
            return f"时间早于本轮开始（{self.round.opens:%Y-%m-%d %H:%M}），是不是选错了轮次？"
        if span and span[0] >= self.round.deadline + timedelta(days=1):
            return f"时间比本轮截止（{self.round.deadline:%Y-%m-%d %H:%M}）晚了一天以上，是不是选错了轮次？"
        return ""

    def _unproven(self, post: Post, source: Contents) -> str:
        """Why a ballot with no time cannot have a row, where it would count as in time."""
        if not post.floor:
            return "也没有楼层，定不了是否迟到。" + _LEFT_OUT
        if post.floor <= max(self.last_floor, self.proven_floor if source.thread else 0):
            return ""
        if self.last_floor:
            return f"它在最后有效楼层（{self.last_floor} 楼）之后，没有写入。"
        return "定不了是否迟到，没有写入。" + _FOR_EXACT_TIMES


def _span(stamp: Stamp | None, round: Round) -> tuple[datetime, datetime] | None:
    """The earliest and the latest moment that a dated time can mean."""
    if stamp is None or (moment := stamp.dated(round.deadline)) is None:
        return None
    return moment, moment + timedelta(seconds=59 if stamp.rough else 0)


def _no_time(post: Post) -> str:
    if RELATIVE_TIME.search(post.when):
        return f"只显示「{excerpt(post.when)}」，没有准确时间。"
    return f"看不懂时间「{excerpt(post.when)}」。" if post.when else "没有时间。"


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
    untimed = sum(each.row is None and bool(each.ballot.floor) for each in incoming)
    if last_floor or not untimed:
        return ""
    return f"有 {untimed} 张票没有准确时间。{_FOR_EXACT_TIMES}"


def _assumed(sources: Sequence[Contents]) -> str:
    kinds = {source.thread for source in sources}
    assumed = [
        text for thread, text in ((False, "表格或逐行记录当作投票机"), (True, "帖子当作版面")) if thread in kinds
    ]
    return f"没有指定来源，已把{'、'.join(assumed)}。" if assumed else ""


def _voided(rows: Sequence[BallotRow], rules: Rules) -> str:
    void = sum(row.cells is None and set(row.seen) == {Channel.BOARD} for row in rows)
    if not (void and rules.board_ballots_void):
        return ""
    return (
        f"【注意】本届规则下版面票是废票，这次导入的 {void} 张都不会计票！"
        "请另外导入投票机的记录；如果这些就是投票机的记录，请把「来源」选为投票机，重新粘贴或选文件导入。"
    )
