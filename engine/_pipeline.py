"""The whole engine: a game's records in, its verdict out."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from ._advice.what_if import with_what_ifs
from ._checks import CHECKS
from ._checks.metre import checked_verse
from ._model.findings import Finding
from ._model.records import Game
from ._model.texts import texts_of
from ._model.verdict import Verdict
from ._play.replay import replay


def judge(game: Game, now: datetime, known: Iterable[Finding] = ()) -> Verdict:
    """`known` holds what was found while the records were read."""
    verdict = with_what_ifs(replay(game, now, known))
    texts = texts_of(verdict.game)
    verdict = replace(verdict, texts=texts, verse=checked_verse(verdict.game, texts))
    found = [finding for check in CHECKS for finding in check(verdict)]
    return replace(verdict, findings=tuple(dict.fromkeys((*verdict.findings, *found))))
