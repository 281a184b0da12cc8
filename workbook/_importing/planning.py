"""From a game and some materials to the plan of an import."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ...engine._model.findings import Finding
from ...engine._model.records import Round
from .._errors import UnusableError
from .._forum.material import Material
from .._journal.entries import SignedUp, SignUpFloors, VoteFloors
from .._sheets.assessment import Assessment
from .._sheets.grid import Edit, edited
from .._sheets.paste_sheet import resetting_options, stale_options
from .rows.ballot_plan import plan_ballots
from .rows.floors_read import FloorsRead
from .rows.plan import Fate, Plan
from .rows.sign_up_plan import is_a_sign_up, plan_sign_ups
from .sources.pasted_cells import Paste, from_paste


class LeftOver(NamedTuple):
    """The options on 粘贴 that were meant for a round which is now closed."""

    edits: Sequence[Edit] = ()  # that clear them
    remark: str = ""


def paste_of(game: Assessment) -> tuple[Paste, LeftOver]:
    stale = list(stale_options(game.sheets, game.reading.journal, len(game.verdict.closed_rounds)))
    edits = resetting_options(game.sheets, stale)
    problems: list[Finding] = []
    paste = from_paste(edited(game.sheets, edits), problems)
    if problems:
        raise UnusableError(f"{problems[0].place}：{problems[0].message}")
    if not stale:
        return paste, LeftOver()
    headings = "".join(f"「{heading}」" for heading in stale)
    remark = f"「粘贴」表的{headings}还是上一轮填的，没有照办；本轮也要用的，请清空、保存后重新填。"
    return paste, LeftOver(edits, remark)


def pasted_plan(game: Assessment, round: int | None = None) -> Plan | None:
    """What importing 粘贴 would do. `round` stands in for a blank 导入到第几轮."""
    paste, left_over = paste_of(game)
    if not paste.material:
        return None
    plan = likelier_plan(game, [paste.material], replace(paste, round=paste.round or round))
    return replace(plan, summary=left_over.remark + plan.summary, warns=True) if left_over.remark else plan


def likelier_plan(game: Assessment, materials: Sequence[Material], asked: Paste, at: datetime | None = None) -> Plan:
    """Sign-ups before the draw. After it ballots, unless more of the posts are sign-ups."""
    sign_ups = sign_up_plan(game, materials)
    if not game.reading.roster.dealt:
        return sign_ups
    ballots = ballot_plan(game, materials, asked, at)
    texts = sum(map(is_a_sign_up, sign_ups.lines))
    votes = sum(bool(item.read) or item.fate is Fate.DUPLICATE for item in ballots.lines)
    return sign_ups if texts > votes else ballots


def round_for_import(game: Assessment, number: int | None) -> Round:
    """The round of that number, or else the open one, if the game is fit for an import."""
    if not game.reading.roster.players:
        raise UnusableError("名单还是空的，认不出票上的名字。请先填好名单。")
    if flaws := game.set_up_errors:
        raise UnusableError(f"请先改正这处错误再导入。{flaws[0].place}：{flaws[0].message}")
    rounds = game.reading.schedule.rounds
    if number is None:
        number = game.round_of_the_paste or next((round.number for round in rounds if not round.closed), None)
        if number is None or (game.verdict.ending and not game.round_of_the_paste):
            raise UnusableError("现在没有正在进行的轮次。要补录以前的票，请写明导入到第几轮。")
    if not 0 < number <= len(rounds):
        raise UnusableError(f"「进程」表里没有第{number}轮，或者那一行有错。请核对轮次。")
    return rounds[number - 1]


def ballot_plan(game: Assessment, materials: Sequence[Material], asked: Paste, at: datetime | None = None) -> Plan:
    """`at` is the moment at which the materials were pasted, if that was not just now."""
    round = round_for_import(game, asked.round)
    accounts = (account for entry in game.reading.journal.of(SignedUp) for account in entry.values.items())
    return plan_ballots(
        materials,
        game.sheets,
        round=round,
        names=game.reading.roster.names,
        rules=game.reading.game.rules,
        channel=asked.channel,
        last_floor=asked.last_floor,
        floors_before=floors_read(game, round.number),
        at=at or game.verdict.now,
        signed_up=[(name, int(uid[:18])) for name, uid in accounts if uid.isdecimal()],
    )


def sign_up_plan(game: Assessment, materials: Sequence[Material]) -> Plan:
    roster = game.reading.roster
    return plan_sign_ups(
        materials,
        game.sheets,
        names=roster.names,
        rules=game.reading.game.rules,
        start_roster=not roster.dealt,
        floors_before=floors_read(game, None),
        dropped=game.reading.dropped,
    )


def floors_read(game: Assessment, round: int | None) -> FloorsRead:
    """Of a round's vote thread, or of the sign-up thread."""
    journal = game.reading.journal
    entry = journal.by_round(VoteFloors).get(round) if round else journal.last(SignUpFloors)
    return FloorsRead.parse(entry.text if entry else "")
