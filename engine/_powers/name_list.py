"""A role whose post in one round must name so many players, one of them of a role that he knows."""

from collections.abc import Iterator
from dataclasses import dataclass

from .._model.columns import Column, Kind, OwnHeading
from .._model.findings import Finding, warning
from .._model.phrasing import listed
from .._model.role import Role
from .._model.rules import Rules
from .._model.texts import named_in
from .._model.verdict import Verdict
from .power import Power


@dataclass(frozen=True)
class NameList(Power):
    COLUMNS = (Column(OwnHeading("点名轮次"), Kind.ROUND, 10, "哪一轮的杀帖必须点出规定数目的马甲。"),)

    round: int

    def notice(self, role: Role, rules: Rules) -> str:
        among = f"，其中至少一个是{listed(role.knows)}" if role.knows else ""
        return rules.sentence(Rules.listed_names, 轮次=self.round, 其中=among) if rules.listed_names else ""

    def must_name_players(self, round: int) -> bool:
        return round == self.round

    @classmethod
    def check(cls, verdict: Verdict) -> Iterator[Finding]:
        game, wanted = verdict.game, verdict.game.rules.listed_names
        if not wanted:
            return
        for post in game.posts:
            author = game.players[post.author]
            if author.role.power(cls) != cls(post.round) or not post.latest_text:
                continue
            (heading, words), role = post.latest_text, author.role
            named = named_in(game, author, words)
            known = not role.knows or any(game.players[name].role.name in role.knows for name in named)
            if len(named) != wanted or not known:
                problem = (
                    f"{role.name}这一帖须恰好点出 {wanted} 个马甲，其中至少一个是{listed(role.knows, '同伴')}"
                    f"{game.rules.cite(Rules.listed_names)}；现在点出 {len(named)} 个（{listed(sorted(named), '无')}）"
                ) + ("。" if known else f"，没有{listed(role.knows)}。")
                yield warning("name-list", post.source.at(heading), problem, "请让他修改后再发。", post.round)
