"""The game's texts against the metre rule. It warns; it never puts anyone out."""

from collections.abc import Iterator
from dataclasses import dataclass

from .._model.findings import Finding, Place, info, warning
from .._model.records import Game
from ..prosody import Report, check_post
from .texts import Text


@dataclass(frozen=True)
class CheckedText:
    label: str
    place: Place
    limit: int | None  # of faults
    minimum: int | None  # length
    report: Report


def check_verse(game: Game, texts: tuple[Text, ...], findings: list[Finding]) -> tuple[CheckedText, ...]:
    checked = []
    for text in texts:
        if text.most_faults is not None:
            report = check_post(text.words, signatures=text.signatures, standard=game.rules.standard)
            checked.append(CheckedText(text.label, text.place, text.most_faults, text.least_length, report))
            findings.extend(_verse_findings(game, text, text.most_faults, report))
    return tuple(checked)


def _verse_findings(game: Game, text: Text, limit: int, report: Report) -> Iterator[Finding]:
    if text.superseded:
        return
    if len(report.faults) > limit:
        clause = game.rules.cite("报道出律上限" if text.round is None else "杀帖出律上限")
        problem = f"{text.label}有 {len(report.faults)} 处出律，最多只许 {limit} 处{clause}。"
        yield warning("metre", text.place, problem, "请到「格律」表核对，再决定是否要他重写。", text.round)
    elif not report.recognised:
        problem = f"{text.label}认不出诗体或词牌，无法判断格律。"
        yield info("metre-unknown", text.place, problem, "请人工核对，或把词谱填到「词谱」表。", text.round)
