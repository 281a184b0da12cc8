"""Whether a post is a ballot of this round, chat, or something for the referee to look at."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from ....engine._model.names import NameBook, fold
from ....engine._model.records import Channel, Round
from ..._forum.forum_post import USE_THE_HTML, Contents, Post
from ..._sheets.dates import RELATIVE_TIME, Stamp
from ..._sheets.schema import NAME_HEADINGS
from ..._sheets.stamps import readings_of, stamp_of
from ..._sheets.table import excerpt
from ..votes.phrases import ABOUT_VOTING, WITHDRAWAL
from ..votes.typed_names import resolved, unknown
from ..votes.vote_text import ParsedVote, quote_doubt, read_list, read_vote, signature_doubt
from .accounts import Accounts
from .matching import IncomingBallot, RoundRows
from .plan import Fate, ReportItem
from .shown_ballots import ShownBallot

_LONGEST_NAME = 100
FOR_EXACT_TIMES = f"{USE_THE_HTML}也可以填上「最后有效楼层」再导入。"
LEFT_OUT = "没有写入；如果是票，请到「投票」表手填。"


class Judged(NamedTuple):
    item: ReportItem  # final, unless a ballot comes with it
    incoming: IncomingBallot | None = None
    out_of_round: bool = False
    in_last_round: bool = False  # the round before has a row for it
    early: bool = False  # a ballot from before the round opened, for which the round before has no row


class Judge(NamedTuple):
    """Decides of each post whether it is a ballot of this round."""

    round: Round
    roster: NameBook
    channel: Channel | None
    last_floor: int  # as the referee gave it; 0 if he did not
    proven_floor: int  # the highest floor of the thread whose own time is before the deadline
    late_floor: int | None  # the lowest whose own time is not
    starters: frozenset[str]
    titled: frozenset[str]  # the labels of the records that have a title for this round
    accounts: Accounts

    @classmethod
    def of(
        cls,
        sources: Sequence[Contents],
        round: Round,
        roster: NameBook,
        channel: Channel | None,
        last: int | None,
        accounts: Accounts,
    ) -> "Judge":
        posts = [post for source in sources if source.thread for post in source.posts]
        spans = [(post.floor, span_of(stamp_of(post.when), round)) for post in posts]
        late = (floor for floor, span in spans if floor and span and span[0] >= round.deadline)
        in_time = (floor for floor, span in spans if floor and span and round.opens <= span[1] < round.deadline)
        starters = frozenset(fold(post.author) for post in posts if post.opening or post.by_starter) - {""}
        titled = frozenset(r.label for r in sources if any(post.titled_round == round.number for post in r.posts))
        proven, late_floor = max(in_time, default=0), min(late, default=None)
        return cls(round, roster, channel, last or 0, proven, late_floor, starters, titled, accounts)

    def judge(self, source: Contents, post: Post, round_rows: RoundRows, last_rounds_rows: RoundRows) -> Judged:
        item = self._item(source, post)
        if reason := self._no_ballot(post):
            return Judged(replace(item, why=reason))
        voter = self.accounts.renamed(post) or resolved(post.author[:_LONGEST_NAME], self.roster)
        vote = self._vote(post, voter)
        seen = self._ballot(source, post, voter, vote.names)
        row = None if vote.names or post.unsure or post.copied else round_rows.row_with(seen)
        if row and row.still_counts(seen):
            why = f"现在看不出投给谁，先前却已导入成第 {row.number} 行。票被改掉了的，请把那一行标上「作废」。"
            return Judged(replace(item, fate=Fate.NEEDS_LOOK, why=why))
        if not (vote.names or vote.doubts):
            why = "引用里的不算，自己的话里没有票。" if post.quotes else "没有投给任何人。"
            return Judged(replace(item, why=vote.note or why))
        if not seen.names:
            unread = self._unread(item, seen, "".join(vote.doubts), round_rows)
            return Judged(unread, out_of_round=unread.is_left_out and bool(self.out_of_round(seen.time)))
        is_old = last_rounds_rows.has(seen)
        if refusal := self.out_of_round(seen.time):
            if is_old:
                why = f"已经导入到第 {self.round.number - 1} 轮。"
                return Judged(replace(item, fate=Fate.DUPLICATE, why=why), in_last_round=True)
            early = any(moment < self.round.opens for moment in span_of(seen.time, self.round) or ())
            return Judged(replace(item, fate=Fate.NEEDS_LOOK, why=refusal + LEFT_OUT), out_of_round=True, early=early)
        if (other := self._other_title(post)) and not span_of(seen.time, self.round):
            if source.label in self.titled:
                return Judged(replace(item, why=other))
            why = f"{other}是不是选错了轮次？{LEFT_OUT}"
            return Judged(replace(item, fate=Fate.NEEDS_LOOK, why=why), out_of_round=True)
        read = "、".join(seen.names) + ("（已编辑）" if post.edited else "")
        item = replace(item, read=read, why=vote.note + ("" if seen.time else _no_time(post)))
        incoming = IncomingBallot(seen, "" if seen.time else self._unproven(post, source), list(vote.doubts))
        if stranger := self.accounts.doubt(post):
            incoming = IncomingBallot(seen, LEFT_OUT, [stranger, *vote.doubts])
        return Judged(item, incoming, in_last_round=is_old)

    def comment(self, source: Contents, post: Post, round_rows: RoundRows) -> Judged | None:
        """A 点评 is no ballot, but a player may have meant it as one. None for any other."""
        voter = resolved(post.author[:_LONGEST_NAME], self.roster)
        vote = read_vote(post.text, voter, self.roster, self.round.votes_each)
        seen = self._ballot(source, post, voter, vote.names)
        takes_back = not vote.names and WITHDRAWAL.search(fold(post.text))
        is_about_voting = vote.names or takes_back or (vote.doubts and ABOUT_VOTING.search(fold(post.text)))
        if not (is_about_voting and self.roster.match(voter)) or self.out_of_round(seen.time):
            return None
        doubt = f"这是写在「点评」里的话，不是跟帖，却像是{'要收回前面的票' if takes_back else '在投票'}。"
        return Judged(self._unread(self._item(source, post), seen, doubt, round_rows))

    def may_be_this_rounds(self, source: Contents) -> bool:
        """The floors of another night's thread must not pass for floors of this one."""
        replies = [post for post in source.posts if not post.opening]
        return not replies or not all(self.out_of_round(self.time_of(post)) for post in replies)

    def channel_of(self, source: Contents, stated: Channel | None) -> Channel:
        return stated or self.channel or (Channel.BOARD if source.thread else Channel.MACHINE)

    def _item(self, source: Contents, post: Post) -> ReportItem:
        return ReportItem(source.label, replace(post, channel=self.channel_of(source, post.channel)), Fate.NOT_A_VOTE)

    def _unread(self, item: ReportItem, seen: ShownBallot, doubts: str, round_rows: RoundRows) -> ReportItem:
        """A doubtful post in which no names were read needs a look, unless it cannot matter."""
        post, span = item.post, span_of(seen.time, self.round)
        if row := round_rows.typed_for(seen):
            return replace(item, fate=Fate.DUPLICATE, why=f"已经手填在第 {row.number} 行。")
        is_only_unclear = post.unsure and post.copied and not (post.edited or post.shielded)
        if is_only_unclear and (row := round_rows.row_with(seen)) and row.seen:
            return replace(item, fate=Fate.DUPLICATE, why=f"已经导入在第 {row.number} 行。")
        is_late = span and span[0] >= self.round.deadline and not self.out_of_round(seen.time)
        if is_late and (post.shielded or not post.unsure):
            return replace(item, why="截止以后的话，没有投给任何人。")
        is_bystander = seen.voter and not (self.roster.match(seen.voter) or self.roster.suggest(seen.voter))
        if is_bystander and not (post.doubt or post.copied or post.raw or fold(seen.voter) in self.starters):
            return replace(item, why="场外的人的话，没有投给任何人。")
        return replace(item, fate=Fate.NEEDS_LOOK, why=doubts + LEFT_OUT)

    def _vote(self, post: Post, voter: str) -> ParsedVote:
        """What the words say, with the doubts that the post and its author raise."""
        vote = (read_list if post.listed else read_vote)(post.text, voter, self.roster, self.round.votes_each)
        is_player = len(self.roster.match(voter)) == 1
        if not (is_player or post.unsure) and fold(voter) in self.starters:
            doubt = "楼主不在名单上，却像是在投票；如果是代发的托票，请手填。"
            return ParsedVote(doubts=(doubt,) if vote.names else ())
        if post.unsure or (post.doubt and not post.text):
            return ParsedVote(doubts=(post.doubt,))
        if vote.names and fold(voter) == "":
            return ParsedVote(doubts=("认不出是谁投的。",))
        doubts = [post.doubt, *vote.doubts]
        if vote.names and self.accounts.renamed(post):
            doubts.append(f"「{excerpt(post.author)}」不在名单上，账号却是{voter}的，可能改了名，已记在{voter}名下。")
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
        channel = self.channel_of(source, post.channel)
        names, floor = names[: len(NAME_HEADINGS)], post.floor or None
        time = self.time_of(post)
        seen = ShownBallot(self.round.number, channel, voter, names, floor, time, post.edited, post.struck)
        return replace(seen, edited_at=post.edited_at, pid=post.pid, uid=post.uid)

    def _no_ballot(self, post: Post) -> str:
        if post.opening:
            return "主帖不算投票。"
        if post.caption:
            return "标题或说明。"
        return f"属于第 {post.round} 轮。" if post.round not in (None, self.round.number) else ""

    def _other_title(self, post: Post) -> str:
        elsewhere = post.round is None and post.titled_round not in (None, self.round.number)
        return f"标题或文件名写的是第 {post.titled_round} 轮。" if elsewhere else ""

    def time_of(self, post: Post) -> Stamp | None:
        """The round supplies a missing year, and tells day from month. It cannot date 21:00:30, which may be late."""
        stamps = readings_of(post.when)
        in_round = [stamp for stamp in stamps if not self.out_of_round(stamp)]
        stamp = next(iter(in_round or stamps), None)
        moment = stamp and stamp.dated(self.round.deadline)
        return Stamp(moment.time(), moment.date(), rough=stamp.rough) if stamp and moment else stamp

    def out_of_round(self, time: Stamp | None) -> str:
        span = span_of(time, self.round)
        if span and span[1] < self.round.opens:
            return f"时间早于本轮开始（{self.round.opens:%Y-%m-%d %H:%M}），是不是选错了轮次？"
        if span and span[0] >= self.round.deadline + timedelta(days=1):
            return f"时间比本轮截止（{self.round.deadline:%Y-%m-%d %H:%M}）晚了一天以上，是不是选错了轮次？"
        return ""

    def _unproven(self, post: Post, source: Contents) -> str:
        """Why a ballot with no time cannot have a row, where it would count as in time."""
        if not post.floor:
            return "也没有楼层，定不了是否迟到。" + LEFT_OUT
        if post.floor <= max(self.last_floor, self.proven_floor if source.thread else 0):
            return ""
        if self.last_floor:
            return f"它在最后有效楼层（{self.last_floor} 楼）之后，没有写入。"
        return "定不了是否迟到，没有写入。" + FOR_EXACT_TIMES


def span_of(stamp: Stamp | None, round: Round) -> tuple[datetime, datetime] | None:
    """The earliest and the latest moment that a dated time can mean."""
    if stamp is None or (moment := stamp.dated(round.deadline)) is None:
        return None
    return moment, moment + timedelta(seconds=59 if stamp.rough else 0)


def _no_time(post: Post) -> str:
    if RELATIVE_TIME.search(post.when):
        return f"只显示「{excerpt(post.when)}」，没有准确时间。"
    return f"看不懂时间「{excerpt(post.when)}」。" if post.when else "没有时间。"
