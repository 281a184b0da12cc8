"""私信: what to tell each player in private. A message holds only what its readers may know."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...engine._model.names import in_name_order
from ...engine._model.phrasing import listed, span, when
from ...engine._model.records import Game, Player
from ...engine._model.rulebook import Role
from ...engine._model.verdict import RoundResult, Verdict
from ...engine._play.quotas import allowances, yet_to_post
from .._posts.wording import Wording
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.assessment import Assessment
from .._sheets.schema import NOTICES
from .parts import alarms


@dataclass(frozen=True, slots=True)
class Notice:
    to: str
    text: str


def notice_groups(assessment: Assessment) -> dict[str, list[Notice]]:
    """The messages under their headings, the most timely first."""
    verdict, wording = assessment.verdict, assessment.wording
    groups: dict[str, list[Notice]] = {}
    if (result := verdict.open_round) and not result.round.closed:
        groups[f"第{result.round.number}轮约帖"] = list(_requests(verdict.game, result, wording))
    for result in reversed(verdict.closed_rounds):
        groups[f"第{result.round.number}轮后的联合通知"] = list(_unions(verdict.game, result, wording))
    groups["身份通知"] = list(_roles(verdict, wording)) if verdict.rounds else []
    return {heading: notices for heading, notices in groups.items() if notices}


def notices_page(assessment: Assessment) -> Page:
    page = PageBuilder(NOTICES, (26, 84))
    page.heading("私信", "本表保密。选中右边一格复制，单独发给左边的每个人；左边的名字不要一起发出去。")
    alarms(page, assessment)
    groups = notice_groups(assessment)
    if not groups:
        page.line("名单和身份准备好以后，这里会有每个人的身份通知。")
    for heading, notices in groups.items():
        page.section(heading)
        page.header("发给", "内容")
        for notice in notices:
            page.row(Cell(notice.to, Style.NAME), _one_line(notice.text))
            page.clip("复制", notice.text)
    return page.build()


def _one_line(text: str) -> str:
    """Excel puts quotes round a copied cell that has several lines."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "".join(line if line.endswith(tuple("。！？：；，.!?")) else f"{line}。" for line in lines if line)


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
        return roles[player.role.believes or player.role.name]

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
            "代号": "" if player.role.believes else player.code_name,
            "能力": _powers(game, role),
            "同伴": listed(known) if role.knows else "",
        }
        yield Notice(player.name, wording.text("身份通知", fields))


def _powers(game: Game, role: Role) -> str:
    powers = ["你每轮都要投票" + ("，还可以出杀帖。" if role.quota else "。")]
    if role.list_round and game.rules.listed_names:
        among = f"，其中至少一个是{listed(role.knows)}" if role.knows else ""
        powers.append(f"你第{role.list_round}轮的杀帖须恰好点出 {game.rules.listed_names} 个马甲{among}。")
    if role.bomb_rounds:
        powers.append(f"前 {role.bomb_rounds} 轮你若被贴，就与出帖人同归于尽。")
    if role.revenge_rounds:
        powers.append(f"前 {role.revenge_rounds} 轮你若被票出，会带走领票人。")
    return "".join(powers)
