"""The catalogue of findings. Scripts branch on these codes, so none may change; docs/scripting.md explains each."""

from typing import Literal

Code = Literal[
    # The file, its sheets and single cells
    "unusable-file", "missing-sheet", "missing-column", "repeated-column", "missing-value", "error-cell",
    "unreadable", "unknown-name", "ambiguous-name", "no-date", "midnight", "before-round", "no-seconds",
    "above-header", "misread-time",
    # Settings, wording and tune books
    "missing-setting", "repeated-setting", "unknown-setting", "switch-matters", "unknown-wording", "unknown-field",
    "bad-tune", "bad-tune-folder", "misread-hour",
    # Roles, the roster and sign-ups
    "repeated-role", "repeated-player", "similar-players", "no-roles", "one-side", "head-count", "no-code-name",
    "repeated-code-name", "foreign-code-name", "deal-differs", "hidden-bomb", "no-floor", "sign-up-owed",
    "telling-code-name", "seat-taken", "idle-substitution", "roster-differs", "floor-unreached", "idle-role",
    # The schedule
    "no-rounds", "unknown-round", "repeated-round", "round-gap", "deadline-order", "early-result", "unplayed",
    "hasty-close", "idle-quota", "wrong-round", "late-close", "early-draft", "voided-ballot",
    # Kill posts and texts
    "no-target", "cannot-post", "already-out", "late-target", "misplaced-makeup", "missing-time", "late-complaint",
    "early-rewrite", "over-quota", "out-of-turn", "unused-quota", "short-text", "repeated-text", "unsigned",
    "names-author", "name-list", "metre", "metre-unknown", "no-debt", "untold-revival", "unannounced-exit",
    "message-header", "over-limit", "pending-complaint", "barred-target", "quoted-text",
    # Ballots
    "no-ballots", "vote-not-held", "empty-ballot", "ambiguous-time", "no-vote", "surplus-names", "wasted-vote",
    "repeat-ballot", "far-too-late", "future-ballot", "floor-order", "unsure-order", "unsettled-tie", "tie-by-row",
    "doubtful-import", "left-out", "wrong-voter", "missing-floors",
    "vanished-ballot", "late-edit", "struck-row",
    # Rulings
    "no-such-post", "ambiguous-ruling", "conflicting-rulings", "idle-ruling",
    # What is on record
    "published-differs", "rules-changed", "schedule-changed", "archive-unreadable", "archive-unwritable",
    "deal-changed", "archive-missing", "older-copy", "stale-import",
]  # fmt: skip
