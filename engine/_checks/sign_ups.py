"""The roster and the sign-up thread: head counts, reports owed, and whom the floor makes the hidden bomb."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from .._model.findings import Finding, Place, info, warning
from .._model.names import in_name_order
from .._model.phrasing import listed, when
from .._model.records import Game, SignUp


@dataclass(frozen=True, slots=True)
class OwedSignUp:
    player: str
    why: str
    place: Place
    due: datetime | None = None


def seat_hidden_bomb(game: Game, findings: list[Finding]) -> Game:
    """Give each role that is unknown to its holder to the first sign-ups at or after the floor."""
    floor = game.rules.hidden_bomb_floor
    players = dict(game.players)
    for role in game.roles:
        if floor is None or not role.believes or any(player.role is role for player in players.values()):
            continue
        entries = [e for e in game.sign_ups if not e.edited and players[e.player].role.name == role.believes]
        for entry in entries:
            if entry.floor is None:
                problem = f"{entry.player}的报道没有楼层，定{role.name}时跳过了它。"
                findings.append(warning("no-floor", entry.source.at("楼层"), problem, "请补上楼层。"))
        eligible = sorted((e for e in entries if (e.floor or 0) >= floor), key=lambda entry: entry.floor or 0)
        first = {entry.player: entry for entry in reversed(eligible)}
        for n, name in enumerate(list(dict.fromkeys(entry.player for entry in eligible))[: role.count]):
            players[name] = replace(players[name], role=role, code_name="".join(role.code_names[n : n + 1]))
            problem = f"{name}在 {first[name].floor} 楼报道，成为{role.name}{game.rules.cite('暗蛋楼层')}。"
            findings.append(info("hidden-bomb", first[name].source.at("楼层"), problem, "请保密，对他本人也不要说。"))
    return replace(game, players=players)


def check_roster(game: Game) -> Iterator[Finding]:
    seated = Counter(player.role.name for player in game.players.values())
    if off := [f"{r.name} {seated[r.name]} 人（应为 {r.count}）" for r in game.roles if seated[r.name] != r.count]:
        remedy = "人不齐也可以开局；如果不是有意的，请核对身份。"
        if hidden := [role.name for role in game.roles if role.believes and role.count and not seated[role.name]]:
            remedy = f"{listed(hidden)}要等「规则」表填了「暗蛋楼层」、有人在那之后报道才能定下。{remedy}"
        yield warning("head-count", Place("名单"), f"名单的人数与「身份」表不符：{listed(off)}。", remedy)
    for player in game.players.values():
        place, role = player.source.at("代号"), player.role
        if role.quota and not player.code_name:
            problem = f"{player.name}是{role.name}，却没有代号，公告里只能署「{role.name}」。"
            yield warning("no-code-name", place, problem, "请补上代号。")
        elif player.code_name and (owners := [r.name for r in game.roles if player.code_name in r.code_names]):
            if role.name not in owners:
                problem = f"「{player.code_name}」是{listed(owners)}的代号，而{player.name}是{role.name}。"
                yield warning("foreign-code-name", place, problem, "请核对身份和代号。")


def owed_sign_ups(game: Game) -> tuple[OwedSignUp, ...]:
    """Who has yet to report, or to report again. Nobody, if the referee keeps no 报道 sheet."""
    if not game.sign_ups:
        return ()
    entries: dict[str, list[SignUp]] = {name: [] for name in in_name_order(game.players)}
    for entry in game.sign_ups:
        entries[entry.player].append(entry)
    return tuple(owed for name, own in entries.items() if (owed := _owed(game, name, own)))


def _owed(game: Game, name: str, entries: list[SignUp]) -> OwedSignUp | None:
    rules = game.rules
    if not entries:
        return OwedSignUp(name, "还没有报道", game.players[name].source.at("马甲"))
    good = [entry for entry in entries if not entry.edited and not entry.complained]
    if complaints := [(entry.complained, entry) for entry in entries if entry.complained]:
        complained, entry = max(complaints, key=lambda pair: pair[0])
        due = complained + rules.sign_up_rewrite_window if rules.sign_up_rewrite_window else None
        fresh = [other for other in good if not other.text or other.text != entry.text]
        if any(not due or not other.time or other.time <= due for other in fresh):
            return None
        limit = f"在 {when(due)} 前" if due else ""
        why = f"的报道被举报成立，须{limit}重新创作并报道{rules.cite('报道重写时限')}"
        return OwedSignUp(name, why + ("，但新报道来迟了" if fresh else ""), entry.source.at("举报时间"), due)
    if good:
        return None
    return OwedSignUp(
        name, f"的报道编辑过，无效，须重新跟帖{rules.cite('报道不得编辑')}", entries[-1].source.at("已编辑")
    )


def check_sign_ups(game: Game) -> Iterator[Finding]:
    for owed in owed_sign_ups(game):
        yield warning(
            "sign-up-owed", owed.place, f"{owed.player}{owed.why}。", "请催他报道；要判罚的，请裁定「判出局」。"
        )
