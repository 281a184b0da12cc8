"""Where the machine and the board do not show a ballot alike."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from ....engine._model.records import Channel, Round
from ....engine._model.rulebook import Machine
from ....engine._model.rules import Rules
from ..._sheets.stamps import gap, stamp_text
from ..._sheets.table import Table
from .ballot_rows import BallotRow
from .plan import Difference
from .shown_ballots import ShownBallot

_SLIGHT = timedelta(minutes=1)  # two clocks, or the time it takes to post after voting


def compare(rows: Sequence[BallotRow], table: Table, round: Round, rules: Rules) -> tuple[tuple[Difference, ...], str]:
    """The differences that are worth a look each, and the sentences that count them and the rest."""
    if not all(any(source in row.seen for row in rows) for source in (Channel.MACHINE, Channel.BOARD)):
        return (), ""
    differences, slight = [], 0
    for row in rows:
        machine, board = row.seen.get(Channel.MACHINE), row.seen.get(Channel.BOARD)
        seen, place = machine or board, row.place(table)
        outcome = _outcome(machine, board, round, rules)
        if seen and place and outcome:
            differences.append(Difference(seen.voter, _shown(machine), _shown(board), outcome, place))
        elif machine and board and gap(machine.time, board.time):
            slight += 1
    summary = f"投票机与版面有 {len(differences)} 处不同。" if differences else ""
    summary += f"有 {slight} 张票两边只是时间相差一分钟以内，以投票机为准。" if slight else ""
    return tuple(differences), summary


def _outcome(machine: ShownBallot | None, board: ShownBallot | None, round: Round, rules: Rules) -> str:
    if not machine:
        return "只见于版面" + ("，按规则是废票。" if rules.board_ballots_void else "。")
    if not board:
        return "只见于投票机。"
    source = Channel.MACHINE if rules.machine_prevails is Machine.RECORD else Channel.BOARD
    what = "名字的先后" if machine.same_names(board) else "名字"
    names = f"{what}不同，以{source}为准。" if machine.names != board.names else ""
    apart = gap(machine.time, board.time)
    if apart and apart > _SLIGHT:
        return names + "时间不同，以投票机为准。"
    if apart and _is_late(machine, round) != _is_late(board, round):
        return names + "时间一边在截止前，一边在截止后，以投票机为准。"
    return names


def _is_late(seen: ShownBallot, round: Round) -> bool:
    time = seen.time
    return time is not None and datetime.combine(time.day or round.deadline.date(), time.clock) >= round.deadline


def _shown(seen: ShownBallot | None) -> str:
    return f"{'、'.join(seen.names)} {stamp_text(seen.time)}".strip() if seen else "（没有）"
