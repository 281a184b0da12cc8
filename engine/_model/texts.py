"""What players wrote: each sign-up and each version of a post, with the limits that hold for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..prosody import Report
from ..prosody._parsing.sections import body_of, han
from .columns import Heading
from .findings import Place
from .names import fold, visible
from .records import Game, KillPost
from .rulebook import Counting
from .rules import Rules
from .seats import Player
from .setting import Setting

LAYOUT_CODE = re.compile(r"\[/?[A-Za-z]+(?:=[^\[\]]*)?\]")  # no part of a text


@dataclass(frozen=True, slots=True)
class Text:
    label: str
    place: Place
    words: str
    signatures: tuple[str, ...]
    length_setting: Setting[int | None]
    least_length: int | None
    most_faults: int | None
    round: int | None = None  # None for a sign-up
    superseded: bool = False  # a later text has taken its place
    cited: str = ""  # the source that a complaint says it quotes


class CheckedText(NamedTuple):
    text: Text
    report: Report


def whole_length(rules: Rules, words: str) -> int:
    """The length with title, notes and signature counted in."""
    return len(han(words) if rules.counting is Counting.BODY else visible(words))


def counted_body(rules: Rules, text: Text) -> str:
    return counted_words(rules, text.words, text.signatures)


def counted_words(rules: Rules, words: str, signatures: tuple[str, ...]) -> str:
    return body_of(words, signatures) if rules.counting is Counting.BODY else visible(LAYOUT_CODE.sub("", words))


def texts_of(game: Game) -> tuple[Text, ...]:
    return (*_sign_up_texts(game), *(text for post in game.posts for text in _post_texts(game, post)))


def _sign_up_texts(game: Game) -> Iterator[Text]:
    limits = (Rules.sign_up_length, game.rules.sign_up_length, game.rules.sign_up_faults)
    latest = {entry.player: entry for entry in game.sign_ups if not entry.edited}
    for entry in game.sign_ups:
        if entry.text:
            label = f"{entry.player}的报道" + (f"（{entry.floor} 楼）" if entry.floor else "")
            superseded = entry is not latest.get(entry.player) and bool(entry.edited or entry.complained)
            yield Text(label, entry.source.at("正文"), entry.text, (entry.player,), *limits, superseded=superseded)


def _post_texts(game: Game, post: KillPost) -> Iterator[Text]:
    rules, author = game.rules, game.players[post.author]
    signatures = tuple(filter(None, (author.code_name, author.name)))
    versions: list[tuple[str, Heading, str]] = [
        (author.role.post_name, "正文", "" if post.iou else post.text),
        ("补帖", "补帖正文", post.makeup.text),
        ("重写稿", "重写正文", post.rewrite.text),
    ]
    written = [(kind, heading, words) for kind, heading, words in versions if words]
    for n, (kind, heading, words) in enumerate(written, 1):
        label, place = f"第{post.round}轮「{author.signature}」的{kind}", post.source.at(heading)
        first_draft = heading == "正文" or (post.refused and not post.iou and not post.complained)
        length = Rules.post_length if first_draft else Rules.makeup_length
        limits, superseded = (length, rules[length], rules.post_faults), n < len(written)
        yield Text(label, place, words, signatures, *limits, post.round, superseded, post.cited)


def named_in(game: Game, author: Player, words: str) -> set[str]:
    """The players whom a text names, the longest name first, so that none is found inside another or the signature."""
    text, named = " ".join(map(fold, words.split())), set()
    for name in sorted(filter(None, (author.code_name, *game.players.all_names)), key=len, reverse=True):
        for spelling in (" ".join(map(fold, name.split())), fold(name)):
            if spelling and spelling in text:
                text = text.replace(spelling, "\0")
                named.add(name)
    return named.intersection(game.players.all_names)
