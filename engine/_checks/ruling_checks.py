"""Rulings that changed nothing."""

from collections.abc import Iterator

from .._advice.trial import Trial
from .._model.findings import Finding, critical
from .._model.phrasing import listed
from .._model.records import Ruling, RulingKind
from .._model.rulebook import Cause
from .._model.verdict import RoundResult, Verdict
from .._play.ranking import decided_by_arrival


def idle_rulings(verdict: Verdict) -> Iterator[Finding]:
    for result in verdict.rounds:
        for ruling in result.rulings:
            if doubt := _doubt(result, ruling, Trial(verdict, result)):
                yield critical("idle-ruling", ruling.source.at("对象"), *doubt, ruling.round)


def _doubt(result: RoundResult, ruling: Ruling, trial: Trial) -> tuple[str, str] | None:
    name, check = ruling.player, "请核对轮次和对象。"
    if ruling.kind is RulingKind.REVIVE:
        if any(exit.player == name for exit in result.exits):
            return f"{name}经裁定复活后，本轮又出局了。", "一条「复活」只取消一次出局；这次也要取消的话，请再加一条。"
        if name in result.idle_revivals and any(revival.player == name for revival in result.revivals):
            problem = f"{name}本来就已复活，这条裁定会再免去他本轮的票杀或自杀。"
            return problem, "如果只是要公告复活，请删掉它，改在「杀帖」表的「确认复活」下选「是」。"
        idle = name in result.idle_revivals and trial.vote_is_over and name not in result.facing_suicide
        return (f"{name}没有出局，这条「复活」没有起作用。", check) if idle else None
    if name and name not in result.before.alive and ruling.kind is not RulingKind.CAUTION:
        return f"{name}此前已经出局，这条「{ruling.kind}」没有起作用。", check
    if not trial.vote_is_over or not result.count:
        return None
    if ruling.kind is RulingKind.EXCUSE and name not in result.count.absent and result.facing_suicide:
        return f"{name}用不着免自杀，没投票的是{listed(result.unexcused)}。", check
    if ruling.kind is RulingKind.FIRST_OUT:
        tie_remains = result.count.shares_fate or decided_by_arrival(trial.play, result.count.tally, result.count.cut)
        if tie_remains and not trial.if_entry(ruling, None):
            return f"出局线上的平票与{name}无关，这条「平票先出」没有起作用。", check
    if ruling.kind is RulingKind.LEADER and all(e.cause is not Cause.TAKEN for e in result.exits):
        return "本轮没有人被带走，这条「领票人」没有起作用。", check
    return None
