"""How fresh an import is: up to what moment it proves each channel read."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from ....engine._model.records import Channel
from ..._forum.forum_post import Contents, Route
from ..._forum.threads.floor_labels import is_backwards, is_moved
from .ballot_judge import Judge, span_of
from .plan import Read

_FOOTER_STEP = timedelta(minutes=1)


def reads_of(sources: Sequence[Contents], judge: Judge, at: datetime | None, highest: int) -> tuple[Read, ...]:
    """The latest read of each channel. `highest` is the highest floor that any import has shown."""
    reads = [read for source in sources for read in _reads(source, judge, at, highest)]
    latest = {read.channel: read for read in sorted(reads, key=lambda read: (read.time, not read.pasted))}
    return tuple(latest[channel] for channel in (Channel.MACHINE, Channel.BOARD) if channel in latest)


def reaches_the_end(source: Contents, highest: int) -> bool:
    if source.one_author:
        return False
    if is_backwards(source.posts):
        return any(post.opening for post in source.posts)
    if source.continues or source.partial:
        return False
    # With no footer it may be a selection from the page, which leaves the pager out.
    is_whole_page = source.made or source.route is Route.FETCHED or not source.thread
    return bool(is_whole_page) or max((post.floor for post in source.posts if post.floor), default=highest) >= highest


def time_of(source: Contents, at: datetime | None) -> datetime | None:
    """When the source was as it is shown: by its footer, or else by the moment at which it came."""
    if not source.made:
        return None if source.route is Route.STAND_IN else at
    if at and source.route is Route.FETCHED and at < source.made + _FOOTER_STEP:
        return at
    return min(source.made, at or source.made)


def _reads(source: Contents, judge: Judge, at: datetime | None, highest: int) -> Iterator[Read]:
    if source.one_author:
        return
    posts = [post for post in source.posts if not (post.caption or is_moved(post))]
    if reaches_the_end(source, highest) and (time := time_of(source, at)):
        pasted = not source.made and source.route is not Route.FETCHED
        for channel in {judge.channel_of(source, post.channel) for post in posts} or {judge.channel_of(source, None)}:
            yield Read(channel, time, pasted)
    for post in posts:
        stamp = judge.time_of(post)
        span = span_of(stamp, judge.round)
        if span and span[0] >= judge.round.deadline and not judge.out_of_round(stamp):
            yield Read(judge.channel_of(source, post.channel), min(span[0], at or span[0]), pasted=False)
