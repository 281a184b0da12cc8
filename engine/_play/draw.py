"""Dealing roles from a secret seed, in a way that anyone can check afterwards.

The proof is one line, `seed|name,name,…|seat,seat,…`, and its SHA-256 is the fingerprint. The players,
sorted by the SHA-256 of `seed|name`, take the seats in order. Nothing depends on Python's random module.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import unquote

from .._model.findings import Finding, warning
from .._model.names import in_name_order
from .._model.records import Player
from .._model.rulebook import Role

_ESCAPED = '%|,:[]［］"“” \t\n'  # the proof's own marks, and those that a forum post would alter


@dataclass(frozen=True, slots=True)
class Seat:
    role: str
    code_name: str = ""


@dataclass(frozen=True)
class Draw:
    seed: str
    names: tuple[str, ...]
    seats: tuple[Seat, ...]

    @property
    def proof(self) -> str:
        seats = (":".join(map(_escaped, filter(None, (seat.role, seat.code_name)))) for seat in self.seats)
        return "|".join((_escaped(self.seed), ",".join(map(_escaped, self.names)), ",".join(seats)))

    @property
    def fingerprint(self) -> str:
        return _digest(self.proof)

    @property
    def deal(self) -> dict[str, Seat]:
        order = sorted(self.names, key=lambda name: _digest(f"{self.seed}|{name}"))
        return dict(zip(order, self.seats, strict=True))


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()


def _escaped(text: str) -> str:
    return "".join("".join(f"%{byte:02X}" for byte in c.encode()) if c in _ESCAPED else c for c in text)


def draw_lots(seed: str, names: Iterable[str], roles: Sequence[Role]) -> Draw | None:
    """Fill every special seat, and make the rest plain. None if there are too few players, or no plain role.

    A role unknown to its holder is dealt as the plain one, since the sign-up floor picks him.
    """
    players = in_name_order(names)
    plain = max((role for role in roles if not (role.quota or role.bomb_rounds)), key=lambda r: r.count, default=None)
    seats = [
        Seat(role.name, "".join(role.code_names[n : n + 1]))
        for role in roles
        if role is not plain and not role.believes
        for n in range(role.count)
    ]
    if not plain or len(players) <= len(seats):
        return None
    return Draw(seed, players, (*seats, *[Seat(plain.name)] * (len(players) - len(seats))))


def check_deal(proof: str, players: Mapping[str, Player]) -> Iterator[Finding]:
    """The finale publishes the proof, and a roster that departs from it will look like cheating."""
    lots = read_proof(proof)
    for name, seat in lots.deal.items() if lots else ():
        if (player := players.get(name)) and seat.role not in (player.role.name, player.role.believes):
            problem = f"{name}抽到的是{seat.role}，名单上却是{player.role.name}；大结局公布凭据时会对不上。"
            remedy = "是误改的，请改回去；不再用这次抽签的，请清空「规则」表的抽签三项。"
            yield warning("deal-differs", player.source.at("身份"), problem, remedy)


def read_proof(proof: str) -> Draw | None:
    parts = "".join(proof.split()).split("|")
    if len(parts) != 3:
        return None
    names = tuple(map(unquote, parts[1].split(",")))
    seats = tuple(Seat(*map(unquote, seat.split(":", 1))) for seat in parts[2].split(","))
    return Draw(unquote(parts[0]), names, seats) if len(names) == len(seats) else None
