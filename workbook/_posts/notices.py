"""What to tell each player in private. A message holds only what its readers may know."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from ...engine._advice.turns import Turn, turns
from ...engine._model.names import in_name_order
from ...engine._model.phrasing import listed, span, when
from ...engine._model.records import Round
from ...engine._model.role import Role
from ...engine._model.seats import Handover, Substitution
from ...engine._model.verdict import RoundResult, Verdict
from .._forum.bbcode import Block
from .announcements import handover, substitution_of
from .draft import Draft, Facts, Genre, Key, named, of_each, stated
from .wording import Fields, Wording


class Notifier:
    """A message goes to whoever has the seat today, and uses today's names. Its key and facts keep its round's."""

    def __init__(self, verdict: Verdict, wording: Wording) -> None:
        self._verdict, self._game, self._wording = verdict, verdict.game, wording
        self._seats = verdict.game.players
        self._today = partial(self._seats.name_in, len(verdict.rounds))
        self._turns: tuple[Turn, ...] = ()
        if (current := verdict.open_round) and not current.round.closed:
            self._turns = tuple(turns(verdict, current.round, current.before, (each.post for each in current.posts)))

    def drafts(self) -> Iterator[Draft]:
        rounds = self._verdict.rounds
        if not rounds:
            return
        yield from map(self._role_notice, in_name_order(self._seats))
        for change in self._seats.substitutions:
            if change.round <= len(rounds):
                yield from self._substitution(change)
        for result in rounds:
            yield from self._unions(result)
            if result.closed == result.round.closed:  # no error holds it up
                yield from self._answers(result)
        yield from (self._request(rounds[-1].round, turn) for turn in self._turns)

    @cached_property
    def _roles_told(self) -> dict[str, Role]:
        roles = {role.name: role for role in self._game.roles}
        return {name: roles[player.role.disguise or player.role.name] for name, player in self._seats.items()}

    def _believed(self, name: str) -> Role:
        return self._roles_told[self._seats.first_name(name)]

    def _holders(self, names: Iterable[str]) -> tuple[str, ...]:
        return in_name_order(set(map(self._today, names)))

    def _is_replaced(self, seat: str, after: Substitution | None = None) -> bool:
        """The seat has passed to another person, since the draw or since one of its changes."""
        changes = self._seats.changes_of(seat)
        later = changes[changes.index(after) + 1 :] if after else changes
        return any(change.kind is Handover.REPLACED and change.round <= len(self._verdict.rounds) for change in later)

    def _role(self, seat: str) -> tuple[Fields, Facts]:
        """For a seat by its name on the roster."""
        player, role = self._seats[seat], self._believed(seat)
        code_name = "" if player.role.disguise else player.code_name
        known = [name for name, told in self._roles_told.items() if told.name in role.knows and name != seat]
        duty = "你每轮都要投票" if self._game.rules.absentees_go_out else "你每轮都可以投票"
        if role.quota:
            duty += f"，轮到时还{'要' if role.posts_left(0) is None else '可以'}出{role.post_name}"
        fields = {
            "马甲": self._today(seat),
            "称呼": self._today(seat) if code_name or known else "",  # without it, equal notices can go as one
            "身份": role.name,
            "阵营": role.side,
            "代号": code_name,
            "能力": f"{duty}。" + "".join(power.notice(role, self._game.rules) for power in role.powers),
            "同伴": listed(f"{name}（{self._believed(name).name}）" for name in self._holders(known)),
        }
        return fields, {"身份": stated(role.name), "代号": stated(code_name), "你知道的人": named(known)}

    def _role_notice(self, seat: str) -> Draft:
        key, (fields, facts) = Key(1, Genre.ROLE, frozenset([seat])), self._role(seat)
        if self._is_replaced(seat):
            return Draft(
                key,
                partial(self._wording.blocks, key.genre, {**fields, "马甲": seat, "称呼": seat}),
                to=(seat,),
                title="身份通知",
                idle=True,
            )
        return Draft(key, partial(self._wording.blocks, key.genre, fields), facts, self._holders([seat]), "身份通知")

    def _substitution(self, change: Substitution) -> Iterator[Draft]:
        seat, about = self._seats.first_name(change.new), substitution_of(change.new)
        role, holder = self._believed(seat), self._today(seat)
        earlier = (alliance for result in self._verdict.rounds[: change.round - 1] for alliance in result.alliances)
        unions = (self._holders(alliance.members) for alliance in earlier)
        allies = {name for members in unions if holder in members for name in members} - {holder}

        if change.kind is Handover.REPLACED:
            fields, facts = self._role(seat)
            answers = (each for result in self._verdict.rounds[: change.round] for each in result.learned)
            own = (each for each in answers if self._today(each.by) == holder)
            before = self._verdict.rounds[change.round - 1].before
            history: Fields = {
                "轮次": change.round,
                "原马甲": change.old,
                "剩余": self._believed(seat).posts_left(before.posts_made.count(change.new)),
                "成员": self._members(in_name_order(allies)),
                "查验": listed(dict.fromkeys(f"{self._today(each.player)}属{each.side}方" for each in own)),
                "投票": self._own_vote(change),
                "名额": listed(turn.quota for turn in self._turns if holder in turn.writers and not turn.answered),
            }

            def write() -> list[Block]:
                return self._wording.blocks(Genre.SUBSTITUTE, history) + self._wording.blocks(Genre.ROLE, fields)

            gone = self._is_replaced(seat, after=change)
            key, to = Key(change.round, Genre.SUBSTITUTE, about), change.new if gone else holder
            yield Draft(key, write, {} if gone else facts, (to,), f"第{change.round}轮接替通知", idle=gone)

        knowing = self._holders(
            name for name in self._seats if name != seat and role.name in self._believed(name).knows
        )
        if teammates := in_name_order(allies.union(knowing)):
            news: Fields = {
                "轮次": change.round,
                "变动": handover(change.old, change.new, change.kind),
                "身份": role.name,
            }
            key = Key(change.round, Genre.TEAMMATES, about)
            title = f"第{change.round}轮{change.kind}：告知同伴"
            yield Draft(key, partial(self._wording.blocks, key.genre, news), to=teammates, title=title)

    def _own_vote(self, change: Substitution) -> str:
        """Said whether or not the old account's ballot is on the sheet, since it may be yet to be imported."""
        result = self._verdict.rounds[change.round - 1]
        if result.closed or change.new not in result.unexcused:
            return ""
        penalty = "，否则算自杀" if change.new in result.facing_suicide else ""
        due = when(result.round.deadline)
        return f"{change.old}本轮即使投过票、托过票，也不再作数。请你在 {due} 前自己投票{penalty}。"

    def _members(self, names: Iterable[str]) -> str:
        players = (self._seats[name] for name in names)
        return listed(f"{p.name}（{'，'.join(filter(None, (p.role.name, p.code_name)))}）" for p in players)

    def _unions(self, result: RoundResult) -> Iterator[Draft]:
        for alliance in result.alliances:
            members, holders = [self._seats[name] for name in alliance.members], self._holders(alliance.members)
            fields = {"联合": alliance.name, "原因": alliance.reason, "成员": self._members(holders)}
            facts = {
                "身份": of_each((player.name, player.role.name) for player in members),
                "代号": of_each((player.name, player.code_name) for player in members),
            }
            key = Key(result.round.number, Genre.UNION, frozenset(alliance.members))
            title = f"第{key.round}轮后的联合通知"
            yield Draft(key, partial(self._wording.blocks, key.genre, fields), facts, holders, title)

    def _answers(self, result: RoundResult) -> Iterator[Draft]:
        for each in sorted(set(result.learned), key=lambda each: (each.by, each.player)):
            key = Key(result.round.number, Genre.ANSWER, frozenset([each.by, each.player]))
            fields: Fields = {"轮次": key.round, "目标": self._today(each.player), "阵营": each.side}
            write, title = partial(self._wording.blocks, key.genre, fields), f"第{key.round}轮查验结果"
            yield Draft(key, write, {"阵营": stated(each.side)}, self._holders([each.by]), title)

    def _request(self, round: Round, turn: Turn) -> Draft:
        rules, role = self._game.rules, self._seats[turn.writers[0]].role
        if due := self._game.targets_due(round):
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
            "人选": f"要{role.verb}的人" if role.verb else "贴杀人选",
            "剩余": turn.left,
            "先出": listed(turn.first),
            "时限": limit,
            "字数": rules.post_length,
            "点名": "".join(
                power.notice(role, rules) for power in role.powers if power.must_name_players(round.number)
            ),
            "白条": "本轮不许打白条。" if round.deciding and not rules.iou_in_final else iou,
        }
        return Draft(
            Key(round.number, Genre.REQUEST, frozenset([turn.quota, *turn.writers])),
            partial(self._wording.blocks, Genre.REQUEST, fields),
            {"篇数": stated(turn.size)},
            to=turn.writers,
            title=f"第{round.number}轮约帖（{turn.quota}）",
            idle=turn.answered,
        )
