"""The 身份 and 名单 sheets, and finding players by what other sheets call them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ....engine._model.columns import Column, Heading, Kind
from ....engine._model.findings import Finding
from ....engine._model.names import NameBook, fold, visible
from ....engine._model.role import Role
from ....engine._model.rulebook import Quota, Side
from ....engine._model.seats import Player, Seats
from ....engine._powers import POWERS, power_columns
from ..._errors import UnusableError
from .. import limits
from ..grid import Sheets
from ..schema import ROLES, ROSTER
from ..table import Entry, as_choice, excerpt, open_table
from ..values import as_count, as_list, as_round

NO_ROLE = Role("未定", Side.WHITE, 0)  # stands in before the draw, and for a role that cannot be read

_NOBODY = ("无", "空", "-", "--", "—", "——", "/")


def read_roles(sheets: Sheets, quotas: Sequence[Quota], findings: list[Finding]) -> tuple[Role, ...]:
    entries = list(open_table(sheets, ROLES, findings) or ())
    spellings = [_spellings(entry) for entry in entries]
    book = NameBook((own[0] for own in spellings), ((alias, name) for name, *aliases in spellings for alias in aliases))
    roles: dict[str, Role] = {}
    for entry, (name, *aliases) in zip(entries, spellings, strict=True):
        if name in roles:
            entry.fail("repeated-role", "身份", f"「{name}」写了两行。", "请删掉其中一行。")
        knows = (entry.name("知道", book, typed, ROLES.name) for typed in entry.read("知道", as_list) or ())
        cells = {heading: _cell(entry, column, book) for heading, column in power_columns().items()}
        powers = (power.of(*(cells[column.heading] for column in power.COLUMNS)) for power in POWERS)
        roles[name] = Role(
            name=name,
            side=entry.choice("阵营", Side, required=True) or Side.WHITE,
            count=min(entry.read("人数", as_count) or 0, limits.PLAYERS),
            code_names=entry.read("代号", as_list) or (),
            aliases=tuple(aliases),
            quota=entry.read("出帖", lambda typed: as_choice(typed, quotas)),
            takes_turns=entry.flag("轮流出帖"),
            knows=tuple(filter(None, knows)),
            powers=tuple(filter(None, powers)),
            source=entry.source,
        )
    return tuple(roles.values())


def _spellings(entry: Entry) -> list[str]:
    """A role's name, then all else that it is called."""
    others = (entry.text(column.heading) for column in ROLES.columns if column.kind is Kind.ALIAS)
    return [tidy_name(entry.text("身份", required=True)), *(entry.read("别称", as_list) or ()), *filter(None, others)]


def _cell(entry: Entry, column: Column, roles: NameBook) -> object:
    """A power's cell, read as its column says."""
    heading = column.heading
    if column.choices:  # a choice that lists several words may be typed in any order
        return entry.read(heading, lambda typed: as_choice("、".join(sorted(as_list(typed))), column.choices))
    if column.kind is Kind.FLAG:
        return entry.flag(heading)
    if column.kind in (Kind.NUMBER, Kind.ROUND):
        return entry.read(heading, as_round if column.kind is Kind.ROUND else as_count) or 0
    typed = entry.text(heading)
    return entry.name(heading, roles, typed, ROLES.name) if typed and column.kind is Kind.ROLE else typed


def tidy_name(typed: str) -> str:
    """A name without the invisible characters and the @ that came along when it was copied."""
    return " ".join(filter(None, map(visible, typed.split()))).lstrip("@＠ ") or typed


