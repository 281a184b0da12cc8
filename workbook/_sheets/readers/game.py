"""All the input sheets as one game."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ....engine._model.findings import Finding, Level, Place, error
from ....engine._model.names import fold
from ....engine._model.records import Game
from ....engine._model.rulebook import Side
from ....engine._model.rules import Rules
from ....engine.prosody import Standard
from ..._journal.journal import Journal
from ..archiving import read_journal
from ..doubt_sheet import warn_of_doubts
from ..grid import Sheets
from ..schema import ROSTER, SCHEDULE
from ..surroundings import Surroundings
from ..table import UNREADABLE_SHEET
from .archive_sheet import read_history
from .ballot_sheet import read_ballots
from .entry_sheets import read_posts, read_rulings, read_sign_ups
from .idle_roles import idle_roles
from .roster_sheet import Roster, read_roles, read_roster
from .rules_sheet import board_time, read_rules
from .schedule_sheet import Schedule, quota_columns, read_schedule
from .substitution_sheet import with_substitutions
from .tune_sheet import read_tune_sheet


class Reading(NamedTuple):
    game: Game  # without rounds until the rules and the roster are sound
    roster: Roster
    schedule: Schedule
    journal: Journal
    now: datetime
    dropped: frozenset[str]  # signed up, and were then taken off the roster; folded


def read_game(sheets: Sheets, around: Surroundings, now: datetime | None, findings: list[Finding]) -> Reading:
    """Read every sheet, whatever is wrong with the others, so that one run reports every problem."""
    rules = read_rules(sheets, findings)
    now, standard = board_time(rules, now), _standard(sheets, around, rules, findings)
    roles = read_roles(sheets, quota_columns(sheets), findings)
    roster = read_roster(sheets, roles, findings)
    sound = all(finding.level is not Level.ERROR for finding in findings)
    schedule = read_schedule(sheets, rules.round_length, roles, findings)
    # Without a roster every name would be unknown, and the one real problem lost among them.
    problems = findings if roster.players or sound else []
    roster = with_substitutions(sheets, roster, schedule, problems)
    near = schedule.rounds[0].deadline if schedule.rounds else now
    journal = read_journal(sheets, around.waiting_notes(findings))
    dropped = frozenset(fold(name) for name in journal.signed_up if roster.players and not roster.names.match(name))
    game = Game(
        rules,
        roles,
        roster.players,
        schedule.rounds,
        read_sign_ups(sheets, roster, dropped, near, problems),
        read_posts(sheets, roster, schedule, problems),
        read_ballots(sheets, roster, schedule, problems),
        read_rulings(sheets, roster, schedule, problems),
        standard,
        read_history(journal, rules, roster.names, schedule.reopened),
    )
    warn_of_doubts(sheets, roster.names, findings)
    sound = sound and all(finding.code not in UNREADABLE_SHEET for finding in findings)
    obstacles = list(_obstacles(game, roster, schedule)) if sound else []
    findings += obstacles
    if sound and schedule.rounds and len(schedule.rounds) == len(schedule.rows):
        findings += idle_roles(game, roster.dealt)
    if not sound or obstacles or not roster.dealt:
        game = replace(game, rounds=(), posts=(), ballots=(), rulings=())
    return Reading(game, roster, schedule, journal, now, dropped)


def _standard(sheets: Sheets, around: Surroundings, rules: Rules, findings: list[Finding]) -> Standard:
    """The referee's own tune books outrank the built-in one, the sheet first."""
    books = [read_tune_sheet(sheets, findings)]
    if rules.tune_folder:
        books += around.tune_books(rules.tune_folder, rules.governing_book, rules.place(Rules.tune_folder), findings)
    return Standard(
        three_oblique=rules.three_oblique,
        broken_link=rules.broken_link,
        repeated_rhyme=rules.repeated_rhyme,
        books=tuple(book for book in books if book and book.tunes),
    )


def _obstacles(game: Game, roster: Roster, schedule: Schedule) -> Iterator[Finding]:
    if not schedule.rows:
        yield error("no-rounds", Place(SCHEDULE.name), "「进程」表里一轮也没有。", "请至少填上第 1 轮。")
    if roster.dealt:
        for side in Side:
            if all(player.role.side is not side for player in game.players.values()):
                yield error("one-side", Place(ROSTER.name), f"名单上没有{side}方的人。", "请把名单填完，或核对身份。")
    elif game.posts or any(round.closed for round in game.rounds):
        remedy = "请填上马甲和身份，或者用「抽签」。"
        yield error("no-roles", Place(ROSTER.name), "名单上还没有身份，算不了结果。", remedy)
