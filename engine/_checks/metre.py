"""The game's texts against the metre rule. It warns; it never puts anyone out."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from .._model.findings import Finding, info, warning
from .._model.records import Game
from .._model.rules import Rules
from .._model.texts import CheckedText, Text
from .._model.verdict import Verdict
from ..prosody import Report, Standard, check_post


def checked_verse(game: Game, texts: Iterable[Text]) -> tuple[CheckedText, ...]:
    limited = (text for text in texts if text.most_faults is not None)
    return tuple(CheckedText(text, _report(text.words, text.signatures, game.standard)) for text in limited)


@lru_cache(maxsize=1024)
def _report(words: str, signatures: tuple[str, ...], standard: Standard) -> Report:
    """An action judges the game before and after its edits, and the desk again and again, with the same texts."""
    return check_post(words, signatures=signatures, standard=standard)


def too_many_faults(verdict: Verdict) -> Iterator[Finding]:
    for checked in verdict.verse:
        text, report = checked.text, checked.report
        if text.superseded:
            continue
        if len(report.faults) > (text.most_faults or 0):
            clause = verdict.game.rules.cite(Rules.sign_up_faults if text.round is None else Rules.post_faults)
            problem = f"{text.label}有 {len(report.faults)} 处出律，最多只许 {text.most_faults} 处{clause}。"
            yield warning("metre", text.place, problem, "请到「格律」表核对，再决定是否要他重写。", text.round)
        elif not report.recognised:
            problem = f"{text.label}认不出诗体或词牌，无法判断格律。"
            yield info("metre-unknown", text.place, problem, "请人工核对，或把词谱填到「词谱」表。", text.round)
