"""The public posts that frame the game: the opening, the sign-up and the schedule. None tells who has which role."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ...engine._model.names import in_name_order
from ...engine._model.phrasing import listed, when
from ...engine._model.records import Round
from ...engine._model.rules import SETTINGS
from ...engine._play.owed_sign_ups import owed_sign_ups
from ...engine._play.public_view import seats
from .._forum.bbcode import Block, Listing
from .._journal.entries import RoundPlan, ToAnnounce
from .._sheets.assessment import Assessment
from .draft import Draft, Fact, Facts, Genre, Key, named, stated
from .rule_sentences import rules_in_sentences, sign_up_terms
from .sent_log import SentLog
from .wording import Fields, Wording, listing

# The opening post gives the schedule too, but a change to it is announced as an adjustment and not as a mistake.
SCHEDULE_LABEL = "进程"


def programme_drafts(assessment: Assessment, wording: Wording, log: SentLog) -> Iterator[Draft]:
    if assessment.set_up_errors or not assessment.reading.schedule.rounds:
        return
    yield _opening(assessment, wording)
    yield from _sign_ups(assessment, wording)
    if (current := assessment.verdict.open_round) and not assessment.errors:
        yield from _adjustment(assessment, wording, log, current.round.number)


def _opening(assessment: Assessment, wording: Wording) -> Draft:
    game, rounds = assessment.verdict.game, assessment.reading.schedule.rounds
    rules, players = game.rules, in_name_order(game.players)
    counts = seats(game) if assessment.reading.roster.dealt else {role.name: role.count for role in game.roles}
    uncounted = f"{listed(role.name for role in game.roles)}，人数不公布"

    def write() -> list[Block]:
        fields: Fields = {
            "人数": len(players) or "",
            "玩家": listed(players),
            "身份配置": listed((f"{role} {count} 人" for role, count in counts.items() if count), uncounted),
            "进程": _schedule(rounds),
            "规则": rules_in_sentences(game),
            "指纹": rules.fingerprint,
        }
        return wording.blocks(Genre.OPENING, fields)

    in_force = rules.in_force
    facts: Facts = {
        "玩家": named(players),
        **{f"{role.name}人数": stated(counts.get(role.name, 0)) for role in game.roles if counts},
        **{s.name: stated(s.shown(in_force[s]) if s in in_force else "") for s in SETTINGS.values() if s.public},
        "抽签指纹": stated(rules.fingerprint),
        SCHEDULE_LABEL: _plans(rounds),
    }
    return Draft(Key(1, Genre.OPENING), write, facts)


def _sign_ups(assessment: Assessment, wording: Wording) -> Iterator[Draft]:
    """Signing up ends when the first round opens."""
    game, deadline = assessment.verdict.game, assessment.reading.schedule.rounds[0].opens
    players = in_name_order(game.players) if assessment.reading.roster.dealt else []  # until then, more may join
    first_name = game.players.first_name
    owed = [each._replace(player=game.players.name_in(1, each.player)) for each in owed_sign_ups(game)]
    fields: Fields = {"截止时间": when(deadline), "要求": sign_up_terms(game.rules)}
    thread = partial(wording.blocks, Genre.SIGN_UP, {**fields, "人数": len(players) or "", "玩家": listed(players)})
    yield Draft(Key(1, Genre.SIGN_UP), thread, {} if game.ballots else {"报道截止": stated(deadline)})

    dues = {first_name(each.player): each.due for each in owed}
    for seat in in_name_order({first_name(entry.player) for entry in game.sign_ups if entry.complained}):
        key, due = Key(1, Genre.SIGN_UP_COMPLAINT, frozenset([seat])), dues.get(seat)
        fields = {"马甲": game.players.name_in(1, seat), "重写时间": when(due) if due else ""}
        facts: Facts = {"重写时间": stated(due)} if seat in dues else {}
        yield Draft(key, partial(wording.blocks, key.genre, fields), facts, idle=seat not in dues)

    reported = {game.players.name_in(1, entry.player) for entry in game.sign_ups}
    overdue = [each.player for each in owed if not each.due or each.due < assessment.verdict.now]
    if overdue and assessment.verdict.now >= deadline:
        fields = {
            "截止时间": when(deadline),
            "未报道": listed(name for name in overdue if name not in reported),
            "须重报": listed(name for name in overdue if name in reported),
        }
        yield Draft(Key(1, Genre.ROLL_CALL), partial(wording.blocks, Genre.ROLL_CALL, fields))


def _adjustment(assessment: Assessment, wording: Wording, log: SentLog, number: int) -> Iterator[Draft]:
    rounds = assessment.reading.schedule.rounds
    whole = (mark for mark in log.marks if log.has(mark.key) and not mark.corrects)
    announced = [mark for mark in whole if SCHEDULE_LABEL in mark.facts]
    if announced:
        # Once its vote thread is out, a change to the open round is a 更正 of that thread.
        skipped = number if log.has(Key(number, Genre.VOTE)) else number - 1
        changed = announced[-1].facts[SCHEDULE_LABEL][skipped:] != _plans(rounds)[skipped:]
    else:
        journal = assessment.reading.journal
        plans = {entry.content() for entry in journal.of(RoundPlan) if entry.round == number}
        adjusted = [entry.round for entry in journal.of(ToAnnounce) if entry.text == ToAnnounce.SCHEDULE]
        opening_is_due = number == 1 and not assessment.verdict.under_way  # it will give the new schedule
        changed = not opening_is_due and (len(plans) > 1 or number in adjusted)
    if changed:
        earlier = {mark.key for mark in announced if mark.key.genre is Genre.SCHEDULE}
        key = Key(number, Genre.SCHEDULE, frozenset([f"第{len(earlier) + 1}次"]))
        fields: Fields = {"轮次": number, "进程": _schedule(rounds[number - 1 :])}
        yield Draft(key, partial(wording.blocks, key.genre, fields), {SCHEDULE_LABEL: _plans(rounds)})


def _plans(rounds: Iterable[Round]) -> tuple[Fact, ...]:
    return tuple(Fact(" ".join(sorted(f"{name}={value}" for name, value in round.plan.items()))) for round in rounds)


def _schedule(rounds: Sequence[Round]) -> Listing | None:
    rows = (
        (
            f"第{round.number}轮",
            when(round.deadline),
            f"每人 {round.votes_each} 票，票出 {round.places} 人" if round.votes_each else "不投票",
            listed((f"{quota} {size} 篇" for quota, size in round.quotas.items() if size), "不出帖"),
        )
        for round in rounds
    )
    return listing("进程", ("轮次", "截止", "投票", "出帖"), rows, "{}：{} 截止，{}；{}")
