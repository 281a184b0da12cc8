"""The length and the metre of a text that is still being entered, by the rules that will judge it."""

from dataclasses import dataclass

from ...engine._checks.metre import checked_verse
from ...engine._model.columns import Heading
from ...engine._model.findings import Place
from ...engine._model.names import fold
from ...engine._model.rules import Rules
from ...engine._model.texts import CheckedText, Text, counted_body
from .._sheets.assessment import Assessment
from .._sheets.limits import TEXT_LENGTH
from .._sheets.schema import SIGN_UPS


@dataclass(frozen=True)
class Measure:
    length: int
    least: int | None
    verse: CheckedText | None  # None where the rules ask for no metre


def measure(assessment: Assessment, sheet: str, heading: Heading, words: str, author: str) -> Measure:
    """`author` is a 马甲 or a code name, or blank while it is not known. His signature is no part of the body."""
    game = assessment.verdict.game
    rules = game.rules
    if sheet == SIGN_UPS.name:
        length, faults = Rules.sign_up_length, rules.sign_up_faults
    else:
        length = Rules.post_length if heading == "正文" else Rules.makeup_length
        faults = rules.post_faults
    text = Text(
        heading, Place(sheet), words[:TEXT_LENGTH], _signatures(assessment, author), length, rules[length], faults
    )
    verse = None if faults is None else checked_verse(game, [text])[0]
    return Measure(len(counted_body(rules, text)), text.least_length, verse)


def _signatures(assessment: Assessment, author: str) -> tuple[str, ...]:
    """His own, or while he is not known, every code name."""
    players = assessment.verdict.game.players
    signers = [player for player in players.values() if author and fold(player.code_name) == fold(author)]
    signers += (players[name] for name in assessment.reading.roster.names.match(author))
    own = [name for player in signers for name in (player.code_name, player.name)]
    return tuple(filter(None, own or (player.code_name for player in players.values())))
