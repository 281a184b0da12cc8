"""Dealing roles from a secret seed, in a way that anyone can check afterwards.

The proof is one line, `seed|name,name,…|seat,seat,…`, and its SHA-256 is the fingerprint. The players,
sorted by the SHA-256 of `seed|name`, take the seats in order. Nothing depends on Python's random module.
"""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote, unquote

from .._model.names import NameBook, in_name_order
from .._model.records import Game
from .._model.role import Role

_ESCAPED = '%|,:;[]［］"“” \t\n'  # the proof's own marks, and those that a forum post would alter


class Seat(NamedTuple):
    role: str
    code_name: str = ""


class Draw(NamedTuple):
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
    return text.translate({ord(mark): quote(mark) for mark in _ESCAPED})


def draw_lots(seed: str, names: Iterable[str], roles: Sequence[Role]) -> Draw | None:
    """Fill every special seat, and make the rest plain. None if there are too few players, or no plain role.

    A role unknown to its holder is dealt as the plain one, since the sign-up floor picks him.
    """
    players = in_name_order(names)
    plain = max((role for role in roles if role.is_plain), key=lambda r: r.count, default=None)
    seats = [
        Seat(role.name, role.code_name(n))
        for role in roles
        if role is not plain and not role.disguise
        for n in range(role.count)
    ]
    if not plain or len(players) <= len(seats):
        return None
    return Draw(seed, players, (*seats, *[Seat(plain.name)] * (len(players) - len(seats))))


def read_proof(proof: str) -> Draw | None:
    parts = "".join(proof.split()).split("|")
    if len(parts) != 3:
        return None
    names = tuple(map(unquote, parts[1].split(",")))
    seats = tuple(Seat(*map(unquote, seat.split(":", 1))) for seat in parts[2].split(","))
    return Draw(unquote(parts[0]), names, seats) if len(names) == len(seats) else None


def roster_changes(game: Game) -> tuple[list[str], list[str]]:
    """Who has come and who has gone since the draw or, in a game dealt by hand, since its players were made known."""
    lots, players = read_proof(game.rules.proof), game.players
    first = lots.names if lots else game.history.announced or game.history.deal or players
    book = NameBook(players, ((alias, name) for name, player in players.items() for alias in player.aliases))
    stayed = {name for spelling in first for name in book.match(spelling)}
    return [name for name in players if name not in stayed], [name for name in first if not book.match(name)]
