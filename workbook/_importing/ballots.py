"""Plans the import of a round's ballots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ...engine._model.names import NameBook, fold
from ...engine._model.records import Channel, Round
from ...engine._model.rules import Rules
from .._sheets.grid import Sheets
from .._sheets.schema import BALLOTS, NAME_HEADINGS
from .._sheets.table import Table, excerpt, writable_table
from .._sheets.values import Stamp
from .ballot_rows import BallotRow, existing_rows
from .differences import compare
from .matching import Arrival, Ledger
from .material import Material
from .naming import resolved, unknown
from .plan import Fate, Line, Plan, added_rows, changed_cells, counts
from .posts import Post, Reading
from .reader import read_all
from .sightings import Sighting
from .times import RELATIVE, readings_of, stamp_of
from .wording import Vote, read_list, read_vote, signature_doubt

_LONGEST_NAME = 100
_SAVE_THE_PAGE = "请把网页保存下来（里面有准确时间），选那个文件导入；或者填上「最后有效楼层」，重新粘贴或选文件导入。"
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
) -> Plan:
    table = writable_table(sheets, BALLOTS)
    ledger = Ledger(existing_rows(table, round.number, names))
    readings = read_all(materials, names)
    clerk = _Clerk.of(readings, round, names, channel, last_floor)
    judged = [clerk.judge(reading, post, ledger) for reading in readings for post in reading.posts]
    arrivals = [arrival for _, arrival in judged if arrival]
    for source in Channel:  # always in one order, so that the order of the files makes no difference
        own = [arrival for arrival in arrivals if arrival.sighting.channel is source]
        ledger.admit(sorted(own, key=lambda a: a.sighting.floor or 0) if all(a.sighting.floor for a in own) else own)
    edits = tuple(edit for row in ledger.rows for edit in row.write(table, rules.machine_prevails))
    lines = tuple(_settled(line, arrival, table) if arrival else line for line, arrival in judged)
    differences, compared = compare(ledger.rows, table, round, rules)
    summary = [
        _voided(ledger.rows, rules),
        f"第 {round.number} 轮投票：{counts(lines, Fate.NOT_A_VOTE)}",
        _stuck(lines, arrivals, last_floor),
        compared,
        "" if channel else _assumed(readings),
        *dict.fromkeys(reading.note for reading in readings),
    ]
    new_rows, changes = added_rows(table, edits), changed_cells(table, edits)
    return Plan(BALLOTS.name, edits, lines, "".join(summary), new_rows, changes, differences)


@dataclass(frozen=True)
class _Clerk:
    """Decides of each post whether it is a ballot of this round."""

    round: Round
    roster: NameBook
    channel: Channel | None
    last_floor: int  # as the referee gave it; 0 if he did not
    proven_floor: int  # the highest floor of the thread whose own time is before the deadline
    starters: frozenset[str]
    titled: frozenset[str]  # the labels of the records that have a title for this round

    @classmethod
    def of(
        cls, readings: Sequence[Reading], round: Round, roster: NameBook, channel: Channel | None, last: int | None
    ) -> "_Clerk":
        posts = [post for reading in readings if reading.thread for post in reading.posts]
        spans = ((post.floor, _span(stamp_of(post.when), round)) for post in posts)
        in_time = (floor for floor, span in spans if floor and span and round.opens <= span[1] < round.deadline)
        starters = frozenset(fold(post.author) for post in posts if post.opening or post.by_starter) - {""}
        titled = frozenset(r.label for r in readings if any(post.titled_round == round.number for post in r.posts))
        return cls(round, roster, channel, last or 0, max(in_time, default=0), starters, titled)

    def judge(self, reading: Reading, post: Post, ledger: Ledger) -> tuple[Line, Arrival | None]:
        """The post's line, which is final unless a ballot comes with it."""
        line = Line(reading.label, post, Fate.NOT_A_VOTE)
        if reason := self._no_ballot(post):
            return replace(line, why=reason), None
        voter = resolved(post.author[:_LONGEST_NAME], self.roster)
        vote = self._vote(post, voter)
        if not (vote.names or vote.doubts):
            why = "引用里的不算，自己的话里没有票。" if post.quotes else "没有投给任何人。"
            return replace(line, why=vote.note or why), None
        seen = self._sighting(reading, post, voter, vote.names)
        if not seen.names and (row := ledger.typed_for(seen)):
            return replace(line, fate=Fate.DUPLICATE, why=f"已经手填在第 {row.number} 行。"), None
        if refusal := self._out_of_round(seen.time) if seen.names else "".join(vote.doubts):
            return replace(line, fate=Fate.NEEDS_LOOK, why=refusal + _LEFT_OUT), None
        if (other := self._other_title(post)) and not _span(seen.time, self.round):
            if reading.label in self.titled:
                return replace(line, why=other), None
            return replace(line, fate=Fate.NEEDS_LOOK, why=f"{other}是不是选错了轮次？{_LEFT_OUT}"), None
        why = vote.note + ("" if seen.time else _no_time(post))
        line = replace(line, read="、".join(seen.names) + "（已编辑）" * post.edited, why=why)
        return line, Arrival(seen, "" if seen.time else self._unproven(post, reading), list(vote.doubts))

    def _vote(self, post: Post, voter: str) -> Vote:
        """What the words say, with the doubts that the post and its author raise."""
        vote = (read_list if post.listed else read_vote)(post.text, voter, self.roster, self.round.votes_each)
        is_player = len(self.roster.match(voter)) == 1
        if not (is_player or post.unsure) and fold(voter) in self.starters:
            return Vote(doubts=("楼主不在名单上，却像是在投票；如果是代发的托票，请手填。",) if vote.names else ())
        if post.unsure:
            return Vote(doubts=(post.doubt,))
        if vote.names and fold(voter) == "":
            return Vote(doubts=("认不出是谁投的。",))
        doubts = [post.doubt, *vote.doubts]
        if vote.names and (other := self._other_title(post)):
            doubts.append(f"{other}日期却在本轮。")
        if len(vote.names) > 1 and not post.listed:
            doubts.append(signature_doubt(post.text, voter, vote, self.roster, copied=post.copied))
        if vote.names and not is_player:
            doubts.append(f"投票人有疑问：{unknown(voter, self.roster)}如果是场外的人，请删掉这一行。")
        if post.edited and is_player and not vote.names:
            doubts.append("此帖编辑过，原来可能是一张票。")
        return replace(vote, doubts=tuple(filter(None, doubts)))

    def _sighting(self, reading: Reading, post: Post, voter: str, names: tuple[str, ...]) -> Sighting:
        channel = post.channel or self.channel or (Channel.BOARD if reading.thread else Channel.MACHINE)
        names, floor = names[: len(NAME_HEADINGS)], post.floor or None
        return Sighting(self.round.number, channel, voter, names, floor, self._time(post), post.edited, post.struck)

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
        stamp = next((stamp for stamp in stamps if not self._out_of_round(stamp)), stamps[0] if stamps else None)
        moment = stamp and stamp.dated(self.round.deadline)
        return Stamp(moment.time(), moment.date(), rough=stamp.rough) if stamp and moment else stamp

    def _out_of_round(self, time: Stamp | None) -> str:
        span = _span(time, self.round)
        if span and span[1] < self.round.opens:
            return f"时间早于本轮开始（{self.round.opens:%Y-%m-%d %H:%M}），是不是选错了轮次？"
        if span and span[0] >= self.round.deadline + timedelta(days=1):
            return f"时间比本轮截止（{self.round.deadline:%Y-%m-%d %H:%M}）晚了一天以上，是不是选错了轮次？"
        return ""

    def _unproven(self, post: Post, reading: Reading) -> str:
        """Why a ballot with no time cannot have a row, where it would count as in time."""
        if not post.floor:
            return "也没有楼层，定不了是否迟到。" + _LEFT_OUT
        if post.floor <= max(self.last_floor, self.proven_floor if reading.thread else 0):
            return ""
        if self.last_floor:
            return f"它在最后有效楼层（{self.last_floor} 楼）之后，没有写入。"
        return "定不了是否迟到，没有写入。" + _SAVE_THE_PAGE


