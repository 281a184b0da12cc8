"""Under 交稿时间, a round's posts are handed in while the round before is still open."""

from datetime import datetime

from .._model.records import Game, KillPost, Round
from .._model.verdict import Verdict
from .._play.quotas import allowances


def takes_early_drafts(game: Game, round: Round) -> bool:
    """During this round, posts come in for the next."""
    following = game.rounds[round.number : round.number + 1]
    return bool(game.rules.hand_in and following and any(following[0].quotas.values()))


def is_for_next_round(game: Game, round: Round, handed_in: datetime | None) -> bool:
    """By then, even a 白条 of this round would be overdue."""
    return takes_early_drafts(game, round) and handed_in is not None and handed_in >= round.at(game.rules.iou_due)


def round_for_a_post(verdict: Verdict) -> int:
    """The round that a post which comes in now is most likely meant for."""
    game, result = verdict.game, verdict.open_round
    if not result or not takes_early_drafts(game, result.round):
        return len(verdict.rounds) or 1
    quotas = allowances(game, result.round, result.before, (judged.post for judged in result.posts))
    has_room = any(quota.unused for quota in quotas)
    return result.round.number + (not has_room or is_for_next_round(game, result.round, verdict.now))


def early_drafts(verdict: Verdict) -> list[KillPost]:
    """The posts that wait for the open round to close."""
    if not verdict.open_round:
        return []
    return [post for post in verdict.game.posts if post.round == verdict.open_round.round.number + 1]
