"""The length and the metre of a text that is still being entered, by the rules that will judge it."""

from dataclasses import dataclass

from ...engine._model.columns import Heading
from ...engine._model.findings import Place
from ...engine._model.names import fold
from ...engine._model.rules import Rules
from ...engine._model.texts import CheckedText, Text, counted_body
from ...engine.prosody import check_post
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
        length, most_faults = Rules.sign_up_length, rules.sign_up_faults
    else:
        length, most_faults = Rules.post_length if heading == "正文" else Rules.makeup_length, rules.post_faults
    names = assessment.reading.roster.names.match(author)
    authors = [p for p in game.players.values() if p.name in names or (author and fold(p.code_name) == fold(author))]
    signatures = [name for p in authors for name in (p.code_name, p.name)] or [
        p.code_name for p in game.players.values()
    ]
    text = Text(
        heading, Place(sheet), words[:TEXT_LENGTH], tuple(filter(None, signatures)), length, rules[length], most_faults
    )
    report = None if most_faults is None else check_post(text.words, signatures=text.signatures, standard=game.standard)
    return Measure(len(counted_body(rules, text)), text.least_length, CheckedText(text, report) if report else None)
