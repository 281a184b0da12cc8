"""How much of a post is found in the source that a complaint cites, whatever the script or punctuation."""

import re
from itertools import groupby
from math import ceil
from typing import NamedTuple

from .._model.names import fold
from .._model.phrasing import quoted
from .._model.rules import Rules
from .._model.texts import LAYOUT_CODE, Text

_SHORTEST = 7  # characters in a row; fewer may be an idiom or a common phrase
_MOST_LISTED, _LONGEST_LISTED = 8, 40  # passages in a reply, and characters of each
_AN_ADDRESS = re.compile(r".{0,6}https?://[!-~]+\s*")
# A Latin word or a number counts as one character.
_CHARACTER = re.compile(rf"{LAYOUT_CODE.pattern}|([0-9A-Za-z０-９Ａ-Ｚａ-ｚ]+|[^\W_])")


class Quotation(NamedTuple):
    text: Text
    length: int
    found: int  # of those characters, in the source
    passages: tuple[tuple[int, int], ...]  # the start and end of each in the text's words

    def exceeds(self, rules: Rules) -> bool:
        return rules.quotation_limit is not None and self.found * 100 > rules.quotation_limit * self.length

    def _summary(self, rules: Rules) -> str:
        """It names the author only by his signature."""
        if _AN_ADDRESS.fullmatch(self.text.cited):
            return f"举报的原文只有网址，还没法和{self.text.label}核对，请把原文的文字贴来。"
        if not self.found:
            return f"{self.text.label}与举报的原文没有连续 {_SHORTEST} 字以上相同的地方。"
        share = ceil(self.found * 1000 / self.length) / 10  # rounded up, so that one over the limit never shows as it
        said = f"{self.text.label}不计标点共 {self.length} 字，有 {self.found} 字见于举报的原文，占 {share:g}%"
        if rules.quotation_limit is None:
            return f"{said}。"
        side = "超过了" if self.exceeds(rules) else "没有超过"
        return f"{said}，{side} {rules.quotation_limit}% 的上限{rules.cite(Rules.quotation_limit)}。"

    def reply(self, rules: Rules) -> str:
        """For whoever complained. It gives the facts, and leaves the decision to the referee."""
        passages = [" ".join(self.text.words[start:end].split()) for start, end in self.passages]
        shown = [each[:_LONGEST_LISTED] + "…" * (len(each) > _LONGEST_LISTED) for each in passages[:_MOST_LISTED]]
        more = f"等 {len(passages)} 处" if len(passages) > _MOST_LISTED else ""
        return self._summary(rules) + (f"相同的是{quoted(shown)}{more}。" if shown else "")

    def marked(self) -> str:
        """The whole text, with each passage in 【】."""
        words = self.text.words
        for start, end in reversed(self.passages):
            words = f"{words[:start]}【{words[start:end]}】{words[end:]}"
        return words


def quotation_in(text: Text) -> Quotation:
    own = _characters(text.words)
    known = set(_runs(_characters(text.cited)))
    found: set[int] = set()
    for start, run in enumerate(_runs(own)):
        if run in known:
            found.update(range(start, start + _SHORTEST))
    stretches = (list(places) for is_found, places in groupby(range(len(own)), found.__contains__) if is_found)
    passages = tuple((own[places[0]].start(), own[places[-1]].end()) for places in stretches)
    return Quotation(text, len(own), len(found), passages)


def _characters(words: str) -> list[re.Match[str]]:
    return [match for match in _CHARACTER.finditer(words) if match[1]]


def _runs(characters: list[re.Match[str]]) -> list[tuple[str, ...]]:
    folded = [fold(match[1]) for match in characters]
    return [tuple(folded[n : n + _SHORTEST]) for n in range(len(folded) - _SHORTEST + 1)]
