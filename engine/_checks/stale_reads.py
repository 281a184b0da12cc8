"""Whether the count has seen all that there was to see."""

from collections.abc import Iterator

from .._model.findings import Finding, Place, critical
from .._model.phrasing import when
from .._model.records import Channel
from .._model.verdict import Verdict


def stale_imports(verdict: Verdict) -> Iterator[Finding]:
    """Only a channel that has been imported can be stale: ballots typed by hand have no read on record."""
    game = verdict.game
    for result in verdict.rounds:
        round = result.round
        if not result.count or verdict.now < round.deadline or verdict.is_past(round.number):
            continue
        for channel, read in game.history.reads.get(round.number, {}).items():
            is_void = channel == Channel.BOARD and game.rules.board_ballots_void
            if is_void or read.covers(round.deadline):
                continue
            page = "投票楼" if channel == Channel.BOARD else channel
            problem = f"第{round.number}轮 {when(round.deadline)} 截止，票可能没有读全（{page}：{read}）。"
            remedy = f"请先刷新{page}的页面，翻到最后一页，再全选、复制、导入。"
            yield critical("stale-import", Place("投票"), problem, remedy, round.number)
