"""A proxy is a row of 投票, and so is each change of it: the engine lets the last timely one stand."""

from datetime import datetime
from typing import NamedTuple

from ....engine._model.columns import Heading
from ....engine._model.phrasing import listed
from ....engine._model.records import Channel
from ....engine._model.verdict import Verdict
from ..._forum.conversation import Message
from ..._sheets.schema import BALLOTS, NAME_HEADINGS
from .asking import Request
from .proposal import NoRow, Proposal
from .rounds_meant import check_proxy_round, in_play, round_at


class _Proxy(NamedTuple):
    minute: datetime | None
    names: frozenset[str]


class Proxies:
    """Those on the sheet, and those proposed so far."""

    def __init__(self, verdict: Verdict) -> None:
        self.proposals: list[Proposal] = []
        self._verdict = verdict
        self._known: dict[tuple[int, str], list[_Proxy]] = {}
        for ballot in verdict.game.ballots:
            if ballot.channel is Channel.PROXY:
                proxy = _Proxy(ballot.time and ballot.time.replace(second=0), frozenset(ballot.names))
                self._known.setdefault((ballot.round, ballot.voter), []).append(proxy)

    def take(self, message: Message, moment: datetime, request: Request) -> None:
        game = self._verdict.game
        number = round_at(game, moment)
        voter = game.players.account_in(number, message.author)
        names = [game.players.name_in(number, name) for name in request.votes]
        his, new = self._known.setdefault((number, voter), []), _Proxy(moment, frozenset(names))
        earlier = sorted((p for p in his if p.minute and p.minute <= moment), key=lambda p: p.minute or moment)
        before = [proxy.names for proxy in earlier if proxy.minute != moment]
        if (new in his or new.names in before[-1:]) and new.names != earlier[-1].names:
            raise NoRow("他在同一分钟里改过托票，请核对「投票」表里最后一张是不是他最后说的。")
        if new in his:
            return
        check_proxy_round(game, moment, request)
        if _Proxy(None, new.names) in his or (earlier and earlier[-1].names == new.names):
            return
        if not request.proxy and not (request.change and earlier):
            raise NoRow("说了票谁，但没有说是托票。")
        round, _ = in_play(self._verdict, number, message.author)
        if len(names) > min(round.votes_each, len(NAME_HEADINGS)):
            raise NoRow(f"写了 {len(names)} 个名字，第{number}轮每人只有 {round.votes_each} 票。")
        if voter in names[1:]:
            raise NoRow("他自己的名字可能只是落款。")
        if earlier and len(names) < round.votes_each:
            raise NoRow("他已经托过票，看不出这次是添一票、改一票，还是全改。")
        his.append(new)
        cells: dict[Heading, str | int] = {"轮次": number, "时间": f"{moment:%Y-%m-%d %H:%M}", "投票人": voter}
        cells.update(zip(NAME_HEADINGS, names, strict=False))
        cells["方式"] = Channel.PROXY.value
        summary = f"第{number}轮 {voter}{'改托' if earlier else '托票'}：{listed(names)}"
        self.proposals.append(Proposal((message,), summary, BALLOTS, None, cells))
