"""Kill posts as the forum sees them. Nothing here depends on the clock, so a post reads the same all day."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from .._model.play import Play
from .._model.records import KillPost, Makeup
from .._model.texts import CheckedText
from .._model.verdict import PostResult, PostState
from ..prosody import Poem
from .debts import judge_debts


class Firework(NamedTuple):
    author: str
    author_role: str
    bomb_role: str


class PublicComplaint(NamedTuple):
    rewrite_due: datetime | None  # None where the rules allow no rewrite
    overruled: bool  # a ruling has since decided the post's fate


class PublicMakeup(NamedTuple):
    answers_complaint: bool  # else it pays a 白条
    text: str
    accepted: bool  # it came in time and is long enough


class PublicPost(NamedTuple):
    signature: str
    target: str
    name: str  # 杀帖, or what a post that does not kill is called
    verb: str  # empty where it kills
    text: str  # as it first went up
    refused: bool  # its first text is never shown
    text_due: datetime | None  # for a 白条
    firework: Firework | None
    void: bool  # by ruling
    lapsed: bool  # it is publicly known to have no effect
    complaint: PublicComplaint | None
    makeups: tuple[PublicMakeup, ...]
    poems: tuple[Poem, ...]  # those that its texts were recognised to hold


def public_kill_posts(
    play: Play, results: Sequence[PostResult], shown: Sequence[PostResult], verse: Sequence[CheckedText]
) -> tuple[PublicPost, ...]:
    """`shown` is each result as the forum knows it. They come by signature, since the sheet's order may be telling."""
    early = replace(play, closed=False, now=datetime.min, findings=[])
    posts = (
        _post(early, result, known, verse)
        for result, known in zip(results, shown, strict=True)
        if result.state is not PostState.FORFEITED and not play.game.players[result.post.author].role.posts_in_secret
    )
    return tuple(sorted(posts, key=lambda post: (bool(post.verb), post.signature, post.target)))


def _post(early: Play, result: PostResult, shown: PostResult, verse: Sequence[CheckedText]) -> PublicPost:
    """`early` is the round before any debt has fallen due."""
    post, rules = result.post, early.rules
    author, target = early.game.players[post.author], early.game.players[post.target]
    may_wait = rules.iou_in_final or not early.round.deciding
    text, makeups = "" if post.iou or post.refused else post.text, tuple(_makeups(early, result))
    published = {text, *(makeup.text for makeup in makeups)}
    reports = (checked.report for checked in verse if checked.text.words in published)
    return PublicPost(
        author.signature,
        post.target,
        author.role.post_name,
        result.verb,
        text=text,
        refused=post.refused,
        text_due=early.round.at(rules.iou_due) if post.iou and may_wait else None,
        firework=Firework(author.name, author.role.name, target.role.name) if shown.backfires else None,
        void=result.state is PostState.VOID,
        lapsed=not shown.lands,
        complaint=_complaint(early, result) if post.complained else None,
        makeups=makeups,
        poems=tuple(poem for report in reports for poem in report.poems if poem.recognised),
    )


def _blank(makeup: Makeup) -> Makeup:
    return replace(makeup, time=None, text="")


def _complaint(early: Play, result: PostResult) -> PublicComplaint | None:
    """None for one that came too late to be heard."""
    post = result.post
    unanswered = judge_debts(early, replace(post, iou=False, makeup=_blank(post.makeup), rewrite=_blank(post.rewrite)))
    if unanswered.state is PostState.STANDS:
        return None
    overruled = result.state in (PostState.STANDS, PostState.VOID) and not _is_paid(early, post)
    return PublicComplaint(next((debt.due for debt in unanswered.pending), None), overruled)


def _is_paid(early: Play, post: KillPost) -> bool:
    return judge_debts(early, post).state is PostState.STANDS


def _makeups(early: Play, result: PostResult) -> Iterator[PublicMakeup]:
    """Each debt is judged alone, so that one that is still open does not hold up the text that pays the other."""
    post, stands = result.post, result.state is PostState.STANDS
    if post.iou and post.makeup:
        yield PublicMakeup(False, post.makeup.text, stands or _is_paid(early, replace(post, complained=None)))
        post = replace(post, makeup=_blank(post.makeup))
    if answer := post.rewrite or post.makeup:
        paid = stands or _is_paid(early, replace(post, iou=False))
        yield PublicMakeup(True, answer.text, paid and bool(post.complained or post.refused))
