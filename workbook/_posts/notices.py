"""What to tell each player in private. A message holds only what its readers may know."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...engine._model.names import in_name_order
from ...engine._model.phrasing import listed, span, when
from ...engine._model.records import Game, Player
from ...engine._model.role import Role
from ...engine._model.verdict import RoundResult, Verdict
from ...engine._play.quotas import allowances, yet_to_post
from .._sheets.assessment import Assessment
from .wording import Wording


@dataclass(frozen=True, slots=True)
class Notice:
    to: str
    text: str


def notice_groups(assessment: Assessment) -> dict[str, list[Notice]]:
    """The messages under their headings, the most timely first."""
    verdict, wording = assessment.verdict, Wording(assessment.wording)
    groups: dict[str, list[Notice]] = {}
    if (result := verdict.open_round) and not result.round.closed:
        groups[f"第{result.round.number}轮约帖"] = list(_requests(verdict.game, result, wording))
    for result in reversed(verdict.closed_rounds):
        groups[f"第{result.round.number}轮后的联合通知"] = list(_unions(verdict.game, result, wording))
    groups["身份通知"] = list(_roles(verdict, wording)) if verdict.rounds else []
    return {heading: notices for heading, notices in groups.items() if notices}


def _requests(game: Game, result: RoundResult, wording: Wording) -> Iterator[Notice]:
    rules, round = game.rules, result.round
    due = game.targets_due(round)
    limit = when(due) if due else rules.target_window and f"在结果帖发出后 {span(rules.target_window)}内"
    iou = f"来不及可以先打白条，{when(round.at(rules.iou_due))} 前补交"
    iou += f"，不少于 {rules.makeup_length} 字。" if rules.makeup_length else "。"
    for allowance in allowances(game, round, result.before, ()):
        writers = in_name_order(allowance.writers)
        waiting = yet_to_post(game, writers, result.before.have_posted)
        turn = f"\n（先轮到{listed(waiting)}）" if 0 < len(waiting) < len(writers) else ""
        fields: dict[str, str | int | None] = {
            "局名": rules.edition,
            "轮次": round.number,
            "名额": allowance.quota,
            "篇数": allowance.size,
            "时限": str(limit or ""),
            "字数": rules.post_length,
            "白条": "本轮不许打白条。" if round.deciding and not rules.iou_in_final else iou,
        }
        yield Notice(listed(writers) + turn, wording.text("约帖", fields))


def _unions(game: Game, result: RoundResult, wording: Wording) -> Iterator[Notice]:
    for alliance in result.alliances:
        members = [game.players[name] for name in in_name_order(alliance.members)]
        shown = (f"{p.name}（{'，'.join(filter(None, (p.role.name, p.code_name)))}）" for p in members)
        fields = {"局名": game.rules.edition, "联合": alliance.name, "原因": alliance.reason, "成员": listed(shown)}
        yield Notice(listed(player.name for player in members), wording.text("联合通知", fields))


def _roles(verdict: Verdict, wording: Wording) -> Iterator[Notice]:
    game = verdict.game
    roles = {role.name: role for role in game.roles}
    players = [game.players[name] for name in in_name_order(game.players)]

    def believed(player: Player) -> Role:
        return roles[player.role.disguise or player.role.name]

    for player in players:
        role = believed(player)
        known = (
            f"{p.name}（{believed(p).name}）" for p in players if p is not player and believed(p).name in role.knows
        )
        fields = {
            "局名": game.rules.edition,
            "马甲": player.name,
            "身份": role.name,
            "阵营": role.side,
            "代号": "" if player.role.disguise else player.code_name,
            "能力": _powers(game, role),
            "同伴": listed(known) if role.knows else "",
        }
        yield Notice(player.name, wording.text("身份通知", fields))


def _powers(game: Game, role: Role) -> str:
    duties = "你每轮都要投票" + ("，还可以出杀帖。" if role.quota else "。")
    return duties + "".join(power.notice(role, game.rules) for power in role.powers)
