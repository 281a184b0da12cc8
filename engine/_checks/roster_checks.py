"""The roster and the sign-up thread: head counts, code names, the deal, and reports owed."""

from collections import Counter
from collections.abc import Iterator

from .._model.findings import Finding, Place, critical, warning
from .._model.phrasing import listed
from .._model.verdict import Verdict
from .._play.draw import read_proof, roster_changes
from .._play.owed_sign_ups import owed_sign_ups


def head_counts(verdict: Verdict) -> Iterator[Finding]:
    game = verdict.game
    seated = Counter(player.role.name for player in game.players.values())
    off = [f"{r.name} {seated[r.name]} 人（应为 {r.count}）" for r in game.roles if seated[r.name] != r.count]
    if off and verdict.rounds:
        remedy = "人不齐也可以开局；如果不是有意的，请核对身份。"
        if hidden := [role.name for role in game.roles if role.disguise and role.count and not seated[role.name]]:
            remedy = f"{listed(hidden)}要等「规则」表填了「暗蛋楼层」、有人在那之后报道才能定下。{remedy}"
        yield warning("head-count", Place("名单"), f"名单的人数与「身份」表不符：{listed(off)}。", remedy)


def code_names(verdict: Verdict) -> Iterator[Finding]:
    game = verdict.game
    if not verdict.rounds:
        return
    for player in game.players.values():
        place, role = player.source.at("代号"), player.role
        owners = [each.name for each in game.roles if player.code_name in each.code_names]
        if role.quota and not player.code_name:
            problem = f"{player.name}是{role.name}，却没有代号，公告里只能署「{role.name}」。"
            yield warning("no-code-name", place, problem, "请补上代号。")
        elif owners and role.name not in owners:
            problem = f"「{player.code_name}」是{listed(owners)}的代号，而{player.name}是{role.name}。"
            yield warning("foreign-code-name", place, problem, "请核对身份和代号。")


def sign_ups_owed(verdict: Verdict) -> Iterator[Finding]:
    for owed in owed_sign_ups(verdict.game):
        remedy = "请催他报道；要判罚的，请裁定「判出局」。"
        yield warning("sign-up-owed", owed.place, f"{owed.player}{owed.why}。", remedy)


def deal_against_proof(verdict: Verdict) -> Iterator[Finding]:
    """The finale publishes the proof, and a roster that departs from it will look like cheating."""
    lots, players = read_proof(verdict.game.rules.proof), verdict.game.players
    if not lots or not verdict.rounds:
        return
    for name, seat in lots.deal.items():
        if (player := players.get(name)) and seat.role not in (player.role.name, player.role.disguise):
            problem = f"{name}抽到的是{seat.role}，名单上却是{player.role.name}；大结局公布凭据时会对不上。"
            remedy = "是误改的，请改回去；不再用这次抽签的，请清空「规则」表的抽签三项。"
            yield critical("deal-differs", player.source.at("身份"), problem, remedy)


def roster_against_proof(verdict: Verdict) -> Iterator[Finding]:
    """Those who came or went between the deal and the start of play. Later changes show against 存档."""
    game, on_record = verdict.game, verdict.game.history.deal
    if not verdict.rounds:
        return
    come, gone = roster_changes(game)
    harm = "大结局公布凭据时会对不上。" if game.rules.proof else "这与开局公告不符。"
    otherwise = "照这样打下去的，为了不泄露他的身份，公告里不再写各身份的人数。"
    if gone := [name for name in gone if name not in on_record]:
        remedy = f"请重新抽签；或者把他放回名单，有人接替的记在「换人」表，不玩了的裁定「退出」。{otherwise}"
        yield critical("roster-differs", Place("名单"), f"{listed(gone)}分到过身份，却不在名单上；{harm}", remedy)
    for name in come:
        if name in on_record or not on_record:
            remedy = (
                f"请重新抽签；或者删掉这一行，改用「换人」。只是改正写法的，请把原来的写法填在「别名」里。{otherwise}"
            )
            yield critical(
                "roster-differs", game.players[name].source.at("马甲"), f"分身份时没有{name}；{harm}", remedy
            )
