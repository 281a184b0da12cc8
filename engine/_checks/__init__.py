"""What a verdict is searched for once the rounds are played. Checks change nothing, and give no errors."""

from collections.abc import Callable, Iterable

from .._model.findings import Finding
from .._model.verdict import Verdict
from .._powers import POWERS
from . import (
    ballot_checks,
    debt_checks,
    history_checks,
    leaks,
    metre,
    misread_times,
    quota_checks,
    roster_checks,
    round_checks,
    ruling_checks,
    text_checks,
    wrong_rounds,
)

Check = Callable[[Verdict], Iterable[Finding]]

CHECKS: tuple[Check, ...] = (
    quota_checks.over_quota,
    quota_checks.unused_quotas,
    ruling_checks.idle_rulings,
    quota_checks.idle_quotas,
    debt_checks.entries_without_debt,
    debt_checks.pending_complaints,
    debt_checks.untold_revivals,
    debt_checks.unannounced_exits,
    round_checks.idle_substitutions,
    wrong_rounds.late_substitutions,
    wrong_rounds.rulings_of_the_round_before,
    wrong_rounds.debts_of_the_round_before,
    misread_times.post_times,
    misread_times.result_times,
    misread_times.result_times_a_row_down,
    misread_times.deadlines,
    misread_times.setting_hours,
    ballot_checks.earlier_round,
    ballot_checks.times_against_floors,
    misread_times.ballot_times,
    ballot_checks.times_against_rows,
    ballot_checks.future_ballots,
    ballot_checks.wrong_voters,
    leaks.telling_code_names,
    leaks.telling_texts,
    round_checks.hasty_close,
    round_checks.late_close,
    roster_checks.sign_ups_owed,
    text_checks.short_texts,
    text_checks.repeated_texts,
    text_checks.quoted_texts,
    text_checks.signatures,
    *(power.check for power in POWERS),
    roster_checks.deal_against_proof,
    roster_checks.roster_against_proof,
    roster_checks.head_counts,
    roster_checks.code_names,
    wrong_rounds.unplayed_entries,
    wrong_rounds.entries_of_the_round_after,
    round_checks.switches_that_matter,
    metre.too_many_faults,
    history_checks.published_results,
    history_checks.late_additions,
    history_checks.deal_on_record,
    history_checks.left_out_posts,
    history_checks.rules_in_force,
    history_checks.roles_on_record,
    history_checks.round_plan,
)
