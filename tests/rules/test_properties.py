"""What holds for every game."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from fengyun.engine._model.rulebook import Weight
from fengyun.workbook import _actions
from fengyun.workbook._results import result_of
from support.games import MemoryBook, judged, sheets_of
from support.simulation import LONG_AFTER, simulate

games = st.tuples(st.sampled_from(["诗词32", "风云76"]), st.integers(0, 10_000))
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
@given(games)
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
    _actions.recompute(book, LONG_AFTER)
    first = book.sheets, dict(book.pages)
    _actions.recompute(book, LONG_AFTER.replace(hour=5))
    assert (book.sheets, book.pages) == first
