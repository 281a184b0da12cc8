"""Whether white has lost already: the rest of the schedule, played with all the luck on its side."""

from collections import Counter
from dataclasses import replace

from .._model.play import Play
from .._model.rulebook import Side, Ties, Weight
from .._model.verdict import Winner
from .._play.kill_posts import backfires
from .._play.quotas import allowances
from .._play.victory import natural_ending


def white_cannot_win(play: Play) -> bool:
    """True only if black wins outright within the schedule, as long as it posts white players and votes together."""
    game, standing = play.game, play.before
    if game.rules.ties is Ties.ALL_OUT:
        return False  # one wide tie could put out any number of black players
    black, white = ([name for name in standing.alive if game.players[name].role.side is side] for side in Side)
    # Black cannot tell which white players matter most, so they last longest.
    white.sort(key=lambda name: game.players[name].role.is_plain)
    for round in game.rounds[play.round.number - 1 :]:
        posts = Counter[Side]()
        for quota in allowances(game, round, standing._replace(alive=(*black, *white)), ()):
            author = game.players[quota.writers[0]]
            if not quota.verb:
                posts[author.role.side] += quota.size
            elif author.role.side is Side.WHITE and any(power.shields() for power in author.role.powers):
                posts[Side.BLACK] -= quota.size
        victims = min(max(posts[Side.BLACK], 0), len(white))
        bombs = [name for name in white if backfires(replace(play, round=round), name, black[0])][:victims]
        white = [name for name in white if name not in bombs][: len(white) - victims]
        black = black[: max(len(black) - posts[Side.WHITE] - (victims if bombs else 0), 0)]
        if round.votes_each and not natural_ending(game, [*black, *white]):
            votes_of_white = len(white) + (victims if game.rules.victim_vote is not Weight.NONE else 0)
            outvoted = standing.black_united and len(black) > votes_of_white
            lost = min(round.votes_each, round.places, len(white)) if outvoted else 0
            white, black = white[: len(white) - lost], black[: max(len(black) - (round.places - lost), 0)]
        if ending := natural_ending(game, [*black, *white]):
            return ending.winner is Winner.BLACK
    return False
