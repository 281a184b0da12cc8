"""What a verdict is searched for once the rounds are played. Checks change nothing, and give no errors."""

from collections.abc import Callable, Iterable

from .._model.findings import Finding
from .._model.verdict import Verdict
from .._powers import POWERS
from . import history_checks, metre, quota_checks, roster_checks, ruling_checks, slips, text_checks

Check = Callable[[Verdict], Iterable[Finding]]

CHECKS: tuple[Check, ...] = (
    quota_checks.over_quota,
    quota_checks.unused_quotas,
    ruling_checks.idle_rulings,
    slips.future_ballots,
    slips.times_against_floors,
    slips.hasty_close,
    roster_checks.sign_ups_owed,
    text_checks.short_texts,
    text_checks.repeated_texts,
    text_checks.signatures,
    *(power.check for power in POWERS),
    roster_checks.deal_against_proof,
    roster_checks.head_counts,
    roster_checks.code_names,
    slips.unplayed_entries,
    slips.switches_that_matter,
    metre.too_many_faults,
    history_checks.published_results,
    history_checks.left_out_posts,
    history_checks.rules_in_force,
    history_checks.round_plan,
)
