"""A role that its holder does not know he has (暗蛋). The sign-up floor picks him, not the draw."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .._model.columns import Column, Kind, OwnHeading
from .._model.findings import Finding, Place, critical, info, warning
from .._model.phrasing import listed
from .._model.records import Game, SignUp
from .._model.role import Role
from .._model.rules import Rules
from .._model.seats import Seats
from .._model.verdict import Task, Verdict
from .power import Power


@dataclass(frozen=True)
class HiddenRole(Power):
    COLUMNS = (Column(OwnHeading("自认为"), Kind.ROLE, 9, "本人不知情、以为自己是的身份；这样的身份由报道楼层决定。"),)

    believes: str

    def disguise(self) -> str:
        return self.believes

    @classmethod
    def before_play(cls, game: Game) -> tuple[Game, list[Finding]]:
        """Give each such role that nobody holds to the first sign-ups at or after the floor."""
        floor, players, findings = game.rules.hidden_bomb_floor, dict(game.players), []
        if floor is None:
            return game, []
        for role in _vacant(game):
            by_seat = (replace(entry, player=game.players.first_name(entry.player)) for entry in game.sign_ups)
            entries = [e for e in by_seat if not e.edited and players[e.player].role.name == role.disguise]
            for entry in entries:
                if entry.floor is None:
                    problem = f"{entry.player}的报道没有楼层，定{role.name}时跳过了它。"
                    findings.append(warning("no-floor", entry.source.at("楼层"), problem, "请补上楼层。"))
            first: dict[str, SignUp] = {}
            for entry in sorted(entries, key=lambda entry: entry.floor or 0):
                if (entry.floor or 0) >= floor:
                    first.setdefault(entry.player, entry)
            for seat, (name, entry) in zip(range(role.count), first.items(), strict=False):
                place = entry.source.at("楼层")
                players[name] = players[name]._replace(role=role, code_name=role.code_name(seat), seated_by=place)
                problem = f"{name}在 {entry.floor} 楼报道，成为{role.name}{game.rules.cite(Rules.hidden_bomb_floor)}。"
                findings.append(info("hidden-bomb", place, problem, "请保密，对他本人也不要说。"))
        return replace(game, players=Seats(players, game.players.substitutions)), findings

    @classmethod
    def check(cls, verdict: Verdict) -> Iterator[Finding]:
        """The seat must not move once play has begun, as it does when its holder's sign-up is edited."""
        game, deal = verdict.game, verdict.game.history.deal
        yield from _unreached_floor(verdict)
        for role in (role for role in game.roles if role.disguise and deal and verdict.rounds):
            then = [name for name, (held, _) in deal.items() if held == role.name]
            now = [player for player in game.players.values() if player.role is role]
            if sorted(then) == sorted(player.name for player in now):
                continue
            places = [entry.source.at("已编辑") for entry in game.sign_ups if entry.edited and entry.player in then]
            places += [player.seated_by or player.source.at("身份") for player in now if player.name not in then]
            holders = listed((player.name for player in now), "没有人")
            problem = f"开局时的{role.name}是{listed(then, '没有人')}，现在却是{holders}。"
            remedy = f"请在「名单」上把原来那位的身份填成{role.name}，就不会再变；确实要改的，请确认这条提醒。"
            place = places[0] if places else game.rules.place(Rules.hidden_bomb_floor)
            yield critical("deal-changed", place, problem, remedy)

    @classmethod
    def tasks(cls, verdict: Verdict) -> Iterator[Task]:
        if not verdict.rounds:
            return
        for role in _vacant(verdict.game):
            if verdict.game.rules.hidden_bomb_floor is None:
                yield Task(role.name, f"还没有{role.name}：请在「规则」表填上「暗蛋楼层」。", Place("规则"))
            else:
                text = f"还没有{role.name}：「报道」表里要有那一楼或以后的{role.disguise}报道。"
                yield Task(role.name, text, Place("报道"))


def _unreached_floor(verdict: Verdict) -> Iterator[Finding]:
    game, floor = verdict.game, verdict.game.rules.hidden_bomb_floor
    last = max((entry.floor for entry in game.sign_ups if entry.floor), default=None)
    if floor is None or last is None or not _sign_up_is_over(verdict):
        return
    once_held = {role for role, _ in game.history.deal.values()}  # such a seat has moved, which is another finding
    for role in _vacant(game):
        # Before the draw, anyone from the floor on may yet be the one.
        if role.name not in once_held and (verdict.rounds or floor > last):
            problem = f"报道到 {last} 楼为止，从 {floor} 楼起没有{role.disguise}的有效报道，本局就没有{role.name}。"
            remedy = "报道还没导入完的，请再导入；否则请把「暗蛋楼层」改小。"
            yield critical("floor-unreached", game.rules.place(Rules.hidden_bomb_floor), problem, remedy, 1)


def _sign_up_is_over(verdict: Verdict) -> bool:
    """Before the draw the roster may grow with the thread, so it must be full as well."""
    game = verdict.game
    signed_up = {game.players.first_name(entry.player) for entry in game.sign_ups if not entry.edited}
    all_are_in = signed_up.issuperset(game.players)
    if not verdict.rounds:
        return all_are_in and len(game.players) >= sum(role.count for role in game.roles)
    return all_are_in or verdict.now >= game.rounds[0].opens


def _vacant(game: Game) -> list[Role]:
    held = {player.role.name for player in game.players.values()}
    return [role for role in game.roles if role.disguise and role.count and role.name not in held]
