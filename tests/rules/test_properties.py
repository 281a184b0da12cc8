"""What holds for every game."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from fengyun.engine._model.rulebook import Weight
from fengyun.workbook._results import result_of
from support import acting
from support.games import MemoryBook, judged, sheets_of
from support.simulation import LONG_AFTER, simulate

official = st.tuples(st.sampled_from(["诗词32", "风云76"]), st.integers(0, 10_000))
games = official | st.tuples(st.just("非官方示例"), st.integers(0, 10_000))
quick = settings(max_examples=12)


def facts(rules, tables):
    result = result_of(judged(sheets_of(rules, **tables), LONG_AFTER))
    rounds = [
        ({(o.player, o.role, o.cause) for o in r.out}, set(r.revived), r.tally, set(r.alive), r.black_united)
        for r in result.rounds
    ]
    return result.winner, rounds


@quick
@given(games)
def test_row_order_never_changes_a_verdict_when_times_differ(game):
    rules, seed = game
    tables = simulate(rules, seed)
    shuffled = {name: random.Random(seed).sample(rows, len(rows)) for name, rows in tables.items()}
    assert facts(rules, shuffled) == facts(rules, tables)


@quick
@given(games)
def test_nobody_goes_out_twice_and_nobody_vanishes(game):
    assessment = judged(sheets_of(game[0], **simulate(*game)), LONG_AFTER)
    verdict = assessment.verdict
    gone = [exit.player for result in verdict.rounds for exit in result.exits]
    assert assessment.errors == ()
    assert sorted([*gone, *verdict.rounds[-1].after.alive]) == sorted(verdict.game.players)


@quick
@given(official)
def test_a_voter_has_one_ballot_and_every_exit_and_void_ballot_cites_a_clause(game):
    for result in judged(sheets_of(game[0], **simulate(*game)), LONG_AFTER).verdict.rounds:
        ballots = result.count.ballots if result.count else ()
        voters = [each.ballot.voter for each in ballots if each.weight is not Weight.NONE]
        assert len(voters) == len(set(voters))
        sentences = [exit.reason for exit in result.exits] + [b.remark for b in ballots if b.weight is Weight.NONE]
        sentences += [line.tie_break for line in (result.count.tally if result.count else ()) if line.tie_break]
        assert [s for s in sentences if "（规则" not in s and "（◇" not in s] == []


@quick
@given(games, st.integers(1, 6))
def test_later_rounds_never_change_earlier_ones(game, rounds):
    rules, seed = game
    early = facts(rules, simulate(rules, seed, rounds=rounds))[1][:rounds]
    assert early == facts(rules, simulate(rules, seed))[1][: len(early)]


@settings(max_examples=6)
@given(games, st.integers(1, 6), st.booleans())
def test_a_second_recompute_changes_nothing(game, rounds, leave_open):
    book = MemoryBook(sheets_of(game[0], **simulate(*game, rounds=rounds, leave_open=leave_open)))
    acting.recompute(book, LONG_AFTER)
    first = book.sheets, dict(book.pages)
    acting.recompute(book, LONG_AFTER.replace(hour=5))
    assert (book.sheets, book.pages) == first


@quick
@given(st.integers(0, 10_000))
def test_a_save_spares_its_target_a_check_harms_nobody_and_a_limit_holds(seed):
    verdict = judged(sheets_of("非官方示例", **simulate("非官方示例", seed)), LONG_AFTER).verdict
    players, shots = verdict.game.players, 0
    for result in verdict.rounds:
        landed = [(players[each.post.author].role.name, each.post.target) for each in result.posts if each.lands]
        posted = {exit.player for exit in result.exits if exit.cause == "贴杀"}
        assert posted.isdisjoint(target for role, target in landed if role == "医")
        assert posted <= {target for role, target in landed if role not in ("医", "警")}
        assert [(each.player, each.side) for each in result.learned] == [
            (target, players[target].role.side) for role, target in landed if role == "警"
        ]
        shots += sum(role == "狙击" for role, _ in landed)
    assert shots <= 1


@quick
@given(games, st.integers(1, 4))
def test_a_substitute_changes_nothing_but_a_name_from_his_round_on(game, since):
    rules, seed = game
    tables = simulate(rules, seed)
    old, before = random.Random(seed).choice(tables["名单"])["马甲"], facts(rules, tables)
    for ballot in tables["投票"]:
        if ballot["轮次"] >= since and ballot["投票人"] == old:
            ballot["投票人"] = "替补"
    winner, rounds = facts(rules, tables | {"换人": [{"轮次": since, "原马甲": old, "新马甲": "替补", "方式": "换人"}]})
    assert (winner, rounds[: since - 1]) == (before[0], before[1][: since - 1])
    for now, then in zip(rounds[since - 1 :], before[1][since - 1 :], strict=True):
        assert now[3] == {"替补" if name == old else name for name in then[3]}
