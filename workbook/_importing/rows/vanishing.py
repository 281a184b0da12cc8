"""Ballots that were imported and have since left their thread."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ....engine._model.records import Channel
from ..._forum.forum_post import Contents, Post
from ..._forum.threads.floor_labels import PAGE_STEP, is_backwards, is_moved
from ..._sheets.stamps import moment_of, stamp_text
from ..votes.typed_names import resolved
from .ballot_judge import Judge
from .ballot_rows import BallotRow
from .reads import reaches_the_end, time_of
from .shown_ballots import ShownBallot


class _Page(NamedTuple):
    source: Contents
    time: datetime
    is_last: bool
    authors: Sequence[str]  # of its posts, as the roster spells them

    def shows(self, ballot: Post) -> bool:
        if ballot.pid and any(post.pid == ballot.pid for post in self.source.posts):
            return True
        his = (post for author, post in zip(self.authors, self.source.posts, strict=True) if author == ballot.author)
        return any(not (post.precedes(ballot) or ballot.precedes(post)) for post in his)


def mark_vanished(
    rows: Sequence[BallotRow], sources: Sequence[Contents], judge: Judge, at: datetime | None, highest: int
) -> None:
    """Note on each row whether the newest page that would show its post still does."""
    pages = []
    for source in sources:
        if source.thread and not source.one_author:
            authors = [resolved(post.author, judge.roster) for post in source.posts]
            time = time_of(source, at) or judge.round.opens
            pages.append(_Page(source, time, reaches_the_end(source, highest), authors))
    channel = judge.channel or Channel.BOARD
    for row in rows:
        seen = row.seen.get(channel)
        if seen and channel in row.noted and (seen.pid or channel is Channel.BOARD):
            row.seen[channel] = replace(seen, gone_at=_gone_at(seen, pages, judge.round.deadline))


def _gone_at(seen: ShownBallot, pages: Sequence[_Page], deadline: datetime) -> datetime | None:
    ballot = Post(seen.voter, "", stamp_text(seen.time), pid=seen.pid)
    shown_at = max((page.time for page in pages if page.shows(ballot)), default=datetime.min)
    if seen.gone_at and seen.gone_at > shown_at:
        return seen.gone_at
    return _passed_over(ballot, [page for page in pages if page.time > shown_at], moment_of(ballot.when) or deadline)


def _passed_over(ballot: Post, pages: Sequence[_Page], posted: datetime) -> datetime | None:
    """The time of the pages that go from an earlier post to a later one, or to the thread's end, without it."""
    placed = [(post, page) for page in pages for post in page.source.posts if not is_moved(post)]
    floors = {post.floor or 0 for page in pages for post in page.source.posts}
    above = [(post.floor or 0, page) for post, page in placed if post.precedes(ballot)]
    below = [(post.floor or 0, page) for post, page in placed if ballot.precedes(post)]
    below += [(max(floors, default=0) + 1, page) for page in pages if page.is_last and page.time >= posted]
    if not (above and below):
        return None
    low, first = max(above, key=lambda pair: pair[0])
    high, last = min(below, key=lambda pair: pair[0])
    unread = high - low - 1 - sum(low < floor < high for floor in floors)
    if first is last and not is_backwards(first.source.posts):  # some boards leave a deleted post's floor empty
        return last.time if unread < PAGE_STEP else None
    return last.time if low and unread <= 0 else None
