"""All the input sheets as one game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ....engine._model.findings import Finding, Level, Place, error
from ....engine._model.records import Game
from ....engine._model.rulebook import Side
from ..grid import Sheets
from ..schema import ROSTER, SCHEDULE
from ..table import UNREADABLE_SHEET
from .ballot_sheet import read_ballots
from .entry_sheets import read_posts, read_rulings, read_sign_ups
from .roster_sheet import Roster, read_roles, read_roster
from .rules_sheet import Options, read_rules
from .schedule_sheet import Schedule, read_schedule


@dataclass(frozen=True)
class Reading:
    game: Game  # without rounds until the rules and the roster are sound
    roster: Roster
    schedule: Schedule
    options: Options


def read_game(sheets: Sheets, folder: Path, findings: list[Finding]) -> Reading:
    """Read every sheet, whatever is wrong with the others, so that one run reports every problem."""
    rules, options = read_rules(sheets, folder, findings)
    roles = read_roles(sheets, findings)
    roster = read_roster(sheets, roles, findings)
    sound = all(finding.level is not Level.ERROR for finding in findings)
    schedule = read_schedule(sheets, rules.round_length, findings)
    # Without a roster every name would be unknown, and the one real problem lost among them.
    problems = findings if roster.players or sound else []
    near = schedule.rounds[0].deadline if schedule.rounds else options.now
    game = Game(
        rules,
        roles,
        roster.players,
        schedule.rounds,
        read_sign_ups(sheets, roster, near, problems),
        read_posts(sheets, roster, schedule, problems),
        read_ballots(sheets, roster, schedule, problems),
        read_rulings(sheets, roster, schedule, problems),
    )
    sound = sound and all(finding.code not in UNREADABLE_SHEET for finding in findings)
    obstacles = list(_obstacles(game, roster, schedule)) if sound else []
    findings += obstacles
    if not sound or obstacles or not roster.dealt:
        game = replace(game, rounds=(), posts=(), ballots=(), rulings=())
    return Reading(game, roster, schedule, options)


def _obstacles(game: Game, roster: Roster, schedule: Schedule) -> Iterator[Finding]:
    if not schedule.rows:
        yield error("no-rounds", Place(SCHEDULE.name), "「进程」表里一轮也没有。", "请至少填上第 1 轮。")
    if roster.dealt:
        for side in Side:
            if all(player.role.side is not side for player in game.players.values()):
                yield error("one-side", Place(ROSTER.name), f"名单上没有{side}方的人。", "请把名单填完，或核对身份。")
    elif game.posts or any(round.closed for round in game.rounds):
        yield error(
            "no-roles", Place(ROSTER.name), "名单上还没有身份，算不了结果。", "请填上马甲和身份，或者用「抽签」。"
        )