def _span(stamp: Stamp | None, round: Round) -> tuple[datetime, datetime] | None:
    """The earliest and the latest moment that a dated time can mean."""
    if stamp is None or (moment := stamp.dated(round.deadline)) is None:
        return None
    return moment, moment + timedelta(seconds=59 if stamp.rough else 0)


def _no_time(post: Post) -> str:
    if RELATIVE.search(post.when):
        return f"只显示「{excerpt(post.when)}」，没有准确时间。"
    return f"看不懂时间「{excerpt(post.when)}」。" if post.when else "没有时间。"


def _settled(line: Line, arrival: Arrival, table: Table) -> Line:
    row = arrival.row
    if row is None:
        return replace(line, fate=Fate.NEEDS_LOOK, why="".join([*arrival.doubts, line.why, arrival.barred]))
    line = replace(line, place=row.place(table))
    only_typed = row.cells and not (row.traced or row.changed or row.conflicts)
    if arrival.fate is Fate.DUPLICATE or only_typed:
        return replace(line, fate=Fate.DUPLICATE, why="已经手填过。" if only_typed else "已经导入过。")
    if doubts := "".join([*arrival.doubts, *row.conflicts]):
        return replace(line, fate=Fate.NEEDS_LOOK, why=f"{doubts}{line.why}已写入第 {row.number} 行，请核对。")
    merged = f"与第 {row.number} 行是同一张票。" if arrival.fate is Fate.MERGED else ""
    return replace(line, fate=arrival.fate, why=merged + line.why)


def _stuck(lines: Sequence[Line], arrivals: Sequence[Arrival], last_floor: int | None) -> str:
    """The remedy, where the import as a whole has not done what was hoped."""
    if all(line.fate is Fate.NOT_A_VOTE for line in lines):
        return "一张票也没有认出来，请看导入的是不是本轮的投票楼或投票机记录。"
    untimed = sum(arrival.row is None and bool(arrival.sighting.floor) for arrival in arrivals)
    if last_floor or not untimed:
        return ""
    return f"有 {untimed} 张票没有准确时间。{_SAVE_THE_PAGE}"


def _assumed(readings: Sequence[Reading]) -> str:
    kinds = {reading.thread for reading in readings}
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
