"""态势: players by round, with what became of them and whom they voted for."""

from typing import NamedTuple

from ...engine._model.phrasing import listed
from ...engine._model.rulebook import Side, Weight
from ...engine._model.seats import Seats
from ...engine._model.verdict import RoundResult, Verdict
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.assessment import Assessment
from .._sheets.schema import STANDING
from .parts import head_count, role_cell


class RoundColumn(NamedTuple):
    """One round's facts, by player."""

    result: RoundResult
    cast: dict[str, str]  # whom he voted for, or why that does not count
    received: dict[str, str]
    causes: dict[str, str]

    @classmethod
    def of(cls, result: RoundResult) -> "RoundColumn":
        cast, received = {}, {}
        if count := result.count:
            cast = dict.fromkeys(count.absent, "未投")
            for judged in count.ballots:
                if judged.ballot.voter in result.weights:
                    cast[judged.ballot.voter] = "废票" if judged.present else "迟到"
            for counted in (b for b in count.ballots if b.weight is not Weight.NONE):
                half = "（半）" if counted.weight is Weight.HALF else ""
                cast[counted.ballot.voter] = listed(counted.names, "落空") + half
            received = {line.player: f"{line.full}票" + (f"{line.half}半" if line.half else "") for line in count.tally}
        return cls(result, cast, received, {exit.player: exit.cause for exit in result.exits})

    def cast_by(self, seats: Seats, name: str) -> str:
        return self.cast.get(seats.name_in(self.result.round.number, name), "")

    def cells(self, seats: Seats, name: str) -> tuple[Cell, Cell]:
        name = seats.name_in(self.result.round.number, name)
        if name not in self.result.before.alive:
            return Cell("", Style.FADED), Cell("", Style.FADED)
        cast = self.cast.get(name, "")
        revived = "复活" if any(revival.player == name for revival in self.result.revivals) else ""
        fate = " ".join(filter(None, (self.received.get(name), revived, self.causes.get(name))))
        style = Style.GOOD if revived else Style.MID
        if name in self.causes:
            style = Style.BAD if self.result.closed else Style.WARN
        return Cell(cast, Style.WARN_TEXT if cast in ("未投", "废票", "迟到") else Style.CELL), Cell(fate, style)


def standing_page(assessment: Assessment) -> Page:
    verdict = assessment.verdict
    columns = [RoundColumn.of(result) for result in verdict.rounds]
    page = PageBuilder(STANDING, (12, 7, 11, 13, *(24, 17) * max(len(columns), 1)))
    page.row(Cell("态势", Style.TITLE, 4), Cell("本表保密。灰色表示此前已经出局。", Style.NOTE, 2))
    if columns:
        _players(page, verdict, columns)
    else:
        page.line("名单和身份准备好以后，这里会列出每人每轮的情况。")
    return page.build(frozen_rows=3, frozen_columns=4, landscape=True)


def _players(page: PageBuilder, verdict: Verdict, columns: list[RoundColumn]) -> None:
    game = verdict.game
    titles = (
        (f"第{r.round.number}轮{'后' if r.closed else '暂定'} {head_count(game, r.after.alive)}", 2)
        for r in verdict.rounds
    )
    page.header(("玩家", 4), *titles)
    page.header("马甲", "身份", "代号", "现状", *("投给", "得票和去向") * len(columns))
    seats = {role.name: (role.side is Side.WHITE, n) for n, role in enumerate(game.roles)}
    for name, player in sorted(game.players.items(), key=lambda item: seats[item[1].role.name]):
        tonight = columns[-1].causes.get(game.players.name_in(len(columns), name)) if verdict.open_round else None
        fate = f"暂定{tonight}" if tonight else verdict.fate(name)
        page.row(
            Cell(game.players.told(name, len(columns)), Style.NAME),
            role_cell(game, name),
            Cell(player.code_name, Style.MID),
            Cell(fate, Style.WARN if tonight else Style.GOOD if fate == "存活" else Style.FADED),
            *(cell for column in columns for cell in column.cells(game.players, name)),
        )
