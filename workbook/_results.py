"""The verdict as scripts see it: the same facts as the JSON, typed, with pandas views."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass, fields
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..engine._model.rulebook import Weight
from ..engine._model.verdict import RoundResult
from ._sheets.assessment import Assessment

if TYPE_CHECKING:
    from pandas import DataFrame

_JSON_FORMAT = 1


@dataclass(frozen=True)
class Out:
    player: str
    role: str
    cause: str
    reason: str


@dataclass(frozen=True)
class Tally:
    player: str
    full: int
    half: int


@dataclass(frozen=True)
class Vote:
    """One name on a ballot that counts."""

    voter: str
    player: str
    half: bool


@dataclass(frozen=True)
class Checked:
    """What a post that checks told its author."""

    by: str
    player: str
    side: str


@dataclass(frozen=True)
class Round:
    round: int
    closed: bool
    out: tuple[Out, ...]
    revived: tuple[str, ...]
    tally: tuple[Tally, ...]
    votes: tuple[Vote, ...]
    absent: tuple[str, ...]  # had to vote, and have not
    alive: tuple[str, ...]
    black_united: bool
    bomb_joins_swords: bool
    checked: tuple[Checked, ...] = ()


@dataclass(frozen=True)
class Finding:
    level: str
    code: str
    sheet: str
    cell: str | None
    message: str
    critical: bool = False


@dataclass(frozen=True)
class Result:
    winner: str | None
    rounds: tuple[Round, ...]
    findings: tuple[Finding, ...]

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.level == "error")

    def to_json(self) -> str:
        return json.dumps({"format": _JSON_FORMAT, **asdict(self)}, ensure_ascii=False)

    def out_frame(self) -> "DataFrame":
        return _frame(["round", *_columns(Out)], ((r.round, *astuple(out)) for r in self.rounds for out in r.out))

    def tally_frame(self) -> "DataFrame":
        return _frame(["round", *_columns(Tally)], ((r.round, *astuple(line)) for r in self.rounds for line in r.tally))

    def votes_frame(self) -> "DataFrame":
        return _frame(["round", *_columns(Vote)], ((r.round, *astuple(vote)) for r in self.rounds for vote in r.votes))

    def findings_frame(self) -> "DataFrame":
        return _frame(_columns(Finding), map(astuple, self.findings))

    def crosstab(self) -> "DataFrame":
        """How often each voter (rows) voted for each player (columns), over the whole game."""
        votes = self.votes_frame()
        from pandas import crosstab

        return crosstab(votes["voter"], votes["player"])


def _columns(record: type[Out | Tally | Vote | Finding]) -> list[str]:
    return [field.name for field in fields(record)]


def _frame(columns: Sequence[str], rows: Iterable[tuple[object, ...]]) -> "DataFrame":
    if not find_spec("pandas"):  # the Windows installer leaves it out
        command = f'"{sys.executable}" -m pip install pandas'
        raise ModuleNotFoundError(f"这种表格要用 pandas，还没有装。请联网后在命令窗口里运行：{command}", name="pandas")
    from pandas import DataFrame

    return DataFrame(list(rows), columns=list(columns))


def result_of(assessment: Assessment) -> Result:
    ending = assessment.verdict.ending
    return Result(
        ending.winner.value if ending else None,
        tuple(map(_round, assessment.verdict.rounds)),
        tuple(
            Finding(f.level.value, f.code, f.place.sheet, f.place.cell, f.message, f.critical)
            for f in assessment.findings
        ),
    )


def unusable_result(message: str) -> Result:
    return Result(None, (), (Finding("error", "unusable-file", "", None, message),))


def _round(result: RoundResult) -> Round:
    count = result.count
    ballots, tally = (count.ballots, count.tally) if count else ((), ())
    return Round(
        round=result.round.number,
        closed=result.closed,
        out=tuple(Out(exit.player, exit.role, exit.cause.value, exit.reason) for exit in result.exits),
        revived=tuple(revival.player for revival in result.revivals),
        tally=tuple(Tally(line.player, line.full, line.half) for line in tally),
        votes=tuple(Vote(b.ballot.voter, name, b.weight is Weight.HALF) for b in ballots for name in b.names),
        absent=count.absent if count else (),
        alive=result.after.alive,
        black_united=result.after.black_united,
        bomb_joins_swords=result.after.bomb_joins_swords,
        checked=tuple(Checked(each.by, each.player, each.side.value) for each in result.learned),
    )
