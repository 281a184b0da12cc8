"""Checks on what players wrote, metre apart: length, repeats, quotation and the signature."""

from collections.abc import Iterator

from .._advice.quotation import quotation_in
from .._model.findings import Finding, critical, warning
from .._model.names import fold
from .._model.rules import Rules
from .._model.texts import LAYOUT_CODE, Text, counted_body, whole_length
from .._model.verdict import Verdict
from ..prosody._parsing.sections import han

_SHORTEST_REPEAT = 16  # characters; less may be a stock phrase


def short_texts(verdict: Verdict) -> Iterator[Finding]:
    rules = verdict.game.rules
    for text in verdict.texts:
        least, length = text.least_length, len(counted_body(rules, text))
        if least and length < least and not text.superseded:
            yield _too_short(rules, text, length, least)


def _too_short(rules: Rules, text: Text, length: int, least: int) -> Finding:
    problem = f"{text.label}只有 {length} 字，不足 {least} 字{rules.cite(text.length_setting)}"
    if (whole := whole_length(rules, LAYOUT_CODE.sub("", text.words))) >= least:
        problem += f"；连标题、小注和署名算上才有 {whole} 字"
    remedy = "请核对是否贴全了；确实不够的，由哨子决定是否要他重写。"
    return warning("short-text", text.place, problem + "。", remedy, text.round)


def repeated_texts(verdict: Verdict) -> Iterator[Finding]:
    """A text repeats an earlier one if most of its runs of four characters are there too."""
    first_seen: dict[str, int] = {}
    texts = verdict.texts
    for n, text in enumerate(texts):
        plain = fold(han(counted_body(verdict.game.rules, text)))
        runs = {plain[i : i + 4] for i in range(len(plain) - 3)}
        sources = [first_seen[run] for run in runs if first_seen.setdefault(run, n) != n]
        if sources and len(plain) >= _SHORTEST_REPEAT:
            closest = max(sorted(set(sources)), key=sources.count)
            if sources.count(closest) * 2 > len(runs):
                problem = f"{text.label}与{texts[closest].label}（{texts[closest].place}）大半相同。"
                remedy = "帖子须原创，重写须重新创作；请核对是否贴错了。"
                yield warning("repeated-text", text.place, problem, remedy, text.round)


def quoted_texts(verdict: Verdict) -> Iterator[Finding]:
    rules = verdict.game.rules
    for text in verdict.texts:
        if text.cited and not text.superseded and (quotation := quotation_in(text)).exceeds(rules):
            remedy = "「结果」表里有标出的全文和可以复制的答复；举报是否成立，由哨子定。"
            yield warning("quoted-text", text.place, quotation.reply(rules), remedy, text.round)


def signatures(verdict: Verdict) -> Iterator[Finding]:
    game = verdict.game
    for post in game.posts:
        author = game.players[post.author]
        heading, words = post.latest_text or ("正文", "")
        if not words or not author.code_name or fold(author.code_name) in fold(words):
            continue
        place = post.source.at(heading)
        problem = f"这篇杀帖里没有署代号「{author.code_name}」{game.rules.cite('署名')}。"
        last_line = fold(words.splitlines()[-1])
        signers = (p for p in game.players.values() if p.code_name and last_line.endswith(fold(p.code_name)))
        if signer := next(signers, None):
            problem += f"它署的是「{signer.code_name}」，是不是写错了出帖人，或贴错了行？"
            yield critical("unsigned", place, problem, "请核对。", post.round)
        else:
            yield warning("unsigned", place, problem, "如果贴的是全文，请让出帖人补上署名。", post.round)