@dataclass(frozen=True)
class Roster:
    players: Seats
    dealt: bool  # False while no role has been typed at all

    @cached_property
    def names(self) -> NameBook:
        return NameBook(self.players.all_names, self._aliases())

    @cached_property
    def _signatures(self) -> NameBook:
        code_names = (player.code_name for player in self.players.values() if player.code_name)
        return NameBook((*self.players.all_names, *code_names), self._aliases())

    def _aliases(self) -> Iterator[tuple[str, str]]:
        for name, player in self.players.items():
            yield from ((part, name) for alias in player.aliases for part in (alias, *alias.split()))
            if name.isascii() and name.isdigit():  # a spreadsheet turns 007 into 7
                yield name.lstrip("0"), name

    def several(self, entry: Entry, heading: Heading) -> list[str]:
        """The players that one cell names."""
        typed = entry.text(heading)
        whole, words = self.names.match(typed), typed.split()
        if not whole and fold(typed) in _NOBODY:
            return []
        if typed not in whole and self.names.also_several(typed):
            problem = f"「{excerpt(typed)}」可能是{whole[0]}一个人，也可能是{'、'.join(words)}。"
            entry.fail("ambiguous-name", heading, problem, "是一个人的，请去掉空格；是几个人的，请用顿号隔开。")
            return []
        return list(filter(None, (self.one(entry, heading, part) for part in self.names.split(typed))))

    def account(self, entry: Entry, heading: Heading) -> str:
        """Who wrote something. An account that no longer holds its seat, or not yet, keeps its own name."""
        typed = entry.text(heading, required=True)
        name = (typed and entry.name(heading, self.names, typed)) or ""
        return self.players.account_in(entry.round, name) if entry.round else name

    def one(self, entry: Entry, heading: Heading, typed: str) -> str:
        """The seat that a name stands for, by its name in the entry's round."""
        return self.players.name_in(entry.round or 0, (typed and entry.name(heading, self.names, typed)) or "")

    def signed(self, entry: Entry, heading: Heading, typed: str) -> tuple[str, bool]:
        """The player behind a 马甲, a code name or both, and whether a code name was used."""
        labels = [entry.name(heading, self._signatures, part) for part in self._signatures.split(typed)]
        seats = {self.players.first_name(label) for label in labels if label}
        owners = [name for name, player in self.players.items() if name in seats or player.code_name in labels]
        if len(owners) > 1:
            problem = f"「{excerpt(typed)}」可能是{'，也可能是'.join(owners)}。"
            entry.fail("ambiguous-name", heading, problem, "请只写一个人；代号有重复的，请到「名单」表改正。")
        if not owners:
            return "", False
        return self.players.name_in(entry.round or 0, owners[0]), self.players[owners[0]].code_name in labels


def read_roster(sheets: Sheets, roles: tuple[Role, ...], findings: list[Finding]) -> Roster:
    entries = list(open_table(sheets, ROSTER, findings) or ())
    if len(entries) > limits.PLAYERS:
        raise UnusableError(f"「名单」表有 {len(entries)} 行，超过了 {limits.PLAYERS} 人的上限，请删掉多余的行。")
    dealt = any("身份" in entry.cells for entry in entries)
    by_name = {role.name: role for role in roles}
    book = NameBook(by_name, ((alias, role.name) for role in roles for alias in role.aliases))
    players: dict[str, Player] = {}
    for entry in entries:
        name, typed = tidy_name(entry.text("马甲", required=True)), entry.text("身份", required=dealt)
        role = entry.name("身份", book, typed, ROLES.name) if typed and roles else None
        aliases = entry.read("别名", as_list) or ()
        player = Player(name, by_name.get(role or "", NO_ROLE), tidy_name(entry.text("代号")), aliases, entry.source)
        if name and _is_new(entry, player, players):
            players[name] = player
    return Roster(Seats(players), dealt)


def _is_new(entry: Entry, player: Player, players: Mapping[str, Player]) -> bool:
    for other in players.values():
        above = f"第 {other.source.row} 行"
        if fold(other.name) == fold(player.name):
            if visible(other.name) == visible(player.name):
                entry.fail("repeated-player", "马甲", f"{player.name}在{above}已经有了。", "请删掉重复的一行。")
                return False
            problem = f"{player.name}与{above}的{other.name}只是繁简或大小写不同。"
            remedy = "是同一个人的，请删掉一行；是两个人的，各处都要照名单原样写。"
            entry.warn("similar-players", "马甲", problem, remedy)
        if player.code_name and player.code_name == other.code_name:
            problem = f"代号「{player.code_name}」在{above}已经用过了。"
            entry.warn("repeated-code-name", "代号", problem, "请换一个。")
    return True
