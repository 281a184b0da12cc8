"""Which round a message is about, going by its time and its words."""

from datetime import datetime, timedelta

from ....engine._model.records import Game, Round
from ....engine._model.verdict import Standing, Verdict
from .asking import Request
from .proposal import NoRow

UNSURE = "看不出说的是哪一轮。"
_UNTIL_THE_RESULT = timedelta(minutes=30)  # after a deadline, where no 结果帖时间 tells
_UNTIL_THE_POSTS = timedelta(hours=3)  # after a result, by when the next round's posts are up


def round_at(game: Game, moment: datetime) -> int:
    """0 before the first round, and one more than the last after it."""
    return sum(round.opens <= moment for round in game.rounds) + (moment >= game.rounds[-1].deadline)


def in_play(verdict: Verdict, number: int, sender: str) -> tuple[Round, Standing]:
    """A round that can still take his rows, and who is known to be in as it opens."""
    players, last = verdict.game.players, verdict.rounds[-1]
    if number <= len(verdict.closed_rounds):
        raise NoRow(f"这是第{number}轮的事，那一轮已经结算了。" if number else "那时第1轮还没有开始。")
    if last.closed or number > len(verdict.game.rounds):
        raise NoRow("这一局已经没有下一轮了。")
    if number > last.round.number + 1:
        raise NoRow(f"这是第{number}轮的事，请先结算前面的轮次。")
    standing = last.before.renamed(lambda name: players.name_in(number, name))
    if players.account_in(number, sender) not in standing.alive:
        raise NoRow(f"{sender}第{number}轮已经不在场上。")
    return verdict.game.rounds[number - 1], standing


def check_proxy_round(game: Game, moment: datetime, request: Request) -> None:
    """A proxy is for the round under way, unless something suggests another."""
    number = round_at(game, moment)
    if 1 < number <= len(game.rounds) and request.round != number:
        previous = game.rounds[number - 2]
        if moment < (previous.result_posted or previous.deadline + _UNTIL_THE_RESULT):
            raise NoRow(f"第{number - 1}轮刚截止，看不出是那一轮迟到的托票，还是第{number}轮的。")
    days = {(round.deadline.date() - moment.date()).days for round in game.rounds if round.number == number}
    if request.next_round or request.round not in (None, number) or not request.days_ahead <= days:
        raise NoRow(UNSURE)


def post_round(game: Game, moment: datetime, request: Request) -> int:
    number = round_at(game, moment)
    if request.round in (number, number + 1):
        return request.round
    if request.round or 1 in request.days_ahead:
        raise NoRow(UNSURE)
    if not 0 < number <= len(game.rounds):
        return number or 1
    round = game.rounds[number - 1]
    opened = (game.rounds[number - 2].result_posted if number > 1 else None) or round.opens
    is_early = moment < opened + _UNTIL_THE_POSTS
    if is_early and not request.next_round:
        return number
    may_be_overdue = moment <= round.at(game.rules.iou_due)
    if not is_early and (request.next_round or (game.rules.hand_in and not may_be_overdue)):
        return number + 1
    raise NoRow(f"看不出是第{number}轮迟交的，还是为第{number + 1}轮先交的。")
