"""A page's footer: when the page was made, and its time zone, which every member can set for himself."""

import re
from dataclasses import replace
from datetime import datetime, timedelta, timezone

from ..._sheets.dates import TIME, Stamp
from ..._sheets.stamps import moment_of, stamp_of, stamp_text
from ..forum_post import Contents, Post

FOOTER = re.compile(
    r"GMT\s?\+?(?P<hours>[+-]\s?\d\d?(?:\.\d{1,2})?)?\s?[,，]\s?(?:[现現]在[时時][间間]是\s?)?(?=\d{4}[-/.年])"
)


def zone_in(text: str) -> timedelta | None:
    found = FOOTER.search(text)
    return timedelta(hours=float("".join((found["hours"] or "0").split()))) if found else None


def with_footer(source: Contents, text: str) -> Contents:
    found = FOOTER.search(text)
    shown = found and TIME.match(text, found.end())
    return replace(source, zone=zone_in(text), made=moment_of(shown[0]) if shown else None)


def in_zone(source: Contents, zone: timezone) -> Contents:
    """With its times as the game's clock shows them."""
    wanted = zone.utcoffset(None)
    if source.zone is None or source.zone == wanted:
        return source
    shift = wanted - source.zone

    def shifted(post: Post) -> Post:
        if not (stamp := stamp_of(post.when)):
            return post
        if not stamp.day:
            return replace(post, when="")  # without its date it could land on either side of a deadline
        moment = datetime.combine(stamp.day, stamp.clock) + shift
        # An edit mark is in its editor's zone, taken to be the game's unless that puts the edit before the post.
        if post.edited_at and post.edited_at < moment.replace(second=0):
            post = replace(post, edited_at=post.edited_at + shift)
        return replace(post, when=stamp_text(Stamp(moment.time(), moment.date(), rough=stamp.rough)))

    page, game = (f"GMT{offset / timedelta(hours=1):+g}" for offset in (source.zone, wanted))
    note = f"页面的时区是 {page}，各帖的时间已换算成「规则」表的 {game}。"
    made = source.made + shift if source.made else None
    posts, comments = tuple(map(shifted, source.posts)), tuple(map(shifted, source.comments))
    return replace(source, posts=posts, comments=comments, made=made, note=source.note + note)
