"""A white role that holds the last black player to a draw, where one against one ends the game."""

from dataclasses import dataclass

from .._model.columns import Column, Kind, OwnHeading
from .power import Power


@dataclass(frozen=True)
class Duel(Power):
    COLUMNS = (Column(OwnHeading("单挑逼平"), Kind.FLAG, 10, "黑白各剩一人时，白方是此身份则为平局。"),)

    draws: bool

    def draws_duel(self) -> bool:
        return self.draws
