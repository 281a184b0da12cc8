"""What to tell each player in private. A message holds only what its readers may know."""

from collections.abc import Iterator
from functools import partial

from ...engine._advice.turns import Turn, turns
from ...engine._model.names import in_name_order
from ...engine._model.phrasing import listed, span, when
from ...engine._model.records import Game, Round
from ...engine._model.role import Role
from ...engine._model.seats import Player
from ...engine._model.verdict import RoundResult, Verdict
from .draft import Draft, Genre, Key, named, of_each, stated
from .wording import Fields, Wording


def private_drafts(verdict: Verdict, wording: Wording) -> Iterator[Draft]:
    if verdict.rounds:
        yield from _roles(verdict.game, wording)
    for result in verdict.closed_rounds:
        yield from _unions(verdict.game, result, wording)
    if (current := verdict.open_round) and not current.round.closed:
        yield from (_request(verdict.game, current.round, turn, wording) for turn in turns(verdict, current))


def _request(game: Game, round: Round, turn: Turn, wording: Wording) -> Draft:
    rules, role = game.rules, game.players[turn.writers[0]].role
    if due := game.targets_due(round):
        limit = f" {when(due)} 前"
    else:
        limit = f"结果帖发出后 {span(rules.target_window)}内" if rules.target_window and round.number > 1 else ""
    iou = f"来不及可以先打白条，{when(round.at(rules.iou_due))} 前补交"
    iou += f"，不少于 {rules.makeup_length} 字。" if rules.makeup_length else "。"
    fields: Fields = {
        "轮次": round.number,
        "称呼": "你们" if len(turn.writers) > 1 else "你",
        "名额": turn.quota,
        "篇数": turn.size,
        "先出": listed(turn.first),
        "时限": limit,
        "字数": rules.post_length,
        "点名": "".join(power.notice(role, rules) for power in role.powers if power.must_name_players(round.number)),
        "白条": "本轮不许打白条。" if round.deciding and not rules.iou_in_final else iou,
    }
    return Draft(
        Key(round.number, Genre.REQUEST, frozenset([turn.quota, *turn.writers])),
        partial(wording.blocks, Genre.REQUEST, fields),
        {"篇数": stated(turn.size)},
        to=turn.writers,
        title=f"第{round.number}轮约帖（{turn.quota}）",
        idle=turn.answered,
    )


def _unions(game: Game, result: RoundResult, wording: Wording) -> Iterator[Draft]:
    for alliance in result.alliances:
        names = in_name_order(alliance.members)
        members = [game.players[name] for name in names]
        shown = (f"{p.name}（{'，'.join(filter(None, (p.role.name, p.code_name)))}）" for p in members)
        yield Draft(
            Key(result.round.number, Genre.UNION, frozenset(names)),
            partial(
                wording.blocks, Genre.UNION, {"联合": alliance.name, "原因": alliance.reason, "成员": listed(shown)}
            ),
            {
                "身份": of_each((p.name, p.role.name) for p in members),
                "代号": of_each((p.name, p.code_name) for p in members),
            },
            to=names,
            title=f"第{result.round.number}轮后的联合通知",
        )


def _roles(game: Game, wording: Wording) -> Iterator[Draft]:
    roles = {role.name: role for role in game.roles}
    players = [game.players[name] for name in in_name_order(game.players)]

    def believed(player: Player) -> Role:
        return roles[player.role.disguise or player.role.name]

    for player in players:
        role, code_name = believed(player), "" if player.role.disguise else player.code_name
        known = [p for p in players if p is not player and believed(p).name in role.knows] if role.knows else []
        fields = {
            "马甲": player.name,
            "身份": role.name,
            "阵营": role.side,
            "代号": code_name,
            "能力": _powers(game, role),
            "同伴": listed(f"{p.name}（{believed(p).name}）" for p in known),
        }
        yield Draft(
            Key(1, Genre.ROLE, frozenset([player.name])),
            partial(wording.blocks, Genre.ROLE, fields),
            {"身份": stated(role.name), "代号": stated(code_name), "你知道的人": named(p.name for p in known)},
            to=(player.name,),
            title="身份通知",
        )


def _powers(game: Game, role: Role) -> str:
    duties = "你每轮都要投票" + ("，轮到时还要出杀帖。" if role.quota else "。")
    return duties + "".join(power.notice(role, game.rules) for power in role.powers)
